#include "game/solver.h"
#include "unit.h"

enum { LONGEST = 64 };

static int64_t sum_of(const int64_t *stones, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += stones[i];
    return sum;
}

/* The oracle: tries every game, in O(3^n). */
static int64_t brute_force(const int64_t *stones, size_t count) // NOLINT(misc-no-recursion)
{
    int64_t best = 0;
    for (size_t take = 1; take <= 3 && take <= count; take++) {
        const int64_t lead = sum_of(stones, take) - brute_force(stones + take, count - take);
        best = take == 1 || lead > best ? lead : best;
    }
    return best;
}

static const struct {
    size_t count;
    int64_t stones[4];
    int64_t alice, bob;
} known[] = {
    {4, {1, 2, 3, 7}, 6, 7},
    {4, {1, 2, 3, -9}, 6, -9},
    {4, {1, 2, 3, 6}, 6, 6},
    {3, {-1, -2, -3}, -3, -3},
    {0, {0}, 0, 0},
    {1, {INT64_MAX}, INT64_MAX, 0},
    {1, {-INT64_MAX}, -INT64_MAX, 0},
    {2, {INT64_MAX - 1, -1}, INT64_MAX - 1, -1},
    {4, {-(INT64_C(1) << 62), 0, 0, INT64_MAX / 2}, -(INT64_C(1) << 62), INT64_MAX / 2},
    {4, {INT64_C(1) << 53, 0, 0, (INT64_C(1) << 53) + 1}, INT64_C(1) << 53, (INT64_C(1) << 53) + 1},
};

START_TEST(known_rows)
{
    struct solution best;
    ck_assert(game_solve(known[_i].stones, known[_i].count, NULL, NULL, &best));
    ck_assert_int_eq(best.alice, known[_i].alice);
    ck_assert_int_eq(best.bob, known[_i].bob);
    ck_assert_int_eq(best.lead, known[_i].alice - known[_i].bob);
}
END_TEST

START_TEST(the_table_may_replace_the_stones)
{
    int64_t row[] = {1, 2, 3, 7, 99};
    const int64_t table[] = {-1, 12, 10, 7, 0};
    struct solution best;
    ck_assert(game_solve(row, 4, row, NULL, &best));
    ck_assert_mem_eq(row, table, sizeof table);
}
END_TEST

START_TEST(every_short_row_matches_brute_force) /* _i is the length */
{
    const size_t count = (size_t)_i;
    const int64_t alphabet[] = {-3, -1, 0, 2};
    for (unsigned code = 0; code < 1U << 2 * count; code++) {
        int64_t stones[LONGEST], table[LONGEST + 1];
        for (size_t i = 0; i < count; i++)
            stones[i] = alphabet[code >> 2 * i & 3];
        struct solution plain, full;
        bool right = game_solve(stones, count, NULL, NULL, &plain) &&
                     game_solve(stones, count, table, NULL, &full) && plain.lead == table[0] &&
                     full.lead == table[0];
        for (size_t i = 0; i <= count; i++)
            right = right && table[i] == brute_force(stones + i, count - i);
        if (!right)
            ck_abort_msg("row %u of length %zu", code, count);
    }
}
END_TEST

START_TEST(a_row_past_64_bits_is_refused_wherever_the_excess_lies) /* _i is its place */
{
    int64_t stones[20] = {[9] = 1}, table[21];
    struct solution best;
    const int64_t too_much[] = {INT64_MIN, INT64_MAX, -INT64_MAX};
    for (int i = 0; i < COUNT(too_much); i++) {
        stones[(_i + 1) % 20] = -1;
        stones[_i] = too_much[i];
        ck_assert(!game_solve(stones, 20, NULL, NULL, &best));
        ck_assert(!game_solve(stones, 20, table, NULL, &best));
    }
}
END_TEST

/* Rows of equal stones, of each size around a power of two, lie on both sides of every bound. */
START_TEST(a_row_is_solved_exactly_when_its_magnitudes_fit) /* _i is the length */
{
    for (int bits = 50; bits < 63; bits++) {
        for (int variant = 0; variant < 6; variant++) {
            const int64_t magnitude = (INT64_C(1) << bits) + variant % 3 - 1;
            int64_t stones[40], table[41];
            for (int i = 0; i < _i; i++)
                stones[i] = variant < 3 ? magnitude : -magnitude;
            const bool fits = magnitude <= INT64_MAX / _i;
            struct solution plain, full;
            ck_assert(game_solve(stones, (size_t)_i, NULL, NULL, &plain) == fits);
            ck_assert(game_solve(stones, (size_t)_i, table, NULL, &full) == fits);
            ck_assert(!fits || (plain.lead == table[0] && plain.bob == full.bob));
        }
    }
}
END_TEST

struct game {
    size_t count;
    int64_t stones[LONGEST], table[LONGEST + 1];
    uint8_t moves[LONGEST];
    struct solution best;
};

/* Small stones make many moves equally good. */
static void solve_random(struct game *game, size_t count, bool small)
{
    *game = (struct game){.count = count};
    for (size_t i = 0; i < count; i++)
        game->stones[i] = small ? random_between(-2, 2) : random_stone(16);
    ck_assert(game_solve(game->stones, count, game->table, game->moves, &game->best));
}

static int64_t worth(const struct game *game, size_t pile, size_t take)
{
    return sum_of(game->stones + pile, take) - game->table[pile + take];
}

START_TEST(moves_replay_to_the_scores_and_none_can_be_bettered)
{
    for (size_t round = 0; round < 400; round++) {
        struct game game;
        solve_random(&game, round % LONGEST, round % 3);
        int64_t scores[2] = {0};
        size_t pile = 0;
        for (size_t turn = 0; turn < game.best.move_count; pile += game.moves[turn++]) {
            const size_t take = game.moves[turn];
            ck_assert(take >= 1 && take <= 3 && pile + take <= game.count);
            const int64_t lead = worth(&game, pile, take);
            ck_assert_int_eq(lead, game.table[pile]);
            for (size_t other = 1; other <= 3 && pile + other <= game.count; other++)
                ck_assert_int_le(worth(&game, pile, other), other < take ? lead - 1 : lead);
            scores[turn % 2] += sum_of(game.stones + pile, take);
        }
        ck_assert_uint_eq(pile, game.count);
        ck_assert_int_eq(scores[0], game.best.alice);
        ck_assert_int_eq(scores[1], game.best.bob);
    }
}
END_TEST

START_TEST(openings_need_no_table_and_the_best_is_the_lead)
{
    for (size_t round = 0; round < 400; round++) {
        struct game game;
        solve_random(&game, round % LONGEST, round % 3);
        struct solution plain;
        ck_assert(game_solve(game.stones, game.count, NULL, NULL, &plain));
        ck_assert_uint_eq(plain.opening_count, game.count < 3 ? game.count : 3);
        int64_t best = game.count ? INT64_MIN : 0;
        for (size_t k = 0; k < plain.opening_count; k++) {
            ck_assert_int_eq(plain.openings[k], worth(&game, 0, k + 1));
            best = plain.openings[k] > best ? plain.openings[k] : best;
        }
        ck_assert_int_eq(best, plain.lead);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, known_rows, 0, COUNT(known));
    tcase_add_test(tests, the_table_may_replace_the_stones);
    tcase_add_loop_test(tests, every_short_row_matches_brute_force, 0, 9);
    tcase_add_loop_test(tests, a_row_past_64_bits_is_refused_wherever_the_excess_lies, 0, 20);
    tcase_add_loop_test(tests, a_row_is_solved_exactly_when_its_magnitudes_fit, 1, 40);
    tcase_add_test(tests, moves_replay_to_the_scores_and_none_can_be_bettered);
    tcase_add_test(tests, openings_need_no_table_and_the_best_is_the_lead);
}
