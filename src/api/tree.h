/* cJSON's parse of an outline. */
#ifndef API_TREE_H
#define API_TREE_H

#include "api/outline.h"

#include <cJSON.h>

/* Call before any other thread starts. */
void tree_install_hooks(void);

/* The whole tree lies in `nodes`: free that, and never call cJSON_Delete. NULL on failure. */
const cJSON *tree_parse(const struct outline *outline, struct buffer *nodes,
                        struct problem *problem);

#endif
