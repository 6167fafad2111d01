#include "http/routes.h"

#include "reply.h"
#include "web/assets.h"

#define JSON_TYPE "application/json"
#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static bool answer_games(struct request *request, const char *path, struct reply *reply)
{
    (void)path;
    struct call *call = &request->call;
    if (!call_finish(call, &request->problem))
        return false;
    *reply = (struct reply){.type = JSON_TYPE,
                            .bytes = answer_whole(&call->answer),
                            .length = answer_length(&call->answer)};
    if (!reply->bytes && !budget_take(&request->account, STREAM_BLOCK_BYTES))
        return refuse_for_memory(&request->problem, &request->account);
    metrics_add(request->metrics, METRIC_GAMES, (int64_t)call->games_solved);
    metrics_add(request->metrics, METRIC_STONES, (int64_t)call->stones_solved);
    return true;
}

static bool answer_lines(struct request *request, const char *path, struct reply *reply)
{
    if (!answer_games(request, path, reply))
        return false;
    *number_print(reply->digits, (int64_t)request->call.games_refused) = '\0';
    reply->type = "application/x-ndjson";
    reply->headers[0][0] = "X-Refused-Games";
    reply->headers[0][1] = reply->digits;
    return true;
}

static bool answer_health(struct request *request, const char *path, struct reply *reply)
{
    (void)request, (void)path;
    static const char ok[] = "{\"status\":\"ok\"}\n";
    *reply = (struct reply){.type = JSON_TYPE, .bytes = ok, .length = sizeof ok - 1};
    return true;
}

static bool answer_readiness(struct request *request, const char *path, struct reply *reply)
{
    if (request->service->phase != PHASE_SERVING)
        return refuse(&request->problem, PROBLEM_SHUTTING_DOWN,
                      "this server is shutting down; send new requests to another");
    return answer_health(request, path, reply);
}

static bool answer_metrics(struct request *request, const char *path, struct reply *reply)
{
    (void)path;
    struct buffer *text = &request->text;
    if (!metrics_write(request->service, text))
        return refuse_for_memory(&request->problem, &request->account);
    *reply = (struct reply){.type = "text/plain; version=0.0.4; charset=utf-8",
                            .bytes = text->data,
                            .length = text->length};
    return true;
}

static bool answer_asset(struct request *request, const char *path, struct reply *reply)
{
    (void)request;
    const struct asset *asset = asset_find(path);
    *reply = (struct reply){.type = asset->content_type,
                            .bytes = asset->start,
                            .length = (size_t)(asset->end - asset->start),
                            .headers = {{"Content-Security-Policy", PAGE_POLICY},
                                        {"X-Content-Type-Options", "nosniff"},
                                        {"Cache-Control", "no-cache"}}};
    return true;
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
    for (const char *at = routes[route].methods; *at; at += strspn(at, ", ")) {
        const size_t length = strcspn(at, ",");
        if (strncmp(at, method, length) == 0 && !method[length])
            return true;
        at += length;
    }
    return false;
}
