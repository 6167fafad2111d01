/* The main thread: it starts the workers, accepts until a signal comes, and leads the shutdown. */
#include "server/server.h"

#include "acceptor.h"
#include "occupancy.h"
#include "runtime/log.h"
#include "sockets.h"
#include "workers.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

/*
 * Freed memory goes back to the system once it has lain unused for one whole interval. That is long
 * enough for a client that sends a large file in parts to find it again.
 */
#define TRIM_INTERVAL_NS (5 * SECOND_NS)

/*
 * Returns a descriptor from which the signals that stop the server are read; or -1. They are
 * blocked here, and so in every thread that starts later.
 */
static int open_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct sigaction on_hang_up;
    sigaction(SIGHUP, NULL, &on_hang_up);
    if (on_hang_up.sa_handler != SIG_IGN) /* nohup has it ignored, and it must stay so */
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_NONBLOCK);
}

/* Takes one signal, and returns its name. */
static const char *take_signal(int signals)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info)
        return "";
    if (info.ssi_signo == SIGTERM)
        return "SIGTERM";
    return info.ssi_signo == SIGINT ? "SIGINT" : "SIGHUP";
}

static double seconds(int64_t ns)
{
    return (double)ns / SECOND_NS;
}

static void log_listening(const struct settings *settings, unsigned port)
{
    log_event("info", "listening",
              "\"host\":%s,\"port\":%u,\"version\":\"" STONEGAME_VERSION "\",\"kernel\":\"%s\","
              "\"libmicrohttpd\":\"%s\",\"threads\":%zu,\"max_body\":%zu,\"max_memory\":%zu,"
              "\"max_connections\":%zu,\"max_waiting\":%zu,\"idle_timeout\":%g,"
              "\"request_timeout\":%g,\"drain_delay\":%g,\"drain_timeout\":%g",
              log_quote(settings->host.name).json, port, settings->reader->name, MHD_get_version(),
              settings->threads, settings->max_body_bytes, settings->max_memory_bytes,
              settings->max_connections, settings->max_waiting, seconds(settings->idle_timeout_ns),
              seconds(settings->request_timeout_ns), seconds(settings->drain_delay_ns),
              seconds(settings->drain_timeout_ns));
}

/* Returns whether a signal has ended the time early. That signal is left to be taken. */
static bool serve_until(int64_t end_ns)
{
    bool signalled = false;
    while (!signalled && clock_now_ns() < end_ns)
        signalled = acceptor_take_turn(end_ns);
    return signalled;
}

static void serve_until_signalled(void)
{
    for (;;) {
        const bool signalled = serve_until(clock_now_ns() + TRIM_INTERVAL_NS);
        if (signalled)
            return;
        buffers_trim();
    }
}

static void finish_connections(int signals, int64_t end_ns)
{
    while (acceptor_connections_left() > 0 && clock_now_ns() < end_ns) {
        const bool signalled = acceptor_take_turn(end_ns);
        if (signalled)
            take_signal(signals); /* a further signal changes nothing */
    }
    const size_t left = acceptor_connections_left();
    if (left > 0)
        log_event("warn", "drain timed out", "\"connections\":%zu", left);
}

static void shut_down(const struct settings *settings, int signals)
{
    const int64_t started_ns = clock_now_ns();
    occupancy_set_phase(PHASE_DRAINING);
    const char *signal_name = take_signal(signals);
    log_event("info", "draining", "\"signal\":\"%s\"", signal_name);
    serve_until(started_ns + settings->drain_delay_ns); /* or until a second signal */

    occupancy_set_phase(PHASE_STOPPING);
    acceptor_close_port();
    finish_connections(signals, clock_now_ns() + settings->drain_timeout_ns);
    acceptor_stop();
    workers_stop();
    log_event("info", "stopped", "\"drain_ms\":%d",
              (int)((clock_now_ns() - started_ns) / MILLISECOND_NS));
}

static bool start(const struct settings *settings, int listener, int signals)
{
    budget_set_limit(settings->max_memory_bytes);
    const int place_released = occupancy_start(settings);
    if (signals < 0 || place_released < 0)
        return false;
    if (!acceptor_start(settings, listener, place_released, signals))
        return false;
    return workers_start(settings);
}

bool server_run(const struct settings *settings)
{
    const int signals = open_signals();
    const int listener = socket_listen(settings);
    if (listener < 0)
        return false;
    if (!start(settings, listener, signals)) {
        log_error("cannot start", "%s, with --threads %zu", strerror(errno), settings->threads);
        return false;
    }
    log_listening(settings, socket_port(listener));
    serve_until_signalled();
    shut_down(settings, signals);
    return true;
}
