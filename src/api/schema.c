#include "api/schema.h"

#include <cJSON.h>
#include <strings.h>

#define GAMES_NAME "games"

static const char *describe(const cJSON *value)
{
    static const char *const by_type[] = {
        [cJSON_False] = "a boolean", [cJSON_True] = "a boolean",  [cJSON_NULL] = "null",
        [cJSON_Number] = "a number", [cJSON_String] = "a string", [cJSON_Array] = "an array",
        [cJSON_Object] = "an object"};
    return by_type[value->type];
}

static struct result read_array(const cJSON *value, struct options *options,
                                struct problem *problem)
{
    (void)options;
    if (cJSON_IsArray(value))
        return ok();
    return refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be an array", value->string,
                  describe(value));
}

/* A good id has been cut out of the outline, with null in its place. So any other value is bad. */
static struct result read_id(const cJSON *value, struct options *options, struct problem *problem)
{
    (void)options;
    if (cJSON_IsNull(value))
        return ok();
    if (cJSON_IsString(value) || cJSON_IsNumber(value))
        return refuse(problem, PROBLEM_INVALID_REQUEST,
                      "%s is longer than %d bytes; send a shorter one", value->string,
                      LONGEST_STRING);
    return refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be a string or a number",
                  value->string, describe(value));
}

static struct result read_switch(const cJSON *value, bool *on, struct problem *problem)
{
    *on = cJSON_IsTrue(value);
    if (cJSON_IsBool(value) || cJSON_IsNull(value))
        return ok();
    return refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be true or false%s",
                  value->string, describe(value), cJSON_IsString(value) ? ", without quotes" : "");
}

static struct result read_include_dp(const cJSON *value, struct options *options,
                                     struct problem *problem)
{
    return read_switch(value, &options->include_dp, problem);
}

static struct result read_include_moves(const cJSON *value, struct options *options,
                                        struct problem *problem)
{
    return read_switch(value, &options->include_moves, problem);
}

static struct result read_include_openings(const cJSON *value, struct options *options,
                                           struct problem *problem)
{
    return read_switch(value, &options->include_openings, problem);
}

static const struct member game_members[] = {
    {ROW_NAME, read_array},
    {ID_NAME, read_id},
    {"includeDp", read_include_dp},
    {"includeMoves", read_include_moves},
    {"includeOpenings", read_include_openings},
    {0},
};

static const struct member batch_members[] = {
    {GAMES_NAME, read_array},
    {0},
};

const struct schema game_schema = {
    .noun = "game",
    .example = "{\"stoneValue\":[1,2,3,7]} or just [1,2,3,7]",
    .has_id = true,
    .members = game_members,
};

const struct schema batch_schema = {
    .noun = "batch",
    .example = "{\"games\":[[1,2,3,7]]}, with any options inside each game",
    .members = batch_members,
};

struct result schema_refuse_stone(const struct array *row, enum problem_code code, const char *what,
                                  const char *wanted, struct problem *problem)
{
    const char *name = *row->name ? row->name : ROW_NAME;
    const struct result refusal =
        refuse(problem, code, "%s[%zu] is %s; a stone must %s", name, row->count, what, wanted);
    problem_point_into_array(problem, row->name, row->count);
    return refusal;
}

/* Good stones have been cut out of the outline. So an element that is still there is no stone. */
static struct result check_empty(const cJSON *value, const struct array *row,
                                 struct problem *problem)
{
    const cJSON *element = value->child;
    if (!element)
        return ok();
    const char *wanted =
        cJSON_IsString(element) ? "be a whole number, without quotes" : "be a whole number";
    const struct result refusal =
        schema_refuse_stone(row, PROBLEM_INVALID_STONE, describe(element), wanted, problem);
    const bool starts_bare_array = !*row->name && row->count == 0;
    if (starts_bare_array && (cJSON_IsArray(element) || cJSON_IsObject(element)))
        problem->resemblance = RESEMBLES_BATCH;
    return refusal;
}

static const struct member *find_member(const struct schema *schema, const char *name)
{
    for (const struct member *member = schema->members; member->name; member++)
        if (strcasecmp(name, member->name) == 0)
            return member;
    return NULL;
}

static struct result refuse_unknown(const struct schema *schema, const char *name,
                                    struct problem *problem)
{
    const struct result refusal =
        refuse(problem, PROBLEM_INVALID_REQUEST, "\"%s\" is not a known member; a %s has %s", name,
               schema->noun, schema->members[0].name);
    for (size_t i = 1; schema->members[i].name; i++)
        problem_add(problem, "%s%s", i == 1 ? ", and may have " : ", ", schema->members[i].name);
    problem_add(problem, "; send %s", schema->example);
    return refusal;
}

static bool has_namesake_before(const cJSON *object, const cJSON *value)
{
    for (const cJSON *earlier = object->child; earlier != value; earlier = earlier->next)
        if (strcasecmp(earlier->string, value->string) == 0)
            return true;
    return false;
}

static struct result check_member(const struct schema *schema, const cJSON *object,
                                  const cJSON *value, struct options *options,
                                  struct problem *problem)
{
    const struct member *member = find_member(schema, value->string);
    if (!member)
        return refuse_unknown(schema, value->string, problem);
    if (has_namesake_before(object, value))
        return refuse(problem, PROBLEM_INVALID_REQUEST, "%s is given twice; keep one",
                      value->string);
    return member->read(value, options, problem);
}

/* Only the first member decides, so that /solve and /solve/batch never name each other. */
static enum resemblance resemblance_of(const cJSON *object)
{
    if (find_member(&game_schema, object->child->string))
        return RESEMBLES_ONE_GAME;
    if (find_member(&batch_schema, object->child->string))
        return RESEMBLES_BATCH;
    return RESEMBLES_NOTHING;
}

static struct result check_members(const struct schema *schema, const cJSON *object,
                                   const struct array *array, struct options *options,
                                   struct problem *problem)
{
    const cJSON *value;
    cJSON_ArrayForEach (value, object) {
        struct result result = check_member(schema, object, value, options, problem);
        if (failed(result)) {
            problem_point_at_member(problem, value->string);
            problem->resemblance = resemblance_of(object);
            return result;
        }
        if (strcmp(value->string, array->name) == 0)
            result = check_empty(value, array, problem);
        if (failed(result))
            return result;
    }
    return ok();
}

static struct result refuse_document(const struct schema *schema, const char *what,
                                     const char *name, struct problem *problem)
{
    const struct result refusal =
        refuse(problem, PROBLEM_INVALID_REQUEST, "the %s is %s%s; send %s", schema->noun, what,
               name, schema->example);
    problem_point_at_document(problem);
    return refusal;
}

struct result schema_check(const struct schema *schema, const cJSON *root,
                           const struct array *array, bool complete, struct options *options,
                           struct problem *problem)
{
    *options = (struct options){0};
    if (cJSON_IsArray(root))
        return check_empty(root, array, problem);
    if (!cJSON_IsObject(root))
        return refuse_document(schema, describe(root), "", problem);

    const struct result result = check_members(schema, root, array, options, problem);
    if (failed(result))
        return result;
    if (complete && !*array->name)
        return refuse_document(schema, "an object with no ", schema->members[0].name, problem);
    return ok();
}
