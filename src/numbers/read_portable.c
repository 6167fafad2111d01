/* The definition of a stone and of a row, in plain C for any CPU. */
#include "digits.h"
#include "numbers/read.h"

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The value of eight digits, each byte holding 0 to 9: pairs, then fours, then all. */
static uint64_t join_digits(uint64_t word)
{
    word = (word * (10 * 0x100 + 1) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (100 * 0x10000 + 1) >> 16) & 0x0000FFFF0000FFFF;
    return word * (10000 * UINT64_C(0x100000000) + 1) >> 32;
}

/* Eight bytes of text, in which each digit has become its value. */
static uint64_t load_digits(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word) ^ EACH_BYTE('0');
}

/* Sets the top bit of the first byte that is no digit, and of none before it. */
static uint64_t mark_others(uint64_t word)
{
    return ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
}

/*
 * Appends a run of digits to *value, which wraps past 19 of them, and returns the run's end.
 * Taking a word at a time spares the branch on each number's length that a byte loop mispredicts.
 */
static ALWAYS_INLINE const char *append_digits(const char *at, uint64_t *value)
{
    for (;; at += 8) {
        const uint64_t word = load_digits(at), others = mark_others(word);
        if (others) {
            const unsigned length = (unsigned)__builtin_ctzll(others) / 8;
            *value = *value * powers_of_ten[length] + join_digits(word << 8 << (56 - 8 * length));
            return at + length;
        }
        *value = *value * powers_of_ten[8] + join_digits(word);
    }
}

/*
 * The same for the digits that start a number, behind its sign if it has one. Finding their end
 * without regard to the first byte lets the CPU start on the next stone before it knows the sign.
 */
static ALWAYS_INLINE const char *read_first_digits(const char *at, bool negative, uint64_t *value)
{
    const uint64_t word = load_digits(at), others = mark_others(word) & ~UINT64_C(0xFF);
    const uint64_t digits = word - negative * (uint64_t)('-' ^ '0');
    if (!others) {
        *value = join_digits(digits);
        return append_digits(at + 8, value);
    }
    const unsigned mark = (unsigned)__builtin_ctzll(others); /* 8 * length + 7 */
    *value = join_digits(digits << (71 - mark));
    return at + mark / 8;
}

/* Adds the exponent that follows an 'e' to *scale. NULL if it has no digits. */
static ALWAYS_INLINE const char *add_exponent(const char *at, int64_t *scale)
{
    /* More than any text has digits, so an exponent held here gives the same verdict. */
    const int64_t ceiling = INT64_MAX / 100;
    const bool negative = *at == '-';
    if (negative || *at == '+')
        at++;
    if (!is_digit(*at))
        return NULL;
    int64_t exponent = *at++ - '0';
    for (; is_digit(*at); at++)
        exponent = exponent < ceiling ? exponent * 10 + (*at - '0') : exponent;
    *scale += negative ? -exponent : exponent;
    return at;
}

/* A number's magnitude: `digits` times ten to the power `scale`. */
struct decimal {
    uint64_t digits;
    int64_t scale;
};

/* Reads again digits that were too many for a word, leaving out the zeros at either end. */
static struct decimal reread_without_zeros(const char *first, const char *last, int64_t scale)
{
    while (first < last && (*first == '0' || *first == '.'))
        first++;
    for (; first < last && (last[-1] == '0' || last[-1] == '.'); last--)
        scale += last[-1] == '0';
    uint64_t digits = 0;
    for (int count = 0; first < last; first++) {
        if (*first == '.')
            continue;
        count++;
        if (count > INT64_DIGITS) /* stands in for them: too big, and not a multiple of ten */
            return (struct decimal){UINT64_MAX, scale};
        digits = digits * 10 + (uint64_t)(*first - '0');
    }
    return (struct decimal){digits, scale};
}

static ALWAYS_INLINE enum stone_verdict make_whole(struct decimal number, uint64_t *value)
{
    if (number.scale < -INT64_DIGITS || number.scale > INT64_DIGITS) {
        *value = 0;
        if (number.digits)
            return number.scale < 0 ? STONE_FRACTION : STONE_TOO_BIG;
    } else if (number.scale < 0) {
        *value = number.digits / powers_of_ten[-number.scale];
        if (number.digits % powers_of_ten[-number.scale])
            return STONE_FRACTION;
    } else if (__builtin_mul_overflow(number.digits, powers_of_ten[number.scale], value)) {
        return STONE_TOO_BIG;
    }
    return *value > INT64_MAX ? STONE_TOO_BIG : STONE_OK;
}

/* Takes over after the digits first..*at when a point or exponent follows, or they are many. */
static ALWAYS_INLINE enum stone_verdict finish_decimal(const char *first, const char **at,
                                                       uint64_t *value)
{
    struct decimal number = {*value, 0};
    const char *last = *at;
    if (*last == '.') {
        const char *fraction = last + 1;
        if (!is_digit(*fraction))
            return STONE_MALFORMED;
        for (last = fraction; *last == '0';)
            last++;
        if (!is_digit(*last) && (*last | 0x20) != 'e' && *at - first < INT64_DIGITS) {
            *at = last; /* like 3.00: nothing to scale */
            return STONE_OK;
        }
        last = append_digits(fraction, &number.digits);
        number.scale = fraction - last;
    }
    const ptrdiff_t digit_count = *at - first - number.scale;
    *at = (*last | 0x20) == 'e' ? add_exponent(last + 1, &number.scale) : last;
    if (!*at)
        return STONE_MALFORMED;
    if (digit_count > INT64_DIGITS)
        number = reread_without_zeros(first, last, number.scale);
    return make_whole(number, value);
}

static ALWAYS_INLINE enum stone_verdict read_one(const char **at, int64_t *stone)
{
    const bool negative = **at == '-';
    const char *first = *at + negative;
    if (!is_digit(*first))
        return STONE_MALFORMED;

    uint64_t value = (uint64_t)(*first - '0');
    const char *next = first + 1;
    if (is_digit(*next)) {
        if (value == 0)
            return STONE_MALFORMED;
        next = read_first_digits(*at, negative, &value);
    }
    enum stone_verdict verdict = STONE_OK;
    /* A comma, the usual case, is ruled out by the first comparison. */
    if ((*next > ',' && *next != ']') || next - first >= INT64_DIGITS)
        verdict = finish_decimal(first, &next, &value);
    if (verdict != STONE_MALFORMED)
        *at = next;
    *stone = (int64_t)((value ^ -(uint64_t)negative) + negative);
    return verdict;
}

enum stone_verdict stone_read(const char **at, int64_t *stone)
{
    return read_one(at, stone);
}

enum row_status row_read_portable(struct row_cursor *row)
{
    const char *at = row->at;
    int64_t *out = row->out, *const out_end = row->out_end;
    enum row_status status = ROW_PAUSED;

    while (out < out_end) {
        at = skip_json_space(at);
        const char *next = at;
        if (read_one(&next, out) != STONE_OK) {
            status = at == row->end ? ROW_PAUSED : ROW_STOPPED;
            break;
        }
        if (*next != ',')
            next = skip_json_space(next);
        if (*next != ',') {
            status = *next == ']' ? ROW_CLOSED : ROW_STOPPED;
            if (status == ROW_CLOSED) {
                at = next;
                out++;
            }
            break;
        }
        at = next + 1;
        out++;
    }
    row->at = at;
    row->out = out;
    return status;
}
