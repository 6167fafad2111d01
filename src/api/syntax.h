/* cJSON's parse of what a document has kept. */
#ifndef API_SYNTAX_H
#define API_SYNTAX_H

#include "api/document.h"

/* These calls write past the rest: a short value, the missing brackets and a NUL. */
enum { SYNTAX_ROOM = MAX_DEPTH + 8 };

/* The last byte before `at` that is not white space, or a NUL. */
static inline char ink_before(const char *start, const char *at)
{
    while (at > start && at[-1] <= ' ')
        at--;
    return *(at > start ? at - 1 : "");
}

/* Fails if the rest has a fault other than being unfinished. */
bool syntax_check_so_far(struct document *document, struct problem *problem);

/* Refuses the token at text->at, unless the rest has an earlier fault. Returns false. */
bool syntax_refuse(struct document *document, const struct text *text, bool after_comma,
                   struct problem *problem);

/*
 * Parses the rest, then `value`, then the brackets that it lacks, and checks that against the
 * schema. `next` is the text that follows.
 */
bool syntax_judge(struct document *document, const char *value, const struct text *next,
                  unsigned *options, struct problem *problem);

#endif
