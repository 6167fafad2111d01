#include "api/problem.h"

#include "numbers/print.h"
#include "runtime/quote.h"

#include <stdarg.h>
#include <stdio.h>

#define STATUS(number, title) {number, title},
const struct status_entry statuses[STATUS_COUNT] = {STATUSES(STATUS)};

#define PROBLEM(code, status, name) {STATUS_##status, name},
const struct problem_entry problems[] = {PROBLEMS(PROBLEM)};

struct result refuse_at(struct problem *problem, size_t offset, enum problem_code code,
                        const char *detail, ...)
{
    problem->code = code;
    problem->resemblance = RESEMBLES_NOTHING;
    problem->offset = offset;
    problem->line = 0;
    problem->has_pointer = false;
    problem->pointer[0] = '\0';
    problem->id[0] = '\0';
    va_list arguments;
    va_start(arguments, detail);
    vsnprintf(problem->detail, sizeof problem->detail, detail, arguments);
    va_end(arguments);
    return (struct result){RESULT_REFUSED};
}

bool is_bad_request(struct result result, const struct problem *problem)
{
    return result.kind == RESULT_REFUSED && problems[problem->code].status == STATUS_400;
}

void problem_add(struct problem *problem, const char *detail, ...)
{
    const size_t length = strlen(problem->detail);
    va_list arguments;
    va_start(arguments, detail);
    vsnprintf(problem->detail + length, sizeof problem->detail - length, detail, arguments);
    va_end(arguments);
}

void problem_point_at_document(struct problem *problem)
{
    problem->pointer[0] = '\0';
    problem->has_pointer = true;
}

void problem_point_at_member(struct problem *problem, const char *name)
{
    char *out = stpcpy(problem->pointer, "/");
    for (; *name; name++) {
        if (*name == '~')
            out = stpcpy(out, "~0");
        else if (*name == '/')
            out = stpcpy(out, "~1");
        else
            *out++ = *name;
    }
    *out = '\0';
    problem->has_pointer = true;
}

void problem_point_at_array(struct problem *problem, const char *name)
{
    if (*name)
        problem_point_at_member(problem, name);
    else
        problem_point_at_document(problem);
}

void problem_point_into_array(struct problem *problem, const char *name, size_t index)
{
    char start[48];
    const size_t length = (size_t)sprintf(start, "%s%.16s/%zu", *name ? "/" : "", name, index);
    memmove(problem->pointer + length, problem->pointer, strlen(problem->pointer) + 1);
    memcpy(problem->pointer, start, length);
    problem->has_pointer = true;
}

static char *put_string_member(char *out, const char *before, const char *text)
{
    out = stpcpy(out, before);
    return json_quote(out, text);
}

static char *put_number_member(char *out, const char *before, size_t number)
{
    out = stpcpy(out, before);
    return number_print(out, (int64_t)number);
}

bool problem_write(const struct problem *problem, struct buffer *out)
{
    const struct problem_entry *kind = &problems[problem->code];
    const struct status_entry *status = &statuses[kind->status];
    char text[JSON_QUOTED_SIZE(sizeof *problem)];
    char *end = stpcpy(text, "{");
    if (problem->id[0])
        end += sprintf(end, "\"id\":%s,", problem->id);
    end +=
        sprintf(end, "\"status\":%u,\"title\":\"%s\",\"code\":\"%s\",\"detail\":", status->number,
                status->title, kind->name);
    end = json_quote(end, problem->detail);
    if (problem->has_pointer)
        end = put_string_member(end, ",\"pointer\":", problem->pointer);
    if (problem->offset != NO_OFFSET)
        end = put_number_member(end, ",\"offset\":", problem->offset);
    if (problem->line > 0)
        end = put_number_member(end, ",\"line\":", problem->line);
    end = stpcpy(end, "}\n");
    return buffer_append(out, text, (size_t)(end - text));
}
