#include "syntax.h"

#include "hints.h"

#include <cJSON.h>
#include <errno.h>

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

/* Refuses what cJSON stopped at, unless that lies past the rest. */
static bool check_stop(const struct document *document, const char *stop, struct problem *problem)
{
    if (!stop)
        return refuse_for_memory(problem, document->rest.account);
    const char *start = document->rest.data, *token = token_start(start, stop);
    const size_t length = document->rest.length, position = (size_t)(token - start);
    const struct text spot = {token, start + length,
                              position < document->lifted_at ? document->start_offset + length
                                                             : document->end_offset,
                              true};
    return position >= length || hint_syntax(&spot, ink_before(start, token), problem);
}

bool syntax_check_so_far(struct document *document, struct problem *problem)
{
    const char *stop;
    cJSON *root = parse(document, (char *)document->rest.data + document->rest.length, &stop);
    const bool parsed = root;
    cJSON_Delete(root);
    return parsed || check_stop(document, stop, problem);
}

bool syntax_refuse(struct document *document, const struct text *text, bool after_comma,
                   struct problem *problem)
{
    return syntax_check_so_far(document, problem) &&
           hint_syntax(text, after_comma ? ',' : ' ', problem);
}

bool syntax_judge(struct document *document, const char *value, const struct text *next,
                  unsigned *options, struct problem *problem)
{
    char *end = stpcpy((char *)document->rest.data + document->rest.length, value);
    for (size_t depth = document->depth; depth > 0; depth--)
        *end++ = document->closers[depth - 1];
    const char *stop;
    cJSON *root = parse(document, end, &stop);
    if (!root)
        return check_stop(document, stop, problem) && hint_syntax(next, ' ', problem);
    const bool valid =
        schema_check(document->schema, root, &document->lifted, document->ended, options, problem);
    cJSON_Delete(root);
    return valid;
}
