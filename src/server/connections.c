#include "connections.h"

#include "http/request.h"
#include "runtime/machine.h"
#include "sockets.h"

#include <limits.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Without this, 1.0 queues an added socket, and may then drop it with no callback to count by. */
#if MHD_VERSION < 0x01000000
#define MHD_USE_NO_THREAD_SAFETY 0
#endif

enum state {
    IDLE, /* no whole request line yet */
    BUSY,
    DELIVERING, /* closed by libmicrohttpd, but the kernel still holds some of the last answer */
};

struct connection {
    TAILQ_ENTRY(connection) link;
    int socket;
    enum state state;
    int64_t since_ns;
    int64_t deadline_ns; /* of the latest request; 0 once that has been checked */
    bool used_since_sweep;
    struct request request;
};

static void enter(struct connections *all, struct connection *connection, enum state state)
{
    connection->state = state;
    connection->since_ns = clock_now_ns();
    connection->used_since_sweep = true;
    TAILQ_REMOVE(&all->list, connection, link);
    TAILQ_INSERT_TAIL(&all->list, connection, link);
}

static void end_request(struct connections *all, struct connection *connection, bool answered)
{
    const int64_t started_ns = connection->since_ns;
    enter(all, connection, IDLE);
    all->requests_ended++;
    request_end(&connection->request, answered, connection->since_ns - started_ns);
}

static void forget(struct connections *all, struct connection *connection)
{
    if (connection->state == DELIVERING)
        close(connection->socket);
    TAILQ_REMOVE(&all->list, connection, link);
    free(connection);
    all->shard->connections--;
}

/*
 * A closed socket keeps what it has not delivered for as long as the peer likes, at the container's
 * expense, or loses it when the container exits. So it keeps its place and its deadline until then.
 */
static void see_off(struct connections *all, struct connection *connection)
{
    /* 0.9.75 reports no end for a request whose query overflows the pool. */
    if (connection->state == BUSY)
        end_request(all, connection, false);
    connection->socket = socket_is_delivering(connection->socket) ? dup(connection->socket) : -1;
    if (connection->socket < 0) {
        forget(all, connection);
        return;
    }
    shutdown(connection->socket, SHUT_WR);
    enter(all, connection, DELIVERING);
    all->delivering = true;
}

/* A connection starts within connections_adopt, which has just listed it. */
static void on_connection(void *context, struct MHD_Connection *handle, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    (void)handle;
    struct connections *all = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *slot = TAILQ_LAST(&all->list, connection_list);
    else
        see_off(all, *slot);
}

/* This comes before the headers, so the request's deadline covers those too. */
static void *on_request_line(void *all, const char *target, struct MHD_Connection *handle)
{
    (void)target;
    struct connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    enter(all, connection, BUSY);
    if (!connection->request.spare)
        connection->deadline_ns = connection->since_ns + service.settings->request_timeout_ns;
    request_begin(&connection->request, handle);
    return connection;
}

static enum MHD_Result on_request_step(void *unused, struct MHD_Connection *handle,
                                       const char *target, const char *method, const char *version,
                                       const char *piece, size_t *piece_length, void **slot)
{
    (void)unused, (void)handle;
    struct connection *connection = *slot;
    return request_step(&connection->request, target, method, version, piece, piece_length);
}

static void on_request_end(void *all, struct MHD_Connection *handle, void **slot,
                           enum MHD_RequestTerminationCode how)
{
    (void)handle;
    if (*slot)
        end_request(all, *slot, how == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    *slot = NULL;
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
    char text[sizeof(struct excerpt)];
    vsnprintf(text, sizeof text, format, arguments);
    text[strcspn(text, "\n")] = '\0';
    static struct log_throttle throttle;
    log_warning(&throttle, "libmicrohttpd", text);
}

bool connections_open(struct connections *all, struct shard *shard)
{
    const struct settings *settings = service.settings;
    /* Timing each silence costs a lock, and adds nothing unless it can come before the deadline. */
    const unsigned silent_seconds =
        settings->idle_timeout_ns < settings->request_timeout_ns
            ? (unsigned)((settings->idle_timeout_ns - 1) / SECOND_NS + 1)
            : 0;
    *all = (struct connections){.shard = shard};
    TAILQ_INIT(&all->list);
    // clang-format off
    all->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ERROR_LOG | MHD_USE_TURBO |
        MHD_USE_NO_THREAD_SAFETY, 0, NULL, NULL, on_request_step, NULL,
        MHD_OPTION_EXTERNAL_LOGGER, on_log, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, all,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, all,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, all,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, POOL_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_CONNECTION_TIMEOUT, silent_seconds,
        MHD_OPTION_STRICT_FOR_CLIENT, 1,
        MHD_OPTION_END);
    // clang-format on
    return all->daemon;
}

void connections_adopt(struct connections *all, int socket, bool spare)
{
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) {
        close(socket);
        all->shard->connections--;
        return;
    }
    connection->socket = socket;
    connection->request.spare = spare;
    connection->request.shard = all->shard;
    TAILQ_INSERT_TAIL(&all->list, connection, link);
    enter(all, connection, IDLE);
    /* What looked like a probe but stalls must not keep its place from the next. */
    connection->deadline_ns = spare ? connection->since_ns + LAST_CALL_NS : 0;
    socket_widen(socket, service.settings);
    const struct sockaddr_in anyone = {.sin_family = AF_INET}; /* nothing here uses the address */
    /* With MHD_USE_TURBO, this fails only before any callback. */
    if (!MHD_add_connection(all->daemon, socket, (const struct sockaddr *)&anyone, sizeof anyone))
        forget(all, connection);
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

/* libmicrohttpd's own timeout starts again with each byte, so it never ends a client that drips. */
static void sweep_busy(struct connection *connection, int64_t now_ns)
{
    static struct log_throttle throttle;
    if (now_ns < connection->deadline_ns) {
        repeat_hang_up(connection->socket);
        return;
    }
    log_warning(&throttle, "request dropped", "it ran past --request-timeout");
    shutdown(connection->socket, SHUT_RDWR); /* libmicrohttpd notices, and closes it */
}

/* Returns whether it will close. It does not give way if its next request has just arrived. */
static bool sweep_idle(struct connection *connection, bool wanted, int64_t now_ns)
{
    const int64_t age_ns = now_ns - connection->since_ns;
    const bool due = connection->deadline_ns && now_ns >= connection->deadline_ns;
    if (due)
        connection->deadline_ns = 0;
    char first;
    const bool closing =
        (due && socket_is_delivering(connection->socket)) ||
        age_ns >= service.settings->idle_timeout_ns ||
        (wanted && age_ns >= LAST_CALL_NS && recv(connection->socket, &first, 1, MSG_PEEK) <= 0);
    if (closing)
        shutdown(connection->socket, SHUT_RDWR);
    else if (connection->used_since_sweep)
        repeat_hang_up(connection->socket);
    connection->used_since_sweep = false;
    return closing;
}

static void sweep_delivering(struct connections *all, struct connection *connection, int64_t now_ns)
{
    if (socket_is_delivering(connection->socket)) {
        if (now_ns < connection->deadline_ns) {
            all->delivering = true;
            return;
        }
        socket_abandon(connection->socket);
    }
    forget(all, connection);
}

void connections_sweep(struct connections *all, int64_t now_ns)
{
    size_t wanted = service.phase == PHASE_STOPPING ? SIZE_MAX : service.waiting;
    all->delivering = false;
    for (struct connection *next = TAILQ_FIRST(&all->list), *connection; (connection = next);) {
        next = TAILQ_NEXT(connection, link);
        if (connection->state == DELIVERING)
            sweep_delivering(all, connection, now_ns);
        else if (connection->state == BUSY || connection->request.spare)
            sweep_busy(connection, now_ns);
        else if (sweep_idle(connection, wanted > 0, now_ns) && wanted > 0)
            wanted--;
    }
}
