/* Sizes the service to the machine or container that it finds itself in. */
#ifndef RUNTIME_MACHINE_H
#define RUNTIME_MACHINE_H

#include "runtime/settings.h"

/* libmicrohttpd's pool bounds the headers. It is cleared after each request, so more is slower. */
#define POOL_BYTES ((size_t)32768)

enum {
    SPARE_CONNECTIONS = 8,       /* past the limit, for probes and for shutdown */
    WAITING_BUFFER_BYTES = 8192, /* the receive buffer of a connection that is not yet served */
};

struct machine {
    size_t cpus;
    size_t memory_bytes;
    size_t descriptors;
};

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
void machine_lower_to_cgroup(struct machine *machine, const char *membership, const char *mount);

/* What this process may use. Raises its descriptor limit as far as it can. */
struct machine machine_claim(void);

/* Fills in the settings that were not given, so that all that callers can cause fits. */
void machine_fit(struct machine machine, struct settings *settings);

#endif
