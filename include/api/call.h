/*
 * A call is one request's way from body to answer, with no sockets:
 *
 *     call_init, call_feed for each piece of the body, call_finish, read `answer`, call_free
 *
 * The outcome does not depend on how the body is split. After a failure, go to call_fail.
 */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/answer.h"
#include "api/document.h"
#include "numbers/read.h"

enum { MAX_GAMES = 1000000 };

/* How a body holds its games. With FORMAT_NONE, the body is thrown away unread. */
enum format { FORMAT_NONE, FORMAT_GAME, FORMAT_BATCH, FORMAT_LINES };

/* It points into itself, so it must not move. call_init sets each member by name. */
struct call {
    enum format format;
    const struct row_reader *reader;
    struct account account; /* every buffer below is charged to it */

    struct buffer pending; /* bytes that have arrived but are not yet read */
    struct text text;      /* the part of them that is being read */

    /* For a batch. */
    struct document batch_document;

    /* For lines. */
    size_t lines_read;           /* blank ones too */
    bool line_is_refused;        /* so the rest of the line is skipped */
    struct buffer first_problem; /* a struct problem, kept in case the whole file is refused */

    /* For each game in turn. */
    struct document game_document; /* a game that is read token by token */
    struct game game;              /* what a game asks for, once it has passed its checks */
    bool matched_layout;           /* if so, `game` is already filled in */
    struct buffer layouts;         /* see layouts.c */
    struct buffer stones;
    struct buffer moves;

    /* The outcome. */
    struct answer answer;
    size_t games_solved;
    size_t games_refused; /* lines that got a problem for an answer */
    size_t stones_solved;
    struct problem problem; /* has a meaning only after a refusal */
};

void call_init(struct call *call, const struct row_reader *reader, enum format format);

/* It saves time to say that a piece is the `last`. Pass false if that is not known. */
struct result call_feed(struct call *call, const char *piece, size_t length, bool last);
struct result call_finish(struct call *call);

/* Frees all that the call holds. Afterwards `problem` describes the failure, whatever its kind. */
void call_fail(struct call *call, struct result failure);

/* May be repeated. */
void call_free(struct call *call);

#endif
