/*
 * One request's life. The server calls, in this order:
 *
 *     request_begin, request_take_head, request_take_piece for each piece of the body,
 *     request_prepare_reply, request_send_reply, request_end
 *
 * A request that is cut off goes straight to request_end, from any point after request_begin.
 */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H

#include "api/call.h"
#include "http/head.h"
#include "http/metrics.h"
#include "runtime/quote.h"
#include "runtime/settings.h"

/* All that the server lends to the requests of one thread. */
struct request_context {
    const struct settings *settings;
    struct shard *shard;
    struct server_status (*server_status)(void);
};

/* What goes back to the client: an answer or a problem. src/http/reply.h makes them. */
struct reply {
    struct MHD_Response *response; /* NULL if there was no memory even for that */
    enum status status;
    size_t length; /* of its body */
};

struct request {
    const struct request_context *context;
    struct MHD_Connection *handle; /* libmicrohttpd's name for the connection */
    bool has_head;
    bool replied; /* libmicrohttpd has taken the reply */

    /* The rest is set only once it has its head. */
    struct head head;
    const char *method; /* these two are libmicrohttpd's, and last only until it has the reply */
    const char *path;
    const struct route *route;
    uint64_t bytes_in;
    struct call call; /* owns all of the request's memory, on every route */
    bool refused;     /* call.problem says why, and the rest of the body is thrown away */
    struct reply reply;
    struct excerpt logged_method; /* copies for the access log */
    struct excerpt logged_path;
};

/* What the server should do next with a request. */
enum request_next { REQUEST_READ_ON, REQUEST_REPLY_NOW, REQUEST_HANG_UP };

void request_begin(struct request *request, const struct request_context *context,
                   struct MHD_Connection *handle);
enum request_next request_take_head(struct request *request, const char *target, const char *method,
                                    const char *version);
enum request_next request_take_piece(struct request *request, const char *piece, size_t length);

/* Runs the route's handler, which solves what is left to solve. Returns the reply's length. */
size_t request_prepare_reply(struct request *request);

/* Hands the reply to libmicrohttpd. After a failure, the connection must be closed. */
bool request_send_reply(struct request *request, bool keep_alive);

/* Counts and logs the request, and frees all that it holds. */
void request_end(struct request *request, bool reply_was_sent, int64_t duration_ns);

/* For connections that libmicrohttpd has not been given: */

/* Whether a connection's first bytes are the whole head of a health check or a metrics scrape. */
bool request_is_probe(const char *text);

/* Answers 503 straight on the socket, which the caller then closes. `text` is what it has sent. */
void request_turn_away(const struct request_context *context, int socket, const char *text);

#endif
