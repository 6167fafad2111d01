/* JSON strings. cJSON lets control bytes, bad UTF-8 and bad escapes through, and stops at a NUL. */
#ifndef API_QUOTED_H
#define API_QUOTED_H

#include <stdbool.h>

enum string_verdict {
    STRING_OK,
    STRING_UNFINISHED,
    STRING_UNFIT, /* too long to quote in a problem, or with \u0000; so it is no member's name */
    STRING_BAD_BYTE,
    STRING_BAD_ESCAPE,
};

/* Moves *at from an opening quote to past the closing one, or to the fault. `end` has a NUL. */
enum string_verdict string_skip(const char **at, const char *end);

/* Whether a good string is `name` in some letter case. If so, `spelling` receives it, unescaped. */
bool string_spells(const char *quote, const char *name, char *spelling);

#endif
