/* Why a request is refused, and its RFC 9457 document. */
#ifndef API_PROBLEM_H
#define API_PROBLEM_H

#include "runtime/buffer.h"

#include <stdint.h>

/* Every status that the service gives. The metrics have a place for each. */
#define STATUSES(STATUS)                                                                           \
    STATUS(200, "OK")                                                                              \
    STATUS(400, "Bad Request")                                                                     \
    STATUS(404, "Not Found")                                                                       \
    STATUS(405, "Method Not Allowed")                                                              \
    STATUS(413, "Content Too Large")                                                               \
    STATUS(415, "Unsupported Media Type")                                                          \
    STATUS(503, "Service Unavailable")

#define PROBLEMS(PROBLEM)                                                                          \
    PROBLEM(NONE, 200, "")                                                                         \
    PROBLEM(MALFORMED_JSON, 400, "malformed_json")                                                 \
    PROBLEM(INVALID_REQUEST, 400, "invalid_request")                                               \
    PROBLEM(INVALID_STONE, 400, "invalid_stone")                                                   \
    PROBLEM(OUT_OF_RANGE, 400, "out_of_range")                                                     \
    PROBLEM(NOT_FOUND, 404, "not_found")                                                           \
    PROBLEM(METHOD_NOT_ALLOWED, 405, "method_not_allowed")                                         \
    PROBLEM(TOO_LARGE, 413, "too_large")                                                           \
    PROBLEM(UNSUPPORTED_ENCODING, 415, "unsupported_encoding")                                     \
    PROBLEM(OVERLOADED, 503, "overloaded")                                                         \
    PROBLEM(SHUTTING_DOWN, 503, "shutting_down")

#define STATUS(number, title) STATUS_##number,
enum status { STATUSES(STATUS) STATUS_COUNT };
#undef STATUS

#define PROBLEM(code, status, name) PROBLEM_##code,
enum problem_code { PROBLEMS(PROBLEM) };
#undef PROBLEM

extern const struct status_entry {
    unsigned number;
    const char *title;
} statuses[STATUS_COUNT];

extern const struct problem_entry {
    enum status status;
    const char *name;
} problems[];

/* A problem quotes little of the caller's text, so its fields are never cut short. */
enum {
    QUOTED_BYTES = 128,     /* of a member's name */
    QUOTED_WORD_BYTES = 40, /* of a bad number or word */
};

#define NO_OFFSET SIZE_MAX

struct problem {
    enum problem_code code;
    size_t offset; /* or NO_OFFSET */
    size_t line;   /* 0 unless it is one line's */
    /* That the body may be meant for another route. */
    enum { SIGN_NONE, SIGN_SHAPE, SIGN_MORE_TEXT, SIGN_CUT_SHORT, SIGN_COUNT } sign;
    bool has_pointer;
    char pointer[2 * QUOTED_BYTES + 64];
    char detail[QUOTED_BYTES + 448];
};

/* These five return false, so that a check can end with `return refuse(...)`. */
__attribute__((format(printf, 4, 5))) bool
refuse_at(struct problem *problem, size_t offset, enum problem_code code, const char *detail, ...);
#define refuse(problem, ...) refuse_at(problem, NO_OFFSET, __VA_ARGS__)
/* Back to PROBLEM_NONE. A failure that leaves it at that is for want of memory. */
bool problem_clear(struct problem *problem);
/* Points at a member of the document or, given NULL, at the whole of it. */
bool problem_point_at(struct problem *problem, const char *name);
/* Puts an element of the array `name`, or of a bare one if that is empty, before the pointer. */
bool problem_point_into(struct problem *problem, const char *name, size_t index);

void problem_add(struct problem *problem, const char *joint, const char *detail);

/* Appends the document and a newline. Fails only for want of memory. */
bool problem_write(const struct problem *problem, struct buffer *out);

#endif
