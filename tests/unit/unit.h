/* Each test_*.c is one program: it defines add_tests, and main.c runs them. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

void add_tests(TCase *tests);

/* Seeded alike for every test, so a failure repeats. */
uint64_t random_bits(void);
int64_t random_between(int64_t least, int64_t most);

/* Of either sign, with any number of digits up to `most_digits` equally likely. */
int64_t random_stone(int most_digits);

#endif
