/* The main thread: starts the workers, waits for a signal, and leads the shutdown. */
#include "server/server.h"

#include "runtime/log.h"
#include "sockets.h"
#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* Blocked here and in every later thread, they wait to be asked for, even in PID 1. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct sigaction inherited;
    if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) /* nohup */
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

/* Returns 0 at `until_ns`, or the number of a signal that comes first. */
static int wait_for_signal(const sigset_t *signals, int64_t until_ns)
{
    for (int64_t now_ns; (now_ns = clock_now_ns()) < until_ns; buffer_trim()) {
        const int64_t wait_ns = MIN(until_ns - now_ns, SECOND_NS);
        const int signal = sigtimedwait(
            signals, NULL, &(struct timespec){wait_ns / SECOND_NS, wait_ns % SECOND_NS});
        if (signal > 0)
            return signal;
    }
    return 0;
}

static void log_start(const struct service *service, size_t port)
{
    const struct settings *settings = service->settings;
    struct quoted host;
    log_event("info", "listening",
              "\"host\":%s,\"port\":%zu,\"version\":\"" STONEGAME_VERSION "\",\"kernel\":\"%s\","
              "\"libmicrohttpd\":\"%s\",\"threads\":%zu,\"max_body\":%zu,\"max_memory\":%zu,"
              "\"max_connections\":%zu,\"max_waiting\":%zu,\"receive_buffer\":%zu,"
              "\"send_buffer\":%zu,\"idle_timeout\":%g,\"request_timeout\":%g,"
              "\"drain_delay\":%g,\"drain_timeout\":%g",
              log_quote(&host, settings->host), port, service->kernel->name, MHD_get_version(),
              settings->threads, settings->max_body_bytes, settings->max_memory_bytes,
              settings->max_connections, settings->max_waiting, settings->receive_buffer_bytes,
              settings->send_buffer_bytes, (double)settings->idle_timeout_ns / SECOND_NS,
              (double)settings->request_timeout_ns / SECOND_NS,
              (double)settings->drain_delay_ns / SECOND_NS,
              (double)settings->drain_timeout_ns / SECOND_NS);
}

static void leave(int signal)
{
    (void)signal;
    _exit(EXIT_SUCCESS);
}

static void drain(struct service *service, struct worker *workers, const sigset_t *signals)
{
    const struct settings *settings = service->settings;
    const int number = wait_for_signal(signals, INT64_MAX);
    const int64_t started_ns = clock_now_ns();
    /* The backstop, for a thread that is stuck in a write to a terminal that nobody reads. */
    signal(SIGALRM, leave);
    alarm((unsigned)((settings->drain_delay_ns + settings->drain_timeout_ns - 1) / SECOND_NS) + 2);

    service->phase = PHASE_DRAINING;
    log_event("info", "draining", "\"signal\":\"%s\"",
              number == SIGTERM ? "SIGTERM" : (number == SIGINT ? "SIGINT" : "SIGHUP"));
    wait_for_signal(signals, started_ns + settings->drain_delay_ns);
    service->phase = PHASE_STOPPING;
    workers_join(workers);
    log_event("info", "stopped", "\"drain_ms\":%d",
              (int)((clock_now_ns() - started_ns) / MILLISECOND_NS));
}

bool server_run(const struct settings *settings, const struct kernel *kernel)
{
    /* Static, since workers outlive this call if it fails halfway. */
    static struct service service;
    static struct worker *workers;
    static struct door door;
    const sigset_t signals = block_stop_signals();
    size_t port = settings->port;
    const int listener = socket_listen(settings->host, &port);
    if (listener < 0)
        return false;

    budget_set_limit(settings->max_memory_bytes);
    const size_t shards_bytes = settings->threads * sizeof *service.shards;
    service.settings = settings;
    service.kernel = kernel;
    service.shards = aligned_alloc(alignof(struct shard), shards_bytes);
    workers = calloc(settings->threads, sizeof *workers);
    if (service.shards)
        memset(service.shards, 0, shards_bytes);
    if (!service.shards || !workers || !workers_start(workers, &door, &service, listener)) {
        log_error("cannot start", "%zu worker threads: %s", settings->threads, strerror(errno));
        return false;
    }
    log_start(&service, port);
    drain(&service, workers, &signals);
    return true;
}
