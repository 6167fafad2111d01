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

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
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
    /* Zeros past the end make taking too many piles the same as taking all that are left. */
    int64_t best = 0, after_one = 0, after_two = 0, after_three = 0;
    int64_t suffix_sum = 0;
    uint64_t magnitudes = 0;

    for (size_t i = count; i-- > 0;) {
        const int64_t stone = stones[i];
        magnitudes += stone < 0 ? -(uint64_t)stone : (uint64_t)stone;
        if (magnitudes > INT64_MAX)
            return false;

        after_three = after_two;
        after_two = after_one;
        after_one = best;
        const int64_t opponent = smaller(after_one, smaller(after_two, after_three));
        suffix_sum += stone;
        best = suffix_sum - opponent;

        if (table)
            table[i] = best - opponent;
        if (moves) /* no branches: the take is as good as random */
            moves[i] = (uint8_t)(1 + ((after_one != opponent) << (after_two != opponent)));
    }
    if (table)
        table[count] = 0;

    const int64_t left_to_bob[GAME_MAX_TAKE] = {after_one, after_two, after_three};
    out->alice = best;
    out->bob = suffix_sum - best;
    out->lead = out->alice - out->bob;
    out->opening_count = count < GAME_MAX_TAKE ? count : GAME_MAX_TAKE;
    for (size_t k = 0; k < out->opening_count; k++)
        out->openings[k] = (suffix_sum - left_to_bob[k]) - left_to_bob[k];
    out->move_count = moves ? follow_takes(moves, count) : 0;
    return true;
}
