#include "api/document.h"

#include "hints.h"
#include "numbers/read.h"
#include "quoted.h"
#include "syntax.h"

/* Several times what a valid game needs. Past twice this much, cJSON is shown no more. */
#define DOUBTFUL_INK (4 * KIB)

/* One call of document_read. A name and its value are never in two, since no comma parts them. */
struct scan {
    struct document *document;
    struct text *text;
    struct problem *problem;
    const char *kept;   /* the text before this is in the rest */
    const char *before; /* the latest token */
    const char *name;   /* the string before that, if that is a colon */
};

static bool keep(struct scan *scan)
{
    struct document *document = scan->document;
    const char *from = scan->kept, *to = scan->kept = scan->text->at;
    char *out = buffer_reserve(&document->rest, (size_t)(to - from) + SYNTAX_ROOM);
    if (!out)
        return refuse_for_memory(scan->problem, document->rest.account);
    buffer_commit(&document->rest, mempcpy(out, from, (size_t)(to - from)));
    document->end_offset = text_offset(scan->text, to);
    return true;
}

bool document_judge(struct document *document, unsigned *options, struct problem *problem)
{
    return syntax_judge(document, "", NULL, options, problem);
}

bool document_refuse(struct document *document, const struct text *text, bool after_comma,
                     struct problem *problem)
{
    return syntax_check_so_far(document, problem) &&
           hint_syntax(text, after_comma ? ',' : ' ', problem);
}

static bool refuse_token(struct scan *scan)
{
    return keep(scan) && document_refuse(scan->document, scan->text, false, scan->problem);
}

/*
 * A misnamed row may be as long as any, and must get the same refusal as a short one. So what is in
 * doubt is judged as soon as one element of it is whole, as if the document ended there.
 */
static bool judge_early(struct scan *scan, const char *value)
{
    unsigned options;
    scan->document->doubtful = false;
    return keep(scan) && syntax_judge(scan->document, value, scan->text, &options, scan->problem);
}

/* `value` is a short one of the same type. */
static bool refuse_excess(struct scan *scan, const char *value)
{
    return judge_early(scan, value) &&
           refuse_at(scan->problem, text_offset(scan->text, scan->text->at),
                     PROBLEM_INVALID_REQUEST, "a member is longer than any valid one");
}

/* Leaves text->at alone if the string goes on in the next text. */
static bool take_string(struct scan *scan)
{
    const struct document *document = scan->document;
    struct text *text = scan->text;
    const char *at = text->at;
    const enum string_verdict verdict = string_skip(&at, text->end);
    if (verdict == STRING_OK) {
        text->at = at;
        return true;
    }
    if (verdict == STRING_UNFINISHED && !text->last)
        return true;
    const bool is_name =
        document->depth && document->closers[document->depth - 1] == '}' && *scan->before != ':';
    if (verdict == STRING_UNFIT && !is_name)
        return refuse_excess(scan, "\"\"");
    return keep(scan) && syntax_check_so_far(scan->document, scan->problem) &&
           hint_string(text, verdict, at, scan->problem);
}

static bool is_wordlike(char c)
{
    return c > ' ' && c <= '~' && c != ',' && c != ':' && c != '"' && c != '\\' && c != '[' &&
           c != ']' && c != '{' && c != '}';
}

/* cJSON judges words, but takes 01 and 1. for numbers, control bytes for spaces, and any BOM. */
static bool take_word(struct scan *scan)
{
    struct text *text = scan->text;
    const char *at = text->at;
    int64_t ignored;
    const bool number = *at == '-' || (*at >= '0' && *at <= '9');
    if (!is_wordlike(*at) || (number && stone_read(&at, &ignored) == STONE_MALFORMED))
        return refuse_token(scan);
    while (is_wordlike(*at))
        at++;
    if ((size_t)(at - text->at) > DOUBTFUL_INK)
        return number ? refuse_excess(scan, "0") : refuse_token(scan);
    text->at = at;
    return true;
}

/* Whether the bracket at hand opens the schema's array: alone, or by its name and no other. */
static bool opens_array(const struct scan *scan)
{
    struct document *document = scan->document;
    if (*scan->text->at != '[' || document->gap)
        return false;
    return document->ink == 0 ||
           (document->first == '{' && document->depth == 1 && scan->name &&
            string_spells(scan->name, document->schema->members->name, document->lifted.name));
}

static bool take_opener(struct scan *scan)
{
    struct document *document = scan->document;
    struct text *text = scan->text;
    if (document->depth + document->outer_depth == MAX_DEPTH)
        return refuse_at(scan->problem, text_offset(text, text->at), PROBLEM_MALFORMED_JSON,
                         "the body is nested more than %d deep; a row is one flat array",
                         MAX_DEPTH);
    const bool lifted = opens_array(scan);
    document->doubtful |= !lifted && document->ink > 0;
    document->closers[document->depth++] = *text->at++ == '[' ? ']' : '}';
    if (lifted)
        document->gap = document->rest.length + (size_t)(text->at - scan->kept);
    return true;
}

/* A comma or a closing bracket. */
static bool take_ending(struct scan *scan)
{
    struct document *document = scan->document;
    const char mark = *scan->text->at;
    if (document->depth == 0) /* it ends a value that has no brackets, and is no part of it */
        return document->ended = true;
    if (mark != ',' && mark != document->closers[document->depth - 1])
        return refuse_token(scan);
    if ((document->doubtful || document->ink > DOUBTFUL_INK) && !judge_early(scan, ""))
        return false;
    scan->text->at++;
    document->ended = mark != ',' && --document->depth == 0;
    return true;
}

static bool take_token(struct scan *scan)
{
    if (scan->document->ink > 2 * DOUBTFUL_INK)
        return refuse_excess(scan, "");
    switch (*scan->text->at) {
    case '"':
        return take_string(scan);
    case '{':
    case '[':
        return take_opener(scan);
    case '}':
    case ']':
    case ',':
        return take_ending(scan);
    case ':':
        scan->text->at++;
        return true;
    default:
        return take_word(scan);
    }
}

/* Stops after the value or the array's bracket, or where the text runs out. */
static bool take_tokens(struct scan *scan)
{
    struct document *document = scan->document;
    struct text *text = scan->text;
    const size_t gap = document->gap;
    while (!document->ended && document->gap == gap) {
        const char *token = text->at = skip_json_space(text->at);
        if (token == text->end && (!text->last || document->depth == 0)) {
            document->ended = text->last;
            break;
        }
        if (!take_token(scan))
            return false;
        if (text->at == token)
            break;
        document->ink += (size_t)(text->at - token);
        scan->name = *token == ':' && *scan->before == '"' ? scan->before : NULL;
        scan->before = token;
    }
    return keep(scan);
}

enum progress document_read(struct document *document, struct text *text, struct problem *problem)
{
    if (document->ink == 0) {
        text->at = skip_json_space(text->at);
        document->first = *text->at;
        document->start_offset = text_offset(text, text->at);
    }
    const size_t gap = document->gap;
    struct scan scan = {document, text, problem, text->at, ",", NULL};
    if (!take_tokens(&scan))
        return PROGRESS_FAILED;
    if (document->gap == gap && !document->ended)
        return PROGRESS_HUNGRY;
    text->at = skip_json_space(text->at);
    if (document->ink == 0)
        return document_refuse(document, text, document->outer_depth > 0, problem);
    return document->ended ? PROGRESS_ENDED : PROGRESS_ARRAY;
}
