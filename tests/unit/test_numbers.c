#include "numbers/print.h"
#include "numbers/read.h"
#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *text;
    enum stone_verdict verdict;
    int64_t value;
} spellings[] = {
    {"0", STONE_OK, 0},
    {"-0", STONE_OK, 0},
    {"-0.000e-999999999999999999999", STONE_OK, 0},
    {"0e999999999999999999999", STONE_OK, 0},
    {"3.0", STONE_OK, 3},
    {"-3.000", STONE_OK, -3},
    {"1e3", STONE_OK, 1000},
    {"1.3E+1", STONE_OK, 13},
    {"600e-2", STONE_OK, 6},
    {"1.0e00000000000000000000002", STONE_OK, 100},
    {"0.000000000000000000000000007e27", STONE_OK, 7},
    {"7000000000000000000000000000e-27", STONE_OK, 7},
    {"-1.300000000000000000e+01", STONE_OK, -13},
    {"9007199254740993", STONE_OK, 9007199254740993},
    {"9223372036854775807", STONE_OK, INT64_MAX},
    {"-9223372036854775807.000", STONE_OK, -INT64_MAX},
    {"9.223372036854775807e18", STONE_OK, INT64_MAX},
    {"92233720368547758070e-1", STONE_OK, INT64_MAX},
    {"1844674407370955161.60e1", STONE_TOO_BIG, 0},
    {"2.5", STONE_FRACTION, 0},
    {"1.01", STONE_FRACTION, 0},
    {"1e-1", STONE_FRACTION, 0},
    {"1e-999", STONE_FRACTION, 0},
    {"1.0000000000000000001", STONE_FRACTION, 0},
    {"1844674407370955161.6", STONE_FRACTION, 0}, /* its digits wrap to 0 */
    {"9223372036854775808", STONE_TOO_BIG, 0},
    {"-9223372036854775808", STONE_TOO_BIG, 0},
    {"9223372036854775808.0", STONE_TOO_BIG, 0},
    {"18446744073709551617", STONE_TOO_BIG, 0}, /* wraps to 1 */
    {"1e19", STONE_TOO_BIG, 0},
    {"2e19", STONE_TOO_BIG, 0},
    {"1e18446744073709551616", STONE_TOO_BIG, 0}, /* its exponent wraps to 0 */
    {"", STONE_MALFORMED, 0},
    {"-", STONE_MALFORMED, 0},
    {"--1", STONE_MALFORMED, 0},
    {"+1", STONE_MALFORMED, 0},
    {"01", STONE_MALFORMED, 0},
    {"-00", STONE_MALFORMED, 0},
    {"1.", STONE_MALFORMED, 0},
    {".5", STONE_MALFORMED, 0},
    {"1.e2", STONE_MALFORMED, 0},
    {"1e", STONE_MALFORMED, 0},
    {"1e+", STONE_MALFORMED, 0},
    {"\xB1", STONE_MALFORMED, 0},
};

START_TEST(a_stone_is_judged_from_its_text)
{
    for (int padding = 0; padding <= 9; padding++) {
        char text[64 + TEXT_PADDING] = "";
        const int length = sprintf(text, "%s%.*s", spellings[_i].text, padding, ",1,1,1,1,");
        const char *at = text;
        int64_t stone = 0;
        const enum stone_verdict verdict = stone_read(&at, &stone);
        ck_assert_msg(verdict == spellings[_i].verdict, "%s gave verdict %d", text, verdict);
        ck_assert_int_eq(at - text, verdict == STONE_MALFORMED ? 0 : length - padding);
        if (verdict == STONE_OK)
            ck_assert_int_eq(stone, spellings[_i].value);
    }
}
END_TEST

enum { MOST_STONES = 400 };

struct reading {
    enum row_status status;
    ptrdiff_t consumed, count;
    int64_t stones[MOST_STONES];
};

/* Padding and room end where their allocations do, so that ASan sees any excess. */
static struct reading read_with(const struct row_reader *reader, const char *text, size_t length,
                                size_t alignment, size_t room)
{
    char *block = calloc(alignment + length + TEXT_PADDING, 1);
    for (size_t i = 1; i < TEXT_PADDING && length % 2; i++) /* as the next line would */
        block[alignment + length + i] = "1,1]"[i % 4];
    int64_t *stones = calloc(room + ROW_OVERRUN, sizeof *stones);
    const char *start = memcpy(block + alignment, text, length);
    struct row_cursor row = {start, start + length, stones, stones + room};

    struct reading reading = {0};
    do {
        row.out = stones;
        reading.status = reader->read_row(&row);
        memcpy(reading.stones + reading.count, stones, (size_t)(row.out - stones) * sizeof *stones);
        reading.count += row.out - stones;
    } while (reading.status == ROW_PAUSED && row.at < row.end);
    reading.consumed = row.at - start;
    free(stones);
    free(block);
    return reading;
}

/* Rows mostly keep to one style, as real ones do, so that the vector code gets long runs. */
static size_t write_row(char *text, int64_t *stones, size_t count)
{
    static const char *const gaps[] = {
        ",",
        ", ",
        ",\n    ",
        " ,",
        ",\r\n\t\t",
        ",\n          ",
        ",\n                                                                      "};
    static const char *const endings[] = {"", ".0", ".00", "e0", ".0E+0"};
    const int digits = (int)random_between(1, 18);
    const int64_t gap = random_between(0, COUNT(gaps) - 1), ending = random_between(0, 3) == 0;
    char *out = text;
    for (size_t i = 0; i < count; i++) {
        const bool odd = random_between(0, 40) == 0;
        stones[i] = random_stone(odd ? 18 : digits);
        out +=
            sprintf(out, "%" PRId64 "%s%s", stones[i], endings[odd ? random_between(0, 4) : ending],
                    i + 1 < count ? gaps[odd ? random_between(0, COUNT(gaps) - 1) : gap] : "]");
    }
    return (size_t)(out - text);
}

static const char *const reader_names[] = {"portable", "avx2", "avx512"};

static void assert_like_portable(const struct row_reader *reader, const char *text, size_t length,
                                 size_t alignment, size_t room)
{
    const struct reading wanted = read_with(row_reader_find("portable"), text, length, 0, room);
    const struct reading got = read_with(reader, text, length, alignment, room);
    if (got.status != wanted.status || got.consumed != wanted.consumed ||
        got.count != wanted.count || memcmp(got.stones, wanted.stones, sizeof got.stones) != 0)
        ck_abort_msg("%s differs on %.*s", reader->name, (int)length, text);
}

START_TEST(a_reader_reads_back_the_row_that_was_written)
{
    for (size_t count = 1; count <= MOST_STONES; count++) {
        char text[MOST_STONES * 100];
        int64_t stones[MOST_STONES];
        const size_t length = write_row(text, stones, count);
        const struct reading got =
            read_with(row_reader_find(reader_names[_i]), text, length, 0, MOST_STONES);
        ck_assert_int_eq(got.status, ROW_CLOSED);
        ck_assert_int_eq(got.consumed, (ptrdiff_t)length - 1);
        ck_assert_int_eq(got.count, (ptrdiff_t)count);
        ck_assert_mem_eq(got.stones, stones, count * sizeof *stones);
    }
}
END_TEST

START_TEST(a_reader_agrees_at_every_length_alignment_and_room)
{
    const struct row_reader *reader = row_reader_find(reader_names[_i]);
    for (size_t alignment = 0; alignment < 64; alignment++) {
        char text[MOST_STONES * 100];
        int64_t stones[MOST_STONES];
        const size_t whole = write_row(text, stones, 150);
        for (size_t length = 0; length < 300; length++)
            assert_like_portable(reader, text, length, alignment, MOST_STONES);
        for (size_t room = 1; room <= 150; room++)
            assert_like_portable(reader, text, whole, alignment, room);
    }
}
END_TEST

START_TEST(a_reader_agrees_whatever_byte_is_wrong)
{
    const struct row_reader *reader = row_reader_find(reader_names[_i]);
    for (int round = 0; round < 1024; round++) {
        static const char likely[] = "0,-. e]1";
        char text[MOST_STONES * 100];
        int64_t stones[MOST_STONES];
        const size_t length = write_row(text, stones, 120);
        for (size_t place = 0; place < 130; place++) {
            const char was = text[place];
            text[place] = (char)(round < 256 ? round : likely[round % 8]);
            assert_like_portable(reader, text, length, 0, MOST_STONES);
            text[place] = was;
        }
    }
}
END_TEST

static void assert_prints_like_printf(int64_t number)
{
    char wanted[32], *got = calloc(NUMBER_ROOM, 1);
    const size_t length = (size_t)sprintf(wanted, "%" PRId64 ",", number);
    if (numbers_print(got, &number, 1) != got + length || memcmp(got, wanted, length) != 0 ||
        number_print(got, number) != got + length - 1 ||
        numbers_printed_length(&number, 1) != length)
        ck_abort_msg("%s was printed as %.24s", wanted, got);
    free(got);
}

START_TEST(numbers_print_like_printf)
{
    for (int64_t number = -20000; number <= 20000; number++) {
        assert_prints_like_printf(number);
        assert_prints_like_printf(random_stone(18));
    }
    for (int64_t base = 2; base <= 10; base += 8) {
        for (int64_t power = 1; !__builtin_mul_overflow(power, base, &power);) {
            assert_prints_like_printf(power);
            assert_prints_like_printf(1 - power);
        }
    }
    assert_prints_like_printf(INT64_MAX);
    assert_prints_like_printf(INT64_MIN);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_stone_is_judged_from_its_text, 0, COUNT(spellings));
    tcase_add_test(tests, numbers_print_like_printf);
    for (int i = 0; i < COUNT(reader_names); i++) {
        if (!row_reader_find(reader_names[i])) {
            fprintf(stderr, "SKIPPED: the %s reader, which this CPU lacks\n", reader_names[i]);
            continue;
        }
        tcase_add_loop_test(tests, a_reader_reads_back_the_row_that_was_written, i, i + 1);
        if (i > 0) {
            tcase_add_loop_test(tests, a_reader_agrees_at_every_length_alignment_and_room, i,
                                i + 1);
            tcase_add_loop_test(tests, a_reader_agrees_whatever_byte_is_wrong, i, i + 1);
        }
    }
}
