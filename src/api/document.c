/*
 * Goes through a document token by token, only to find its end, its array and its id. The grammar
 * is left to cJSON, apart from the few kinds of bad token that cJSON would accept.
 *
 * Each take_ function handles the token at text->at, and moves past it unless more text is needed.
 */
#include "steps.h"

/* A valid outline has far fewer bytes of tokens than this, so a longer one is checked early. */
#define SUSPECT_TOKEN_BYTES (4 * KIB)

/* An outline is refused at this length, so that cJSON is never given much. */
#define MOST_TOKEN_BYTES (8 * KIB)

/* Moves the text before `end` to the outline. */
static struct result keep(struct document *document, struct text *text, const char *end)
{
    if (!buffer_append(&document->outline, text->at, (size_t)(end - text->at)))
        return out_of_memory();
    text->at = end;
    return ok();
}

/*
 * A misnamed row can be as long as any, and must get the same refusal as a short one. So once a
 * document holds something that no valid one has, such as a second array, its outline is checked at
 * the next comma or closing bracket, as if the document ended there.
 */
static struct result check_outline_now(struct document *document, const struct text *text,
                                       const char *stand_in)
{
    document->check_early = false;
    return outline_check(document, stand_in, text);
}

/*
 * Refuses a value that cannot go into the outline. The schema is first shown `stand_in`, a short
 * value of the same type, since it can usually name the fault better.
 */
static struct result refuse_unkept_value(struct document *document, const struct text *text,
                                         const char *stand_in)
{
    const struct result result = check_outline_now(document, text, stand_in);
    if (failed(result))
        return result;
    return refuse_at(text->problem, text_offset(text, text->at), PROBLEM_INVALID_REQUEST,
                     "a member is longer than any valid one");
}

static bool is_inside_object(const struct document *document)
{
    return document->depth > 0 && document->closers[document->depth - 1] == '}';
}

/* The string is too long, or holds \u0000, at which cJSON would end it. */
static struct result refuse_unusable_string(struct document *document, const struct text *text)
{
    const bool is_name = is_inside_object(document) && document->previous_token != ':';
    if (!is_name)
        return refuse_unkept_value(document, text, "\"\"");
    return refuse_at(
        text->problem, text_offset(text, text->at), PROBLEM_INVALID_REQUEST,
        "a name has over %d bytes or holds \\u0000, unlike any member's; look for a missing quote",
        LONGEST_STRING);
}

/* Notes whether a string names the document's array or its id. Only the first of each counts. */
static void note_member(struct document *document, const char *quote)
{
    document->member = IN_OTHER_MEMBER;
    if (document->first_byte != '{' || document->depth != 1)
        return;
    const bool awaits_array = document->array_cut.position == 0;
    const bool awaits_id = document->schema->has_id && document->id_cut.position == 0;
    const char *array_name = document->schema->members[0].name;
    char ignored[ARRAY_NAME_SIZE];
    if (document->previous_token == ':') /* it is a value */
        return;
    if (awaits_array && string_spells(quote, array_name, document->array.name))
        document->member = IN_ARRAY_MEMBER;
    else if (awaits_id && string_spells(quote, ID_NAME, ignored))
        document->member = IN_ID_MEMBER;
}

static struct result take_string(struct document *document, struct text *text)
{
    const char *stop;
    const enum string_verdict verdict = string_scan(text->at, text->end, &stop);
    if (verdict == STRING_UNCLOSED && !text->last)
        return ok(); /* the text has ended at a comma inside the string */
    if (verdict == STRING_TOO_LONG || verdict == STRING_HOLDS_NUL)
        return refuse_unusable_string(document, text);
    if (verdict != STRING_OK)
        return refuse_string(text, verdict, stop);
    note_member(document, text->at);
    return keep(document, text, stop + 1);
}

/* cJSON judges words, but would take 01 and 1. for numbers, and control bytes for spaces. */
static struct result take_word(struct document *document, struct text *text)
{
    const char *word = text->at;
    const char *end = word;
    while (is_word_character(*end))
        end++;
    if (end == word)
        return refuse_token(text, word, ' ');

    const bool too_long = (size_t)(end - word) > SUSPECT_TOKEN_BYTES;
    const bool is_number = *word == '-' || (*word >= '0' && *word <= '9');
    const char *cursor = word;
    int64_t ignored;
    const bool is_bad_number = is_number && stone_read(&cursor, &ignored) == STONE_MALFORMED;
    if (is_bad_number || (too_long && !is_number))
        return refuse_token(text, word, ' ');
    if (too_long)
        return refuse_unkept_value(document, text, "0");
    return keep(document, text, end);
}

static struct result take_id(struct document *document, struct text *text, const char *end)
{
    if (!buffer_append(&document->outline, ID_PLACEHOLDER, strlen(ID_PLACEHOLDER)))
        return out_of_memory();
    document->id_length = (size_t)(end - text->at);
    memcpy(document->id, text->at, document->id_length);
    document->id_cut = (struct cut){document->outline.length, text_offset(text, end)};
    document->member = IN_OTHER_MEMBER;
    text->at = end;
    return ok();
}

/* The document's array is the whole document, or the value of the member with its name. */
static bool opens_the_array(const struct document *document, char bracket)
{
    if (bracket != '[' || document->array_cut.position > 0)
        return false;
    if (!document_has_started(document))
        return true;
    return document->member == IN_ARRAY_MEMBER && document->previous_token == ':';
}

static struct result take_opening_bracket(struct document *document, struct text *text)
{
    if (document->depth + document->outer_depth == MAX_DEPTH)
        return refuse_malformed(text, text->at,
                                "the body is nested more than %d deep; a row is one flat array",
                                MAX_DEPTH);
    const char bracket = *text->at;
    if (opens_the_array(document, bracket)) {
        document->state = DOCUMENT_IN_ARRAY;
        document->array_cut.position = document->outline.length + 1;
    } else if (document_has_started(document)) {
        document->check_early = true;
    }
    document->member = IN_OTHER_MEMBER;
    document->closers[document->depth] = bracket == '[' ? ']' : '}';
    document->depth++;
    return keep(document, text, text->at + 1);
}

static struct result take_comma_or_closing_bracket(struct document *document, struct text *text)
{
    if (document->depth == 0) {
        /* A document with no brackets, such as the 7 in "7,8", ends before this token. */
        document->state = DOCUMENT_ENDED;
        return ok();
    }
    const bool closes = *text->at != ',';
    if (closes && *text->at != document->closers[document->depth - 1])
        return refuse_token(text, text->at, ' ');
    if (document->check_early) {
        const struct result result = check_outline_now(document, text, "");
        if (failed(result))
            return result;
    }
    document->member = IN_OTHER_MEMBER;
    if (closes)
        document->depth--;
    if (document->depth == 0)
        document->state = DOCUMENT_ENDED;
    return keep(document, text, text->at + 1);
}

static struct result take_end_of_text(struct document *document, const struct text *text)
{
    if (!text->last)
        return ok();
    if (document->depth > 0)
        return refuse_token(text, text->at, ' ');
    document->state = DOCUMENT_ENDED;
    return ok();
}

static struct result take_token(struct document *document, struct text *text)
{
    if (document->token_bytes > SUSPECT_TOKEN_BYTES)
        document->check_early = true;
    if (document->token_bytes > MOST_TOKEN_BYTES)
        return refuse_unkept_value(document, text, "");
    if (text->at == text->end)
        return take_end_of_text(document, text);

    /* A value that is no valid id stays in the outline, where the schema refuses it. */
    const bool id_is_due = document->member == IN_ID_MEMBER && document->previous_token == ':';
    const char *end_of_id = id_is_due ? id_end(text->at, text->end) : NULL;
    if (end_of_id)
        return take_id(document, text, end_of_id);

    switch (*text->at) {
    case '"':
        return take_string(document, text);
    case '{':
    case '[':
        return take_opening_bracket(document, text);
    case '}':
    case ']':
    case ',':
        return take_comma_or_closing_bracket(document, text);
    case ':':
        return keep(document, text, text->at + 1);
    default:
        return take_word(document, text);
    }
}

static void start(struct document *document, struct text *text)
{
    text->at = skip_json_space(text->at);
    document->start_offset = text_offset(text, text->at);
    document->first_byte = *text->at;
    document->resembles_csv = starts_like_csv(text->at);
    document->previous_token = ' ';
    document->member = IN_OTHER_MEMBER;
}

struct result document_read(struct document *document, struct text *text)
{
    if (!document_has_started(document))
        start(document, text);
    while (document->state == DOCUMENT_OUTLINING) {
        const char *token = skip_json_space(text->at);
        struct result result = keep(document, text, token);
        if (failed(result))
            return result;
        result = take_token(document, text);
        if (failed(result))
            return result;
        if (text->at == token) /* the document has ended, or needs more text */
            break;
        document->token_bytes += (size_t)(text->at - token);
        document->previous_token = *token;
    }
    text->at = skip_json_space(text->at);

    const bool value_is_missing =
        document->state == DOCUMENT_ENDED && !document_has_started(document);
    if (value_is_missing)
        return refuse_token(text, text->at, document->outer_depth > 0 ? ',' : ' ');
    return ok();
}

void document_resume(struct document *document, const struct text *text)
{
    document->state = DOCUMENT_OUTLINING;
    document->array_cut.offset = text_offset(text, text->at);
}
