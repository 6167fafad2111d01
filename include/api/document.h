/*
 * One JSON value, a game or a batch, as it arrives. The caller lifts the elements out of its
 * schema's array; the rest is kept as it was sent, for cJSON to parse and the schema to check.
 *
 *     {"stoneValue":[1,2,3], "includeDp":true}   ->   {"stoneValue":[], "includeDp":true}
 */
#ifndef API_DOCUMENT_H
#define API_DOCUMENT_H

#include "api/schema.h"

enum { MAX_DEPTH = 32 };

/* A stretch of a body or line. It ends after a comma unless it is the last, and has a NUL there. */
struct text {
    const char *at; /* how far it has been read */
    const char *end;
    size_t end_offset; /* in the body or line */
    bool last;
    struct problem *problem; /* for its first fault */
};

static inline size_t text_offset(const struct text *text, const char *at)
{
    return text->end_offset - (size_t)(text->end - at);
}

struct document {
    const struct schema *schema;
    struct buffer rest;
    size_t start_offset, end_offset; /* of the rest, in the body or line */
    size_t lifted_at;                /* where in the rest the elements were; 0 until they come */
    struct lifted lifted;
    unsigned options; /* once it has been judged */

    char first;       /* byte of the value */
    const char *name; /* the latest string since a comma, so it lies in the current text */
    size_t ink;       /* bytes of the rest that are not white space */
    size_t depth;
    size_t outer_depth; /* of the batch around it */
    char closers[MAX_DEPTH];
    bool doubtful; /* holds what a valid one never has, so it is judged without waiting for more */
    bool lifting;  /* the elements come next; the caller clears this at the closing bracket */
    bool ended;
};

/* Forgets the last value but keeps its memory. */
static inline void document_reset(struct document *document)
{
    document->rest.length = document->lifted_at = document->ink = document->depth = 0;
    document->lifted = (struct lifted){0};
    document->doubtful = document->lifting = document->ended = false;
}

/* Stops once it is `lifting` or has `ended`. Otherwise, any text left must start the next. */
bool document_read(struct document *document, struct text *text);

#endif
