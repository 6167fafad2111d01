/*
 * We run the event loop rather than libmicrohttpd, whose own loop waits again, perhaps for ever,
 * when exactly 128 events arrive together, and whose quiesce can abort the process.
 */
#include "worker.h"

#include "runtime/clock.h"
#include "runtime/log.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#define SWEEP_NS (250 * MILLISECOND_NS)
#define DRAINING_SWEEP_NS (10 * MILLISECOND_NS)

enum { SWEEPS_PER_TIDYING = 8 };

/* Returns false once the inbox is closed and empty. */
static bool adopt_sockets(struct worker *worker)
{
    int sockets[64];
    const ssize_t bytes = read(worker->inbox[0], sockets, sizeof sockets);
    const struct sockaddr_in anyone = {.sin_family = AF_INET}; /* nothing here uses the address */
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *sockets; i++) {
        MHD_add_connection(worker->connections.daemon, sockets[i], (const struct sockaddr *)&anyone,
                           sizeof anyone);
        worker->adopted++;
    }
    return bytes != 0;
}

static size_t open_count(const struct worker *worker)
{
    return (size_t)metrics_get(worker->connections.metrics, METRIC_CONNECTIONS);
}

/*
 * Only valid after a run: libmicrohttpd 1.0 holds an added socket in a queue until then. Counting
 * what is open also covers a socket that it dropped without a callback.
 */
static void publish_ended(struct worker *worker)
{
    const size_t ended = worker->adopted - open_count(worker);
    /* Workers lie side by side, so a needless store would cost the neighbour its cache line. */
    if (ended != atomic_load_explicit(&worker->ended, memory_order_relaxed))
        atomic_store_explicit(&worker->ended, ended, memory_order_relaxed);
}

static int wait_ms(struct MHD_Daemon *daemon, int64_t most_ns)
{
    const int most = most_ns > 0 ? (int)(most_ns / MILLISECOND_NS) + 1 : 0;
    MHD_UNSIGNED_LONG_LONG wanted;
    const bool sooner = MHD_get_timeout(daemon, &wanted) == MHD_YES && wanted < (unsigned)most;
    return sooner ? (int)wanted : most;
}

static void *run(void *context)
{
    struct worker *worker = context;
    struct connections *all = &worker->connections;
    struct pollfd sources[] = {
        {.fd = worker->inbox[0], .events = POLLIN},
        {.fd = MHD_get_daemon_info(all->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
         .events = POLLIN},
    };
    log_hold();
    bool stopping = false;
    int64_t now_ns = clock_now_ns(), sweep_ns = now_ns, give_up_ns = INT64_MAX;

    for (unsigned sweeps = 0; !stopping || (!LIST_EMPTY(&all->list) && now_ns < give_up_ns);) {
        if (poll(sources, 2, wait_ms(all->daemon, sweep_ns - now_ns)) > 0 && sources[0].revents &&
            !adopt_sockets(worker)) {
            stopping = true;
            sources[0].fd = -1;
            sweep_ns = clock_now_ns();
            give_up_ns = sweep_ns + all->service->settings->drain_timeout_ns;
        }
        /* Deadlines go by the time before the run, which serves all that has arrived by then. */
        now_ns = clock_now_ns();
        MHD_run(all->daemon);
        log_flush();
        if (now_ns >= sweep_ns) {
            connections_sweep(all, stopping, now_ns);
            if (++sweeps % SWEEPS_PER_TIDYING == 0)
                buffer_drop_idle_spares();
            sweep_ns =
                now_ns + (atomic_load(&all->service->draining) ? DRAINING_SWEEP_NS : SWEEP_NS);
        }
        publish_ended(worker);
    }
    if (!LIST_EMPTY(&all->list))
        log_event("warn", "drain timed out", "\"connections\":%zu", open_count(worker));
    connections_close(all);
    log_flush();
    return NULL;
}

bool worker_start(struct worker *worker, const struct service *service, struct metrics *metrics)
{
    return pipe2(worker->inbox, O_CLOEXEC) == 0 &&
           connections_open(&worker->connections, service, metrics) &&
           pthread_create(&worker->thread, NULL, run, worker) == 0;
}

void worker_hand_over(struct worker *worker, int socket)
{
    if (write(worker->inbox[1], &socket, sizeof socket) < 0)
        close(socket);
    else
        worker->handed_over++;
}

size_t worker_load(const struct worker *worker)
{
    return worker->handed_over - atomic_load_explicit(&worker->ended, memory_order_relaxed);
}

void worker_stop(struct worker *worker)
{
    close(worker->inbox[1]);
}

void worker_join(struct worker *worker)
{
    pthread_join(worker->thread, NULL);
    close(worker->inbox[0]);
}
