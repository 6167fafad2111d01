#ifndef NUMBERS_KERNELS_H
#define NUMBERS_KERNELS_H

#include "numbers/read.h"

enum row_status row_read_portable(struct row_cursor *row);

/* On x86-64 only. */
enum row_status row_read_avx2(struct row_cursor *row);
enum row_status row_read_avx512(struct row_cursor *row);

#endif
