/*
 * One call of /solve or /solve/batch, from the body's first byte to its answer, with no sockets:
 *
 *     call_init, call_feed for each piece, call_finish, read `answer`, call_free
 *
 * The result does not depend on how the body is split. After a failure, go straight to call_free.
 */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/answer.h"
#include "api/outline.h"

enum format { FORMAT_NONE, FORMAT_GAME, FORMAT_BATCH };

struct call {
    enum format format;
    struct buffer pending;
    struct outline outline;
    struct answer answer;
    size_t games_solved;
    size_t stones_solved;
};

/* Call once, before any other thread starts. */
void call_set_up(void);

void call_init(struct call *call, struct account *account, const struct kernel *kernel,
               enum format format);
bool call_feed(struct call *call, const char *piece, size_t length, struct problem *problem);
bool call_finish(struct call *call, struct problem *problem);

/* May be repeated. */
void call_free(struct call *call);

#endif
