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
    pthread_t thread;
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

/* Returns whether it swept. Deadlines go by the time before the runs, which serve all by then. */
static bool serve(struct worker *worker)
{
    struct connections *all = &worker->connections;
    size_t ended_before;
    do { /* with several requests to a run, more have come meanwhile, and a poll would be waste */
        ended_before = all->requests_ended;
        MHD_run(all->daemon);
    } while (all->requests_ended > ended_before + 1 &&
             clock_now_ns() < worker->woke_ns + MILLISECOND_NS);
    if (worker->woke_ns < next_sweep_ns(worker))
        return false;
    connections_sweep(all, worker->woke_ns);
    worker->swept_ns = worker->woke_ns;
    return true;
}

/* Runs until its inbox is closed. */
static void *run_other(void *context)
{
    struct worker *worker = context;
    int sockets[AT_ONCE];
    ssize_t bytes;
    while ((bytes = wait_for_work(worker) ? read(worker->inbox[0], sockets, sizeof sockets) : -1)) {
        for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *sockets; i++)
            connections_adopt(&worker->connections, sockets[i], false);
        serve(worker);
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
    if (serve(workers))
        door_sweep(workers->woke_ns);
    return workers->woke_ns;
}

bool workers_start(int listener)
{
    bool ready = (workers->inbox[0] = door_open(listener)) >= 0;
    for (size_t i = 0; ready && i < service.settings->threads; i++) {
        ready = connections_open(&workers[i].connections, &service.shards[i]) &&
                (i == 0 || (pipe(workers[i].inbox) == 0 &&
                            pthread_create(&workers[i].thread, NULL, run_other, &workers[i]) == 0));
    }
    return ready;
}

void workers_stop(void)
{
    for (size_t i = 0; i < service.settings->threads; i++) {
        if (i > 0 && close(workers[i].inbox[1]) == 0)
            pthread_join(workers[i].thread, NULL);
        MHD_stop_daemon(workers[i].connections.daemon);
    }
}
