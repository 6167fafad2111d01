/*
 * The recurrence is kept in terms of best[i], the most that the player to move at pile i collects:
 *
 *     best[i] = suffix_sum[i] - min(best[i+1], best[i+2], best[i+3])
 *     dp[i]   = best[i] - (suffix_sum[i] - best[i])
 *
 * That is the textbook dp with a shorter chain from one pile to the next. Every term is a sum of
 * distinct stones with signs, so none overflows while the magnitudes sum to at most INT64_MAX.
 */
#include "game/solver.h"

/* What is known at pile i. Zeros at the end make taking too many the same as taking all. */
struct state {
    int64_t best;            /* best[i] */
    int64_t one, two, three; /* best[i+1] to best[i+3] */
    int64_t suffix_sum;
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Goes back from the end to pile 0. Inlined, so that passing NULL leaves that output's code out. */
__attribute__((always_inline)) static inline bool
sweep(const int64_t *stones, size_t count, int64_t *table, uint8_t *takes, struct state *out)
{
    struct state at = {0};
    uint64_t magnitudes = 0;
#pragma GCC unroll 4
    for (size_t i = count; i-- > 0;) {
        const int64_t stone = stones[i], negated = (int64_t) - (uint64_t)stone;
        magnitudes += (uint64_t)(negated < 0 ? stone : negated);
        if (magnitudes > INT64_MAX)
            return false;

        at = (struct state){0, at.best, at.one, at.two, at.suffix_sum + stone};
        const int64_t more = smaller(at.two, at.three), opponent = smaller(at.one, more);
        /* Only `one` is new, so both outcomes are worked out while it is compared. */
        int64_t after_one = at.suffix_sum - at.one, after_more = at.suffix_sum - more;
        __asm__("" : "+r"(after_one), "+r"(after_more)); /* or a compiler would undo that */
        at.best = at.one < more ? after_one : after_more;
        if (table)
            table[i] = at.best - opponent;
        if (takes) { /* no branches: the take is as good as random */
            const bool not_one = at.one != opponent, not_two = at.two != opponent;
            takes[i] = (uint8_t)(1 + not_one + (not_one & not_two));
        }
    }
    *out = at;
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
    struct state state;
    /* The usual request gets a tight loop of its own. */
    if (!(table || moves ? sweep(stones, count, table, moves, &state)
                         : sweep(stones, count, NULL, NULL, &state)))
        return false;
    if (table)
        table[count] = 0;

    out->alice = state.best;
    out->bob = state.suffix_sum - out->alice;
    out->lead = out->alice - out->bob;
    out->opening_count = count < GAME_MAX_TAKE ? count : GAME_MAX_TAKE;
    out->openings[0] = (state.suffix_sum - state.one) - state.one;
    out->openings[1] = (state.suffix_sum - state.two) - state.two;
    out->openings[2] = (state.suffix_sum - state.three) - state.three;
    out->move_count = moves ? follow_takes(moves, count) : 0;
    return true;
}
