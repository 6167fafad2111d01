#include "reader.h"

#include <stdlib.h>
#include <unistr.h>

/* The value of a \uXXXX escape, or -1 if it is none. */
static long escaped_unit(const char *at)
{
    char digits[5] = "";
    if (at[1] != 'u' || strspn(memcpy(digits, at + 2, 4), "0123456789abcdefABCDEF") < 4)
        return -1;
    return strtol(digits, NULL, 16);
}

const char *string_stop(const char *quote, const char *end)
{
    for (const char *at = quote + 1;;) {
        while (is_word_character(*at)) /* all of any good name */
            at++;
        if (*at == '"' || at == end || at - quote > 1 + QUOTED_BYTES)
            return at;
        if (*at != '\\') {
            ucs4_t character;
            const int length = u8_mbtoucr(&character, (const uint8_t *)at, (size_t)(end - at));
            if (length < 0 || character < ' ')
                return at;
            at += length;
        } else if (at[1] && strchr("\"\\/bfnrt", at[1])) {
            at += 2;
        } else if (escaped_unit(at) > 0) {
            at += 6;
        } else {
            return at;
        }
    }
}

bool string_spells(const char *quote, const char *name, char *spelling)
{
    const char *at = quote + 1;
    size_t length = 0;
    for (; name[length]; length++) {
        const bool escaped = *at == '\\';
        const long letter = escaped ? escaped_unit(at) : *at;
        if ((letter | 0x20) != (name[length] | 0x20)) /* names are all letters */
            break;
        spelling[length] = (char)letter;
        at += escaped ? 6 : 1;
    }
    const bool same = !name[length] && *at == '"';
    spelling[same ? length : 0] = '\0';
    return same;
}
