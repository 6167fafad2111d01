/*
 * The memory behind large buffers. A fresh page costs more than filling it with stones does, so a
 * mapping that a buffer has finished with is kept for the next. Whatever part of a mapping is not
 * in use is spare: it is unmapped when the budget needs the room, or when it has lain unused.
 * Any thread may call these functions.
 */
#ifndef RUNTIME_MAPPING_H
#define RUNTIME_MAPPING_H

#include <stddef.h>

/* Sizes given to these functions are multiples of this, which is a multiple of every page size. */
#define MAPPING_STEP_BYTES ((size_t)64 << 10)
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

struct mapping;

/* Lends a mapping whose first `bytes` may be used. NULL if the system has no memory. */
struct mapping *mapping_borrow(size_t bytes);

/*
 * Makes more of a borrowed mapping usable, and returns the mapping that now has its contents,
 * which may be another. After NULL, the old one is still good.
 */
struct mapping *mapping_grow(struct mapping *mapping, size_t bytes);

void *mapping_data(const struct mapping *mapping);
void mapping_return(struct mapping *mapping);

/* Unmaps spare memory until it fits into the free part of the budget. */
void mappings_fit_budget(void);

/* Unmaps the spare memory that no buffer has used since the last call. */
void mappings_trim(void);

#endif
