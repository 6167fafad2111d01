#include "reader.h"
#include "runtime/quote.h"

#include <ctype.h>

static bool hint_character(const struct text *text, const char *at)
{
    ucs4_t character;
    if (*at == '\0' || u8_mbtoucr(&character, (const uint8_t *)at, (size_t)(text->end - at)) < 0)
        return MALFORMED(text, at,
                         "byte 0x%02X is not UTF-8 text; save the body as UTF-8, not UTF-16 or a "
                         "Windows code page",
                         (uint8_t)*at);
    if (character > 0x7F)
        return MALFORMED(text, at,
                         "U+%04X is not JSON; type quotes, minus signs, commas, digits and spaces "
                         "in plain ASCII",
                         character);
    if (iscntrl((int)character))
        return MALFORMED(text, at,
                         "control character 0x%02X is not JSON here; remove it, or close the "
                         "string before it",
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
    return MALFORMED(text, at, "%c is not JSON; %s", *at, mend);
}

static bool is_value(const char *word, size_t length)
{
    const char *at = word;
    int64_t ignored;
    if (stone_read(&at, &ignored) != STONE_MALFORMED)
        return at == word + length;
    return length == 4 ? !memcmp(word, "true", 4) || !memcmp(word, "null", 4)
                       : length == 5 && !memcmp(word, "false", 5);
}

bool hint_syntax(const struct text *text, const char *at, char before)
{
    if (at == text->end) {
        MALFORMED(text, at, "the text is cut short; look for a missing closing bracket");
        text->problem->sign = SIGN_CUT_SHORT;
        return false;
    }
    size_t length = 0;
    while (is_word_character(at[length]))
        length++;
    if (length && !is_value(at, length))
        return MALFORMED(text, at, "%s is not JSON; %s",
                         excerpt(at, length, QUOTED_WORD_BYTES).text,
                         isalpha((uint8_t)*at)
                             ? "the only bare words are true, false and null; names take double "
                               "quotes, which a shell may have removed"
                             : "write numbers like -12, with no plus sign, leading zero, bare "
                               "point or digit grouping");
    if (!length && !(*at && strchr("{}[],:\"", *at)))
        return hint_character(text, at);
    if (before == '{' && *at != '"')
        return MALFORMED(text, at,
                         "a name in double quotes must follow {; a row goes in square brackets");
    if (before == ',' && (*at == ']' || *at == '}'))
        return MALFORMED(text, at, "a trailing comma comes before %c; remove it", *at);
    if (!length && *at != '"')
        return MALFORMED(text, at,
                         "%c is out of place; look for a missing or extra value, comma or bracket",
                         *at);
    return MALFORMED(text, at,
                     "a value is out of place; look for a missing comma or colon before it%s",
                     *at == '"' ? ", or half of a surrogate pair in it" : "");
}

bool hint_string(const struct text *text, const char *at, const char *stop)
{
    if (stop == text->end)
        return MALFORMED(text, at, "a string is never closed; look for a missing quote");
    if (*stop == '\\')
        return MALFORMED(text, stop,
                         "a string holds an escape that JSON does not have; remove the backslash");
    return hint_character(text, stop);
}

static const char *const advice[][SIGN_COUNT] = {
    [FORMAT_GAME] = {[SIGN_SHAPE] = "A list of games goes to /solve/batch",
                     [SIGN_MORE_TEXT] = "A file with a game on each line goes to /solve/lines"},
    [FORMAT_BATCH] = {[SIGN_SHAPE] =
                          "One game goes to /solve, and a game on each line to /solve/lines",
                      [SIGN_MORE_TEXT] = "A file with a game on each line goes to /solve/lines"},
    [FORMAT_LINES] = {[SIGN_SHAPE] = "A list of games goes to /solve/batch",
                      [SIGN_MORE_TEXT] = "A line holds one game and ends in LF or CRLF; curl -d "
                                         "removes line breaks, so use --data-binary",
                      [SIGN_CUT_SHORT] = "A line break ends a game; indented JSON goes to /solve "
                                         "or /solve/batch"},
};

void hint_route(enum format format, char first, struct problem *problem)
{
    const bool like_csv = is_word_character(first) || (first && strchr("\",;", first));
    if (like_csv)
        problem_add(problem, ". ",
                    "A body starts with { or [. For CSV, put each line in square brackets and send "
                    "them to /solve/lines; curl sends a file with --data-binary @FILE");
    else if (advice[format][problem->sign])
        problem_add(problem, ". ", advice[format][problem->sign]);
}
