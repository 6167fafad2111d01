/*
 * We run the event loop rather than libmicrohttpd, whose own loop waits again, perhaps for ever,
 * when exactly 128 events arrive together, and whose quiesce can abort the process.
 */
#include "worker.h"

#include <poll.h>
#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>

#define SWEEP_NS (250 * MILLISECOND_NS)
#define HURRIED_SWEEP_NS (10 * MILLISECOND_NS) /* while places are wanted, or about to be free */

static struct worker {
    struct connections connections;
    int inbox[2]; /* a pipe of sockets; the first worker reads the door instead */
    int64_t woke_ns, swept_ns;
} workers[MAX_THREADS];

static int64_t next_sweep_ns(const struct worker *worker)
{
    const bool hurried = worker->connections.delivering || service_wants_room();
    return worker->swept_ns + (hurried ? HURRIED_SWEEP_NS : SWEEP_NS);
}

/* Returns whether the inbox has anything. */
static bool wait_for_work(struct worker *worker)
{
    struct MHD_Daemon *daemon = worker->connections.daemon;
    struct pollfd watched[] = {
        {worker->inbox[0], POLLIN, 0},
        {MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0}};
    int wait_ms = (int)(MAX(next_sweep_ns(worker) - worker->woke_ns, 0) / MILLISECOND_NS) + 1;
    MHD_UNSIGNED_LONG_LONG wanted_ms;
    if (MHD_get_timeout(daemon, &wanted_ms) && wanted_ms < (unsigned)wait_ms)
        wait_ms = (int)wanted_ms;
    poll(watched, 2, wait_ms);
    worker->woke_ns = clock_now_ns();
    return watched->revents;
}

/* Deadlines go by the time before the run, which serves all that has arrived by then. */
static void serve(struct worker *worker)
{
    struct connections *all = &worker->connections;
    do { /* with several requests to a run, more have come meanwhile, and a poll would be waste */
        all->requests_ended = 0;
        MHD_run(all->daemon);
    } while (all->requests_ended > 1 && clock_now_ns() < worker->woke_ns + MILLISECOND_NS);
    if (worker->woke_ns >= next_sweep_ns(worker))
        connections_sweep(all, worker->swept_ns = worker->woke_ns);
}

static void *run_other(void *context)
{
    for (struct worker *worker = context;; serve(worker)) {
        int sockets[AT_ONCE];
        const ssize_t bytes =
            wait_for_work(worker) ? read(worker->inbox[0], sockets, sizeof sockets) : 0;
        for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *sockets; i++)
            connections_adopt(&worker->connections, sockets[i], false);
    }
    return NULL;
}

/* Left to libmicrohttpd, a proxy's few long-lived connections would pile up on one core. */
static void hand_to_least_loaded(int socket, bool spare)
{
    struct worker *best = workers; /* a probe is not worth handing over */
    for (size_t i = 1; !spare && i < service.settings->threads; i++)
        if (workers[i].connections.shard->connections < best->connections.shard->connections)
            best = &workers[i];
    best->connections.shard->connections++;
    if (best == workers) {
        connections_adopt(&best->connections, socket, spare);
    } else if (write(best->inbox[1], &socket, sizeof socket) < 0) {
        best->connections.shard->connections--;
        close(socket);
    }
}

int64_t workers_turn(void)
{
    if (service.guests) /* the last turn may have freed places */
        door_run(hand_to_least_loaded);
    if (wait_for_work(workers))
        door_run(hand_to_least_loaded);
    serve(workers);
    if (workers->swept_ns == workers->woke_ns)
        door_sweep(workers->woke_ns);
    return workers->woke_ns;
}

bool workers_start(int listener)
{
    bool ready = (workers->inbox[0] = door_open(listener)) >= 0;
    for (size_t i = 0; ready && i < service.settings->threads; i++) {
        pthread_t thread;
        ready = connections_open(&workers[i].connections, &service.shards[i]) &&
                (i == 0 || (pipe(workers[i].inbox) == 0 &&
                            pthread_create(&thread, NULL, run_other, &workers[i]) == 0));
    }
    return ready;
}
