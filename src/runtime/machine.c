/* Sizes the service to the machine or container that it finds itself in. */
#include "runtime/budget.h"
#include "runtime/cgroup.h"
#include "runtime/settings.h"

#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>

/* libmicrohttpd's pool, our record, the socket, and what a request holds outside the budget. */
#define CONNECTION_BYTES (40 * KIB + BUDGET_FREE_BYTES)

enum { DESCRIPTORS_PER_THREAD = 4, OTHER_DESCRIPTORS = 16 };

static size_t allowed_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}

static size_t raise_descriptor_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    const struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void settings_fit_machine(struct settings *settings)
{
    /* Half for requests and a quarter for connections; the rest for code and socket buffers. */
    const struct cgroup_limits cgroup = cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    const size_t cpus = allowed_cpus();
    if (!settings->threads)
        settings->threads = MIN(cpus, cgroup.cpus);
    if (!settings->max_memory_bytes)
        settings->max_memory_bytes = MIN(512 * MIB, cgroup.memory_bytes / 2);
    if (!settings->max_connections)
        settings->max_connections = MIN(4096, cgroup.memory_bytes / 4 / CONNECTION_BYTES);

    const size_t descriptors = raise_descriptor_limit();
    const size_t ours = OTHER_DESCRIPTORS + DESCRIPTORS_PER_THREAD * settings->threads;
    const size_t left = descriptors > ours ? descriptors - ours : 1;
    settings->max_connections = MIN(settings->max_connections, left);
}
