#include "quoted.h"

#include "api/problem.h"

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

enum string_verdict string_skip(const char **at, const char *end)
{
    const char *const first = *at + 1;
    for (const char *next = first;;) {
        while (*next >= ' ' && *next <= '~' && *next != '"' && *next != '\\')
            next++;
        *at = next;
        if (next - first > QUOTED_BYTES)
            return STRING_UNFIT;
        if (*next == '"') {
            *at = next + 1;
            return STRING_OK;
        }
        if (next == end)
            return STRING_UNFINISHED;
        if (*next != '\\') {
            ucs4_t character;
            const int length = u8_mbtoucr(&character, (const uint8_t *)next, (size_t)(end - next));
            if (length < 0 || character < ' ')
                return STRING_BAD_BYTE;
            next += length;
        } else if (next[1] && strchr("\"\\/bfnrt", next[1])) {
            next += 2;
        } else if (escaped_unit(next) > 0) {
            next += 6;
        } else {
            return escaped_unit(next) == 0 ? STRING_UNFIT : STRING_BAD_ESCAPE;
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
