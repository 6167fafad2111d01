#include "api/schema.h"

#include <cJSON.h>
#include <strings.h>

static const struct member game_members[] = {
    {ROW_NAME, MEMBER_ARRAY, 0},
    {"includeDp", MEMBER_SWITCH, OPTION_TABLE},
    {"includeMoves", MEMBER_SWITCH, OPTION_MOVES},
    {"includeOpenings", MEMBER_SWITCH, OPTION_OPENINGS},
    {0},
};

static const struct member batch_members[] = {{"games", MEMBER_ARRAY, 0}, {0}};

const struct schema game_schema = {"game", "{\"stoneValue\":[1,2,3,7]} or just [1,2,3,7]",
                                   game_members};
const struct schema batch_schema = {
    "batch", "{\"games\":[[1,2,3,7]]}, with any options inside each game", batch_members};

static const char *describe(const cJSON *value)
{
    static const char *const by_type[] = {
        [cJSON_False] = "a boolean", [cJSON_True] = "a boolean",  [cJSON_NULL] = "null",
        [cJSON_Number] = "a number", [cJSON_String] = "a string", [cJSON_Array] = "an array",
        [cJSON_Object] = "an object"};
    return by_type[value->type];
}

bool schema_refuse_stone(const struct lifted *row, enum problem_code code, const char *what,
                         const char *wanted, struct problem *problem)
{
    refuse(problem, code, "%s[%zu] is %s; a stone must %s", *row->name ? row->name : ROW_NAME,
           row->count, what, wanted);
    return problem_point_into(problem, row->name, row->count);
}

/* Lifting empties a good array, so what is left in it is the first element that is no stone. */
static bool check_emptied(const cJSON *array, const struct lifted *lifted, struct problem *problem)
{
    const cJSON *element = array->child;
    if (!element)
        return true;
    schema_refuse_stone(lifted, PROBLEM_INVALID_STONE, describe(element),
                        cJSON_IsString(element) ? "be a whole number, without quotes"
                                                : "be a whole number",
                        problem);
    problem->sign = cJSON_IsArray(element) || cJSON_IsObject(element) ? SIGN_SHAPE : SIGN_NONE;
    return false;
}

static bool refuse_unknown(const struct schema *schema, const char *name, struct problem *problem)
{
    refuse(problem, PROBLEM_INVALID_REQUEST, "\"%s\" is not a known member; a %s has %s", name,
           schema->noun, schema->members->name);
    for (const struct member *other = schema->members + 1; other->name; other++)
        problem_add(problem, other == schema->members + 1 ? ", and may have " : ", ", other->name);
    problem_add(problem, "; send ", schema->example);
    problem->sign = SIGN_SHAPE;
    return false;
}

static bool check_type(const struct member *member, const cJSON *value, struct problem *problem)
{
    if (member->type == MEMBER_ARRAY)
        return cJSON_IsArray(value) ||
               refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be an array",
                      value->string, describe(value));
    return cJSON_IsBool(value) || cJSON_IsNull(value) ||
           refuse(problem, PROBLEM_INVALID_REQUEST, "%s is %s; it must be true or false%s",
                  value->string, describe(value), cJSON_IsString(value) ? ", without quotes" : "");
}

/* `seen` has a bit for each member of the schema. */
static bool check_member(const struct schema *schema, const cJSON *value, unsigned *seen,
                         unsigned *options, struct problem *problem)
{
    const struct member *member = schema->members;
    while (member->name && strcasecmp(value->string, member->name) != 0)
        member++;
    if (!member->name)
        return refuse_unknown(schema, value->string, problem);
    const unsigned bit = 1U << (member - schema->members);
    if (*seen & bit)
        return refuse(problem, PROBLEM_INVALID_REQUEST, "%s is given twice; keep one",
                      value->string);
    *seen |= bit;
    *options |= cJSON_IsTrue(value) ? member->option : 0;
    return check_type(member, value, problem);
}

bool schema_check(const struct schema *schema, const cJSON *root, const struct lifted *lifted,
                  bool whole, unsigned *options, struct problem *problem)
{
    *options = 0;
    if (cJSON_IsArray(root))
        return check_emptied(root, lifted, problem);

    unsigned seen = 0;
    const cJSON *value;
    cJSON_ArrayForEach (value, root) {
        if (!check_member(schema, value, &seen, options, problem))
            return problem_point_at(problem, value->string);
        if (strcmp(value->string, lifted->name) == 0 && !check_emptied(value, lifted, problem))
            return false;
    }
    if (seen & 1 || (!whole && cJSON_IsObject(root)))
        return true;
    const bool object = cJSON_IsObject(root);
    refuse(problem, PROBLEM_INVALID_REQUEST, "the %s is %s%s; send %s", schema->noun,
           object ? "an object with no " : describe(root), object ? schema->members->name : "",
           schema->example);
    problem->sign = object ? SIGN_NONE : SIGN_SHAPE;
    return problem_point_at(problem, NULL);
}
