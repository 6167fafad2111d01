/* The members that a game or a batch may have, and the check of cJSON's tree against them. */
#ifndef API_SCHEMA_H
#define API_SCHEMA_H

#include "api/problem.h"

/*
 * All that a game asks for, apart from its row and id. An absent member leaves its field at 0,
 * so a member for which 0 is a real value also needs a flag that says it was given.
 *
 * Games that are written alike get a copy of the whole struct, so it must hold no pointers.
 */
struct options {
    bool include_dp;
    bool include_moves;
    bool include_openings;
};

struct cJSON;

struct member {
    const char *name;
    /* Checks the member's value, and stores what it asks for. */
    struct result (*read)(const struct cJSON *value, struct options *options,
                          struct problem *problem);
};

struct schema {
    const char *noun;
    const char *example;
    bool has_id;
    /* The first is the required array, which may also stand alone. The list ends with {0}. */
    const struct member *members;
};

extern const struct schema game_schema;
extern const struct schema batch_schema;

#define ROW_NAME "stoneValue"
#define ID_NAME "id"
enum { ARRAY_NAME_SIZE = 16 };

/* The required array of one game or batch, whose elements were read without cJSON. */
struct array {
    char name[ARRAY_NAME_SIZE]; /* as the caller spelled it; empty for a bare array */
    size_t count;               /* of the elements read so far */
};

/*
 * Checks the tree of a document's outline (see document.h), and fills in the options. While the
 * document is not `complete`, its array may be missing.
 */
struct result schema_check(const struct schema *schema, const struct cJSON *root,
                           const struct array *array, bool complete, struct options *options,
                           struct problem *problem);

/* Refuses the row's next element. The detail reads "... is `what`; a stone must `wanted`". */
struct result schema_refuse_stone(const struct array *row, enum problem_code code, const char *what,
                                  const char *wanted, struct problem *problem);

#endif
