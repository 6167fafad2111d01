/* One worker's libmicrohttpd daemon and the deadlines of its connections. For one thread only. */
#ifndef HTTP_CONNECTIONS_H
#define HTTP_CONNECTIONS_H

#include "service.h"

#include <microhttpd.h>
#include <sys/queue.h>

struct connections {
    const struct service *service;
    struct metrics *metrics;
    struct MHD_Daemon *daemon; /* has no thread or listening socket: the worker drives it */
    LIST_HEAD(, connection) list;
};

bool connections_open(struct connections *all, const struct service *service,
                      struct metrics *metrics);

/* Ends those past their deadline and, when `stopping`, the idle ones. Call a few times a second. */
void connections_sweep(struct connections *all, bool stopping, int64_t now_ns);

/* Cuts off any that are left. */
void connections_close(struct connections *all);

#endif
