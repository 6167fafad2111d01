/* The main thread: it is the first worker, and between its turns it leads the shutdown. */
#include "server/server.h"

#include "runtime/buffer.h"
#include "runtime/log.h"
#include "sockets.h"
#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int signals_caught, first_signal;

/* The first signal starts the drain, and a second ends its delay. */
static void on_signal(int number)
{
    if (signals_caught++)
        return;
    first_signal = number;
    service.phase = PHASE_DRAINING;
}

static void catch_signals(void)
{
    signal(SIGTERM, on_signal);
    signal(SIGINT, on_signal);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        signal(SIGHUP, on_signal);
    pthread_sigmask(SIG_SETMASK, &(sigset_t){0}, NULL); /* a parent may have left them blocked */
}

static void log_listening(const struct settings *settings, unsigned port)
{
    log_event("info", "listening",
              "\"host\":%s,\"port\":%u,\"version\":\"" STONEGAME_VERSION "\",\"kernel\":\"%s\","
              "\"libmicrohttpd\":\"%s\",\"threads\":%zu,\"max_body\":%zu,\"max_memory\":%zu,"
              "\"max_connections\":%zu,\"max_waiting\":%zu,\"receive_buffer\":%zu,"
              "\"send_buffer\":%zu,\"idle_timeout\":%g,\"request_timeout\":%g,"
              "\"drain_delay\":%g,\"drain_timeout\":%g",
              log_quote(settings->host).json, port, settings->kernel->name, MHD_get_version(),
              settings->threads, settings->max_body_bytes, settings->max_memory_bytes,
              settings->max_connections, settings->max_waiting, settings->receive_buffer_bytes,
              settings->send_buffer_bytes, (double)settings->idle_timeout_ns / SECOND_NS,
              (double)settings->request_timeout_ns / SECOND_NS,
              (double)settings->drain_delay_ns / SECOND_NS,
              (double)settings->drain_timeout_ns / SECOND_NS);
}

static void drain(const struct settings *settings)
{
    const int64_t started_ns = clock_now_ns();
    log_event("info", "draining", "\"signal\":\"%s\"",
              first_signal == SIGTERM ? "SIGTERM" : (first_signal == SIGINT ? "SIGINT" : "SIGHUP"));
    while (signals_caught == 1 && clock_now_ns() < started_ns + settings->drain_delay_ns)
        workers_turn();

    service.phase = PHASE_STOPPING;
    door_shut();
    const int64_t give_up_ns = clock_now_ns() + settings->drain_timeout_ns;
    size_t left;
    while ((left = service.guests + service_connections()) && clock_now_ns() < give_up_ns)
        workers_turn();
    if (left)
        log_event("warn", "drain timed out", "\"connections\":%zu", left);
    door_sweep(INT64_MAX);
    workers_stop();
    log_event("info", "stopped", "\"drain_ms\":%d",
              (int)((clock_now_ns() - started_ns) / MILLISECOND_NS));
}

bool server_run(const struct settings *settings)
{
    service.settings = settings;
    budget.limit = settings->max_memory_bytes;
    catch_signals();
    const int listener = socket_open(settings, true);
    if (listener < 0)
        return false;
    if (!workers_start(listener)) {
        log_error("cannot start", "%zu worker threads: %s", settings->threads, strerror(errno));
        return false;
    }
    log_listening(settings, socket_port(listener));
    for (int64_t now_ns, trimmed_ns = 0; service.phase == PHASE_SERVING;) {
        if ((now_ns = workers_turn()) > trimmed_ns + 2 * SECOND_NS) {
            buffer_trim();
            trimmed_ns = now_ns;
        }
    }
    drain(settings);
    return true;
}
