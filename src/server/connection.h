/*
 * One connection that has a place: its deadlines, its socket buffers and its current request.
 * It belongs to one worker, and daemon.c tells it what happens.
 */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include "http/request.h"
#include "pace.h"
#include "runtime/clock.h"
#include "socket_buffers.h"

#include <sys/queue.h>

/* During shutdown, a connection stays open for this long in case a request is on its way. */
#define SHUTDOWN_GRACE_NS (500 * MILLISECOND_NS)

/* A socket that the main thread has taken a place for. */
struct admission {
    int socket;
    bool is_probe; /* it has a spare place, for one quick answer */
};

enum connection_state {
    CONNECTION_IDLE,       /* no whole request line has arrived yet */
    CONNECTION_BUSY,       /* a request is being read or answered */
    CONNECTION_DELIVERING, /* Linux has the whole answer, but the peer may not have it yet */
    CONNECTION_CLOSING,    /* we have shut the socket down, and libmicrohttpd is about to notice */
};

struct connection {
    LIST_ENTRY(connection) link;
    const struct request_context *context;
    size_t worker;
    int socket;
    bool is_probe;
    bool was_evicted;

    enum connection_state state;
    int64_t idle_since_ns;
    struct pace pace;        /* of the latest request, until its answer is delivered */
    uint64_t bytes_uploaded; /* in all its bodies */

    struct socket_buffers buffers;
    size_t queued_bytes_estimate; /* the send buffer holds no more than this */

    bool has_request;
    bool request_is_giant;
    int64_t request_began_ns;
    struct request request;
};

/* NULL for want of memory. The socket and the place are then still the caller's. */
struct connection *connection_new(struct admission admission, size_t worker,
                                  const struct request_context *context);

/* Releases the place and the buffers' charges. Does not close the socket. */
void connection_free(struct connection *connection);

/* A request's steps, in order. A request that is cut off skips to the last. */
void connection_begin_request(struct connection *connection, struct MHD_Connection *handle);
enum request_next connection_take_head(struct connection *connection, const char *target,
                                       const char *method, const char *version);
enum request_next connection_take_piece(struct connection *connection, const char *piece,
                                        size_t length);
bool connection_reply(struct connection *connection);
void connection_end_request(struct connection *connection, bool reply_was_sent);

/*
 * Looks after a connection that libmicrohttpd still has. Shuts it down if it is late, or if it is
 * idle and must go; and narrows a send buffer that has emptied. Call it a few times a second.
 */
void connection_sweep(struct connection *connection, int64_t now_ns);

/* Moves the pace's deadline on, by the bytes that have been received and delivered. */
void connection_update_pace(struct connection *connection, int64_t now_ns);

#endif
