/* 64-bit integers as plain decimal digits. No output ends with a NUL. */
#ifndef NUMBERS_PRINT_H
#define NUMBERS_PRINT_H

#include <stddef.h>
#include <stdint.h>

/* Printing one number and a comma may overwrite this many bytes, however short the number. */
enum { NUMBER_ROOM = 24 };

/* Returns the end of the digits. */
char *number_print(char *out, int64_t number);

/* Prints a comma after each number, the last too. Returns the end of the text. */
char *numbers_print(char *out, const int64_t *numbers, size_t count);

/* The length of the text that numbers_print makes. */
size_t numbers_printed_length(const int64_t *numbers, size_t count);

#endif
