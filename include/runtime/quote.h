/* Makes a caller's text fit to be quoted in a problem or a log line. */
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

/*
 * The start of a text: at most `most` bytes, which must be no more than EXCERPT_BYTES, and only as
 * far as it is valid UTF-8. It ends in "..." if anything was left out.
 */
static inline struct excerpt excerpt(const char *text, size_t length, size_t most)
{
    size_t kept = MIN(length, most);
    const char *invalid = (const char *)u8_check((const uint8_t *)text, kept);
    if (invalid)
        kept = (size_t)(invalid - text);
    struct excerpt out;
    char *end = mempcpy(out.text, text, kept);
    stpcpy(end, kept < length ? "..." : "");
    return out;
}

/* The room that json_quote needs: an escape has up to six bytes, and cJSON wants a few to spare. */
#define JSON_QUOTED_SIZE(length) (6 * (length) + 8)

/* Writes UTF-8 text as a JSON string, and returns its end. */
static inline char *json_quote(char *out, const char *text)
{
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    cJSON_PrintPreallocated(&string, out, (int)JSON_QUOTED_SIZE(strlen(text)), 0);
    return strchr(out, '\0');
}

#endif
