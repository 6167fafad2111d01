/* Prints eight digits at a time, with no branch on the sign or on a length below nine. */
#include "numbers/print.h"

#include "digits.h"

#include <endian.h>
#include <string.h>

static uint64_t magnitude_of(int64_t number)
{
    const int64_t negated = (int64_t) - (uint64_t)number;
    return (uint64_t)(negated < 0 ? number : negated);
}

/* The digits of 0000 to 9999, a byte each. Filled before main starts. */
static uint32_t four_digits[10000];

__attribute__((constructor)) static void fill_four_digits(void)
{
    for (uint32_t i = 0; i < 10000; i++)
        four_digits[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
}

/* The eight digits of a value below 10^8. */
static inline uint64_t split_digits(uint64_t value)
{
    return four_digits[(uint32_t)value / 10000] | (uint64_t)four_digits[(uint32_t)value % 10000]
                                                      << 32;
}

static inline char *put_digits(char *out, uint64_t digits, unsigned skipped)
{
    const uint64_t text = htole64((digits | EACH_BYTE('0')) >> 8 * skipped);
    memcpy(out, &text, sizeof text);
    return out + sizeof text - skipped;
}

static inline char *put_significant_digits(char *out, uint64_t digits)
{
    const uint64_t last_digit = UINT64_C(1) << 56; /* stays even when it is 0 */
    return put_digits(out, digits, (unsigned)__builtin_ctzll(digits | last_digit) / 8);
}

/* The minus is always written, and the digits overwrite it if it is not wanted. */
static inline char *put_sign(char *out, int64_t number)
{
    *out = '-';
    return out + (number < 0);
}

static ALWAYS_INLINE char *put_number(char *out, int64_t number)
{
    const uint64_t e8 = powers_of_ten[8], e16 = powers_of_ten[16];
    const uint64_t magnitude = magnitude_of(number);
    out = put_sign(out, number);
    if (magnitude < e8)
        return put_significant_digits(out, split_digits(magnitude));
    if (magnitude < e16) {
        out = put_significant_digits(out, split_digits(magnitude / e8));
    } else {
        out = put_significant_digits(out, split_digits(magnitude / e16));
        out = put_digits(out, split_digits(magnitude / e8 % e8), 0);
    }
    return put_digits(out, split_digits(magnitude % e8), 0);
}

/* A lone number is usually the score of a short game, which needs only one look into the table. */
char *number_print(char *out, int64_t number)
{
    const uint64_t magnitude = magnitude_of(number);
    if (magnitude >= 10000)
        return put_number(out, number);
    const uint64_t digits = (uint64_t)four_digits[magnitude] << 32;
    return put_significant_digits(put_sign(out, number), digits);
}

char *numbers_print(char *out, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out = put_number(out, numbers[i]);
        *out++ = ',';
    }
    return out;
}

size_t numbers_printed_length(const int64_t *numbers, size_t count)
{
    size_t length = count; /* the commas */
    for (size_t i = 0; i < count; i++) {
        const uint64_t magnitude = magnitude_of(numbers[i]) | 1; /* 0 is as long as 1 */
        /* 1233 / 4096 is log10(2), which gives the digit count or one less. */
        const size_t at_least = (size_t)(64 - __builtin_clzll(magnitude)) * 1233 >> 12;
        length += at_least + (magnitude >= powers_of_ten[at_least]) + (numbers[i] < 0);
    }
    return length;
}
