/* A frozen copy of the solver of stonegame 1.0.0, so that the peers do not gain what ours does. */
#include "game/solver.h"

/* What is known at pile i. Zeros at the end make taking too many the same as taking all. */
struct state {
    int64_t best;     /* best[i] */
    int64_t next;     /* best[i+1] */
    int64_t next_two; /* min(best[i+1], best[i+2]), worked out early so that no step waits for it */
    int64_t suffix_sum;
    uint64_t magnitudes;
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Moves the state back to pile i. Inlined, so that passing NULL leaves that output's code out. */
__attribute__((always_inline)) static inline bool step(struct state *state, const int64_t *stones,
                                                       size_t i, int64_t *table, uint8_t *takes)
{
    const int64_t stone = stones[i], negated = (int64_t) - (uint64_t)stone;
    state->magnitudes += (uint64_t)(negated < 0 ? stone : negated);
    if (state->magnitudes > INT64_MAX)
        return false;

    const int64_t opponent = smaller(state->best, state->next_two);
    if (takes) { /* no branches: the take is as good as random */
        const bool not_one = state->best != opponent, not_two = state->next != opponent;
        takes[i] = (uint8_t)(1 + not_one + (not_one & not_two));
    }
    state->suffix_sum += stone;
    state->next_two = smaller(state->best, state->next);
    state->next = state->best;
    state->best = state->suffix_sum - opponent;
    if (table)
        table[i] = state->best - opponent;
    return true;
}

/* Turns the best take at every pile into the takes of the game that starts at pile 0. */
static size_t follow_takes(uint8_t *takes, size_t count)
{
    size_t turns = 0;
    for (size_t pile = 0; pile < count; turns++) {
        const uint8_t take = takes[pile];
        takes[turns] = take;
        pile += take;
    }
    return turns;
}

bool game_solve(const int64_t *stones, size_t count, int64_t *table, uint8_t *moves,
                struct solution *out)
{
    struct state state = {0};
    size_t pile = count;
    if (!table && !moves) {
#pragma GCC unroll 6 /* the usual request gets a tight loop of its own */
        for (; pile > GAME_MAX_TAKE; pile--)
            if (!step(&state, stones, pile - 1, NULL, NULL))
                return false;
    }
    int64_t left_to_bob[GAME_MAX_TAKE];
    for (; pile > 0; pile--) {
        if (pile <= GAME_MAX_TAKE)
            left_to_bob[pile - 1] = state.best;
        if (!step(&state, stones, pile - 1, table, moves))
            return false;
    }
    if (table)
        table[count] = 0;

    out->alice = state.best;
    out->bob = state.suffix_sum - out->alice;
    out->lead = out->alice - out->bob;
    out->opening_count = count < GAME_MAX_TAKE ? count : GAME_MAX_TAKE;
    for (size_t k = 0; k < out->opening_count; k++)
        out->openings[k] = (state.suffix_sum - left_to_bob[k]) - left_to_bob[k];
    out->move_count = moves ? follow_takes(moves, count) : 0;
    return true;
}
