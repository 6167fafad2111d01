/* Each thread counts in a shard of its own, with no lock. A scrape adds the shards up. */
#ifndef HTTP_METRICS_H
#define HTTP_METRICS_H

#include "api/problem.h"

/* The metrics that have no labels. metrics.c has a row for each. */
enum metric {
    METRIC_REQUESTS_IN_FLIGHT,
    METRIC_REQUESTS_ABORTED,
    METRIC_CONNECTIONS_DROPPED,
    METRIC_GAMES_SOLVED,
    METRIC_GAMES_REFUSED,
    METRIC_STONES_SOLVED,
    METRIC_COUNT,
};

/* What the server reports about itself, at one moment. */
struct server_status {
    bool shutting_down;
    size_t open_connections;
    size_t waiting_connections;
};

struct route;
struct shard;

/* Makes a shard that lasts for ever; or NULL. Make them all before any request is served. */
struct shard *metrics_new_shard(void);

/* Only the shard's own thread may call these two. */
void metrics_add(struct shard *shard, enum metric metric, int64_t amount);
void metrics_count_answer(struct shard *shard, const struct route *route, enum status status,
                          int64_t duration_ns);

/* Returns Prometheus text for the caller to free, or NULL for want of memory. */
char *metrics_print(struct server_status server, const char *reader_name);

#endif
