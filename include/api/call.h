/*
 * One request's body and its answer, with no sockets:
 *
 *     call_init, call_feed for each piece, call_finish, read `answer`, call_free
 *
 * The result does not depend on how the body is split. After a failure, go to call_refuse.
 */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/answer.h"
#include "api/document.h"
#include "numbers/read.h"

enum { MAX_GAMES = 1000000 };

/* Where the games of a body are. */
enum format { FORMAT_NONE, FORMAT_GAME, FORMAT_BATCH, FORMAT_LINES };

/* It points into itself, so it must not move. */
struct call {
    enum format format;
    const struct kernel *kernel;
    struct account account;
    struct buffer pending; /* text that has arrived but is not yet read */
    struct text text;      /* what is being read of that */

    struct document batch;
    size_t lines_read; /* blank ones too */
    bool line_refused; /* so the rest of it is skipped */

    /* These serve each game in turn. */
    struct document game;
    struct buffer stones;
    struct buffer moves;    /* the solver's scratch */
    struct buffer verdicts; /* on the rest of earlier games, which few differ in */

    struct answer answer;
    size_t games_solved;
    size_t games_refused;
    size_t stones_solved;
    struct problem problem;
};

void call_init(struct call *call, const struct kernel *kernel, enum format format);
/* Saying that a piece is the `last`, where that is known, only saves time. */
bool call_feed(struct call *call, const char *piece, size_t length, bool last);
bool call_finish(struct call *call);

/* Frees all but the problem, which it describes if that is a want of memory. */
void call_refuse(struct call *call);

/* May be repeated. */
void call_free(struct call *call);

#endif
