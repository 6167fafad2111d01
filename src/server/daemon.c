#include "daemon.h"

#include "occupancy.h"
#include "runtime/log.h"
#include "runtime/machine.h"
#include "sockets.h"

#include <limits.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

/*
 * Linux keeps a closed socket's undelivered bytes for as long as the peer likes, at the container's
 * expense, and loses them if the container exits. So we keep a descriptor of our own, and the
 * connection keeps its place and its deadline, until they have arrived.
 */
static void linger_or_free(struct daemon *daemon, struct connection *connection)
{
    const bool delivered = socket_undelivered_bytes(connection->socket) == 0;
    const int own_socket = delivered ? -1 : dup(connection->socket);
    if (own_socket < 0) {
        connection_free(connection);
        return;
    }
    shutdown(own_socket, SHUT_WR);
    connection->socket = own_socket;
    LIST_INSERT_HEAD(&daemon->lingering, connection, link);
}

/* A slot is a pointer that libmicrohttpd keeps for us, with a connection or with a request. */
static void on_connection_event(void *context, struct MHD_Connection *handle,
                                void **connection_slot, enum MHD_ConnectionNotificationCode event)
{
    (void)handle;
    struct daemon *daemon = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *connection_slot = daemon->arriving;
        LIST_INSERT_HEAD(&daemon->open, daemon->arriving, link);
        daemon->arriving = NULL;
        return;
    }
    struct connection *connection = *connection_slot;
    connection_end_request(connection, false); /* 0.9.75 does not always report a request's end */
    LIST_REMOVE(connection, link);
    linger_or_free(daemon, connection);
}

/*
 * No route reads the query, and parsing one can crash libmicrohttpd 1.0.1 to 1.0.5, or fill its
 * pool. The target is the library's own writable copy, which it parses right after our callback.
 */
static void erase_query(const char *target)
{
    char *question_mark = strchr(target, '?');
    if (question_mark)
        question_mark[1] = '\0';
}

/* This comes before the headers are read, so the request's deadline covers those too. */
static void *on_request_line(void *unused, const char *target, struct MHD_Connection *handle)
{
    (void)unused;
    erase_query(target);
    struct connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    connection_begin_request(connection, handle);
    return connection; /* this goes into the request's slot */
}

/* Called once for the head, once for each piece of the body, and once more with no piece. */
static enum MHD_Result on_request_step(void *unused, struct MHD_Connection *handle,
                                       const char *target, const char *method, const char *version,
                                       const char *piece, size_t *piece_length, void **request_slot)
{
    (void)unused;
    (void)handle;
    struct connection *connection = *request_slot;
    enum request_next next = REQUEST_REPLY_NOW;
    if (!connection->request.has_head)
        next = connection_take_head(connection, target, method, version);
    else if (*piece_length > 0)
        next = connection_take_piece(connection, piece, *piece_length);
    *piece_length = 0; /* tells libmicrohttpd that we have taken all of it */

    if (next == REQUEST_REPLY_NOW)
        return connection_reply(connection) ? MHD_YES : MHD_NO;
    return next == REQUEST_HANG_UP ? MHD_NO : MHD_YES;
}

static void on_request_end(void *unused, struct MHD_Connection *handle, void **request_slot,
                           enum MHD_RequestTerminationCode how)
{
    (void)unused;
    (void)handle;
    if (*request_slot)
        connection_end_request(*request_slot, how == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    *request_slot = NULL;
}

/* Decoding would let /solve%00x pass for /solve, and no route needs it. */
static size_t leave_escaped(void *unused, struct MHD_Connection *handle, char *text)
{
    (void)unused;
    (void)handle;
    return strlen(text);
}

__attribute__((format(printf, 2, 0))) static void on_log(void *unused, const char *format,
                                                         va_list arguments)
{
    (void)unused;
    static struct log_throttle throttle;
    char text[sizeof(struct excerpt)];
    vsnprintf(text, sizeof text, format, arguments);
    text[strcspn(text, "\n")] = '\0';
    log_warning(&throttle, "libmicrohttpd", text);
}

bool daemon_start(struct daemon *daemon, size_t worker, struct request_context context)
{
    /* With MHD_USE_TURBO it tries to read before it asks epoll, and leaves shutdown() to us. */
    const unsigned flags =
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ERROR_LOG | MHD_USE_TURBO;
    *daemon = (struct daemon){.worker = worker, .context = context};
    // clang-format off
    daemon->library = MHD_start_daemon(
        flags, 0, NULL, NULL, on_request_step, NULL,
        MHD_OPTION_EXTERNAL_LOGGER, on_log, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection_event, daemon,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)POOL_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX, /* occupancy.c keeps the limit */
        MHD_OPTION_STRICT_FOR_CLIENT, 1,
        MHD_OPTION_END);
    // clang-format on
    return daemon->library != NULL;
}

void daemon_stop(struct daemon *daemon)
{
    MHD_stop_daemon(daemon->library);
}

/*
 * One binary may run on several versions of libmicrohttpd. Some confirm a new connection within
 * MHD_add_connection, and others only in their next run, so we look at which has happened.
 */
void daemon_add(struct daemon *daemon, struct admission admission)
{
    daemon->arriving = connection_new(admission, daemon->worker, &daemon->context);
    if (!daemon->arriving) {
        close(admission.socket);
        occupancy_release_place(daemon->worker, false);
        return;
    }
    const struct sockaddr_in dummy_address = {.sin_family = AF_INET};
    const enum MHD_Result added =
        MHD_add_connection(daemon->library, admission.socket,
                           (const struct sockaddr *)&dummy_address, sizeof dummy_address);
    if (added == MHD_YES && daemon->arriving)
        daemon_run(daemon);

    /* If it is still not confirmed, libmicrohttpd has had no memory for it and has closed it. */
    if (daemon->arriving)
        connection_free(daemon->arriving);
    daemon->arriving = NULL;
}

int daemon_descriptor(const struct daemon *daemon)
{
    return MHD_get_daemon_info(daemon->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

/* We set no timeouts in libmicrohttpd, so it names one only when it wants to run at once. */
bool daemon_has_work(const struct daemon *daemon)
{
    MHD_UNSIGNED_LONG_LONG timeout_ms;
    return MHD_get_timeout(daemon->library, &timeout_ms) == MHD_YES;
}

void daemon_run(struct daemon *daemon)
{
    MHD_run(daemon->library);
}

void daemon_sweep_open(struct daemon *daemon, int64_t now_ns)
{
    struct connection *connection;
    LIST_FOREACH (connection, &daemon->open, link)
        connection_sweep(connection, now_ns);
}

static void sweep_one_lingering(struct connection *connection, int64_t now_ns)
{
    if (socket_undelivered_bytes(connection->socket) > 0) {
        connection_update_pace(connection, now_ns);
        if (now_ns < connection->pace.deadline_ns)
            return;
        socket_reset_on_close(connection->socket);
    }
    close(connection->socket);
    LIST_REMOVE(connection, link);
    connection_free(connection);
}

void daemon_sweep_lingering(struct daemon *daemon, int64_t now_ns)
{
    struct connection *next = LIST_FIRST(&daemon->lingering);
    while (next) {
        struct connection *connection = next;
        next = LIST_NEXT(connection, link);
        sweep_one_lingering(connection, now_ns);
    }
}

bool daemon_has_lingering(const struct daemon *daemon)
{
    return !LIST_EMPTY(&daemon->lingering);
}
