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
    enum { TOKEN_MARK, TOKEN_TEXT, TOKEN_NUMBER, TOKEN_UNFINISHED_STRING } kind;
    enum stone_verdict verdict; /* of a number */
};

/* A mark is one of `{}[],:`; text is a string, true, false or null. */
bool token_read(struct token *token, struct problem *problem);

/* Copies the start of a number or word, with "..." if there is more. Returns `out`. */
const char *token_excerpt(const struct token *token, char out[EXCERPT_SIZE]);

#endif
