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

/* Wraps rather than overflows, so that a row can be solved before it is known to fit. */
static int64_t wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t wrapping_subtract(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* Goes from what is known at pile i + 1 to pile i, which holds `stone`. */
static inline struct state step_back(struct state next, int64_t stone)
{
    struct state at = {.one = next.best, .two = next.one, .three = next.two};
    at.suffix_sum = wrapping_add(next.suffix_sum, stone);
    /* Only `one` is new, so both outcomes are worked out while it is being compared. */
    const int64_t more = smaller(at.two, at.three);
    int64_t after_one = wrapping_subtract(at.suffix_sum, at.one);
    int64_t after_more = wrapping_subtract(at.suffix_sum, more);
    __asm__("" : "+r"(after_one), "+r"(after_more)); /* or a compiler would compare first */
    at.best = at.one < more ? after_one : after_more;
    return at;
}

/*
 * The usual request: no table, no moves, and stones too small for any row of this length to
 * overflow. That costs less to check than the sum of their magnitudes. Fails if they are not.
 */
static bool sweep_small_stones(const int64_t *stones, size_t count, struct state *out)
{
    /* A power of two that, times the count, stays below 2^63. */
    const uint64_t bound = UINT64_C(1) << (__builtin_clzll(count | 1) - 1);
    uint64_t shifted_bits = 0; /* stays below 2 * bound while -bound <= stone < bound */
    struct state at = {0};
#pragma GCC unroll 4
    for (size_t i = count; i-- > 0;) {
        shifted_bits |= (uint64_t)stones[i] + bound;
        at = step_back(at, stones[i]);
    }
    *out = at;
    return shifted_bits < 2 * bound;
}

/* Any request. Fails if the magnitudes sum past INT64_MAX. */
static bool sweep(const int64_t *stones, size_t count, int64_t *table, uint8_t *takes,
                  struct state *out)
{
    struct state at = {0};
    uint64_t magnitudes = 0;
#pragma GCC unroll 4
    for (size_t i = count; i-- > 0;) {
        const int64_t stone = stones[i];
        const int64_t negated = wrapping_subtract(0, stone);
        magnitudes += (uint64_t)(negated < 0 ? stone : negated);
        if (magnitudes > INT64_MAX)
            return false;

        at = step_back(at, stone);
        const int64_t opponent = at.suffix_sum - at.best;
        if (table)
            table[i] = at.best - opponent;
        if (takes) { /* with no branch, because the CPU cannot predict the take */
            const bool not_one = at.one != opponent;
            const bool not_two = at.two != opponent;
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
    const bool solved = !table && !moves && sweep_small_stones(stones, count, &state);
    if (!solved && !sweep(stones, count, table, moves, &state))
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
