/* The one account of what callers can make a container hold. cgroup v2 charges sockets too. */
#include "runtime/machine.h"

#include "runtime/buffer.h"

#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#define PROGRAM_BYTES (4 * MIB)
#define THREAD_BYTES (512 * KIB) /* its stack, and cJSON's tree of one game */
#define SOCKET_BYTES (4 * KIB)   /* the kernel's own records */

/* A last packet may overflow the buffer. */
#define WAITING_BYTES (SOCKET_BYTES + WAITING_BUFFER_BYTES * 3 / 2)

/* With our record, and the segment by which a send buffer may overflow. */
#define CONNECTION_BYTES (SOCKET_BYTES + BUDGET_FREE_BYTES + POOL_BYTES + (4 + 64) * KIB)

/*
 * The least receive buffer still takes 64 MiB a minute at 50 ms of round trip. The least send one
 * has room beside one of loopback's 64 KiB segments, which alone would wait 40 ms for its ACK.
 */
#define LEAST_RECEIVE_BYTES (128 * KIB)
#define LEAST_SEND_BYTES (104 * KIB)
#define LEAST_BUFFERS_BYTES (LEAST_RECEIVE_BYTES + LEAST_SEND_BYTES)
#define AMPLE_BUFFERS_BYTES (624 * KIB) /* two thirds is the most that many hosts allow */
#define MOST_BUFFERS_BYTES (12 * MIB)

enum { DESCRIPTORS_PER_THREAD = 4, OTHER_DESCRIPTORS = 8 + SPARE_CONNECTIONS };

struct machine machine_claim(void)
{
    const size_t installed_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    cpu_set_t set;
    const size_t cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    const bool raised = !setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    struct machine machine = {cpus, installed_bytes, raised ? files.rlim_max : files.rlim_cur};
    machine_lower_to_cgroup(&machine, "/proc/self/cgroup", "/sys/fs/cgroup");
    return machine;
}

/* Leaves `least` even where that is more than there is, since the service must still start. */
static size_t left_of(size_t whole, size_t taken, size_t least)
{
    return whole > taken + least ? whole - taken : least;
}

void machine_fit(struct machine machine, struct settings *settings)
{
    if (!settings->threads)
        settings->threads = machine.cpus;
    if (!settings->max_memory_bytes)
        settings->max_memory_bytes = MIN(512 * MIB, machine.memory_bytes / 2);

    /* An eighth of what the requests and the program leave is for those who wait. */
    const size_t requests = settings->max_memory_bytes;
    const size_t taken =
        requests + requests / BUDGET_PER_SLABS + PROGRAM_BYTES + settings->threads * THREAD_BYTES;
    const size_t left = left_of(machine.memory_bytes, taken, machine.memory_bytes / 8);
    const size_t for_waiting = left / 8, for_serving = left - for_waiting;

    /* Narrow buffers cost CPU, so they widen with the memory: to 50,000 stones at 512 MiB. */
    const size_t wanted = MIN(MAX(left / 640, LEAST_BUFFERS_BYTES), AMPLE_BUFFERS_BYTES);
    const size_t fitting = for_serving / (CONNECTION_BYTES + wanted);
    if (!settings->max_connections)
        settings->max_connections = MIN(4096, left_of(fitting, SPARE_CONNECTIONS, 1));
    const size_t descriptors = left_of(
        machine.descriptors, OTHER_DESCRIPTORS + DESCRIPTORS_PER_THREAD * settings->threads, 2);
    settings->max_connections = MIN(settings->max_connections, descriptors * 3 / 4);
    settings->max_waiting =
        MIN(for_waiting / WAITING_BYTES + 1, descriptors - settings->max_connections);

    const size_t each = for_serving / (settings->max_connections + SPARE_CONNECTIONS);
    const size_t buffers =
        MIN(left_of(each, CONNECTION_BYTES, LEAST_BUFFERS_BYTES), MOST_BUFFERS_BYTES);
    settings->send_buffer_bytes = MAX(buffers / 3, LEAST_SEND_BYTES);
    settings->receive_buffer_bytes = buffers - settings->send_buffer_bytes;
}
