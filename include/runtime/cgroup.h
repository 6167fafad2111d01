/* The limits that a container or a systemd unit puts on this process, in cgroup v1 or v2. */
#ifndef RUNTIME_CGROUP_H
#define RUNTIME_CGROUP_H

#include <stdint.h>

/* UINT64_MAX stands for no limit. */
struct cgroup_limits {
    uint64_t cpus; /* the quota, rounded up */
    uint64_t memory_bytes;
};

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
struct cgroup_limits cgroup_limits(const char *membership, const char *mount);

#endif
