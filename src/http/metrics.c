#include "http/metrics.h"

#include "http/service.h"
#include "runtime/clock.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* The last bucket has no bound. */
static const int64_t bounds_ns[METRIC_BUCKETS - 1] = {25000,     100000,     250000,     1000000,
                                                      2500000,   10000000,   25000000,   100000000,
                                                      250000000, 1000000000, 10000000000};

void metrics_count_answer(struct metrics *shard, enum route route, enum status status,
                          int64_t duration_ns)
{
    size_t bucket = 0;
    while (bucket < METRIC_BUCKETS - 1 && bounds_ns[bucket] < duration_ns)
        bucket++;
    metrics_add(shard, METRIC_REQUESTS + (size_t)route * STATUS_COUNT + status, 1);
    metrics_add(shard, METRIC_DURATIONS + (size_t)route * METRIC_BUCKETS + bucket, 1);
    metrics_add(shard, METRIC_DURATION_NS + (size_t)route, duration_ns);
}

struct scrape {
    int64_t totals[METRIC_COUNT];
    struct buffer *out;
    bool failed;
};

__attribute__((format(printf, 2, 3))) static void print(struct scrape *scrape, const char *format,
                                                        ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    scrape->failed = scrape->failed || !buffer_append(scrape->out, line, strlen(line));
}

static void print_header(struct scrape *scrape, const char *name, const char *type,
                         const char *help)
{
    print(scrape, "# HELP stonegame_%s %s\n# TYPE stonegame_%s %s\n", name, help, name, type);
}

static void print_single(struct scrape *scrape, const char *name, const char *type,
                         const char *help, int64_t value)
{
    print_header(scrape, name, type, help);
    print(scrape, "stonegame_%s %" PRId64 "\n", name, value);
}

static void print_requests(struct scrape *scrape)
{
    const char *name = "http_requests_total";
    const int64_t *count = &scrape->totals[METRIC_REQUESTS];
    print_header(scrape, name, "counter", "Requests whose answer was sent whole.");
    for (enum route route = 0; route < ROUTE_COUNT; route++)
        for (enum status status = 0; status < STATUS_COUNT; status++)
            print(scrape, "stonegame_%s{route=\"%s\",status=\"%u\"} %" PRId64 "\n", name,
                  routes[route].path, status_number(status), *count++);
}

static void print_durations(struct scrape *scrape)
{
    const char *name = "http_request_duration_seconds";
    const int64_t *count = &scrape->totals[METRIC_DURATIONS];
    print_header(scrape, name, "histogram", "From the request line to the answer's last byte.");
    for (enum route route = 0; route < ROUTE_COUNT; route++) {
        const char *label = routes[route].path;
        int64_t so_far = 0;
        for (size_t i = 0; i < METRIC_BUCKETS; i++) {
            char bound[32] = "+Inf";
            if (i < METRIC_BUCKETS - 1)
                snprintf(bound, sizeof bound, "%g", (double)bounds_ns[i] / SECOND_NS);
            so_far += *count++;
            print(scrape, "stonegame_%s_bucket{route=\"%s\",le=\"%s\"} %" PRId64 "\n", name, label,
                  bound, so_far);
        }
        print(scrape, "stonegame_%s_sum{route=\"%s\"} %.6f\n", name, label,
              (double)scrape->totals[METRIC_DURATION_NS + route] / SECOND_NS);
        print(scrape, "stonegame_%s_count{route=\"%s\"} %" PRId64 "\n", name, label, so_far);
    }
}

bool metrics_write(struct buffer *out)
{
    struct scrape scrape = {.out = out};
    for (size_t shard = 0; shard < service.settings->threads; shard++)
        for (size_t metric = 0; metric < METRIC_COUNT; metric++)
            scrape.totals[metric] += metrics_get(&service.shards[shard].metrics, metric);

    const int64_t *totals = scrape.totals;
    print_single(&scrape, "http_requests_aborted_total", "counter",
                 "Requests cut off by the client, a deadline or bad HTTP.", totals[METRIC_ABORTED]);
    print_single(&scrape, "http_requests_in_flight", "gauge", "Requests being read or answered.",
                 totals[METRIC_IN_FLIGHT]);
    print_single(&scrape, "http_open_connections", "gauge", "Connections, idle ones too.",
                 (int64_t)service_connections());
    print_single(&scrape, "http_waiting_connections", "gauge",
                 "Connections whose request waits for a place.", (int64_t)service.waiting);
    print_single(&scrape, "games_solved_total", "counter", "Games solved, in batches too.",
                 totals[METRIC_GAMES]);
    print_single(&scrape, "stones_solved_total", "counter", "Stones in the games solved.",
                 totals[METRIC_STONES]);
    print_single(&scrape, "memory_budget_used_bytes", "gauge", "Memory that requests hold.",
                 (int64_t)budget_used());
    print_single(&scrape, "memory_budget_limit_bytes", "gauge", "Memory that requests may hold.",
                 (int64_t)budget_limit());
    print_header(&scrape, "build_info", "gauge", "The version, and the number kernel in use.");
    print(&scrape, "stonegame_build_info{version=\"" STONEGAME_VERSION "\",kernel=\"%s\"} 1\n",
          service.settings->kernel->name);
    print_requests(&scrape);
    print_durations(&scrape);
    return !scrape.failed;
}
