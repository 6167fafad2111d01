/* What all workers share. Only `draining` and the metrics change once they run. */
#ifndef HTTP_SERVICE_H
#define HTTP_SERVICE_H

#include "metrics.h"
#include "numbers/read.h"
#include "runtime/settings.h"

struct service {
    const struct settings *settings;
    const struct kernel *kernel;
    struct metrics *shards; /* one for each worker */
    atomic_bool draining;
};

#endif
