/* What all workers share. The settings do not change once they run. */
#ifndef HTTP_SERVICE_H
#define HTTP_SERVICE_H

#include "http/metrics.h"
#include "runtime/settings.h"

enum phase {
    PHASE_SERVING,
    PHASE_DRAINING, /* no longer ready, but still accepting */
    PHASE_STOPPING, /* the port closes; those who wait are still let in */
};

extern struct service {
    const struct settings *settings;
    _Atomic enum phase phase;
    size_t guests;         /* connections that have no place to be served in; the main thread's */
    atomic_size_t waiting; /* those of them that have a request */
    struct shard shards[MAX_THREADS];
} service;

static inline size_t service_connections(void)
{
    size_t total = 0;
    for (size_t i = 0; i < service.settings->threads; i++)
        total += service.shards[i].connections;
    return total;
}

/* Whether connections should end once they can, rather than be kept alive. */
static inline bool service_wants_room(void)
{
    return service.phase != PHASE_SERVING || service.waiting > 0;
}

#endif
