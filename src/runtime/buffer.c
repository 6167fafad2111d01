/*
 * Only the smallest buffers come from malloc, whose free space stays resident and would let the
 * process outgrow the budget. The rest are mappings, which grow without a copy. Faulting a page in
 * costs more than filling it with stones, so middling buffers borrow a slab while there are any,
 * and large ones get huge pages.
 */
#include "runtime/buffer.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#define SMALLEST_BYTES ((size_t)512)
#define MALLOC_BYTES (32 * KIB)
#define SLAB_BYTES MIB
#define HUGE_PAGE_BYTES (2 * MIB)

/* They take memory only once they are written to. Whoever sets `lent` owns the slab. */
enum { SLAB_COUNT = 64, LARGEST_PAGE_BYTES = 65536 };
static alignas(LARGEST_PAGE_BYTES) char slabs[SLAB_COUNT][SLAB_BYTES];
static atomic_bool lent[SLAB_COUNT];

/* Takes the result of mmap or mremap, before any new page is touched. */
static void *mapped(void *mapping, size_t bytes)
{
    if (mapping == MAP_FAILED)
        return NULL;
    if (bytes >= HUGE_PAGE_BYTES)
        madvise(mapping, bytes, MADV_HUGEPAGE);
    return mapping;
}

static void *borrow_slab(void)
{
    for (size_t i = 0; i < MIN(budget.limit / BUDGET_PER_SLABS / SLAB_BYTES, SLAB_COUNT); i++)
        if (!atomic_exchange(&lent[i], true))
            return slabs[i];
    return NULL;
}

void buffer_trim(void)
{
    for (size_t i = 0; i < SLAB_COUNT; i++) {
        if (!atomic_exchange(&lent[i], true)) {
            madvise(slabs[i], SLAB_BYTES, MADV_DONTNEED);
            lent[i] = false;
        }
    }
    malloc_trim(0); /* glibc keeps what closed connections have freed until it is asked */
}

static void release(const struct buffer *buffer)
{
    if (buffer->in_slab)
        lent[(char(*)[SLAB_BYTES])buffer->data - slabs] = false;
    else if (buffer->capacity <= MALLOC_BYTES)
        free(buffer->data);
    else
        munmap(buffer->data, buffer->capacity);
}

void buffer_free(struct buffer *buffer)
{
    if (!buffer->data)
        return;
    release(buffer);
    budget_hold(buffer->account, buffer->account->held - buffer->capacity);
    *buffer = (struct buffer){.account = buffer->account};
}

static size_t capacity_for(size_t needed)
{
    const size_t generous = needed + needed / 32;
    if (needed > MALLOC_BYTES)
        return roundup(generous, generous > SLAB_BYTES ? HUGE_PAGE_BYTES : 64 * KIB);
    size_t capacity = SMALLEST_BYTES;
    while (capacity < needed)
        capacity *= 2;
    return capacity;
}

/* Returns where the contents now lie, with room for `capacity` bytes; or NULL. */
static void *enlarge(struct buffer *buffer, size_t capacity)
{
    if (capacity <= MALLOC_BYTES)
        return realloc(buffer->data, capacity);
    if (buffer->in_slab && capacity <= SLAB_BYTES)
        return buffer->data;
    if (!buffer->in_slab && buffer->capacity > MALLOC_BYTES)
        return mapped(mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE), capacity);

    void *slab = capacity <= SLAB_BYTES ? borrow_slab() : NULL;
    void *data = slab ? slab
                      : mapped(mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                               capacity);
    if (!data)
        return NULL;
    if (buffer->data) {
        memcpy(data, buffer->data, buffer->length);
        release(buffer);
    }
    buffer->in_slab = slab;
    return data;
}

bool buffer_grow(struct buffer *buffer, size_t needed)
{
    const size_t capacity = capacity_for(needed), held = buffer->account->held;
    if (!budget_hold(buffer->account, held - buffer->capacity + capacity))
        return false;
    void *data = enlarge(buffer, capacity);
    if (!data) {
        budget_hold(buffer->account, held);
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}
