/* Checks cJSON's tree against the request schema, and points at the first thing that is wrong. */
#ifndef API_SCHEMA_H
#define API_SCHEMA_H

#include "api/answer.h"
#include "api/outline.h"

#include <cJSON.h>

/* One game of a request. The caller sets the first three members. */
struct game {
    const char *games_name; /* "games" as the caller spelled it; NULL outside a batch */
    size_t index;           /* in the batch */
    size_t row_length;      /* of the stones that were lifted out */
    const char *row_name;   /* "stoneValue" as the caller spelled it; NULL for a bare array */
    struct extras extras;
};

/* Returns the array of games, which lacks the repeats, or NULL. */
const cJSON *schema_read_batch(const cJSON *root, size_t repeat_count, struct problem *problem);

bool schema_read_game(const cJSON *node, const struct outline *outline, struct game *game,
                      struct problem *problem);

/* For a row that the solver could not take. Returns false. */
bool schema_refuse_row_sum(const struct game *game, struct problem *problem);

#endif
