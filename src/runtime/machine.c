/*
 * Divides the memory limit between the budget, the program and the connections. Socket buffers are
 * part of the sum, because cgroup v2 charges them to the container.
 */
#include "runtime/machine.h"

#include "runtime/budget.h"

#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#define PROGRAM_BYTES (4 * MIB)  /* its code, the main thread and the log's queue */
#define THREAD_BYTES (512 * KIB) /* a worker's stack, and cJSON's tree of one game */
#define RECORD_BYTES (8 * KIB)   /* what Linux, libmicrohttpd and we keep about one connection */

/* A served connection with a small request. Its receive buffer may overflow by half. */
#define SERVED_BYTES                                                                               \
    (RECORD_BYTES + POOL_BYTES + SMALL_REQUEST_BYTES + NARROW_BUFFER_BYTES * 3 / 2 +               \
     NARROW_BUFFER_BYTES)

/* For every eight connections that are served, there is memory for five more to wait. */
#define SERVED_AND_WAITING_BYTES (SERVED_BYTES + (size_t)WAITING_BYTES * 5 / 8)

enum {
    DEFAULT_MAX_CONNECTIONS = 4096,
    DESCRIPTORS_PER_THREAD = 4,
    OTHER_DESCRIPTORS = 8 + SPARE_CONNECTIONS,
};

static size_t usable_cpus(void)
{
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0)
        return 1;
    return (size_t)CPU_COUNT(&set);
}

static size_t claim_descriptors(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    const struct rlimit raised = {files.rlim_max, files.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) != 0)
        return files.rlim_cur;
    return files.rlim_max;
}

struct machine machine_claim(void)
{
    struct machine machine = {
        .cpus = usable_cpus(),
        .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize(),
        .descriptors = claim_descriptors(),
    };
    machine_lower_to_cgroup(&machine, "/proc/self/cgroup", "/sys/fs/cgroup");
    return machine;
}

/* Never gives less than `least`, since the service must start even where the sums do not work. */
static size_t left_but_at_least(size_t whole, size_t taken, size_t least)
{
    return whole > taken + least ? whole - taken : least;
}

static size_t memory_for_connections(struct machine machine, const struct settings *settings)
{
    const size_t budget = settings->max_memory_bytes;
    const size_t wide_buffers = budget / BUDGET_PARTS_PER_SOCKET_SHARE;
    const size_t program = PROGRAM_BYTES + settings->threads * THREAD_BYTES;
    return left_but_at_least(machine.memory_bytes, budget + wide_buffers + program,
                             machine.memory_bytes / 8);
}

void machine_fit(struct machine machine, struct settings *settings)
{
    if (settings->threads == 0)
        settings->threads = MIN(machine.cpus, MAX_THREADS);
    if (settings->max_memory_bytes == 0)
        settings->max_memory_bytes = MIN(512 * MIB, machine.memory_bytes / 2);

    const size_t memory = memory_for_connections(machine, settings);
    if (settings->max_connections == 0) {
        const size_t fitting =
            left_but_at_least(memory / SERVED_AND_WAITING_BYTES, SPARE_CONNECTIONS, 1);
        settings->max_connections = MIN(fitting, DEFAULT_MAX_CONNECTIONS);
    }
    const size_t own_descriptors = OTHER_DESCRIPTORS + DESCRIPTORS_PER_THREAD * settings->threads;
    const size_t descriptors = left_but_at_least(machine.descriptors, own_descriptors, 2);
    settings->max_connections = MIN(settings->max_connections, descriptors * 3 / 4);

    /* Those that wait get the rest, kept between 1/16 and 1/8 of the memory for connections. */
    const size_t served_memory = (settings->max_connections + SPARE_CONNECTIONS) * SERVED_BYTES;
    const size_t waiting_memory =
        MIN(left_but_at_least(memory, served_memory, memory / 16), memory / 8);
    settings->prepaid_waiting = MAX(waiting_memory / WAITING_BYTES, 1);

    /* More may wait at the budget's expense. A busy pool can open two connections for each user. */
    const size_t wanted = MAX(settings->prepaid_waiting, 3 * settings->max_connections);
    settings->max_waiting = MIN(wanted, descriptors - settings->max_connections);
}
