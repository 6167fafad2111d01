/* A caller's text, made fit for a problem or a log line. */
#ifndef RUNTIME_QUOTE_H
#define RUNTIME_QUOTE_H

#include <cJSON.h>
#include <string.h>
#include <sys/param.h>
#include <unistr.h>

enum { EXCERPT_BYTES = 200 };

struct excerpt {
    char text[EXCERPT_BYTES + sizeof "..."];
};

/* As much as is UTF-8, up to `most` bytes of the `length`, with "..." if there is more. */
static inline struct excerpt excerpt(const char *text, size_t length, size_t most)
{
    struct excerpt out;
    const char *invalid = (const char *)u8_check((const uint8_t *)text, MIN(length, most));
    const size_t kept = invalid ? (size_t)(invalid - text) : MIN(length, most);
    stpcpy(mempcpy(out.text, text, kept), kept < length ? "..." : "");
    return out;
}

/* Writes UTF-8 as a JSON string, and returns its end. `out` has six bytes for each, and eight. */
static inline char *json_quote(char *out, const char *text)
{
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    cJSON_PrintPreallocated(&string, out, (int)(6 * strlen(text) + 8), 0);
    return strchr(out, '\0');
}

#endif
