/* Each worker counts in a shard of its own, with no lock; a scrape adds the shards up. */
#ifndef HTTP_METRICS_H
#define HTTP_METRICS_H

#include "http/routes.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

enum { METRIC_BUCKETS = 12 };

/* Places in a shard. */
enum metric {
    METRIC_IN_FLIGHT,
    METRIC_ABORTED,
    METRIC_GAMES,
    METRIC_STONES,
    METRIC_DURATION_NS,                                              /* by route */
    METRIC_REQUESTS = METRIC_DURATION_NS + ROUTE_COUNT,              /* by route and status */
    METRIC_DURATIONS = METRIC_REQUESTS + ROUTE_COUNT * STATUS_COUNT, /* by route and bucket */
    METRIC_COUNT = METRIC_DURATIONS + ROUTE_COUNT * METRIC_BUCKETS,
};

/* No two share a cache line. */
struct shard {
    alignas(64) atomic_size_t connections; /* from their hand-over until their socket closes */
    _Atomic int64_t values[METRIC_COUNT];
};

static inline int64_t metrics_get(const struct shard *shard, size_t metric)
{
    return atomic_load_explicit(&shard->values[metric], memory_order_relaxed);
}

/* Only the shard's worker may add, so this needs no locked instruction. */
static inline void metrics_add(struct shard *shard, size_t metric, int64_t amount)
{
    atomic_store_explicit(&shard->values[metric], metrics_get(shard, metric) + amount,
                          memory_order_relaxed);
}

void metrics_count_answer(struct shard *shard, enum route route, enum status status,
                          int64_t duration_ns);

/* Fills an empty buffer with Prometheus text. Fails only for want of memory. */
bool metrics_write(struct buffer *text);

#endif
