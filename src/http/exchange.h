/* Everything about one request and its answer. It owns all of their memory. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include "api/call.h"
#include "head.h"
#include "routes.h"
#include "runtime/log.h"
#include "service.h"

struct exchange {
    const struct service *service;
    struct metrics *metrics; /* the worker's shard */
    struct MHD_Connection *connection;

    bool has_head; /* what follows is set only once this is */
    struct head head;
    enum route route;
    uint64_t bytes_in;

    bool refused;
    struct problem problem;
    struct account account;
    struct call call;
    struct buffer text; /* a problem or the metrics, while it is sent */

    unsigned status; /* 0 until an answer is queued */
    size_t bytes_out;

    /* Copied for the access log, since libmicrohttpd may reuse its own before the end. */
    char method[16];
    char path[LOG_TEXT_BYTES + 1];
};

#endif
