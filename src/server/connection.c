#include "connection.h"

#include "occupancy.h"
#include "runtime/log.h"
#include "runtime/machine.h"
#include "sockets.h"

#include <stdlib.h>

/* A probe that stalls must soon give its spare place to the next. */
#define PROBE_ALLOWANCE_NS (500 * MILLISECOND_NS)

/* Clients that keep a pool expect a connection to outlive a short pause. */
#define IDLE_BEFORE_EVICTION_NS (5 * SECOND_NS)

/* A body must have sent this much to get a wide buffer, so that a bare promise takes nothing. */
#define BYTES_BEFORE_WIDENING KIB

/* A chunked body does not say how long it is. We expect this many times what has come so far. */
#define CHUNKED_BODY_GROWTH 2

/* About what a reply's head adds to its body. */
#define REPLY_HEAD_BYTES 512

static void become_idle(struct connection *connection, int64_t now_ns)
{
    connection->state = CONNECTION_IDLE;
    connection->idle_since_ns = now_ns;
}

struct connection *connection_new(struct admission admission, size_t worker,
                                  const struct request_context *context)
{
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection)
        return NULL;
    const int64_t now_ns = clock_now_ns();
    connection->context = context;
    connection->worker = worker;
    connection->socket = admission.socket;
    connection->is_probe = admission.is_probe;
    connection->buffers = socket_buffers_for_serving(admission.socket);
    become_idle(connection, now_ns);
    /* A probe's clock starts now, and any other request's at its request line. */
    pace_start(&connection->pace, PROBE_ALLOWANCE_NS, now_ns);
    return connection;
}

void connection_free(struct connection *connection)
{
    socket_buffers_release(&connection->buffers);
    occupancy_release_place(connection->worker, connection->was_evicted);
    free(connection);
}

static void narrow_send_if_empty(struct connection *connection)
{
    const bool is_wide = connection->buffers.send_charge > 0;
    if (is_wide && socket_undelivered_bytes(connection->socket) == 0)
        socket_buffers_narrow_send(&connection->buffers);
}

void connection_begin_request(struct connection *connection, struct MHD_Connection *handle)
{
    const int64_t now_ns = clock_now_ns();
    connection->state = CONNECTION_BUSY;
    if (!connection->is_probe)
        pace_start(&connection->pace, connection->context->settings->request_timeout_ns, now_ns);
    narrow_send_if_empty(connection);
    connection->has_request = true;
    connection->request_began_ns = now_ns;
    request_begin(&connection->request, connection->context, handle);
}

enum request_next connection_take_head(struct connection *connection, const char *target,
                                       const char *method, const char *version)
{
    const enum request_next next = request_take_head(&connection->request, target, method, version);
    /* A probe must not keep its spare place by promising a body, so we never wait for one. */
    return connection->is_probe ? REQUEST_REPLY_NOW : next;
}

static size_t expected_body_bytes(const struct request *request)
{
    const uint64_t declared = request->head.declared_length;
    return declared > 0 ? declared : CHUNKED_BODY_GROWTH * request->bytes_in;
}

static void widen_for_upload(struct connection *connection)
{
    const struct request *request = &connection->request;
    const size_t expected = expected_body_bytes(request);
    if (request->bytes_in >= BYTES_BEFORE_WIDENING && expected >= NARROW_BUFFER_BYTES)
        socket_buffers_widen_receive(&connection->buffers, expected);
}

static void note_if_giant(struct connection *connection)
{
    const bool is_giant = connection->request.call.account.held > ORDINARY_REQUEST_BYTES;
    if (is_giant && !connection->request_is_giant) {
        connection->request_is_giant = true;
        occupancy_add_giant(connection->worker);
    }
}

enum request_next connection_take_piece(struct connection *connection, const char *piece,
                                        size_t length)
{
    const enum request_next next = request_take_piece(&connection->request, piece, length);
    connection->bytes_uploaded += length;
    widen_for_upload(connection);
    note_if_giant(connection);
    return next;
}

/*
 * Returns whether the send buffer suits the reply. Earlier replies count too, since a client that
 * pipelines may not have read them. Linux is asked about those only when they might matter.
 */
static bool fit_send_buffer(struct connection *connection, size_t body_bytes)
{
    const size_t reply_bytes = REPLY_HEAD_BYTES + body_bytes;
    connection->queued_bytes_estimate += reply_bytes;
    if (connection->queued_bytes_estimate > NARROW_BUFFER_BYTES)
        connection->queued_bytes_estimate =
            socket_undelivered_bytes(connection->socket) + reply_bytes;
    if (connection->queued_bytes_estimate <= NARROW_BUFFER_BYTES)
        return true;
    return socket_buffers_widen_send(&connection->buffers, connection->queued_bytes_estimate);
}

static bool may_stay_open(const struct connection *connection, bool send_buffer_fits)
{
    /*
     * Without a wide buffer, Linux still takes up to 64 KiB of a large reply. Together with a next
     * request, that would be more memory than a connection is allowed.
     */
    if (!send_buffer_fits)
        return false;
    if (connection->buffers.receive_is_loan)
        return false;
    return !connection->is_probe && !occupancy_wants_places_back();
}

bool connection_reply(struct connection *connection)
{
    const size_t length = request_prepare_reply(&connection->request);
    const bool send_buffer_fits = fit_send_buffer(connection, length);
    return request_send_reply(&connection->request, may_stay_open(connection, send_buffer_fits));
}

void connection_end_request(struct connection *connection, bool reply_was_sent)
{
    if (!connection->has_request)
        return;
    const int64_t now_ns = clock_now_ns();
    connection->has_request = false;
    request_end(&connection->request, reply_was_sent, now_ns - connection->request_began_ns);
    if (connection->request_is_giant)
        occupancy_remove_giant(connection->worker);
    connection->request_is_giant = false;
    connection->state = CONNECTION_DELIVERING;
}

void connection_update_pace(struct connection *connection, int64_t now_ns)
{
    /* Our own count leaves out the heads, but works where the socket keeps none. */
    const struct traffic traffic = socket_traffic(connection->socket);
    const uint64_t received = MAX(traffic.bytes_received, connection->bytes_uploaded);
    pace_update(&connection->pace, received + traffic.bytes_acknowledged, now_ns);
}

/* The socket is libmicrohttpd's to close. It does so when it sees that both sides are shut. */
static void shut_down(struct connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    connection->state = CONNECTION_CLOSING;
}

/* libmicrohttpd's own timeout starts again with each byte, so it would never end a slow drip. */
static void check_deadlines(struct connection *connection, int64_t now_ns)
{
    static struct log_throttle throttle;
    connection_update_pace(connection, now_ns);
    const bool is_late = now_ns >= connection->pace.deadline_ns;
    const int64_t silence_ns = now_ns - connection->pace.last_moved_ns;
    const bool is_silent = connection->state == CONNECTION_BUSY &&
                           silence_ns >= connection->context->settings->idle_timeout_ns;
    if (!is_late && !is_silent)
        return;
    log_warning(&throttle, "request dropped",
                is_late ? "it ran past --request-timeout" : "it was silent for --idle-timeout");
    shut_down(connection);
}

/* Whether it has been idle for that long, and has no request that has only just arrived. */
static bool has_been_idle_for(const struct connection *connection, int64_t duration_ns,
                              int64_t now_ns)
{
    return now_ns - connection->idle_since_ns >= duration_ns &&
           !socket_has_input(connection->socket);
}

static void evict_if_its_place_is_needed(struct connection *connection)
{
    connection->was_evicted = occupancy_claim_eviction();
    if (!connection->was_evicted)
        return;
    metrics_add(connection->context->shard, METRIC_CONNECTIONS_DROPPED, 1);
    shut_down(connection);
}

static void check_idleness(struct connection *connection, int64_t now_ns)
{
    const int64_t idle_ns = now_ns - connection->idle_since_ns;
    if (idle_ns >= connection->context->settings->idle_timeout_ns) {
        shut_down(connection);
    } else if (occupancy_phase() == PHASE_STOPPING) {
        if (has_been_idle_for(connection, SHUTDOWN_GRACE_NS, now_ns))
            shut_down(connection);
    } else if (occupancy_wants_places_back()) {
        if (has_been_idle_for(connection, IDLE_BEFORE_EVICTION_NS, now_ns))
            evict_if_its_place_is_needed(connection);
    }
}

/*
 * libmicrohttpd misses a hang-up that arrives together with data, and would keep the connection and
 * its memory until a timeout. Shutting the side that the peer has shut makes epoll report it again.
 */
static void repeat_hang_up(int socket)
{
    if (socket_peer_has_hung_up(socket))
        shutdown(socket, SHUT_RD);
}

void connection_sweep(struct connection *connection, int64_t now_ns)
{
    if (connection->state == CONNECTION_CLOSING)
        return;
    repeat_hang_up(connection->socket);

    const bool delivering = connection->state == CONNECTION_DELIVERING;
    if (delivering && socket_undelivered_bytes(connection->socket) == 0) {
        socket_buffers_narrow_send(&connection->buffers);
        become_idle(connection, now_ns);
    }
    if (connection->state != CONNECTION_IDLE || connection->is_probe)
        check_deadlines(connection, now_ns);
    else
        check_idleness(connection, now_ns);
}
