#include "routes.h"

#include "web/assets.h"

#include <string.h>

static const char *const names[ROUTE_COUNT] = {
    [ROUTE_SOLVE] = "/solve",    [ROUTE_BATCH] = "/solve/batch", [ROUTE_HEALTH] = "/healthz",
    [ROUTE_READY] = "/readyz",   [ROUTE_METRICS] = "/metrics",   [ROUTE_STATIC] = "static",
    [ROUTE_UNKNOWN] = "unknown",
};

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
    for (enum route route = 0; route < ROUTE_STATIC; route++)
        if (strcmp(path, names[route]) == 0)
            return route;
    return asset_find(path) ? ROUTE_STATIC : ROUTE_UNKNOWN;
}

const char *route_name(enum route route)
{
    return names[route];
}

bool route_solves(enum route route)
{
    return route == ROUTE_SOLVE || route == ROUTE_BATCH;
}

bool route_allows(enum route route, const char *method)
{
    if (route_solves(route))
        return strcmp(method, "POST") == 0;
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
}

const char *route_methods(enum route route)
{
    return route_solves(route) ? "POST" : "GET, HEAD";
}
