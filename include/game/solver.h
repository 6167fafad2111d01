/* Stone Game III, solved exactly. Knows nothing of HTTP or JSON and keeps no state. */
#ifndef GAME_SOLVER_H
#define GAME_SOLVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GAME_MAX_TAKE = 3 };

struct solution {
    int64_t lead; /* dp[0]: Alice's score minus Bob's */
    int64_t alice;
    int64_t bob;
    int64_t openings[GAME_MAX_TAKE]; /* the lead after taking 1, 2 or 3 piles first */
    size_t opening_count;            /* fewer than 3 in a shorter row */
    size_t move_count;               /* 0 unless moves were asked for */
};

/*
 * Solves stones[0..count) in O(count) time and allocates nothing.
 *
 * `table`, unless NULL, receives dp[0..count]; it may be `stones` itself.
 * `moves`, unless NULL, has room for `count` entries and receives the piles taken on each turn of
 * one optimal game: the fewest, where several moves are equally good.
 *
 * Fails if the stones' magnitudes sum past INT64_MAX; the outputs are then unspecified.
 */
bool game_solve(const int64_t *stones, size_t count, int64_t *table, uint8_t *moves,
                struct solution *out);

#endif
