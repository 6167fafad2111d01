/* One limit on the memory that all requests hold together. Lock-free; an account has one thread. */
#ifndef RUNTIME_BUDGET_H
#define RUNTIME_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* This much of each request is a fixed cost of its connection, and so is never refused. */
#define BUDGET_FREE_BYTES (32 * KIB)

/* What one request holds. Starts zeroed. */
struct account {
    size_t held;
    bool never_fits; /* a refusal would have come with no other request about, too */
};

extern struct budget {
    size_t limit; /* set before any other thread starts */
    atomic_size_t used;
} budget;

/* Sets what the account holds. Holding less never fails. */
bool budget_hold(struct account *account, size_t bytes);

#endif
