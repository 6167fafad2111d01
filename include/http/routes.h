#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "api/call.h"

#define SOLVING "POST"
#define READING "GET, HEAD"
#define PROBING "GET, HEAD, OPTIONS" /* HAProxy checks with OPTIONS unless told otherwise */

/* Each route's name, its path or else its label in the metrics, its methods, body and handler. */
#define ROUTES(ROUTE)                                                                              \
    ROUTE(SOLVE, "/solve", SOLVING, FORMAT_GAME, answer_games)                                     \
    ROUTE(BATCH, "/solve/batch", SOLVING, FORMAT_BATCH, answer_games)                              \
    ROUTE(LINES, "/solve/lines", SOLVING, FORMAT_LINES, answer_games)                              \
    ROUTE(HEALTH, "/healthz", PROBING, FORMAT_NONE, answer_health)                                 \
    ROUTE(READY, "/readyz", PROBING, FORMAT_NONE, answer_readiness)                                \
    ROUTE(METRICS, "/metrics", READING, FORMAT_NONE, answer_metrics)                               \
    ROUTE(STATIC, "static", READING, FORMAT_NONE, answer_asset)                                    \
    ROUTE(UNKNOWN, "unknown", "", FORMAT_NONE, NULL) /* takes no method, so it needs no handler */

#define ROUTE(name, ...) ROUTE_##name,
enum route { ROUTES(ROUTE) ROUTE_COUNT };
#undef ROUTE

struct request;
struct MHD_Response;

extern const struct route_entry {
    const char *path;
    const char *methods; /* as the Allow header has them */
    enum format format;
    /* Returns NULL to refuse the request, with its call's problem. */
    struct MHD_Response *(*handler)(struct request *request);
} routes[ROUTE_COUNT];

/* The path of a request target, which a proxy may send in absolute form. */
const char *route_path(const char *target);

enum route route_find(const char *path);
bool route_allows(enum route route, const char *method);

#endif
