#include "routes.h"

#include "numbers/print.h"
#include "reply.h"
#include "web/assets.h"

#define JSON_TYPE "application/json"
#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static struct reply finish_call(struct request *request, const char *type)
{
    const struct result result = call_finish(&request->call);
    if (failed(result))
        return reply_with_failure(request, result);
    return reply_with_answer(request, type);
}

static struct reply answer_games(struct request *request)
{
    return finish_call(request, JSON_TYPE);
}

static struct reply answer_lines(struct request *request)
{
    struct reply reply = finish_call(request, "application/x-ndjson");
    if (reply.status != STATUS_200)
        return reply;
    char count[NUMBER_ROOM];
    char *end = number_print(count, (int64_t)request->call.games_refused);
    *end = '\0';
    reply_add_header(&reply, "X-Refused-Games", count);
    return reply;
}

static struct reply answer_health(struct request *request)
{
    (void)request;
    static const char body[] = "{\"status\":\"ok\"}\n";
    return reply_with_bytes(JSON_TYPE, body, strlen(body));
}

static struct reply answer_readiness(struct request *request)
{
    if (!request->context->server_status().shutting_down)
        return answer_health(request);
    const struct result refusal =
        refuse(&request->call.problem, PROBLEM_SHUTTING_DOWN,
               "this server is shutting down; send new requests to another");
    return reply_with_failure(request, refusal);
}

static struct reply answer_metrics(struct request *request)
{
    const struct request_context *context = request->context;
    char *text = metrics_print(context->server_status(), context->settings->reader->name);
    if (!text)
        return reply_with_failure(request, out_of_memory());
    return reply_with_allocated_text("text/plain; version=0.0.4; charset=utf-8", text);
}

static struct reply answer_asset(struct request *request)
{
    const struct asset *asset = asset_find(request->path);
    const size_t length = (size_t)(asset->end - asset->start);
    struct reply reply = reply_with_bytes(asset->content_type, asset->start, length);
    reply_add_header(&reply, "Content-Security-Policy", PAGE_POLICY);
    reply_add_header(&reply, "X-Content-Type-Options", "nosniff");
    reply_add_header(&reply, "Cache-Control", "no-cache");
    return reply;
}

#define READING_METHODS "GET, HEAD"

/* OPTIONS is a browser's preflight, which request.c answers. */
#define SOLVING_METHODS "POST, OPTIONS"

/* HAProxy checks health with OPTIONS unless it is told otherwise. */
#define HEALTH_METHODS "GET, HEAD, OPTIONS"

#define ONLY_200 STATUS_BIT(STATUS_200)
#define SOLVING_STATUSES                                                                           \
    (STATUS_BIT(STATUS_200) | STATUS_BIT(STATUS_400) | STATUS_BIT(STATUS_413) |                    \
     STATUS_BIT(STATUS_415) | STATUS_BIT(STATUS_503))

/* The first two have a label in place of a path, and are never found by it. */
enum { UNKNOWN_INDEX, ASSETS_INDEX, FIRST_PATH_INDEX };

const struct route routes[] = {
    [UNKNOWN_INDEX] = {.path = "unknown",
                       .methods = "",
                       .usual_statuses = STATUS_BIT(STATUS_404) | STATUS_BIT(STATUS_503)},
    [ASSETS_INDEX] = {.path = "static",
                      .methods = READING_METHODS,
                      .handler = answer_asset,
                      .usual_statuses = ONLY_200},
    {.path = "/solve",
     .methods = SOLVING_METHODS,
     .format = FORMAT_GAME,
     .handler = answer_games,
     .usual_statuses = SOLVING_STATUSES},
    {.path = "/solve/batch",
     .methods = SOLVING_METHODS,
     .format = FORMAT_BATCH,
     .handler = answer_games,
     .usual_statuses = SOLVING_STATUSES},
    {.path = "/solve/lines",
     .methods = SOLVING_METHODS,
     .format = FORMAT_LINES,
     .handler = answer_lines,
     .usual_statuses = SOLVING_STATUSES},
    {.path = "/healthz",
     .methods = HEALTH_METHODS,
     .handler = answer_health,
     .is_probe = true,
     .usual_statuses = ONLY_200},
    {.path = "/readyz",
     .methods = HEALTH_METHODS,
     .handler = answer_readiness,
     .is_probe = true,
     .usual_statuses = STATUS_BIT(STATUS_200) | STATUS_BIT(STATUS_503)},
    {.path = "/metrics",
     .methods = READING_METHODS,
     .handler = answer_metrics,
     .is_probe = true,
     .usual_statuses = ONLY_200},
};

const size_t route_count = sizeof routes / sizeof *routes;
const struct route *const unknown_route = &routes[UNKNOWN_INDEX];

const char *route_path(const char *target)
{
    if (*target == '/')
        return target;
    const char *scheme_end = strstr(target, "://");
    if (!scheme_end)
        return target;
    const char *path = strchr(scheme_end + strlen("://"), '/');
    return path ? path : "/";
}

const struct route *route_find(const char *path)
{
    for (size_t i = FIRST_PATH_INDEX; i < route_count; i++)
        if (strcmp(path, routes[i].path) == 0)
            return &routes[i];
    return asset_find(path) ? &routes[ASSETS_INDEX] : unknown_route;
}

bool route_allows(const struct route *route, const char *method)
{
    const char *listed = route->methods;
    while (*listed) {
        const size_t length = strcspn(listed, ",");
        if (length == strlen(method) && memcmp(listed, method, length) == 0)
            return true;
        listed += length;
        listed += strspn(listed, ", ");
    }
    return false;
}
