/* Sizes the service to the machine or container that it finds itself in. */
#ifndef RUNTIME_MACHINE_H
#define RUNTIME_MACHINE_H

#include "runtime/settings.h"

/* The sizes that a connection's cost follows from. Socket buffers are as Linux counts them. */
enum {
    /* libmicrohttpd's memory for a connection, which must hold a request's head. */
    POOL_BYTES = 32768,
    /* Each socket buffer of a connection that is served but moves little. */
    NARROW_BUFFER_BYTES = 16384,
    /* The receive buffer of a connection that is not yet served. */
    WAITING_BUFFER_BYTES = 8192,
    /* All that such a connection costs: that buffer, a packet's overflow, and Linux's records. */
    WAITING_BYTES = 16384,
};

/* How many connections may be served past the limit: for probes, and during shutdown. */
enum { SPARE_CONNECTIONS = 8 };

struct machine {
    size_t cpus;
    size_t memory_bytes;
    size_t descriptors;
};

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
void machine_lower_to_cgroup(struct machine *machine, const char *membership, const char *mount);

/* What this process may use. Raises its descriptor limit as far as it can. */
struct machine machine_claim(void);

/* Fills in the settings that were not given, so that whatever callers do fits the machine. */
void machine_fit(struct machine machine, struct settings *settings);

#endif
