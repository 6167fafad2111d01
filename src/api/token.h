/* Checks single JSON tokens as strictly as RFC 8259 does, which cJSON does not. */
#ifndef API_TOKEN_H
#define API_TOKEN_H

#include "api/problem.h"
#include "numbers/read.h"

struct token {
    /* Given by the caller: */
    const char *start; /* not a space, and before `end` */
    const char *end;   /* of the text at hand, which ends in a comma or has a NUL here */
    size_t offset;     /* of `start` in the body */
    /* Found by token_read: */
    size_t length;
    enum {
        TOKEN_MARK, /* one of {}[],: */
        TOKEN_TEXT, /* a string, true, false or null */
        TOKEN_NUMBER,
        TOKEN_UNFINISHED_STRING,
        TOKEN_UNFIT_STRING, /* too long to quote, or with \u0000, where cJSON would cut it short */
    } kind;
    enum stone_verdict verdict; /* of a number */
};

bool token_read(struct token *token, struct problem *problem);

/* Copies the start of a number or word, with "..." if there is more. Returns `out`. */
const char *token_excerpt(const struct token *token, char out[EXCERPT_SIZE]);

#endif
