/*
 * We run the event loop rather than libmicrohttpd, whose own loop waits again, perhaps for ever,
 * when exactly 128 events arrive together, and whose quiesce can abort the process.
 */
#include "worker.h"

#include "runtime/log.h"

#include <sys/epoll.h>
#include <sys/param.h>
#include <unistd.h>

#define SWEEP_NS (250 * MILLISECOND_NS)
#define HURRIED_SWEEP_NS (10 * MILLISECOND_NS) /* while places are wanted, or about to be free */

enum { AT_ONCE = 256 }; /* events or new sockets in one turn, so that no flood starves the rest */

static bool post(const struct worker *worker, struct arrival arrival)
{
    return write(worker->inbox[1], &arrival, sizeof arrival) > 0;
}

static void read_inbox(struct worker *worker)
{
    struct arrival arrivals[AT_ONCE];
    const ssize_t bytes = read(worker->inbox[0], arrivals, sizeof arrivals);
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *arrivals; i++)
        if (arrivals[i].socket != NO_SOCKET)
            connections_adopt(&worker->connections, arrivals[i]);
}

/* Left to libmicrohttpd, a proxy's few long-lived connections would pile up on one core. */
static void hand_to_least_loaded(struct worker *workers, struct arrival arrival)
{
    const struct service *service = workers->connections.service;
    size_t best = 0;
    for (size_t i = 1; i < service->settings->threads; i++)
        if (service->shards[i].connections < service->shards[best].connections)
            best = i;
    service->shards[best].connections++;
    if (best == 0) {
        connections_adopt(&workers->connections, arrival);
    } else if (!post(&workers[best], arrival)) {
        service->shards[best].connections--;
        close(arrival.socket);
    }
}

static void wait_for_events(struct worker *worker, int64_t most_ns)
{
    int wait_ms = (int)(MAX(most_ns, 0) / MILLISECOND_NS) + 1;
    MHD_UNSIGNED_LONG_LONG wanted_ms;
    if (MHD_get_timeout(worker->connections.daemon, &wanted_ms) && wanted_ms < (unsigned)wait_ms)
        wait_ms = (int)wanted_ms;
    if (worker->door && door_has_work(worker->door))
        wait_ms = 0;
    struct epoll_event events[AT_ONCE];
    const int count = epoll_wait(worker->epoll, events, AT_ONCE, wait_ms);
    for (int i = 0; i < count; i++) {
        if (events[i].data.ptr == worker->inbox)
            read_inbox(worker);
        else if (events[i].data.ptr != &worker->connections)
            door_notice(worker->door, events[i].data.ptr);
    }
}

static void admit(struct worker *first)
{
    for (int i = 0; i < AT_ONCE && door_has_work(first->door); i++) {
        const struct arrival arrival = door_step(first->door);
        if (arrival.socket != NO_SOCKET)
            hand_to_least_loaded(first, arrival);
    }
}

static void *run(void *context)
{
    struct worker *worker = context;
    struct connections *all = &worker->connections;
    const struct service *service = all->service;
    int64_t now_ns = clock_now_ns(), swept_ns = now_ns, give_up_ns = INT64_MAX;

    while (now_ns < give_up_ns && (service->phase != PHASE_EMPTYING || all->shard->connections)) {
        const bool hurried = all->delivering || service_wants_room(service);
        const int64_t sweep_ns = swept_ns + (hurried ? HURRIED_SWEEP_NS : SWEEP_NS);
        wait_for_events(worker, sweep_ns - now_ns);
        /* Deadlines go by the time before the run, which serves all that has arrived by then. */
        now_ns = clock_now_ns();
        if (worker->door && now_ns >= sweep_ns)
            door_sweep(worker->door, now_ns);
        if (worker->door)
            admit(worker);
        MHD_run(all->daemon);
        if (now_ns >= sweep_ns) {
            connections_sweep(all, now_ns);
            swept_ns = now_ns;
        }
        if (service->phase >= PHASE_STOPPING)
            give_up_ns = MIN(give_up_ns, now_ns + service->settings->drain_timeout_ns);
    }
    const size_t left = all->shard->connections;
    if (left)
        log_event("warn", "drain timed out", "\"connections\":%zu", left);
    if (worker->door)
        door_close(worker->door);
    connections_close(all);
    return NULL;
}

static bool watch(const struct worker *worker, int descriptor, void *source)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = source};
    return epoll_ctl(worker->epoll, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static bool prepare(struct worker *worker, const struct service *service, struct shard *shard)
{
    struct connections *all = &worker->connections;
    return (worker->epoll = epoll_create1(0)) >= 0 && pipe(worker->inbox) == 0 &&
           watch(worker, worker->inbox[0], worker->inbox) &&
           connections_open(all, service, shard) &&
           watch(worker, MHD_get_daemon_info(all->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, all);
}

bool workers_start(struct worker *workers, struct door *door, struct service *service, int listener)
{
    const size_t count = service->settings->threads;
    bool ready = true;
    for (size_t i = 0; ready && i < count; i++)
        ready = prepare(&workers[i], service, &service->shards[i]);
    workers->door = door;
    ready = ready && door_open(door, service, listener, workers->epoll);
    for (size_t i = 0; ready && i < count; i++)
        ready = pthread_create(&workers[i].thread, NULL, run, &workers[i]) == 0;
    return ready;
}

void workers_join(struct worker *workers)
{
    const size_t count = workers->connections.service->settings->threads;
    for (size_t i = 0; i < count; i++)
        post(&workers[i], (struct arrival){NO_SOCKET, false}); /* wakes it */
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
}
