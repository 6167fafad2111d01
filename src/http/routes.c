#include "http/routes.h"

#include "numbers/print.h"
#include "reply.h"
#include "web/assets.h"

#define JSON_TYPE "application/json"
#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static struct MHD_Response *answer_games(struct request *request)
{
    struct call *call = &request->call;
    const bool lines = call->format == FORMAT_LINES;
    struct MHD_Response *response =
        call_finish(call) ? reply_answer(request, lines ? "application/x-ndjson" : JSON_TYPE)
                          : NULL;
    if (!response)
        return NULL;
    metrics_add(request->shard, METRIC_GAMES, (int64_t)call->games_solved);
    metrics_add(request->shard, METRIC_STONES, (int64_t)call->stones_solved);
    if (!lines)
        return response;
    char refused[NUMBER_ROOM];
    *number_print(refused, (int64_t)call->games_refused) = '\0';
    return reply_header(response, "X-Refused-Games", refused);
}

static struct MHD_Response *answer_health(struct request *request)
{
    static const char ok[] = "{\"status\":\"ok\"}\n";
    return reply_bytes(request, JSON_TYPE, ok, sizeof ok - 1);
}

static struct MHD_Response *answer_readiness(struct request *request)
{
    if (service.phase == PHASE_SERVING)
        return answer_health(request);
    refuse(&request->call.problem, PROBLEM_SHUTTING_DOWN,
           "this server is shutting down; send new requests to another");
    return NULL;
}

static struct MHD_Response *answer_metrics(struct request *request)
{
    if (!metrics_write(&request->call.answer.text))
        return NULL;
    return reply_answer(request, "text/plain; version=0.0.4; charset=utf-8");
}

static struct MHD_Response *answer_asset(struct request *request)
{
    const struct asset *asset = asset_find(request->path);
    struct MHD_Response *response = reply_bytes(request, asset->content_type, asset->start,
                                                (size_t)(asset->end - asset->start));
    response = reply_header(response, "Content-Security-Policy", PAGE_POLICY);
    response = reply_header(response, "X-Content-Type-Options", "nosniff");
    return reply_header(response, "Cache-Control", "no-cache");
}

#define ROUTE(name, path, methods, format, handler) {path, methods, format, handler},
const struct route_entry routes[ROUTE_COUNT] = {ROUTES(ROUTE)};

const char *route_path(const char *target)
{
    const char *scheme_end = *target == '/' ? NULL : strstr(target, "://");
    if (!scheme_end)
        return target;
    const char *path = strchr(scheme_end + 3, '/');
    return path ? path : "/";
}

enum route route_find(const char *path)
{
    for (enum route route = 0; *path == '/' && route < ROUTE_COUNT; route++)
        if (strcmp(path, routes[route].path) == 0)
            return route;
    return asset_find(path) ? ROUTE_STATIC : ROUTE_UNKNOWN;
}

bool route_allows(enum route route, const char *method)
{
    const char *all = routes[route].methods, *at = strstr(all, method);
    const size_t length = strlen(method);
    return at && (at == all || at[-1] == ' ') && (at[length] == ',' || at[length] == '\0');
}
