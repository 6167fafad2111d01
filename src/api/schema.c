#include "schema.h"

#include <stdio.h>
#include <strings.h>

#define INT64_MAX_TEXT "9223372036854775807"

enum member { STONE_VALUE, INCLUDE_DP, INCLUDE_MOVES, INCLUDE_OPENINGS };

struct object_schema {
    const char *names[5]; /* the first is required; NULL ends the list */
    const char *summary;
};

static const struct object_schema game_schema = {
    {"stoneValue", "includeDp", "includeMoves", "includeOpenings"},
    "a game has stoneValue, and may have includeDp, includeMoves and includeOpenings; many games "
    "go to /solve/batch"};
static const struct object_schema batch_schema = {
    {"games"}, "a batch is {\"games\":[...]}, and options go inside each game"};

static const char *describe(const cJSON *value)
{
    if (cJSON_IsBool(value))
        return "a boolean";
    if (cJSON_IsNumber(value))
        return "a number";
    if (cJSON_IsString(value))
        return "a string";
    if (cJSON_IsArray(value))
        return "an array";
    return cJSON_IsObject(value) ? "an object" : "null";
}

static const char *quoting_hint(const cJSON *value)
{
    return cJSON_IsString(value) ? ", without quotes" : "";
}

/* Points the problem at a game or, given a name, at that member of it. Returns false. */
static bool point_at(struct problem *problem, const struct game *game, const char *name)
{
    char *out = problem->pointer;
    if (game->games_name)
        out += sprintf(out, "/%s/%zu", game->games_name, game->index);
    if (name)
        *out++ = '/';
    for (; name && *name; name++) {
        if (*name == '~' || *name == '/')
            out = stpcpy(out, *name == '~' ? "~0" : "~1");
        else
            *out++ = *name;
    }
    *out = '\0';
    problem->located = LOCATED_BY_POINTER;
    return false;
}

/* Returns the member's place in the schema, or -1 if it is unknown or already in `seen`. */
static int identify(const cJSON *member, const struct object_schema *schema, unsigned *seen,
                    struct problem *problem)
{
    int known = 0;
    while (schema->names[known] && strcasecmp(member->string, schema->names[known]) != 0)
        known++;
    if (!schema->names[known]) {
        refuse(problem, PROBLEM_INVALID_REQUEST, "\"%s\" is not a known member; %s", member->string,
               schema->summary);
        return -1;
    }
    if (*seen & 1U << known) {
        refuse(problem, PROBLEM_INVALID_REQUEST, "%s is given twice; keep one", member->string);
        return -1;
    }
    *seen |= 1U << known;
    return known;
}

static bool expect_array(const cJSON *member, struct problem *problem)
{
    return cJSON_IsArray(member) ||
           refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be an array", member->string,
                  describe(member));
}

const cJSON *schema_read_batch(const cJSON *root, size_t repeat_count, struct problem *problem)
{
    const struct game top = {0};
    if (!cJSON_IsObject(root) || !root->child) {
        refuse(problem, PROBLEM_INVALID_REQUEST, "the body is %s; %s",
               cJSON_IsObject(root) ? "an object with no games" : describe(root),
               batch_schema.summary);
        point_at(problem, &top, NULL);
        return NULL;
    }
    unsigned seen = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, root) {
        if (identify(member, &batch_schema, &seen, problem) < 0 || !expect_array(member, problem)) {
            point_at(problem, &top, member->string);
            return NULL;
        }
    }
    if ((size_t)cJSON_GetArraySize(root->child) + repeat_count > MAX_GAMES) {
        refuse(problem, PROBLEM_TOO_LARGE, "a batch holds at most %d games; split it", MAX_GAMES);
        point_at(problem, &top, root->child->string);
        return NULL;
    }
    return root->child;
}

/* The outline empties a good row. In any other, the fault comes after one stand-in. */
static bool check_row(const cJSON *row, const struct outline *outline, const struct game *game,
                      struct problem *problem)
{
    if (!row->child)
        return true;
    const cJSON *element = row->child->next; /* cJSON has refused a stand-in with none after it */
    const char *name = game->row_name ? game->row_name : game_schema.names[STONE_VALUE];
    if (cJSON_IsNumber(element) && outline->bad_number_verdict == STONE_TOO_BIG)
        refuse(problem, PROBLEM_OUT_OF_RANGE,
               "%s[%zu] is %s; a stone must lie between -" INT64_MAX_TEXT " and " INT64_MAX_TEXT,
               name, game->row_length, outline->bad_number);
    else
        refuse(problem, PROBLEM_INVALID_STONE, "%s[%zu] is %s; a stone must be a whole number%s",
               name, game->row_length,
               cJSON_IsNumber(element) ? outline->bad_number : describe(element),
               quoting_hint(element));
    point_at(problem, game, game->row_name);
    sprintf(strchr(problem->pointer, '\0'), "/%zu", game->row_length);
    return false;
}

static bool read_option(const cJSON *member, bool *option, struct problem *problem)
{
    *option = cJSON_IsTrue(member);
    return cJSON_IsBool(member) || cJSON_IsNull(member) ||
           refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be true or false%s",
                  member->string, describe(member), quoting_hint(member));
}

bool schema_read_game(const cJSON *node, const struct outline *outline, struct game *game,
                      struct problem *problem)
{
    game->row_name = NULL;
    game->extras = (struct extras){0};
    if (cJSON_IsArray(node))
        return check_row(node, outline, game, problem);

    bool *const options[] = {[INCLUDE_DP] = &game->extras.table,
                             [INCLUDE_MOVES] = &game->extras.moves,
                             [INCLUDE_OPENINGS] = &game->extras.openings};
    unsigned seen = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, node) {
        const int known = identify(member, &game_schema, &seen, problem);
        if (known < 0 || !(known == STONE_VALUE ? expect_array(member, problem)
                                                : read_option(member, options[known], problem)))
            return point_at(problem, game, member->string);
        if (known == STONE_VALUE) {
            game->row_name = member->string;
            if (!check_row(member, outline, game, problem))
                return false;
        }
    }
    if (game->row_name)
        return true;
    refuse(problem, PROBLEM_INVALID_REQUEST,
           "the game is %s; send {\"stoneValue\":[1,2,3,7]} or just [1,2,3,7]",
           cJSON_IsObject(node) ? "an object with no stoneValue" : describe(node));
    return point_at(problem, game, NULL);
}

bool schema_refuse_row_sum(const struct game *game, struct problem *problem)
{
    refuse(problem, PROBLEM_OUT_OF_RANGE,
           "the stones' absolute values sum to more than " INT64_MAX_TEXT
           ", so 64 bits cannot hold the answer; send smaller stones");
    return point_at(problem, game, game->row_name);
}
