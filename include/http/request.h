/* One request's life: a begin, a step for its head, each piece and its last byte, and an end. */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H

#include "http/head.h"
#include "http/service.h"
#include "runtime/log.h"

/* It owns all of the memory of the request and its answer. */
struct request {
    /* Set once for the connection, by the caller. */
    struct shard *shard; /* the worker's */
    bool spare;          /* the connection has a place past the limit, for one quick answer */

    struct MHD_Connection *connection;
    bool has_head; /* what follows, but for `replied`, is set only once this is */
    struct head head;
    const char *method, *path; /* libmicrohttpd's, which it may reuse once it has the answer */
    enum route route;
    uint64_t bytes_in;

    struct call call; /* every route has one, for its problem and its answer's text */
    bool replied;
    size_t bytes_out;
    struct excerpt logged_method, logged_path; /* copies, which last until the end */
};

void request_begin(struct request *request, struct MHD_Connection *connection);

/* Takes the arguments of libmicrohttpd's handler. MHD_NO closes the connection. */
enum MHD_Result request_step(struct request *request, const char *target, const char *method,
                             const char *version, const char *piece, size_t *piece_length);

/* Counts and logs the request, and frees all that it holds. */
void request_end(struct request *request, bool answered, int64_t duration_ns);

/* Whether the first bytes of a connection hold the whole head of a probe. */
bool request_is_probe(const char *text);

/* Answers 503 without libmicrohttpd or memory. The caller then closes the socket. */
void request_turn_away(int socket, struct shard *shard);

#endif
