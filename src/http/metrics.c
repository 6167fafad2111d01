#include "http/metrics.h"

#include "http/service.h"
#include "runtime/clock.h"

#include <inttypes.h>
#include <stdio.h>

/* The last bucket has no bound. */
static const int64_t bounds_ns[METRIC_BUCKETS - 1] = {25000,     100000,     250000,     1000000,
                                                      2500000,   10000000,   25000000,   100000000,
                                                      250000000, 1000000000, 10000000000};

void metrics_count_answer(struct shard *shard, enum route route, enum status status,
                          int64_t duration_ns)
{
    size_t bucket = 0;
    while (bucket < METRIC_BUCKETS - 1 && bounds_ns[bucket] < duration_ns)
        bucket++;
    metrics_add(shard, METRIC_REQUESTS + (size_t)route * STATUS_COUNT + status, 1);
    metrics_add(shard, METRIC_DURATIONS + (size_t)route * METRIC_BUCKETS + bucket, 1);
    metrics_add(shard, METRIC_DURATION_NS + (size_t)route, duration_ns);
}

static void print_header(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP stonegame_%s %s\n# TYPE stonegame_%s %s\n", name, help, name, type);
}

static void print_single(FILE *out, const char *name, const char *type, const char *help,
                         int64_t value)
{
    print_header(out, name, type, help);
    fprintf(out, "stonegame_%s %" PRId64 "\n", name, value);
}

static void print_requests(FILE *out, const int64_t *totals)
{
    const char *name = "http_requests_total";
    const int64_t *count = &totals[METRIC_REQUESTS];
    print_header(out, name, "counter", "Requests whose answer was sent whole.");
    for (enum route route = 0; route < ROUTE_COUNT; route++)
        for (enum status status = 0; status < STATUS_COUNT; status++)
            fprintf(out, "stonegame_%s{route=\"%s\",status=\"%u\"} %" PRId64 "\n", name,
                    routes[route].path, statuses[status].number, *count++);
}

static void print_durations(FILE *out, const int64_t *totals)
{
    const char *name = "http_request_duration_seconds";
    const int64_t *count = &totals[METRIC_DURATIONS];
    print_header(out, name, "histogram", "From the request line to the answer's last byte.");
    for (enum route route = 0; route < ROUTE_COUNT; route++) {
        const char *label = routes[route].path;
        int64_t so_far = 0;
        for (size_t i = 0; i < METRIC_BUCKETS; i++) {
            char bound[32] = "+Inf";
            if (i < METRIC_BUCKETS - 1)
                snprintf(bound, sizeof bound, "%g", (double)bounds_ns[i] / SECOND_NS);
            so_far += *count++;
            fprintf(out, "stonegame_%s_bucket{route=\"%s\",le=\"%s\"} %" PRId64 "\n", name, label,
                    bound, so_far);
        }
        fprintf(out, "stonegame_%s_sum{route=\"%s\"} %.6f\n", name, label,
                (double)totals[METRIC_DURATION_NS + route] / SECOND_NS);
        fprintf(out, "stonegame_%s_count{route=\"%s\"} %" PRId64 "\n", name, label, so_far);
    }
}

bool metrics_write(struct buffer *text)
{
    int64_t totals[METRIC_COUNT] = {0};
    for (size_t shard = 0; shard < service.settings->threads; shard++)
        for (size_t metric = 0; metric < METRIC_COUNT; metric++)
            totals[metric] += metrics_get(&service.shards[shard], metric);

    char *room = buffer_reserve(text, BUDGET_FREE_BYTES); /* twice what they take */
    FILE *out = room ? fmemopen(room, BUDGET_FREE_BYTES, "w") : NULL;
    if (!out)
        return false;
    print_single(out, "http_requests_aborted_total", "counter",
                 "Requests cut off by the client, a deadline or bad HTTP.", totals[METRIC_ABORTED]);
    print_single(out, "http_requests_in_flight", "gauge", "Requests being read or answered.",
                 totals[METRIC_IN_FLIGHT]);
    print_single(out, "http_open_connections", "gauge", "Connections, idle ones too.",
                 (int64_t)service_connections());
    print_single(out, "http_waiting_connections", "gauge",
                 "Connections whose request waits for a place.", (int64_t)service.waiting);
    print_single(out, "games_solved_total", "counter", "Games solved, in batches too.",
                 totals[METRIC_GAMES]);
    print_single(out, "stones_solved_total", "counter", "Stones in the games solved.",
                 totals[METRIC_STONES]);
    print_single(out, "memory_budget_used_bytes", "gauge", "Memory that requests hold.",
                 (int64_t)budget.used);
    print_single(out, "memory_budget_limit_bytes", "gauge", "Memory that requests may hold.",
                 (int64_t)budget.limit);
    print_header(out, "build_info", "gauge", "The version, and the number kernel in use.");
    fprintf(out, "stonegame_build_info{version=\"" STONEGAME_VERSION "\",kernel=\"%s\"} 1\n",
            service.settings->kernel->name);
    print_requests(out, totals);
    print_durations(out, totals);
    text->length = (size_t)ftell(out);
    return fclose(out) == 0;
}
