/*
 * The main thread: accepts connections, hands each to the least loaded worker, and leads the
 * shutdown. Left to libmicrohttpd, a proxy's few long-lived connections pile up on one core.
 */
#include "http/server.h"

#include "api/call.h"
#include "reply.h"
#include "runtime/clock.h"
#include "runtime/version.h"
#include "sockets.h"
#include "worker.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* While no connection can be taken, new ones wait in the backlog and we look again this often. */
#define PAUSE_NS (20 * MILLISECOND_NS)

struct server {
    struct service service;
    struct worker *workers;
    int listener;
    int signals;
};

/* NULL when the connection limit is reached. */
static struct worker *least_loaded(const struct server *server)
{
    const struct settings *settings = server->service.settings;
    struct worker *best = NULL;
    size_t least = SIZE_MAX, total = 0;
    for (size_t i = 0; i < settings->threads; i++) {
        const size_t load = worker_load(&server->workers[i]);
        total += load;
        if (load < least) {
            least = load;
            best = &server->workers[i];
        }
    }
    return total < settings->max_connections ? best : NULL;
}

enum accepted { ACCEPTED, NONE_WAITING, NO_ROOM };

static enum accepted accept_one(const struct server *server)
{
    static struct log_throttle throttle;
    struct worker *worker = least_loaded(server);
    if (!worker) {
        log_warning(&throttle, "new connections wait", "the connection limit is reached");
        return NO_ROOM;
    }
    const int socket = accept4(server->listener, NULL, NULL, SOCK_NONBLOCK);
    if (socket >= 0) {
        worker_hand_over(worker, socket);
        return ACCEPTED;
    }
    if (errno == EAGAIN || errno == ECONNABORTED)
        return NONE_WAITING;
    log_warning(&throttle, "new connections wait", strerror(errno));
    return NO_ROOM;
}

/* Returns at `until_ns`, or with the number of a signal that comes first. */
static unsigned accept_until(const struct server *server, int64_t until_ns)
{
    struct pollfd sources[] = {{.fd = server->signals, .events = POLLIN},
                               {.fd = server->listener, .events = POLLIN}};
    int64_t trimmed_ns = clock_now_ns();
    bool paused = false;
    for (int64_t now_ns; (now_ns = clock_now_ns()) < until_ns;) {
        const int64_t wait_ns = MIN(until_ns - now_ns, paused ? PAUSE_NS : SECOND_NS);
        const bool ready = poll(sources, paused ? 1 : 2, (int)(wait_ns / MILLISECOND_NS) + 1) > 0;
        struct signalfd_siginfo signal;
        if (ready && sources[0].revents && read(server->signals, &signal, sizeof signal) > 0)
            return signal.ssi_signo;
        paused = ready && accept_one(server) == NO_ROOM;
        /* glibc keeps what closed connections have freed until it is asked. */
        if (now_ns - trimmed_ns >= SECOND_NS) {
            malloc_trim(0);
            trimmed_ns = now_ns;
        }
    }
    return 0;
}

/* Blocks the signals in every thread that starts later. A signalfd also works as PID 1. */
static int watch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

static bool start_workers(struct server *server)
{
    const size_t count = server->service.settings->threads;
    struct metrics *shards = aligned_alloc(alignof(struct metrics), count * sizeof *shards);
    server->service.shards = shards;
    server->workers = calloc(count, sizeof *server->workers);
    if (!shards || !server->workers)
        return false;
    memset(shards, 0, count * sizeof *shards);
    for (size_t i = 0; i < count; i++)
        if (!worker_start(&server->workers[i], &server->service, &shards[i]))
            return false;
    return true;
}

static void log_start(const struct service *service, size_t port)
{
    const struct settings *settings = service->settings;
    struct quoted host;
    log_event("info", "listening",
              "\"host\":%s,\"port\":%zu,\"version\":\"" STONEGAME_VERSION "\",\"kernel\":\"%s\","
              "\"libmicrohttpd\":\"%s\",\"threads\":%zu,\"max_body\":%zu,\"max_memory\":%zu,"
              "\"max_connections\":%zu,\"idle_timeout\":%g,\"request_timeout\":%g,"
              "\"drain_delay\":%g,\"drain_timeout\":%g",
              log_quote(&host, settings->host), port, service->kernel->name, MHD_get_version(),
              settings->threads, settings->max_body_bytes, settings->max_memory_bytes,
              settings->max_connections, (double)settings->idle_timeout_ns / SECOND_NS,
              (double)settings->request_timeout_ns / SECOND_NS,
              (double)settings->drain_delay_ns / SECOND_NS,
              (double)settings->drain_timeout_ns / SECOND_NS);
}

static void drain(struct server *server, unsigned signal)
{
    const struct settings *settings = server->service.settings;
    atomic_store(&server->service.draining, true);
    log_event("info", "draining", "\"signal\":\"%s\"", signal == SIGINT ? "SIGINT" : "SIGTERM");
    const int64_t started_ns = clock_now_ns();
    accept_until(server, started_ns + settings->drain_delay_ns);

    /* Those in the backlog believe that they are connected, and closing would reset them. */
    for (size_t i = 0; i < SOMAXCONN && accept_one(server) == ACCEPTED; i++)
        continue;
    close(server->listener);
    for (size_t i = 0; i < settings->threads; i++)
        worker_stop(&server->workers[i]);
    for (size_t i = 0; i < settings->threads; i++)
        worker_join(&server->workers[i]);
    log_event("info", "stopped", "\"drain_ms\":%d",
              (int)((clock_now_ns() - started_ns) / MILLISECOND_NS));
}

bool server_run(const struct settings *settings, const struct kernel *kernel)
{
    static struct server server; /* workers outlive this call if it fails halfway */
    server.service.settings = settings;
    server.service.kernel = kernel;
    server.signals = watch_signals();
    size_t port = settings->port;
    server.listener = socket_listen(settings->host, &port);
    if (server.listener < 0)
        return false;

    budget_set_limit(settings->max_memory_bytes);
    call_set_up();
    if (server.signals < 0 || !reply_set_up() || !start_workers(&server)) {
        log_error("cannot start", "%zu worker threads: %s", settings->threads, strerror(errno));
        return false;
    }
    log_start(&server.service, port);
    drain(&server, accept_until(&server, INT64_MAX));

    reply_tear_down();
    free(server.workers);
    free(server.service.shards);
    return true;
}
