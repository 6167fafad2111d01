/* Why a request is refused, and its RFC 9457 document. */
#ifndef API_PROBLEM_H
#define API_PROBLEM_H

#include "runtime/buffer.h"

enum problem_code {
    PROBLEM_MALFORMED_JSON,
    PROBLEM_INVALID_REQUEST,
    PROBLEM_INVALID_STONE,
    PROBLEM_OUT_OF_RANGE,
    PROBLEM_NOT_FOUND,
    PROBLEM_METHOD_NOT_ALLOWED,
    PROBLEM_TOO_LARGE,
    PROBLEM_UNSUPPORTED_ENCODING,
    PROBLEM_OVERLOADED,
    PROBLEM_SHUTTING_DOWN,
};

/* A problem quotes little of the caller's text, so its fields are never cut short. */
enum {
    QUOTED_BYTES = 128, /* of a member's name */
    EXCERPT_SIZE = 44,  /* for the start of a bad number or word, with "..." and a NUL */
};

struct problem {
    enum problem_code code;
    enum { LOCATED_NOWHERE, LOCATED_BY_OFFSET, LOCATED_BY_POINTER } located;
    size_t offset;
    char pointer[2 * QUOTED_BYTES + 64];
    char detail[QUOTED_BYTES + 256];
};

/* These three return false, so that a check can end with `return refuse(...)`. */
__attribute__((format(printf, 3, 4))) bool refuse(struct problem *problem, enum problem_code code,
                                                  const char *detail, ...);
__attribute__((format(printf, 4, 5))) bool
refuse_at(struct problem *problem, size_t offset, enum problem_code code, const char *detail, ...);
/* After a buffer of `account` could not grow: "overloaded", or "too_large" if it never could. */
bool refuse_for_memory(struct problem *problem, const struct account *account);

unsigned problem_status(const struct problem *problem);
const char *problem_name(const struct problem *problem);

/* Appends the document and a newline. Fails only for want of memory. */
bool problem_write(const struct problem *problem, struct buffer *out);

#endif
