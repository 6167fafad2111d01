#include "steps.h"

#include <endian.h>
#include <stdlib.h>
#include <unistr.h>

enum { UNICODE_ESCAPE_BYTES = sizeof "\\u0000" - 1 };

/* The value of the \uXXXX escape at `at`, or -1 if there is none. */
static long escaped_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[5] = "";
    memcpy(digits, at + 2, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") < 4)
        return -1;
    return strtol(digits, NULL, 16);
}

static bool is_high_surrogate(long unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static bool is_low_surrogate(long unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

/* Moves *at past the escape that starts there, unless it is bad. */
static enum string_verdict skip_escape(const char **at)
{
    const char letter = (*at)[1];
    if (letter && strchr("\"\\/bfnrt", letter)) {
        *at += 2;
        return STRING_OK;
    }
    const long unit = escaped_unit(*at);
    if (unit < 0)
        return STRING_BAD_ESCAPE;
    const bool is_pair =
        is_high_surrogate(unit) && is_low_surrogate(escaped_unit(*at + UNICODE_ESCAPE_BYTES));
    if (!is_pair && (is_high_surrogate(unit) || is_low_surrogate(unit)))
        return STRING_LONE_SURROGATE;
    *at += is_pair ? 2 * UNICODE_ESCAPE_BYTES : UNICODE_ESCAPE_BYTES;
    return unit == 0 ? STRING_HOLDS_NUL : STRING_OK;
}

/* Moves *at past the UTF-8 character that starts there, unless it is bad. */
static enum string_verdict skip_character(const char **at, const char *end)
{
    ucs4_t character;
    const int length = u8_mbtoucr(&character, (const uint8_t *)*at, (size_t)(end - *at));
    if (length < 0 || character < ' ')
        return STRING_BAD_CHARACTER;
    *at += length;
    return STRING_OK;
}

/* Sixteen bytes that the compiler compares at once. A comparison sets every bit of a true one. */
typedef signed char byte_vector __attribute__((vector_size(16)));

/* Skips ASCII that stands for itself. A byte loop makes a line with a UUID a quarter slower. */
static const char *skip_plain_ascii(const char *at)
{
    for (;; at += sizeof(byte_vector)) {
        byte_vector bytes;
        memcpy(&bytes, at, sizeof bytes);
        /* Being signed, the bytes of UTF-8's longer characters are below a space too. */
        const byte_vector special = (bytes < ' ') | (bytes == '"') | (bytes == '\\');
        uint64_t halves[2];
        memcpy(halves, &special, sizeof halves);
        if (halves[0])
            return at + __builtin_ctzll(le64toh(halves[0])) / 8;
        if (halves[1])
            return at + 8 + __builtin_ctzll(le64toh(halves[1])) / 8;
    }
}

enum string_verdict string_scan(const char *quote, const char *end, const char **stop)
{
    const char *start = quote + 1;
    const char *at = start;
    bool holds_nul = false;
    for (;;) {
        at = skip_plain_ascii(at);
        *stop = at;
        if (at - start > LONGEST_STRING)
            return STRING_TOO_LONG;
        if (*at == '"')
            return holds_nul ? STRING_HOLDS_NUL : STRING_OK;
        if (at == end)
            return STRING_UNCLOSED;
        const enum string_verdict verdict =
            *at == '\\' ? skip_escape(&at) : skip_character(&at, end);
        if (verdict == STRING_HOLDS_NUL)
            holds_nul = true;
        else if (verdict != STRING_OK)
            return verdict;
    }
}

bool string_spells(const char *quote, const char *name, char spelling[ARRAY_NAME_SIZE])
{
    char letters[ARRAY_NAME_SIZE] = "";
    const char *at = quote + 1;
    for (size_t i = 0; name[i]; i++) {
        const bool escaped = *at == '\\';
        const long letter = escaped ? escaped_unit(at) : *at;
        if ((letter | 0x20) !=
            (name[i] | 0x20)) /* this bit is the case, as names are all letters */
            return false;
        letters[i] = (char)letter;
        at += escaped ? UNICODE_ESCAPE_BYTES : 1;
    }
    if (*at != '"')
        return false;
    memcpy(spelling, letters, sizeof letters);
    return true;
}

const char *id_end(const char *at, const char *end)
{
    const char *stop = at;
    if (*at == '"') {
        const enum string_verdict verdict = string_scan(at, end, &stop);
        return verdict == STRING_OK || verdict == STRING_HOLDS_NUL ? stop + 1 : NULL;
    }
    int64_t ignored;
    const bool is_number = stone_read(&stop, &ignored) != STONE_MALFORMED;
    return is_number && !is_word_character(*stop) && stop - at <= LONGEST_STRING ? stop : NULL;
}
