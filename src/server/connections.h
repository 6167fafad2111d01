/* One worker's libmicrohttpd daemon and the deadlines of its connections. For one thread only. */
#ifndef SERVER_CONNECTIONS_H
#define SERVER_CONNECTIONS_H

#include "http/service.h"
#include "runtime/clock.h"

#include <microhttpd.h>
#include <sys/queue.h>

/* A connection that was in use this recently may have a request on its way, so it is left open. */
#define LAST_CALL_NS (500 * MILLISECOND_NS)

struct arrival {
    int socket;
    int spare; /* whether it came in as a probe, past the limit; an int leaves no padding to send */
};

struct connections {
    const struct service *service;
    struct shard *shard;
    struct MHD_Daemon *daemon;     /* has no thread or listening socket: the worker drives it */
    TAILQ_HEAD(, connection) list; /* the longest unchanged comes first */
    bool adopting_spare;           /* for the callback, which takes no argument of ours */
    bool delivering;               /* one at least is only waiting for its peer to acknowledge */
};

bool connections_open(struct connections *all, const struct service *service, struct shard *shard);

/* Takes over a socket that the shard already counts. */
void connections_adopt(struct connections *all, struct arrival arrival);

/* Ends those past their deadline, and idle ones whose place is wanted. Call it often. */
void connections_sweep(struct connections *all, int64_t now_ns);

#endif
