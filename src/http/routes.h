#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include <stdbool.h>

enum route {
    ROUTE_SOLVE,
    ROUTE_BATCH,
    ROUTE_HEALTH,
    ROUTE_READY,
    ROUTE_METRICS,
    ROUTE_STATIC, /* the page and the spec */
    ROUTE_UNKNOWN,
    ROUTE_COUNT,
};

/* The path of a request target, which a proxy may send in absolute form. */
const char *route_path(const char *target);

enum route route_find(const char *path);

/* A fixed name, never the caller's text, so it is safe as a metric's label. */
const char *route_name(enum route route);

/* The routes that solve take POST; all others take GET and HEAD. */
bool route_solves(enum route route);
bool route_allows(enum route route, const char *method);
const char *route_methods(enum route route);

#endif
