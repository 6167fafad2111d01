#include "token.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistr.h>

enum { EXCERPT_BYTES = EXCERPT_SIZE - sizeof "..." };

static size_t offset_of(const struct token *token, const char *at)
{
    return token->offset + (size_t)(at - token->start);
}

const char *token_excerpt(const struct token *token, char out[EXCERPT_SIZE])
{
    snprintf(out, EXCERPT_SIZE, "%.*s%s", (int)MIN(token->length, EXCERPT_BYTES), token->start,
             token->length > EXCERPT_BYTES ? "..." : "");
    return out;
}

/* Says what a character that has no place in JSON most likely is. */
static bool refuse_character(const struct token *token, const char *at, struct problem *problem)
{
    const size_t offset = offset_of(token, at);
    ucs4_t character;
    if (*at == '\0' || u8_mbtoucr(&character, (const uint8_t *)at, (size_t)(token->end - at)) < 0)
        return refuse_at(problem, offset, PROBLEM_MALFORMED_JSON,
                         "byte 0x%02X is not UTF-8 text; save the body as UTF-8, not UTF-16 or a "
                         "Windows code page",
                         (uint8_t)*at);
    if (character > 0x7F)
        return refuse_at(problem, offset, PROBLEM_MALFORMED_JSON,
                         "U+%04X is not JSON; type quotes, minus signs, commas, digits and spaces "
                         "in plain ASCII",
                         character);
    if (iscntrl((int)character))
        return refuse_at(
            problem, offset, PROBLEM_MALFORMED_JSON,
            "control character 0x%02X is not JSON here; remove it, or close the string "
            "before it",
            character);
    const char *mend = "stones go in square brackets, with commas between them";
    if (*at == '\'' || *at == '\\')
        mend = "names take plain double quotes; check how the shell quotes the body";
    else if (*at == '/' || *at == '#')
        mend = "remove any comments";
    else if (*at == '=')
        mend = "a colon goes between a name and its value";
    else if (*at == '`')
        mend = "remove the Markdown fence around the body";
    return refuse_at(problem, offset, PROBLEM_MALFORMED_JSON, "%c is not JSON; %s", *at, mend);
}

/* The length of the escape at a backslash; 0 if it is not a valid one. */
static size_t escape_length(const char *at, const char *end)
{
    if (end - at >= 2 && at[1] && strchr("\"\\/bfnrt", at[1]))
        return 2;
    if (end - at < 6 || at[1] != 'u')
        return 0;
    for (size_t i = 2; i < 6; i++)
        if (!isxdigit((uint8_t)at[i]))
            return 0;
    return 6;
}

static bool read_string(struct token *token, struct problem *problem)
{
    const char *const text = token->start + 1;
    const char *at = text;
    uint8_t all_bits = 0;
    for (; at < token->end && *at != '"'; at++) {
        if (at - text >= QUOTED_BYTES ||
            (*at == '\\' && token->end - at >= 6 && memcmp(at, "\\u0000", 6) == 0)) {
            token->kind = TOKEN_UNFIT_STRING;
            return true;
        }
        if ((uint8_t)*at < ' ')
            return refuse_character(token, at, problem);
        all_bits |= (uint8_t)*at;
        if (*at != '\\')
            continue;
        const size_t length = escape_length(at, token->end);
        if (!length)
            return refuse_at(
                problem, offset_of(token, at), PROBLEM_MALFORMED_JSON,
                "a string holds an escape that JSON does not have; remove the backslash");
        at += length - 1;
    }
    token->kind = at < token->end ? TOKEN_TEXT : TOKEN_UNFINISHED_STRING;
    token->length = (size_t)(at - token->start) + 1;
    if (token->kind == TOKEN_UNFINISHED_STRING || all_bits <= 0x7F)
        return true;
    const uint8_t *invalid = u8_check((const uint8_t *)text, (size_t)(at - text));
    return !invalid || refuse_character(token, (const char *)invalid, problem);
}

static bool is_word_character(char c)
{
    return isalnum((uint8_t)c) || c == '-' || c == '+' || c == '.' || c == '_';
}

static bool spells(const struct token *token, const char *word)
{
    return token->length == strlen(word) && memcmp(token->start, word, token->length) == 0;
}

static bool read_word(struct token *token, struct problem *problem)
{
    const char *at = token->start;
    int64_t ignored;
    token->verdict = stone_read(&at, token->end, &ignored);
    const char *number_end = at;
    while (at < token->end && at - number_end <= EXCERPT_BYTES && is_word_character(*at))
        at++;
    token->length = (size_t)(at - token->start);
    if (token->length == 0)
        return refuse_character(token, at, problem);

    token->kind = at == number_end ? TOKEN_NUMBER : TOKEN_TEXT;
    if (at == number_end || spells(token, "true") || spells(token, "false") ||
        spells(token, "null"))
        return true;
    const char *mend =
        "write numbers like -12, with no plus sign, leading zero, bare point or digit grouping";
    if (token->offset == 0)
        mend = "a body starts with { or [, and is no form; curl sends a file with -d @FILE";
    else if (isalpha((uint8_t)*token->start))
        mend = "the only bare words are true, false and null; names take double quotes, which a "
               "shell may have removed";
    char word[EXCERPT_SIZE];
    return refuse_at(problem, token->offset, PROBLEM_MALFORMED_JSON, "%s is not JSON; %s",
                     token_excerpt(token, word), mend);
}

bool token_read(struct token *token, struct problem *problem)
{
    switch (*token->start) {
    case '{':
    case '}':
    case '[':
    case ']':
    case ',':
    case ':':
        token->kind = TOKEN_MARK;
        token->length = 1;
        return true;
    case '"':
        return read_string(token, problem);
    default:
        return read_word(token, problem);
    }
}
