/* The paths that are served, and what answers each. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "http/request.h"

#define STATUS_BIT(status) (1U << (status))

struct route {
    const char *path;    /* also its label in the metrics */
    const char *methods; /* as the Allow header lists them */
    enum format format;  /* of the body, if it reads one */
    struct reply (*handler)(struct request *request);
    bool is_probe;           /* it is answered even when the connection limit is reached */
    unsigned usual_statuses; /* the metrics show these at 0 before they first occur */
};

extern const struct route routes[];
extern const size_t route_count;

/* Stands for every path that is not served. It has no handler. */
extern const struct route *const unknown_route;

/* The path of a request target, which a proxy may send as a whole URL. */
const char *route_path(const char *target);

const struct route *route_find(const char *path);
bool route_allows(const struct route *route, const char *method);

#endif
