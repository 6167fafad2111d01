/*
 * How a step in handling a request has ended. This is a struct rather than a bool so that a step
 * cannot fail without saying why: `return false` does not compile, and the only ways to fail are
 * out_of_memory() and refuse(), which describes the problem.
 */
#ifndef API_RESULT_H
#define API_RESULT_H

#include <stdbool.h>

/* clang also reports a result that is ignored. gcc cannot do that for a type. */
#if defined(__clang__)
#define MUST_BE_USED __attribute__((warn_unused_result))
#else
#define MUST_BE_USED
#endif

enum result_kind { RESULT_OK, RESULT_REFUSED, RESULT_OUT_OF_MEMORY };

struct MUST_BE_USED result {
    enum result_kind kind;
};

static inline struct result ok(void)
{
    return (struct result){RESULT_OK};
}

static inline struct result out_of_memory(void)
{
    return (struct result){RESULT_OUT_OF_MEMORY};
}

static inline bool failed(struct result result)
{
    return result.kind != RESULT_OK;
}

#endif
