/* Runs a body through the API without a socket, for unit tests and the fuzzer. */
#ifndef TESTS_ASK_H
#define TESTS_ASK_H

#include "api/call.h"

struct question {
    const char *body;
    size_t length;      /* 0 takes strlen */
    enum format format; /* 0 is one game */
    const char *reader; /* NULL is "auto" */
    size_t piece;       /* the body is fed and the answer read in pieces of this size; 0 is large */
};

/* Returns the answer or the problem document; the caller frees it. Aborts on a leak. */
char *ask(struct question question);

#endif
