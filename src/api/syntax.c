#include "reader.h"

#include <cJSON.h>
#include <errno.h>

char ink_before(const char *start, const char *at)
{
    while (at > start && at[-1] <= ' ')
        at--;
    return *(at > start ? at - 1 : "");
}

/* Returns the tree of the rest up to `end`; or NULL, and where cJSON stopped or NULL for memory. */
static cJSON *parse(const struct document *document, char *end, const char **stop)
{
    const char *start = document->rest.data;
    *end = '\0';
    errno = 0; /* cJSON reports a failed allocation as bad syntax */
    cJSON *root = cJSON_ParseWithLengthOpts(start, (size_t)(end - start) + 1, stop, true);
    if (!root && errno == ENOMEM)
        *stop = NULL;
    return root;
}

bool syntax_judge(struct document *document, const char *value, const struct text *next)
{
    char *end = stpcpy((char *)document->rest.data + document->rest.length, value);
    for (size_t depth = document->depth; depth > 0; depth--)
        *end++ = document->closers[depth - 1];
    const char *stop;
    cJSON *root = parse(document, end, &stop);
    if (!root) /* blames what follows, unless syntax_find_first_fault knows better */
        return stop && hint_syntax(next, next->at, ' ');
    const bool valid = schema_check(document->schema, root, &document->lifted, document->ended,
                                    &document->options, next->problem);
    cJSON_Delete(root);
    return valid;
}

/* cJSON stops inside a bad word, at a lone surrogate's escape, and a byte into a bad name. */
static const char *token_start(const char *start, const char *stop)
{
    const char *quote = memrchr(start, '"', (size_t)(stop - start));
    if (quote && stop[0] == '\\' && stop[1] == 'u')
        return quote;
    if (stop > start && stop[-1] > ' ' && stop[-1] != '"') {
        const char mark = ink_before(start, stop - 1);
        if (mark == '{' || mark == ',')
            return stop - 1;
    }
    while (stop > start && is_word_character(stop[0]) && is_word_character(stop[-1]))
        stop--;
    return stop;
}

bool syntax_find_first_fault(struct document *document, struct problem *problem)
{
    if (problems[problem->code].status != STATUS_400)
        return false;
    char *start = document->rest.data, *end = start + document->rest.length;
    const char *stop;
    cJSON *root = parse(document, end, &stop);
    if (!stop)
        return problem_clear(problem); /* for want of memory */
    const char *token = root ? end : token_start(start, stop);
    cJSON_Delete(root);
    const bool before_row = (size_t)(token - start) < document->lifted_at;
    const struct text rest = {start, end,
                              before_row ? document->start_offset + document->rest.length
                                         : document->end_offset,
                              true, problem};
    if (token < end) /* or else it is only unfinished */
        hint_syntax(&rest, token, ink_before(start, token));
    return true;
}
