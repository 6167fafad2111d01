/* The definition of a stone and of a row, in plain C for any CPU. */
#include "digits.h"
#include "kernels.h"

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ALWAYS_INLINE __attribute__((always_inline)) inline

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

/*
 * Appends a run of digits to *value, which wraps past 19 of them, and returns the run's end.
 * Taking a word at a time spares the branch on each number's length that a byte loop mispredicts.
 */
static ALWAYS_INLINE const char *append_digits(const char *at, const char *end, uint64_t *value)
{
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ EACH_BYTE('0');
        const uint64_t others = ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
        if (others) {
            const unsigned length = (unsigned)__builtin_ctzll(others) / 8;
            *value = *value * powers_of_ten[length] + join_digits(word << 8 << (56 - 8 * length));
            return at + length;
        }
        *value = *value * powers_of_ten[8] + join_digits(word);
    }
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Adds the exponent that follows an 'e' to *scale. NULL if it has no digits. */
static const char *add_exponent(const char *at, const char *end, int64_t *scale)
{
    /* More than any text has digits, so an exponent held here gives the same verdict. */
    const int64_t ceiling = INT64_MAX / 100;
    const bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    const char *first = at;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        exponent = exponent < ceiling ? exponent * 10 + (*at - '0') : exponent;
    *scale += negative ? -exponent : exponent;
    return at == first ? NULL : at;
}

/* Reads again digits that were too many for a word, leaving out the zeros at either end. */
static bool reread_without_zeros(const char *first, const char *last, uint64_t *value,
                                 int64_t *scale)
{
    while (first < last && (*first == '0' || *first == '.'))
        first++;
    for (; first < last && (last[-1] == '0' || last[-1] == '.'); last--)
        *scale += last[-1] == '0';
    *value = 0;
    for (int digits = 0; first < last; first++) {
        if (*first == '.')
            continue;
        if (++digits > INT64_DIGITS)
            return false;
        *value = *value * 10 + (uint64_t)(*first - '0');
    }
    return true;
}

/* Multiplies *value by ten to the power `scale`. */
static enum stone_verdict apply_scale(uint64_t *value, int64_t scale)
{
    if (*value == 0)
        return STONE_OK;
    if (scale < 0) {
        if (scale < -INT64_DIGITS || *value % powers_of_ten[-scale] != 0)
            return STONE_FRACTION;
        *value /= powers_of_ten[-scale];
    } else if (scale > INT64_DIGITS ||
               __builtin_mul_overflow(*value, powers_of_ten[scale], value)) {
        return STONE_TOO_BIG;
    }
    return *value > INT64_MAX ? STONE_TOO_BIG : STONE_OK;
}

/* Takes over after the digits first..*at when a point or exponent follows, or they are many. */
static ALWAYS_INLINE enum stone_verdict finish_decimal(const char *first, const char **at,
                                                       const char *end, uint64_t *value)
{
    const char *last = *at;
    ptrdiff_t digits = last - first;
    int64_t scale = 0;
    if (last < end && *last == '.') {
        const char *fraction = last + 1;
        last = append_digits(fraction, end, value);
        if (last == fraction)
            return STONE_MALFORMED;
        digits += last - fraction;
        scale = fraction - last;
    }
    const bool has_exponent = last < end && (*last == 'e' || *last == 'E');
    *at = has_exponent ? add_exponent(last + 1, end, &scale) : last;
    if (!*at)
        return STONE_MALFORMED;
    if (digits > INT64_DIGITS && !reread_without_zeros(first, last, value, &scale))
        return scale < 0 ? STONE_FRACTION : STONE_TOO_BIG;
    return apply_scale(value, scale);
}

static ALWAYS_INLINE enum stone_verdict read_one(const char **at, const char *end, int64_t *stone)
{
    const bool negative = *at < end && **at == '-';
    const char *first = *at + negative;
    uint64_t value = 0;
    const char *next = append_digits(first, end, &value);
    if (next == first || ((*first == '0') & (next - first > 1)))
        return STONE_MALFORMED;

    enum stone_verdict verdict = STONE_OK;
    if (next - first >= INT64_DIGITS || (next < end && (*next == '.' || (*next | 0x20) == 'e')))
        verdict = finish_decimal(first, &next, end, &value);
    if (verdict == STONE_OK)
        *stone = (int64_t)value * (1 - 2 * negative);
    if (verdict != STONE_MALFORMED)
        *at = next;
    return verdict;
}

enum stone_verdict stone_read(const char **at, const char *end, int64_t *stone)
{
    return read_one(at, end, stone);
}

enum row_status row_read_portable(struct row_cursor *row)
{
    const char *at = row->at;
    const char *const end = row->end;
    int64_t *out = row->out;
    enum row_status status = ROW_PAUSED;

    while (status == ROW_PAUSED && out < row->out_end && (at = skip_json_space(at, end)) < end) {
        const char *next = at;
        if (read_one(&next, end, out) != STONE_OK || (next = skip_json_space(next, end)) == end ||
            (*next != ',' && *next != ']')) {
            status = ROW_STOPPED;
            break;
        }
        if (*next == ']')
            status = ROW_CLOSED;
        at = next + 1;
        out++;
    }
    row->at = at;
    row->out = out;
    return status;
}
