/* Why a request is refused, and its RFC 9457 document. */
#ifndef API_PROBLEM_H
#define API_PROBLEM_H

#include "api/result.h"
#include "runtime/buffer.h"

#include <stdint.h>

/* Every status that the service gives. */
#define STATUSES(STATUS)                                                                           \
    STATUS(200, "OK")                                                                              \
    STATUS(204, "No Content")                                                                      \
    STATUS(400, "Bad Request")                                                                     \
    STATUS(404, "Not Found")                                                                       \
    STATUS(405, "Method Not Allowed")                                                              \
    STATUS(413, "Content Too Large")                                                               \
    STATUS(415, "Unsupported Media Type")                                                          \
    STATUS(503, "Service Unavailable")

/* Every kind of problem, with its status and its `code` member. */
#define PROBLEMS(PROBLEM)                                                                          \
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
    LONGEST_STRING = 128,   /* bytes of a member's name or an id, as written between the quotes */
    QUOTED_WORD_BYTES = 40, /* how much of a bad number or word is quoted */
    ID_SIZE = LONGEST_STRING + sizeof "\"\"",
};

#define NO_OFFSET SIZE_MAX

/* What a refused body seems to be instead. hints.c turns this into advice. */
enum resemblance {
    RESEMBLES_NOTHING,
    RESEMBLES_ONE_GAME,
    RESEMBLES_BATCH,
    RESEMBLES_SEVERAL_VALUES,
    RESEMBLES_UNFINISHED_VALUE,
    RESEMBLANCE_COUNT,
};

struct problem {
    enum problem_code code;
    enum resemblance resemblance;
    size_t offset; /* or NO_OFFSET */
    size_t line;   /* 0 unless the problem is about one line */
    bool has_pointer;
    char pointer[2 * LONGEST_STRING + 64];
    char id[ID_SIZE]; /* the game's id as it was sent; or empty */
    char detail[LONGEST_STRING + 640];
};

/* Describes the problem afresh, and returns the failure for the step to pass on. */
#define refuse(problem, ...) refuse_at(problem, NO_OFFSET, __VA_ARGS__)
__attribute__((format(printf, 4, 5), warn_unused_result)) struct result
refuse_at(struct problem *problem, size_t offset, enum problem_code code, const char *detail, ...);

/* Whether a step has failed with a 400, rather than for a limit or for want of memory. */
bool is_bad_request(struct result result, const struct problem *problem);

/* Appends to the detail. */
__attribute__((format(printf, 2, 3))) void problem_add(struct problem *problem, const char *detail,
                                                       ...);

/* Sets the pointer to the whole document, or to one of its members. */
void problem_point_at_document(struct problem *problem);
void problem_point_at_member(struct problem *problem, const char *name);

/* Points at a document's array. An empty name stands for a bare array, here and below. */
void problem_point_at_array(struct problem *problem, const char *name);

/* Puts /name/index in front of the pointer, so that it starts from the array's document. */
void problem_point_into_array(struct problem *problem, const char *name, size_t index);

/* Appends the document and a newline. Fails only for want of memory. */
bool problem_write(const struct problem *problem, struct buffer *out);

#endif
