#include "api/problem.h"

#include "numbers/print.h"

#include <cJSON.h>
#include <stdarg.h>
#include <stdio.h>

#define STATUS(number, title) {number, title},
static const struct {
    unsigned number;
    const char *title;
} statuses[] = {STATUSES(STATUS)};

#define PROBLEM(code, status, name) {STATUS_##status, name},
static const struct problem_kind {
    enum status status;
    const char *name;
} kinds[] = {PROBLEMS(PROBLEM)};

__attribute__((format(printf, 3, 0))) static void
describe(struct problem *problem, enum problem_code code, const char *detail, va_list arguments)
{
    problem->code = code;
    problem->located = LOCATED_NOWHERE;
    problem->sign = SIGN_NONE;
    problem->offset = problem->line = 0;
    problem->pointer[0] = '\0';
    vsnprintf(problem->detail, sizeof problem->detail, detail, arguments);
}

bool refuse(struct problem *problem, enum problem_code code, const char *detail, ...)
{
    va_list arguments;
    va_start(arguments, detail);
    describe(problem, code, detail, arguments);
    va_end(arguments);
    return false;
}

bool refuse_at(struct problem *problem, size_t offset, enum problem_code code, const char *detail,
               ...)
{
    va_list arguments;
    va_start(arguments, detail);
    describe(problem, code, detail, arguments);
    va_end(arguments);
    problem->located = LOCATED_BY_OFFSET;
    problem->offset = offset;
    return false;
}

bool refuse_for_memory(struct problem *problem, const struct account *account)
{
    if (account->never_fits)
        return refuse(problem, PROBLEM_TOO_LARGE,
                      "the request does not fit the server's memory limit of %zu bytes; "
                      "send fewer stones or games, or raise --max-memory",
                      budget_limit());
    return refuse(problem, PROBLEM_OVERLOADED,
                  "other requests hold the memory that this one needs; try again shortly");
}

bool problem_point_at(struct problem *problem, const char *name)
{
    char *out = stpcpy(problem->pointer, name ? "/" : "");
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

bool problem_point_into(struct problem *problem, const char *name, size_t index)
{
    char start[48];
    const size_t length = (size_t)sprintf(start, "%s%.16s/%zu", *name ? "/" : "", name, index);
    memmove(problem->pointer + length, problem->pointer, strlen(problem->pointer) + 1);
    memcpy(problem->pointer, start, length);
    problem->located = LOCATED_BY_POINTER;
    return false;
}

void problem_add(struct problem *problem, const char *joint, const char *detail)
{
    const size_t length = strlen(problem->detail);
    snprintf(problem->detail + length, sizeof problem->detail - length, "%s%s", joint, detail);
}

unsigned status_number(enum status status)
{
    return statuses[status].number;
}

enum status problem_status(const struct problem *problem)
{
    return kinds[problem->code].status;
}

const char *problem_name(const struct problem *problem)
{
    return kinds[problem->code].name;
}

/* Borrows the name and the text, which spares two allocations. */
static bool add_text(cJSON *object, const char *name, const char *text)
{
    return cJSON_AddItemToObjectCS(object, name, cJSON_CreateStringReference(text));
}

/* cJSON would print it by way of a double. */
static bool add_integer(cJSON *object, const char *name, size_t value)
{
    char digits[NUMBER_ROOM];
    *number_print(digits, (int64_t)value) = '\0';
    return cJSON_AddRawToObject(object, name, digits);
}

bool problem_write(const struct problem *problem, struct buffer *out)
{
    const struct problem_kind *kind = &kinds[problem->code];
    char text[6 * sizeof *problem]; /* a byte may take six to escape */
    cJSON *document = cJSON_CreateObject();
    const bool printed =
        document && add_integer(document, "status", statuses[kind->status].number) &&
        add_text(document, "title", statuses[kind->status].title) &&
        add_text(document, "code", kind->name) && add_text(document, "detail", problem->detail) &&
        (problem->located != LOCATED_BY_POINTER ||
         add_text(document, "pointer", problem->pointer)) &&
        (problem->located != LOCATED_BY_OFFSET ||
         add_integer(document, "offset", problem->offset)) &&
        (!problem->line || add_integer(document, "line", problem->line)) &&
        cJSON_PrintPreallocated(document, text, sizeof text, false);
    cJSON_Delete(document);
    return printed && buffer_append(out, text, strlen(text)) && buffer_append(out, "\n", 1);
}
