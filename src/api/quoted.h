/* JSON strings. cJSON lets control bytes, bad UTF-8 and bad escapes through, and stops at a NUL. */
#ifndef API_QUOTED_H
#define API_QUOTED_H

#include <stdbool.h>

struct string {
    enum {
        STRING_OK,
        STRING_UNFINISHED,
        STRING_UNFIT, /* too long to quote in a problem, or with \u0000; so no member's name */
        STRING_BAD_BYTE,
        STRING_BAD_ESCAPE,
    } verdict;
    const char *end; /* past the closing quote, or at the fault */
};

/* `end` is that of the text, which is padded as numbers/read.h asks. */
struct string string_skip(const char *quote, const char *end);

/* Whether a good string is `name` in some letter case. `spelling` gets it unescaped, or else "". */
bool string_spells(const char *quote, const char *name, char *spelling);

#endif
