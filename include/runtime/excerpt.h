/* The start of a caller's text, fit to be quoted in JSON. */
#ifndef RUNTIME_EXCERPT_H
#define RUNTIME_EXCERPT_H

#include <string.h>
#include <sys/param.h>
#include <unistr.h>

/* Copies as much as is UTF-8 and fits, with "..." if there is more. Returns `out`. */
static inline const char *excerpt(char *out, size_t size, const char *text, size_t length)
{
    size_t kept = MIN(length, size - sizeof "...");
    const char *invalid = (const char *)u8_check((const uint8_t *)text, kept);
    if (invalid)
        kept = (size_t)(invalid - text);
    stpcpy(mempcpy(out, text, kept), kept < length ? "..." : "");
    return out;
}

#endif
