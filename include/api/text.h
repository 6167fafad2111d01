/* The part of a body that is being read. */
#ifndef API_TEXT_H
#define API_TEXT_H

#include "api/problem.h"

/*
 * A stretch of the body, or of one line of it. Unless it is the last, it ends just after a comma,
 * so it never splits a number or a word. A NUL stands at its end, and TEXT_PADDING bytes from there
 * on may be read.
 */
struct text {
    const char *at; /* how far it has been read */
    const char *end;
    size_t end_offset;       /* where `end` lies in the body or line */
    bool last;               /* the body or line ends here too */
    struct problem *problem; /* where a fault in it is described */
};

/* Where a place in the text lies in the body or line. */
static inline size_t text_offset(const struct text *text, const char *at)
{
    return text->end_offset - (size_t)(text->end - at);
}

/* Borrowed bytes, with no NUL at their end. */
struct span {
    const char *start;
    size_t length;
};

#endif
