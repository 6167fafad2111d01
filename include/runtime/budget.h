/*
 * The memory budget: one limit, --max-memory, on what all requests hold together. Wide socket
 * buffers and mappings kept for reuse count against it too, but only take what requests leave free.
 * Any thread may call these functions; an account belongs to one thread.
 */
#ifndef RUNTIME_BUDGET_H
#define RUNTIME_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* A request that holds no more than this is paid for by its connection, and is never refused. */
#define SMALL_REQUEST_BYTES (32 * KIB)

/* A request that holds more than this is a giant. A row of 50,000 stones never is. */
#define ORDINARY_REQUEST_BYTES (2 * MIB)

/* Wide socket buffers together may take one part in this many. */
enum { BUDGET_PARTS_PER_SOCKET_SHARE = 8 };

/* What one request holds. Starts zeroed. */
struct account {
    size_t held;
    bool never_fits; /* the last refusal would have come even with no other request about */
};

/* Call it before any other thread uses the budget. */
void budget_set_limit(size_t bytes);
size_t budget_limit(void);

/* The most that one request can hold. Giants must leave the rest of the budget free. */
size_t budget_request_limit(void);

/* What requests and wide socket buffers hold now. */
size_t budget_used(void);

/* Sets what the account holds. Holding less never fails, and socket buffers never make it fail. */
bool budget_hold(struct account *account, size_t bytes);

/* How much more socket buffers may take at this moment. */
size_t budget_room_for_sockets(void);

/* Fails if there is less room than that. */
bool budget_take_for_socket(size_t bytes);
void budget_return_from_socket(size_t bytes);

#endif
