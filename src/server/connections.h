/* One worker's libmicrohttpd daemon and the deadlines of its connections. For one thread only. */
#ifndef SERVER_CONNECTIONS_H
#define SERVER_CONNECTIONS_H

#include "http/service.h"
#include "runtime/clock.h"

#include <microhttpd.h>
#include <sys/queue.h>

/* A connection that was in use this recently may have a request on its way, so it is left open. */
#define LAST_CALL_NS (500 * MILLISECOND_NS)

struct connections {
    struct shard *shard;
    struct MHD_Daemon *daemon; /* has no thread or listening socket: the worker drives it */
    TAILQ_HEAD(connection_list, connection) list; /* the longest unchanged comes first */
    size_t requests_ended;                        /* so far */
    bool delivering; /* one at least is only waiting for its peer to acknowledge */
};

bool connections_open(struct connections *all, struct shard *shard);

/* Takes over a socket that the shard already counts. A `spare` one came as a probe. */
void connections_adopt(struct connections *all, int socket, bool spare);

/* Ends those past their deadline, and idle ones whose place is wanted. Call it often. */
void connections_sweep(struct connections *all, int64_t now_ns);

#endif
