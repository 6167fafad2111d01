/* The members that a game or a batch may have, and the check of cJSON's tree against them. */
#ifndef API_SCHEMA_H
#define API_SCHEMA_H

#include "api/problem.h"

/* A bit for each thing that a caller may ask for beyond the winner and the scores. */
enum option { OPTION_TABLE = 1, OPTION_MOVES = 2, OPTION_OPENINGS = 4 };

#define ROW_NAME "stoneValue"
enum { NAME_SIZE = 16 }; /* holds the name of an array that is lifted */

struct member {
    const char *name;
    enum { MEMBER_ARRAY, MEMBER_SWITCH } type;
    enum option option; /* that a true switch sets */
};

struct schema {
    const char *noun;
    const char *example;
    /* The first is the required array, which may also stand alone. One with no name ends them. */
    const struct member *members;
};

extern const struct schema game_schema, batch_schema;

/* The elements that were taken out of that array before cJSON saw it. */
struct lifted {
    char name[NAME_SIZE]; /* of the member, as the caller spelled it; empty for a bare array */
    size_t count;
};

struct cJSON;

/* Points at the first fault. A tree that is not `whole` may lack the required array. */
bool schema_check(const struct schema *schema, const struct cJSON *root,
                  const struct lifted *lifted, bool whole, unsigned *options,
                  struct problem *problem);

/* Refuses the element after the lifted ones, which is `what` but must be `wanted`. */
bool schema_refuse_stone(const struct lifted *row, enum problem_code code, const char *what,
                         const char *wanted, struct problem *problem);

#endif
