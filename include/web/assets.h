/* The files that are built into the binary. */
#ifndef WEB_ASSETS_H
#define WEB_ASSETS_H

#include <stddef.h>

struct asset {
    const char *path; /* in URLs */
    const char *content_type;
    const char *start;
    const char *end;
};

/* NULL if no file has that path. */
const struct asset *asset_find(const char *path);

#endif
