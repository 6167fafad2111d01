/*
 * The deadline of a transfer. It may fall behind a pace of 64 KiB a second by a given allowance.
 * Each byte that moves puts the deadline off, but never to more than the allowance from now, so
 * speed earns no credit against a later stall.
 */
#ifndef SERVER_PACE_H
#define SERVER_PACE_H

#include <stdint.h>

struct pace {
    int64_t allowance_ns;
    int64_t deadline_ns;
    int64_t last_moved_ns;
    uint64_t total_bytes; /* as last reported */
};

/* Starts the clock for a new transfer. The total goes on from the last one. */
void pace_start(struct pace *pace, int64_t allowance_ns, int64_t now_ns);

/* Reports how many bytes have moved since the connection began. */
void pace_update(struct pace *pace, uint64_t total_bytes, int64_t now_ns);

#endif
