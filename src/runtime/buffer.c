/*
 * Only the smallest buffers come from malloc, whose free space stays resident and would let the
 * process outgrow the budget. The rest are mappings: middling ones are reused, since faulting a
 * page in costs more than filling it with stones, and large ones get huge pages for the same
 * reason.
 */
#include "runtime/buffer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#define SMALLEST_BYTES ((size_t)512)
#define MAPPED_BYTES (32 * KIB)
#define HUGE_PAGE_BYTES (2 * MIB)

struct spare {
    struct spare *next;
};

/* One list for each power of two from MAPPED_BYTES up to, but not with, HUGE_PAGE_BYTES. */
static _Thread_local struct spare *spares[6];
static atomic_size_t spare_bytes; /* of all threads; at most a sixteenth of the budget */

static struct spare **spares_of(size_t capacity)
{
    return &spares[__builtin_ctzll(capacity / MAPPED_BYTES)];
}

static void *take_spare(size_t capacity)
{
    struct spare *spare = capacity < HUGE_PAGE_BYTES ? *spares_of(capacity) : NULL;
    if (spare) {
        *spares_of(capacity) = spare->next;
        atomic_fetch_sub(&spare_bytes, capacity);
    }
    return spare;
}

static bool keep_spare(struct spare *spare, size_t capacity)
{
    if (capacity >= HUGE_PAGE_BYTES)
        return false;
    if (atomic_fetch_add(&spare_bytes, capacity) + capacity > budget_limit() / 16) {
        atomic_fetch_sub(&spare_bytes, capacity);
        return false;
    }
    spare->next = *spares_of(capacity);
    *spares_of(capacity) = spare;
    return true;
}

void buffer_drop_spares(void)
{
    for (size_t capacity = MAPPED_BYTES; capacity < HUGE_PAGE_BYTES; capacity *= 2)
        for (void *spare; (spare = take_spare(capacity));)
            munmap(spare, capacity);
}

static void *allocate(size_t capacity)
{
    if (capacity < MAPPED_BYTES)
        return malloc(capacity);
    void *data = take_spare(capacity);
    if (data)
        return data;
    data = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return NULL;
    if (capacity >= HUGE_PAGE_BYTES)
        madvise(data, capacity, MADV_HUGEPAGE);
    return data;
}

void buffer_free(struct buffer *buffer)
{
    if (!buffer->data)
        return;
    if (buffer->capacity < MAPPED_BYTES)
        free(buffer->data);
    else if (!keep_spare(buffer->data, buffer->capacity))
        munmap(buffer->data, buffer->capacity);
    budget_give_back(buffer->account, buffer->capacity);
    *buffer = (struct buffer){.account = buffer->account};
}

/* Doubles up to a huge page. Beyond, growing copies nothing, so a thirty-second more will do. */
static size_t capacity_for(size_t needed)
{
    if (needed > HUGE_PAGE_BYTES)
        return (needed + needed / 32 + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    size_t capacity = SMALLEST_BYTES;
    while (capacity < needed)
        capacity *= 2;
    return capacity;
}

bool buffer_grow(struct buffer *buffer, size_t needed)
{
    const size_t capacity = capacity_for(needed);
    const bool remap = buffer->capacity >= HUGE_PAGE_BYTES;
    const size_t charge = remap ? capacity - buffer->capacity : capacity;
    if (!budget_take(buffer->account, charge))
        return false;

    void *data = remap ? mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE)
                       : allocate(capacity);
    if (!data || data == MAP_FAILED) {
        budget_give_back(buffer->account, charge);
        return false;
    }
    const size_t length = buffer->length;
    if (!remap && buffer->data) {
        memcpy(data, buffer->data, length);
        buffer_free(buffer);
    }
    *buffer = (struct buffer){buffer->account, data, length, capacity};
    return true;
}
