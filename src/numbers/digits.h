/* What reading and printing share: eight digits held in one word, first digit in the low byte. */
#ifndef NUMBERS_DIGITS_H
#define NUMBERS_DIGITS_H

#include <stdint.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

#define ALWAYS_INLINE __attribute__((always_inline)) inline

enum { INT64_DIGITS = 19 };

static const uint64_t powers_of_ten[INT64_DIGITS + 1] = {1U,
                                                         10U,
                                                         100U,
                                                         1000U,
                                                         10000U,
                                                         100000U,
                                                         1000000U,
                                                         10000000U,
                                                         100000000U,
                                                         1000000000U,
                                                         10000000000U,
                                                         100000000000U,
                                                         1000000000000U,
                                                         10000000000000U,
                                                         100000000000000U,
                                                         1000000000000000U,
                                                         10000000000000000U,
                                                         100000000000000000U,
                                                         1000000000000000000U,
                                                         10000000000000000000U};

#endif
