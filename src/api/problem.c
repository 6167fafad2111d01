#include "api/problem.h"

#include "numbers/print.h"
#include "runtime/quote.h"

#include <stdarg.h>
#include <stdio.h>

#define STATUS(number, title) {number, title},
const struct status_entry statuses[STATUS_COUNT] = {STATUSES(STATUS)};

#define PROBLEM(code, status, name) {STATUS_##status, name},
const struct problem_entry problems[] = {PROBLEMS(PROBLEM)};

bool refuse_at(struct problem *problem, size_t offset, enum problem_code code, const char *detail,
               ...)
{
    problem->code = code;
    problem->offset = offset;
    problem->line = 0;
    problem->sign = SIGN_NONE;
    problem->has_pointer = false;
    problem->pointer[0] = '\0';
    va_list arguments;
    va_start(arguments, detail);
    vsnprintf(problem->detail, sizeof problem->detail, detail, arguments);
    va_end(arguments);
    return false;
}

bool problem_clear(struct problem *problem)
{
    problem->code = PROBLEM_NONE;
    return false;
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
    problem->has_pointer = true;
    return false;
}

bool problem_point_into(struct problem *problem, const char *name, size_t index)
{
    char start[48];
    const size_t length = (size_t)sprintf(start, "%s%.16s/%zu", *name ? "/" : "", name, index);
    memmove(problem->pointer + length, problem->pointer, strlen(problem->pointer) + 1);
    memcpy(problem->pointer, start, length);
    problem->has_pointer = true;
    return false;
}

void problem_add(struct problem *problem, const char *joint, const char *detail)
{
    const size_t length = strlen(problem->detail);
    snprintf(problem->detail + length, sizeof problem->detail - length, "%s%s", joint, detail);
}

bool problem_write(const struct problem *problem, struct buffer *out)
{
    const struct problem_entry *kind = &problems[problem->code];
    char text[7 * sizeof *problem], *end = text; /* a byte may take six to escape */
    end += sprintf(text, "{\"status\":%u,\"title\":\"%s\",\"code\":\"%s\",\"detail\":",
                   statuses[kind->status].number, statuses[kind->status].title, kind->name);
    end = json_quote(end, problem->detail);
    if (problem->has_pointer)
        end = json_quote(stpcpy(end, ",\"pointer\":"), problem->pointer);
    if (problem->offset != NO_OFFSET)
        end = number_print(stpcpy(end, ",\"offset\":"), (int64_t)problem->offset);
    if (problem->line)
        end = number_print(stpcpy(end, ",\"line\":"), (int64_t)problem->line);
    return buffer_append(out, text, (size_t)(stpcpy(end, "}\n") - text));
}
