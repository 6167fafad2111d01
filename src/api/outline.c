#include "steps.h"

#include <cJSON.h>
#include <errno.h>

struct parse {
    cJSON *root;       /* NULL if cJSON has failed */
    const char *stop;  /* where it then stopped */
    bool lacks_memory; /* the failure is no fault of the text */
};

/* Parses the outline with `ending` behind it. The outline's length stays as it is. */
static struct parse parse_outline(struct document *document, const char *ending)
{
    struct buffer *outline = &document->outline;
    const size_t ending_size = strlen(ending) + 1;
    char *end = buffer_reserve(outline, ending_size + TEXT_PADDING);
    if (!end)
        return (struct parse){.lacks_memory = true};
    memcpy(end, ending, ending_size);

    struct parse parse;
    errno = 0; /* cJSON reports a failed allocation as bad syntax, so only errno tells them apart */
    parse.root =
        cJSON_ParseWithLengthOpts(outline->data, outline->length + ending_size, &parse.stop, true);
    parse.lacks_memory = !parse.root && errno == ENOMEM;
    return parse;
}

struct result outline_check(struct document *document, const char *stand_in,
                            const struct text *text)
{
    char ending[MAX_DEPTH + sizeof "\"\""]; /* no stand-in is longer than an empty string */
    char *end = stpcpy(ending, stand_in);
    for (size_t depth = document->depth; depth > 0; depth--)
        *end++ = document->closers[depth - 1];
    *end = '\0';

    const struct parse parse = parse_outline(document, ending);
    if (parse.lacks_memory)
        return out_of_memory();
    if (!parse.root) /* blame the next token; outline_find_earlier_fault may know better */
        return refuse_token(text, text->at, ' ');
    const bool complete = document->state == DOCUMENT_ENDED;
    const struct result result = schema_check(document->schema, parse.root, &document->array,
                                              complete, &document->options, text->problem);
    cJSON_Delete(parse.root);
    return result;
}

static bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

/* The last byte before `at` that is not white space; or ' ' if there is none. */
static char byte_before(const char *start, const char *at)
{
    while (at > start && is_space(at[-1]))
        at--;
    if (at == start)
        return ' ';
    return at[-1];
}

/* cJSON may stop inside a bad word, or one byte into a name that lacks its quote. */
static const char *start_of_bad_token(const char *start, const char *stop)
{
    if (stop > start && !is_space(stop[-1]) && stop[-1] != '"') {
        const char before = byte_before(start, stop - 1);
        if (before == '{' || before == ',')
            return stop - 1;
    }
    while (stop > start && is_word_character(stop[0]) && is_word_character(stop[-1]))
        stop--;
    return stop;
}

/* Where a position in the outline lies in the body or line. */
static size_t offset_of(const struct document *document, size_t position)
{
    const struct cut cuts[] = {document->array_cut, document->id_cut};
    struct cut nearest = {0, document->start_offset};
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++)
        if (cuts[i].position <= position && cuts[i].position > nearest.position)
            nearest = cuts[i];
    return nearest.offset + (position - nearest.position);
}

struct result outline_find_earlier_fault(struct document *document, struct result result,
                                         struct problem *problem)
{
    if (!is_bad_request(result, problem))
        return result;
    const struct parse parse = parse_outline(document, "");
    if (parse.lacks_memory)
        return out_of_memory();
    if (parse.root) {
        cJSON_Delete(parse.root);
        return result;
    }
    const char *start = document->outline.data;
    const char *end = start + document->outline.length;
    const char *token = start_of_bad_token(start, parse.stop);
    if (token == end) /* the outline is only unfinished */
        return result;

    /* A text that starts at the token, so that the refusal gets the token's offset in the body. */
    const size_t offset = offset_of(document, (size_t)(token - start));
    const struct text from_token = {.at = token,
                                    .end = end,
                                    .end_offset = offset + (size_t)(end - token),
                                    .last = true,
                                    .problem = problem};
    return refuse_token(&from_token, token, byte_before(start, token));
}
