/*
 * One call of a route that solves, from the body's first byte to its answer, with no sockets:
 *
 *     call_init, call_feed for each piece, call_finish, read `answer`, call_free
 *
 * The result does not depend on how the body is split. After a failure, go straight to call_free.
 */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/game.h"

enum { MAX_GAMES = 1000000 };

struct call {
    enum format format;
    struct buffer pending; /* text that has arrived but is not yet read */
    size_t offset;         /* of that, in the body or its line */

    struct game game;
    struct document batch;
    bool in_games;     /* of the batch */
    size_t lines_read; /* blank ones too */
    bool line_refused; /* so the rest of it is skipped */

    struct answer answer;
    size_t games_solved;
    size_t games_refused;
    size_t stones_solved;
};

void call_init(struct call *call, struct account *account, const struct kernel *kernel,
               enum format format);
/* Saying that a piece is the `last`, where that is known, only saves time. */
bool call_feed(struct call *call, const char *piece, size_t length, bool last,
               struct problem *problem);
bool call_finish(struct call *call, struct problem *problem);

/* May be repeated. */
void call_free(struct call *call);

#endif
