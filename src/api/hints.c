#include "runtime/quote.h"
#include "steps.h"

#include <ctype.h>

static const char *fix_for(char character)
{
    switch (character) {
    case '\'':
    case '\\':
        return "names take plain double quotes; check how the shell quotes the body";
    case '/':
    case '#':
        return "remove any comments";
    case '=':
        return "a colon goes between a name and its value";
    case '`':
        return "remove the Markdown fence around the body";
    default:
        return "stones go in square brackets, with commas between them";
    }
}

static struct result refuse_character(const struct text *text, const char *at)
{
    ucs4_t character;
    const int length = u8_mbtoucr(&character, (const uint8_t *)at, (size_t)(text->end - at));
    if (*at == '\0' || length < 0)
        return refuse_malformed(text, at,
                                "byte 0x%02X is not UTF-8 text; save the body as UTF-8, not UTF-16 "
                                "or a Windows code page",
                                (uint8_t)*at);
    if (character > 0x7F)
        return refuse_malformed(text, at,
                                "U+%04X is not JSON; type quotes, minus signs, commas, digits and "
                                "spaces in plain ASCII",
                                character);
    if (iscntrl((int)character))
        return refuse_malformed(text, at,
                                "control character 0x%02X is not JSON here; remove it, or close "
                                "the string before it",
                                character);
    return refuse_malformed(text, at, "%c is not JSON; %s", *at, fix_for(*at));
}

static bool is_exactly(struct span word, const char *wanted)
{
    return word.length == strlen(wanted) && memcmp(word.start, wanted, word.length) == 0;
}

static bool is_json_value(struct span word)
{
    const char *end = word.start;
    int64_t ignored;
    if (stone_read(&end, &ignored) != STONE_MALFORMED)
        return end == word.start + word.length;
    return is_exactly(word, "true") || is_exactly(word, "false") || is_exactly(word, "null");
}

static struct result refuse_word(const struct text *text, struct span word)
{
    const char *fix = isalpha((uint8_t)*word.start)
                          ? "the only bare words are true, false and null; names take double "
                            "quotes, which a shell may have removed"
                          : "write numbers like -12, with no plus sign, leading zero, bare point "
                            "or digit grouping";
    return refuse_malformed(text, word.start, "%s is not JSON; %s",
                            excerpt(word.start, word.length, QUOTED_WORD_BYTES).text, fix);
}

/* The token is good JSON, but may not stand here. */
static struct result refuse_misplaced(const struct text *text, const char *at, char before)
{
    if (before == '{' && *at != '"')
        return refuse_malformed(
            text, at, "a name in double quotes must follow {; a row goes in square brackets");
    if (before == ',' && (*at == ']' || *at == '}'))
        return refuse_malformed(text, at, "a trailing comma comes before %c; remove it", *at);
    if (*at == '"' || is_word_character(*at))
        return refuse_malformed(
            text, at, "a value is out of place; look for a missing comma or colon before it");
    return refuse_malformed(
        text, at, "%c is out of place; look for a missing or extra value, comma or bracket", *at);
}

SELDOM struct result refuse_token(const struct text *text, const char *at, char before)
{
    if (at == text->end) {
        const struct result refusal =
            refuse_malformed(text, at, "the text is cut short; look for a missing closing bracket");
        text->problem->resemblance = RESEMBLES_UNFINISHED_VALUE;
        return refusal;
    }
    struct span word = {at, 0};
    while (is_word_character(at[word.length]))
        word.length++;
    if (word.length > 0 && !is_json_value(word))
        return refuse_word(text, word);
    const bool is_punctuation = *at && strchr("{}[],:\"", *at);
    if (word.length == 0 && !is_punctuation)
        return refuse_character(text, at);
    return refuse_misplaced(text, at, before);
}

struct result refuse_string(const struct text *text, enum string_verdict verdict, const char *stop)
{
    if (verdict == STRING_UNCLOSED)
        return refuse_malformed(text, text->at,
                                "a string is never closed; look for a missing quote");
    if (verdict == STRING_LONE_SURROGATE)
        return refuse_malformed(text, text->at,
                                "a string holds half of a surrogate pair; remove that \\u escape");
    if (verdict == STRING_BAD_ESCAPE)
        return refuse_malformed(
            text, stop, "a string holds an escape that JSON does not have; remove the backslash");
    return refuse_character(text, stop);
}

/* Looks no further than the first comma, so the answer is the same however the body was split. */
bool starts_like_csv(const char *at)
{
    while (is_word_character(*at) || *at == '"' || *at == ' ')
        at++;
    return *at == ',' || *at == ';' || *at == '\t';
}

#define TO_GAME "One game goes to /solve, and a game on each line to /solve/lines"
#define TO_BATCH "A list of games goes to /solve/batch"
#define TO_LINES                                                                                   \
    "A file with a game on each line goes to /solve/lines; if the games are indented, pass it "    \
    "through jq -c . first"

/* By route. Following the advice must never lead in a circle. */
static const char *const advice[][RESEMBLANCE_COUNT] = {
    [FORMAT_GAME] = {[RESEMBLES_BATCH] = TO_BATCH, [RESEMBLES_SEVERAL_VALUES] = TO_LINES},
    [FORMAT_BATCH] = {[RESEMBLES_ONE_GAME] = TO_GAME, [RESEMBLES_SEVERAL_VALUES] = TO_LINES},
    [FORMAT_LINES] = {[RESEMBLES_BATCH] = TO_BATCH ", in a request of its own",
                      [RESEMBLES_SEVERAL_VALUES] =
                          "A line holds one game and ends in LF or CRLF; curl -d removes line "
                          "breaks, so use --data-binary",
                      [RESEMBLES_UNFINISHED_VALUE] =
                          "A line break ends a game; if the file is indented, pass it through "
                          "jq -c . first"},
};

#define CSV_FIX                                                                                    \
    "put each line in square brackets, with commas between its stones and no header or index, "    \
    "and send them to /solve/lines"

SELDOM void add_advice(enum format format, const struct document *document, struct problem *problem)
{
    const bool lacks_bracket =
        is_word_character(document->first_byte) || document->first_byte == '"';
    if (document->resembles_csv && problem->code == PROBLEM_MALFORMED_JSON) {
        /* That a comma is out of place would only puzzle the sender. */
        strcpy(problem->detail, "this looks like CSV, which is not read; " CSV_FIX);
    } else if (lacks_bracket) {
        problem_add(problem, ". A body starts with { or [; curl sends a file with --data-binary "
                             "@FILE. For CSV, " CSV_FIX);
    } else if (advice[format][problem->resemblance]) {
        problem_add(problem, ". %s", advice[format][problem->resemblance]);
    }
}

void add_refused_lines(size_t count, struct problem *problem)
{
    if (count > 0)
        problem_add(problem, ". Refused lines count too, and there were %zu; check those first",
                    count);
}
