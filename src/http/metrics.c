#include "http/metrics.h"

#include "routes.h"
#include "runtime/clock.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct description {
    const char *name;
    const char *type;
    const char *help;
};

static const struct description descriptions[] = {
    [METRIC_REQUESTS_IN_FLIGHT] = {"http_requests_in_flight", "gauge",
                                   "Requests being read or answered."},
    [METRIC_REQUESTS_ABORTED] = {"http_requests_aborted_total", "counter",
                                 "Requests cut off by the client, a deadline or bad HTTP."},
    [METRIC_CONNECTIONS_DROPPED] = {"http_connections_dropped_total", "counter",
                                    "Idle connections closed to make room for others."},
    [METRIC_GAMES_SOLVED] = {"games_solved_total", "counter", "Games solved, in batches too."},
    [METRIC_GAMES_REFUSED] = {"games_refused_total", "counter",
                              "Lines refused inside an answer with status 200."},
    [METRIC_STONES_SOLVED] = {"stones_solved_total", "counter", "Stones in the games solved."},
};
_Static_assert(sizeof descriptions / sizeof *descriptions == METRIC_COUNT, "describe each metric");

/* The upper bounds of the histogram's buckets. One more bucket has no bound. */
static const int64_t bounds_ns[] = {25000,     100000,     250000,     1000000,
                                    2500000,   10000000,   25000000,   100000000,
                                    250000000, 1000000000, 10000000000};
enum { BOUND_COUNT = sizeof bounds_ns / sizeof *bounds_ns };

/* Written by one thread, and read by any. */
typedef _Atomic int64_t counter;

struct route_counters {
    counter by_status[STATUS_COUNT];
    counter by_bucket[BOUND_COUNT + 1];
    counter duration_ns;
};

struct shard {
    struct shard *next;
    counter unlabelled[METRIC_COUNT];
    struct route_counters by_route[]; /* in the order of `routes` */
};

static struct shard *shards;

static int64_t get(const counter *value)
{
    return atomic_load_explicit(value, memory_order_relaxed);
}

/* With only one writer, this needs no locked instruction. */
static void add(counter *value, int64_t amount)
{
    atomic_store_explicit(value, get(value) + amount, memory_order_relaxed);
}

static struct shard *allocate_shard(void)
{
    /* The padding keeps the next allocation out of this one's last cache line. */
    const size_t padding = 64;
    return calloc(1, sizeof(struct shard) + route_count * sizeof(struct route_counters) + padding);
}

struct shard *metrics_new_shard(void)
{
    struct shard *shard = allocate_shard();
    if (shard) {
        shard->next = shards;
        shards = shard;
    }
    return shard;
}

void metrics_add(struct shard *shard, enum metric metric, int64_t amount)
{
    add(&shard->unlabelled[metric], amount);
}

void metrics_count_answer(struct shard *shard, const struct route *route, enum status status,
                          int64_t duration_ns)
{
    size_t bucket = 0;
    while (bucket < BOUND_COUNT && bounds_ns[bucket] < duration_ns)
        bucket++;
    struct route_counters *counters = &shard->by_route[route - routes];
    add(&counters->by_status[status], 1);
    add(&counters->by_bucket[bucket], 1);
    add(&counters->duration_ns, duration_ns);
}

static void add_each(counter *totals, const counter *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(&totals[i], get(&values[i]));
}

static void add_shard(struct shard *total, const struct shard *shard)
{
    add_each(total->unlabelled, shard->unlabelled, METRIC_COUNT);
    for (size_t i = 0; i < route_count; i++) {
        add_each(total->by_route[i].by_status, shard->by_route[i].by_status, STATUS_COUNT);
        add_each(total->by_route[i].by_bucket, shard->by_route[i].by_bucket, BOUND_COUNT + 1);
        add(&total->by_route[i].duration_ns, get(&shard->by_route[i].duration_ns));
    }
}

static void print_description(FILE *out, struct description metric)
{
    fprintf(out, "# HELP stonegame_%s %s\n", metric.name, metric.help);
    fprintf(out, "# TYPE stonegame_%s %s\n", metric.name, metric.type);
}

static void print_unlabelled(FILE *out, struct description metric, int64_t value)
{
    print_description(out, metric);
    fprintf(out, "stonegame_%s %" PRId64 "\n", metric.name, value);
}

static void print_gauge(FILE *out, const char *name, const char *help, size_t value)
{
    print_unlabelled(out, (struct description){name, "gauge", help}, (int64_t)value);
}

/* A route's usual statuses are shown from the start, and any other once it has occurred. */
static void print_requests(FILE *out, const struct shard *total)
{
    const char *name = "http_requests_total";
    print_description(out, (struct description){name, "counter", "Requests answered in full."});
    for (size_t i = 0; i < route_count; i++) {
        for (enum status status = 0; status < STATUS_COUNT; status++) {
            const int64_t count = get(&total->by_route[i].by_status[status]);
            if (count > 0 || routes[i].usual_statuses & STATUS_BIT(status))
                fprintf(out, "stonegame_%s{route=\"%s\",status=\"%u\"} %" PRId64 "\n", name,
                        routes[i].path, statuses[status].number, count);
        }
    }
}

static void print_histogram(FILE *out, const char *name, const char *route,
                            const struct route_counters *counters)
{
    int64_t so_far = 0;
    for (size_t i = 0; i <= BOUND_COUNT; i++) {
        char bound[32] = "+Inf";
        if (i < BOUND_COUNT)
            snprintf(bound, sizeof bound, "%g", (double)bounds_ns[i] / SECOND_NS);
        so_far += get(&counters->by_bucket[i]);
        fprintf(out, "stonegame_%s_bucket{route=\"%s\",le=\"%s\"} %" PRId64 "\n", name, route,
                bound, so_far);
    }
    fprintf(out, "stonegame_%s_sum{route=\"%s\"} %.6f\n", name, route,
            (double)get(&counters->duration_ns) / SECOND_NS);
    fprintf(out, "stonegame_%s_count{route=\"%s\"} %" PRId64 "\n", name, route, so_far);
}

static void print_durations(FILE *out, const struct shard *total)
{
    const char *name = "http_request_duration_seconds";
    const char *help = "From the request line to the answer's last byte.";
    print_description(out, (struct description){name, "histogram", help});
    for (size_t i = 0; i < route_count; i++)
        print_histogram(out, name, routes[i].path, &total->by_route[i]);
}

static void print_all(FILE *out, const struct shard *total, struct server_status server,
                      const char *reader_name)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        print_unlabelled(out, descriptions[metric], get(&total->unlabelled[metric]));
    print_gauge(out, "http_open_connections", "Connections being served, idle ones too.",
                server.open_connections);
    print_gauge(out, "http_waiting_connections", "Connections whose request waits to be served.",
                server.waiting_connections);
    print_gauge(out, "memory_budget_used_bytes", "Memory held by requests and wide socket buffers.",
                budget_used());
    print_gauge(out, "memory_budget_limit_bytes", "Memory that requests may hold.", budget_limit());
    print_description(
        out, (struct description){"build_info", "gauge", "The version, and the --kernel in use."});
    fprintf(out, "stonegame_build_info{version=\"" STONEGAME_VERSION "\",kernel=\"%s\"} 1\n",
            reader_name);
    print_requests(out, total);
    print_durations(out, total);
}

/* The text grows as it needs to, outside the budget, so a scrape works however full that is. */
static char *print_to_string(const struct shard *total, struct server_status server,
                             const char *reader_name)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    print_all(out, total, server, reader_name);
    const bool complete = !ferror(out);
    const bool closed = fclose(out) == 0;
    if (complete && closed)
        return text;
    free(text);
    return NULL;
}

char *metrics_print(struct server_status server, const char *reader_name)
{
    struct shard *total = allocate_shard();
    if (!total)
        return NULL;
    for (const struct shard *shard = shards; shard; shard = shard->next)
        add_shard(total, shard);
    char *text = print_to_string(total, server, reader_name);
    free(total);
    return text;
}
