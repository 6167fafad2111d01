/*
 * Each worker runs its own event loop around its daemon. libmicrohttpd's loop would not do: when
 * exactly 128 events arrive together, it waits for more before serving them, perhaps for ever.
 */
#include "workers.h"

#include "daemon.h"
#include "occupancy.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define OPEN_SWEEP_NS (250 * MILLISECOND_NS)

/* A lingering connection holds a place, and is usually done within one round trip. */
#define LINGERING_SWEEP_NS (10 * MILLISECOND_NS)

struct worker {
    pthread_t thread;
    struct daemon daemon;
    /* The ends of a pipe that carries admissions. Closing it stops the worker. */
    int inbox_reader;
    int inbox_writer;
    int64_t next_open_sweep_ns;
    int64_t next_lingering_sweep_ns;
};

static struct worker *workers;
static size_t worker_count;

static int wait_limit_ms(const struct worker *worker)
{
    if (daemon_has_work(&worker->daemon))
        return 0;
    int64_t until_ns = worker->next_open_sweep_ns;
    if (daemon_has_lingering(&worker->daemon))
        until_ns = MIN(until_ns, worker->next_lingering_sweep_ns);
    return clock_ms_until(until_ns);
}

/* Waits until there is anything to do. Returns whether the inbox is readable. */
static bool wait_for_work(const struct worker *worker)
{
    struct pollfd watched[] = {
        {.fd = worker->inbox_reader, .events = POLLIN},
        {.fd = daemon_descriptor(&worker->daemon), .events = POLLIN},
    };
    poll(watched, 2, wait_limit_ms(worker));
    return watched[0].revents != 0;
}

/* Returns false once the inbox has been closed. */
static bool read_inbox(struct worker *worker)
{
    struct admission admissions[256];
    const ssize_t bytes = read(worker->inbox_reader, admissions, sizeof admissions);
    const size_t count = bytes > 0 ? (size_t)bytes / sizeof *admissions : 0;
    for (size_t i = 0; i < count; i++)
        daemon_add(&worker->daemon, admissions[i]);
    return bytes != 0;
}

/*
 * One run reads at most 16 KiB from a connection, so a large upload needs thousands. Leaving out
 * the poll between them saves 3% of its CPU. The inbox waits a millisecond at most for that.
 */
static void serve(struct worker *worker, int64_t woke_ns)
{
    do {
        daemon_run(&worker->daemon);
    } while (daemon_has_work(&worker->daemon) && clock_now_ns() < woke_ns + MILLISECOND_NS);
}

static void sweep_if_due(struct worker *worker, int64_t now_ns)
{
    if (now_ns >= worker->next_open_sweep_ns) {
        daemon_sweep_open(&worker->daemon, now_ns);
        worker->next_open_sweep_ns = now_ns + OPEN_SWEEP_NS;
    }
    if (now_ns >= worker->next_lingering_sweep_ns) {
        daemon_sweep_lingering(&worker->daemon, now_ns);
        worker->next_lingering_sweep_ns = now_ns + LINGERING_SWEEP_NS;
    }
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    for (;;) {
        const bool has_mail = wait_for_work(worker);
        const int64_t woke_ns = clock_now_ns();
        if (has_mail) {
            const bool inbox_is_open = read_inbox(worker);
            if (!inbox_is_open)
                break;
        }
        serve(worker, woke_ns);
        /* Go by the time at which we woke, so that a long solve makes no other client look late. */
        sweep_if_due(worker, woke_ns);
    }
    daemon_stop(&worker->daemon);
    return NULL;
}

static bool prepare_worker(size_t index, const struct settings *settings)
{
    struct worker *worker = &workers[index];
    const struct request_context context = {settings, metrics_new_shard(), occupancy_status};
    int inbox[2];
    if (!context.shard || pipe(inbox) != 0)
        return false;
    worker->inbox_reader = inbox[0];
    worker->inbox_writer = inbox[1];
    return daemon_start(&worker->daemon, index, context);
}

bool workers_start(const struct settings *settings)
{
    worker_count = settings->threads;
    workers = calloc(worker_count, sizeof *workers);
    if (!workers)
        return false;
    for (size_t i = 0; i < worker_count; i++)
        if (!prepare_worker(i, settings))
            return false;
    for (size_t i = 0; i < worker_count; i++) {
        const int error = pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]);
        if (error != 0) {
            errno = error;
            return false;
        }
    }
    return true;
}

void workers_serve(struct admission admission)
{
    const size_t index = occupancy_take_place();
    if (write(workers[index].inbox_writer, &admission, sizeof admission) < 0) {
        close(admission.socket);
        occupancy_release_place(index, false);
    }
}

void workers_stop(void)
{
    for (size_t i = 0; i < worker_count; i++)
        close(workers[i].inbox_writer);
    for (size_t i = 0; i < worker_count; i++)
        pthread_join(workers[i].thread, NULL);
}
