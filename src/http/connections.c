#include "connections.h"

#include "request.h"
#include "runtime/clock.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* When stopping, a connection that was in use this recently may have a request on its way. */
#define LAST_CALL_NS (250 * MILLISECOND_NS)

/* Bounds the request's headers. It is cleared after each request, so more slows small ones. */
#define POOL_BYTES (32 * KIB)

enum state {
    IDLE, /* no whole request line yet */
    BUSY,
    DELIVERING, /* closed while draining, but the peer has yet to receive the last answer */
};

struct connection {
    LIST_ENTRY(connection) link;
    int socket;
    enum state state;
    int64_t since_ns;
    bool used_since_sweep;
    struct exchange exchange;
};

static void enter(struct connection *connection, enum state state)
{
    connection->state = state;
    connection->since_ns = clock_now_ns();
    connection->used_since_sweep = true;
}

static void end_request(struct connection *connection, bool answered)
{
    const int64_t started_ns = connection->since_ns;
    enter(connection, IDLE);
    request_end(&connection->exchange, answered, connection->since_ns - started_ns);
}

static struct connection *track(struct connections *all, struct MHD_Connection *handle)
{
    const int socket =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    connection->socket = socket;
    connection->exchange.service = all->service;
    connection->exchange.metrics = all->metrics;
    connection->exchange.connection = handle;
    enter(connection, IDLE);
    LIST_INSERT_HEAD(&all->list, connection, link);
    metrics_add(all->metrics, METRIC_CONNECTIONS, 1);
    return connection;
}

static void forget(struct connections *all, struct connection *connection)
{
    if (connection->state == DELIVERING)
        close(connection->socket);
    metrics_add(all->metrics, METRIC_CONNECTIONS, -1);
    LIST_REMOVE(connection, link);
    free(connection);
}

/* Whether the peer has yet to acknowledge the end of a socket that is shut down for writing. */
static bool undelivered(int socket)
{
    struct tcp_info info;
    socklen_t size = sizeof info;
    return getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           (info.tcpi_state == TCP_FIN_WAIT1 || info.tcpi_state == TCP_CLOSING ||
            info.tcpi_state == TCP_LAST_ACK);
}

static void on_connection(void *context, struct MHD_Connection *handle, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    struct connections *all = context;
    struct connection *connection = *slot;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = track(all, handle);
    } else if (connection) {
        /* 0.9.75 reports no end for a request whose query overflows the pool. */
        if (connection->state == BUSY)
            end_request(connection, false);
        /* A container's network goes when it exits, with whatever the kernel had yet to send. */
        const bool wait = atomic_load(&all->service->draining) && undelivered(connection->socket);
        connection->socket = wait ? dup(connection->socket) : -1;
        if (connection->socket >= 0)
            enter(connection, DELIVERING);
        else
            forget(all, connection);
    }
}

/* This comes before the headers, so the request's deadline covers those too. */
static void *on_request_line(void *unused, const char *target, struct MHD_Connection *handle)
{
    (void)unused, (void)target;
    struct connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (connection) {
        enter(connection, BUSY);
        request_begin(&connection->exchange);
    }
    return connection;
}

static enum MHD_Result on_request_step(void *unused, struct MHD_Connection *handle,
                                       const char *target, const char *method, const char *version,
                                       const char *piece, size_t *piece_length, void **slot)
{
    (void)unused, (void)handle;
    struct connection *connection = *slot;
    return connection
               ? request_step(&connection->exchange, target, method, version, piece, piece_length)
               : MHD_NO;
}

static void on_request_end(void *unused, struct MHD_Connection *handle, void **slot,
                           enum MHD_RequestTerminationCode how)
{
    (void)unused, (void)handle;
    struct connection *connection = *slot;
    if (!connection)
        return;
    *slot = NULL;
    end_request(connection, how == MHD_REQUEST_TERMINATED_COMPLETED_OK);
}

/* Decoding would let /solve%00x pass for /solve, and no route needs it. */
static size_t leave_escaped(void *unused, struct MHD_Connection *handle, char *text)
{
    (void)unused, (void)handle;
    return strlen(text);
}

__attribute__((format(printf, 2, 0))) static void on_log(void *unused, const char *format,
                                                         va_list arguments)
{
    (void)unused;
    char text[LOG_TEXT_BYTES + 1];
    vsnprintf(text, sizeof text, format, arguments);
    text[strcspn(text, "\n")] = '\0';
    static struct log_throttle throttle;
    log_warning(&throttle, "libmicrohttpd", text);
}

bool connections_open(struct connections *all, const struct service *service,
                      struct metrics *metrics)
{
    const struct settings *settings = service->settings;
    const unsigned silent_seconds = (unsigned)((settings->idle_timeout_ns - 1) / SECOND_NS + 1);
    *all = (struct connections){.service = service, .metrics = metrics};
    // clang-format off
    all->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ERROR_LOG, 0, NULL, NULL,
        on_request_step, NULL,
        MHD_OPTION_EXTERNAL_LOGGER, on_log, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, all,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, POOL_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)settings->max_connections + 1,
        MHD_OPTION_CONNECTION_TIMEOUT, silent_seconds,
        MHD_OPTION_STRICT_FOR_CLIENT, 1,
        MHD_OPTION_END);
    // clang-format on
    return all->daemon;
}

/* libmicrohttpd's own timeout starts again with each byte, so it never ends a client that drips. */
static bool overdue(const struct connection *connection, const struct settings *settings,
                    bool stopping, int64_t now_ns)
{
    const int64_t age_ns = now_ns - connection->since_ns;
    if (connection->state == BUSY)
        return age_ns >= settings->request_timeout_ns;
    return age_ns >= settings->idle_timeout_ns || (stopping && age_ns >= LAST_CALL_NS);
}

/*
 * libmicrohttpd misses a hang-up that arrives together with data, and would hold the request's
 * memory until its deadline. Shutting down a side that is already shut raises the event again.
 */
static void repeat_hang_up(int socket)
{
    struct pollfd hung_up = {.fd = socket, .events = POLLRDHUP};
    if (poll(&hung_up, 1, 0) > 0)
        shutdown(socket, SHUT_RD);
}

void connections_sweep(struct connections *all, bool stopping, int64_t now_ns)
{
    for (struct connection *next = LIST_FIRST(&all->list), *connection; (connection = next);) {
        next = LIST_NEXT(connection, link);
        if (connection->state == DELIVERING) {
            if (!undelivered(connection->socket))
                forget(all, connection);
        } else if (overdue(connection, all->service->settings, stopping, now_ns)) {
            static struct log_throttle throttle;
            if (connection->state == BUSY)
                log_warning(&throttle, "request dropped", "it ran past --request-timeout");
            shutdown(connection->socket, SHUT_RDWR); /* libmicrohttpd notices, and closes it */
        } else if (connection->state == BUSY || connection->used_since_sweep) {
            connection->used_since_sweep = false;
            repeat_hang_up(connection->socket);
        }
    }
}

void connections_close(struct connections *all)
{
    MHD_stop_daemon(all->daemon);
    for (struct connection *next = LIST_FIRST(&all->list), *connection; (connection = next);) {
        next = LIST_NEXT(connection, link);
        forget(all, connection);
    }
}
