#include "reader.h"

/* Several times what a valid game needs. Past twice this much, cJSON is shown no more. */
#define DOUBTFUL_INK (4 * KIB)

/* Moves the text up to `end` to the rest. */
static inline bool keep(struct document *document, struct text *text, const char *end)
{
    const char *start = text->at;
    char *out = buffer_reserve(&document->rest, (size_t)(end - start) + SYNTAX_ROOM);
    if (!out)
        return problem_clear(text->problem);        /* for want of memory */
    for (ptrdiff_t i = 0; i < end - start; i += 16) /* both have room; a call would cost more */
        memcpy(out + i, start + i, 16);
    document->rest.length += (size_t)(end - start);
    document->end_offset = text_offset(text, end);
    text->at = end;
    return true;
}

/*
 * A misnamed row may be as long as any, and must get the same refusal as a short one. So what is in
 * doubt is judged as soon as one element of it is whole, as if the document ended there.
 */
static bool judge_early(struct document *document, struct text *text, const char *at,
                        const char *value)
{
    document->doubtful = false;
    return keep(document, text, at) && syntax_judge(document, value, text);
}

/* `value` is a short one of the same type. */
static bool refuse_excess(struct document *document, struct text *text, const char *at,
                          const char *value)
{
    return judge_early(document, text, at, value) &&
           refuse_at(text->problem, text_offset(text, at), PROBLEM_INVALID_REQUEST,
                     "a member is longer than any valid one");
}

/* Each take_ function moves *at past a token. This one waits if the string goes on. */
static bool take_string(struct document *document, struct text *text, const char **at)
{
    const char *stop = string_stop(*at, text->end);
    const bool too_long = stop - *at > 1 + QUOTED_BYTES;
    if (*stop == '"' && !too_long) {
        document->name = *at;
        *at = stop + 1;
        return true;
    }
    if (!too_long && strncmp(stop, "\\u0000", 6) != 0)
        return (stop == text->end && !text->last) || hint_string(text, *at, stop);
    if (!keep(document, text, *at))
        return false;
    const char *rest = document->rest.data;
    if (!document->depth || document->closers[document->depth - 1] != '}' ||
        ink_before(rest, rest + document->rest.length) == ':')
        return refuse_excess(document, text, *at, "\"\"");
    return refuse_at(
        text->problem, text_offset(text, *at), PROBLEM_INVALID_REQUEST,
        "a name has over %d bytes or holds \\u0000, unlike any member's; look for a missing quote",
        QUOTED_BYTES);
}

/* cJSON judges words, but takes 01 and 1. for numbers, control bytes for spaces, and any BOM. */
static bool take_word(struct document *document, struct text *text, const char **at)
{
    const char *word = *at, *number_end = word;
    const bool number = *word == '-' || (*word >= '0' && *word <= '9');
    int64_t ignored;
    while (is_word_character(**at))
        ++*at;
    if (*at == word || (number && stone_read(&number_end, &ignored) == STONE_MALFORMED))
        return hint_syntax(text, word, ' ');
    return (size_t)(*at - word) <= DOUBTFUL_INK ||
           (number ? refuse_excess(document, text, word, "0") : hint_syntax(text, word, ' '));
}

/* The schema's array stands alone, or has its name and no other. */
static bool opens_array(struct document *document, const char *at)
{
    return *at == '[' && !document->lifted_at &&
           (document->first == '[' ||
            (document->first == '{' && document->depth == 1 && document->name &&
             ink_before(document->name, at) == ':' &&
             string_spells(document->name, document->schema->members->name,
                           document->lifted.name)));
}

/* Nearly every game starts like this, and taking it in one step makes a batch a seventh faster. */
static bool skip_usual_start(struct document *document, const char **at)
{
    static const char start[] = "{\"" ROW_NAME "\":";
    const char *bracket = *at + strlen(start) + ((*at)[strlen(start)] == ' ');
    if (document->schema != &game_schema || document->depth > 0 || document->first != '{' ||
        memcmp(*at, start, strlen(start)) != 0 || *bracket != '[')
        return false;
    strcpy(document->lifted.name, ROW_NAME);
    document->closers[document->depth++] = '}';
    *at = bracket;
    return true;
}

static bool take_opener(struct document *document, const struct text *text, const char **at)
{
    if (document->depth + document->outer_depth == MAX_DEPTH)
        return MALFORMED(text, *at, "the body is nested more than %d deep; a row is one flat array",
                         MAX_DEPTH);
    document->lifting = skip_usual_start(document, at) || opens_array(document, *at);
    if (document->lifting)
        document->lifted_at = document->rest.length + (size_t)(*at + 1 - text->at);
    else if (document->depth > 0 || document->first != '{')
        document->doubtful = true;
    document->closers[document->depth++] = *(*at)++ == '[' ? ']' : '}';
    return true;
}

/* A comma or a closing bracket. It is no part of a value that has no brackets, but ends it. */
static bool take_ending(struct document *document, struct text *text, const char **at)
{
    document->ended = document->depth == 0;
    if (document->ended)
        return true;
    if (**at != ',' && **at != document->closers[document->depth - 1])
        return hint_syntax(text, *at, ' ');
    if (document->doubtful && !judge_early(document, text, *at, ""))
        return false;
    document->name = NULL;
    document->ended = *(*at)++ != ',' && --document->depth == 0;
    return true;
}

static bool take_token(struct document *document, struct text *text, const char **at)
{
    if (**at == '"')
        return take_string(document, text, at);
    if (**at == '{' || **at == '[')
        return take_opener(document, text, at);
    if (**at == '}' || **at == ']' || **at == ',')
        return take_ending(document, text, at);
    if (**at == ':')
        ++*at;
    else if (*at < text->end || (text->last && document->depth > 0))
        return take_word(document, text, at);
    else
        document->ended = text->last;
    return true;
}

bool document_read(struct document *document, struct text *text)
{
    const char *at = text->at, *token;
    size_t ink = document->ink;
    if (ink == 0) {
        at = text->at = skip_json_space(at);
        document->first = *at;
        document->start_offset = text_offset(text, at);
    }
    document->name = NULL;
    do {
        at = token = skip_json_space(at);
        if (ink > DOUBTFUL_INK)
            document->doubtful = true;
        if (!(ink > 2 * DOUBTFUL_INK ? refuse_excess(document, text, at, "")
                                     : take_token(document, text, &at))) {
            keep(document, text, token); /* it may have an earlier fault */
            return false;
        }
        ink += (size_t)(at - token);
    } while (at > token && !document->lifting && !document->ended);
    document->ink = ink;
    if (!keep(document, text, at))
        return false;
    text->at = skip_json_space(at);
    const bool missing = document->ended && ink == 0;
    return !missing || hint_syntax(text, at, document->outer_depth ? ',' : ' ');
}
