/*
 * Only the smallest buffers come from malloc, whose free space stays resident and would let the
 * process outgrow the budget. The rest are mappings, which grow without a copy. Faulting a page in
 * costs more than filling it with stones, so middling buffers are reused slabs, and large ones get
 * huge pages.
 */
#include "runtime/buffer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#define SMALLEST_BYTES ((size_t)512)
#define MALLOC_BYTES (32 * KIB)
#define SLAB_BYTES MIB
#define HUGE_PAGE_BYTES (2 * MIB)

static _Thread_local void *spares; /* each slab starts with a pointer to the next */
static _Thread_local bool spares_in_demand;
static atomic_size_t spare_bytes; /* of all threads; at most a sixteenth of the budget */

static void *take_spare(void)
{
    void **slab = spares;
    if (slab) {
        spares = *slab;
        atomic_fetch_sub(&spare_bytes, SLAB_BYTES);
    }
    return slab;
}

static bool keep_spare(void **slab)
{
    if (atomic_fetch_add(&spare_bytes, SLAB_BYTES) + SLAB_BYTES > budget_limit() / 16) {
        atomic_fetch_sub(&spare_bytes, SLAB_BYTES);
        return false;
    }
    *slab = spares;
    spares = slab;
    spares_in_demand = true;
    return true;
}

void buffer_drop_idle_spares(void)
{
    while (spares && !spares_in_demand)
        munmap(take_spare(), SLAB_BYTES);
    spares_in_demand = false;
}

void buffer_free(struct buffer *buffer)
{
    if (!buffer->data)
        return;
    if (buffer->capacity <= MALLOC_BYTES)
        free(buffer->data);
    else if (buffer->capacity != SLAB_BYTES || !keep_spare(buffer->data))
        munmap(buffer->data, buffer->capacity);
    budget_give_back(buffer->account, buffer->capacity);
    *buffer = (struct buffer){.account = buffer->account};
}

static size_t capacity_for(size_t needed)
{
    if (needed > HUGE_PAGE_BYTES)
        return roundup(needed + needed / 32, HUGE_PAGE_BYTES);
    /* A slab may be far more than is needed, so it is only for when memory is plentiful. */
    if (needed > MALLOC_BYTES && needed <= SLAB_BYTES &&
        budget_used() + SLAB_BYTES <= budget_limit() / 4)
        return SLAB_BYTES;
    size_t capacity = SMALLEST_BYTES;
    while (capacity < needed)
        capacity *= 2;
    return capacity;
}

static void *null_if_failed(void *mapping)
{
    return mapping == MAP_FAILED ? NULL : mapping;
}

static void *allocate(size_t capacity)
{
    if (capacity <= MALLOC_BYTES)
        return malloc(capacity);
    if (capacity == SLAB_BYTES && spares)
        return take_spare();
    return null_if_failed(
        mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

bool buffer_grow(struct buffer *buffer, size_t needed)
{
    const size_t capacity = capacity_for(needed);
    /* A slab is copied out of, so that it can be reused and huge pages can start afresh. */
    const bool remap = buffer->capacity > MALLOC_BYTES && buffer->capacity != SLAB_BYTES;
    const size_t charge = remap ? capacity - buffer->capacity : capacity;
    if (!budget_take(buffer->account, charge))
        return false;

    void *data =
        remap ? null_if_failed(mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE))
              : allocate(capacity);
    if (!data) {
        budget_give_back(buffer->account, charge);
        return false;
    }
    if (capacity >= HUGE_PAGE_BYTES)
        madvise(data, capacity, MADV_HUGEPAGE);
    const size_t length = buffer->length;
    if (!remap && buffer->data) {
        memcpy(data, buffer->data, length);
        buffer_free(buffer);
    }
    *buffer = (struct buffer){buffer->account, data, length, capacity};
    return true;
}
