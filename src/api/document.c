#include "api/document.h"

#include "hints.h"
#include "numbers/read.h"
#include "syntax.h"

/* Several times what a valid game needs. Past twice this much, cJSON is shown no more. */
#define DOUBTFUL_INK (4 * KIB)

/* One call of document_read. A name and its array are never in two, since no comma parts them. */
struct scan {
    struct document *document;
    struct text *text; /* all before its `at` is in the rest */
    struct problem *problem;
    const char *name; /* the latest string since a comma */
};

/* Adds the text up to `end` to the rest. */
static inline bool keep(const struct scan *scan, const char *end)
{
    struct document *document = scan->document;
    const char *start = scan->text->at;
    char *out = buffer_reserve(&document->rest, (size_t)(end - start) + SYNTAX_ROOM);
    if (!out)
        return refuse_for_memory(scan->problem, document->rest.account);
    for (ptrdiff_t i = 0; i < end - start; i += 16) /* both have room; a call would cost more */
        memcpy(out + i, start + i, 16);
    document->rest.length += (size_t)(end - start);
    document->end_offset = text_offset(scan->text, end);
    scan->text->at = end;
    return true;
}

/*
 * A misnamed row may be as long as any, and must get the same refusal as a short one. So what is in
 * doubt is judged as soon as one element of it is whole, as if the document ended there.
 */
static bool judge_early(const struct scan *scan, const char *at, const char *value)
{
    unsigned options;
    scan->document->doubtful = false;
    return keep(scan, at) &&
           syntax_judge(scan->document, value, scan->text, &options, scan->problem);
}

/* From here on, each function gets the start of a token, and returns its end or else NULL. */

static const char *refuse_token(const struct scan *scan, const char *at)
{
    if (keep(scan, at))
        syntax_refuse(scan->document, scan->text, false, scan->problem);
    return NULL;
}

/* `value` is a short one of the same type. */
static const char *refuse_excess(const struct scan *scan, const char *at, const char *value)
{
    if (judge_early(scan, at, value))
        refuse_at(scan->problem, text_offset(scan->text, at), PROBLEM_INVALID_REQUEST,
                  "a member is longer than any valid one");
    return NULL;
}

/* Takes nothing if the string goes on in the next text. */
static const char *take_string(struct scan *scan, const char *at)
{
    const struct document *document = scan->document;
    const struct string string = string_skip(at, scan->text->end);
    if (string.verdict == STRING_OK) {
        scan->name = at;
        return string.end;
    }
    if (string.verdict == STRING_UNFINISHED && !scan->text->last)
        return at;
    if (!keep(scan, at))
        return NULL;
    const char *rest = document->rest.data;
    const bool is_name = document->depth && document->closers[document->depth - 1] == '}' &&
                         ink_before(rest, rest + document->rest.length) != ':';
    if (string.verdict == STRING_UNFIT && !is_name)
        return refuse_excess(scan, at, "\"\"");
    if (syntax_check_so_far(scan->document, scan->problem))
        hint_string(scan->text, string, scan->problem);
    return NULL;
}

static bool is_wordlike(char c)
{
    return c > ' ' && c <= '~' && c != ',' && c != ':' && c != '"' && c != '\\' && c != '[' &&
           c != ']' && c != '{' && c != '}';
}

/* cJSON judges words, but takes 01 and 1. for numbers, control bytes for spaces, and any BOM. */
static const char *take_word(const struct scan *scan, const char *at)
{
    const bool number = *at == '-' || (*at >= '0' && *at <= '9');
    const char *end = at, *number_end = at;
    int64_t ignored;
    while (is_wordlike(*end))
        end++;
    if (end == at || (number && stone_read(&number_end, &ignored) == STONE_MALFORMED))
        return refuse_token(scan, at);
    if ((size_t)(end - at) > DOUBTFUL_INK)
        return number ? refuse_excess(scan, at, "0") : refuse_token(scan, at);
    return end;
}

/* The schema's array stands alone, or has its name and no other. */
static bool opens_array(const struct scan *scan, const char *at)
{
    struct document *document = scan->document;
    return *at == '[' && !document->lifted_at &&
           (document->first == '[' ||
            (document->first == '{' && document->depth == 1 && scan->name &&
             ink_before(scan->name, at) == ':' &&
             string_spells(scan->name, document->schema->members->name, document->lifted.name)));
}

static const char *take_opener(const struct scan *scan, const char *at)
{
    struct document *document = scan->document;
    if (document->depth + document->outer_depth == MAX_DEPTH) {
        refuse_at(scan->problem, text_offset(scan->text, at), PROBLEM_MALFORMED_JSON,
                  "the body is nested more than %d deep; a row is one flat array", MAX_DEPTH);
        return NULL;
    }
    if (opens_array(scan, at))
        document->lifted_at = document->rest.length + (size_t)(at + 1 - scan->text->at);
    else if (document->depth > 0 || document->first != '{')
        document->doubtful = true;
    document->closers[document->depth++] = *at == '[' ? ']' : '}';
    return at + 1;
}

/* A comma or a closing bracket. It is no part of a value that has no brackets, but ends it. */
static const char *take_ending(struct scan *scan, const char *at)
{
    struct document *document = scan->document;
    if (document->depth == 0) {
        document->ended = true;
        return at;
    }
    if (*at != ',' && *at != document->closers[document->depth - 1])
        return refuse_token(scan, at);
    if (document->doubtful && !judge_early(scan, at, ""))
        return NULL;
    scan->name = NULL;
    document->ended = *at != ',' && --document->depth == 0;
    return at + 1;
}

static const char *take_token(struct scan *scan, const char *at)
{
    if (*at == '"')
        return take_string(scan, at);
    if (*at == ':')
        return at + 1;
    if (*at == '{' || *at == '[')
        return take_opener(scan, at);
    if (*at == '}' || *at == ']' || *at == ',')
        return take_ending(scan, at);
    if (at < scan->text->end || (scan->text->last && scan->document->depth > 0))
        return take_word(scan, at);
    scan->document->ended = scan->text->last;
    return at;
}

enum progress document_read(struct document *document, struct text *text, struct problem *problem)
{
    const char *at = text->at;
    size_t ink = document->ink;
    if (ink == 0) {
        at = text->at = skip_json_space(at);
        document->first = *at;
        document->start_offset = text_offset(text, at);
    }
    struct scan scan = {document, text, problem, NULL};
    const size_t lifted_at = document->lifted_at;
    while (!document->ended && document->lifted_at == lifted_at) {
        const char *token = skip_json_space(at);
        if (ink > DOUBTFUL_INK)
            document->doubtful = true;
        at = ink > 2 * DOUBTFUL_INK ? refuse_excess(&scan, token, "") : take_token(&scan, token);
        if (!at)
            return PROGRESS_FAILED;
        if (at == token)
            break;
        ink += (size_t)(at - token);
    }
    document->ink = ink;
    if (!keep(&scan, at) || (document->ended && ink == 0 &&
                             !syntax_refuse(document, text, document->outer_depth > 0, problem)))
        return PROGRESS_FAILED;
    text->at = skip_json_space(at);
    if (document->ended)
        return PROGRESS_ENDED;
    return document->lifted_at == lifted_at ? PROGRESS_HUNGRY : PROGRESS_ARRAY;
}
