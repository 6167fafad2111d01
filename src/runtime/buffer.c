/*
 * Only the smallest buffers come from malloc, whose free space stays resident and would let the
 * process outgrow the budget. The rest are mappings, which grow without a copy. Faulting a page in
 * costs more than filling it with stones, so middling buffers borrow a slab while there are any,
 * and large ones get huge pages.
 */
#include "runtime/buffer.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#define SMALLEST_BYTES ((size_t)512)
#define MALLOC_BYTES (32 * KIB)
#define SLAB_BYTES MIB
#define HUGE_PAGE_BYTES (2 * MIB)

static struct {
    pthread_mutex_t lock;
    void **spare; /* each spare slab starts with a pointer to the next */
    size_t count; /* spare or lent */
    bool in_demand;
} slabs = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Takes the result of mmap or mremap, before any new page is touched. */
static void *mapped(void *mapping, size_t bytes)
{
    if (mapping == MAP_FAILED)
        return NULL;
    if (bytes >= HUGE_PAGE_BYTES)
        madvise(mapping, bytes, MADV_HUGEPAGE);
    return mapping;
}

static void *map(size_t bytes)
{
    return mapped(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                  bytes);
}

static void *borrow_slab(void)
{
    pthread_mutex_lock(&slabs.lock);
    void **slab = slabs.spare;
    if (slab)
        slabs.spare = *slab;
    else if (slabs.count < budget_limit() / BUDGET_PER_SLABS / SLAB_BYTES)
        slabs.count += (slab = map(SLAB_BYTES)) != NULL;
    slabs.in_demand = true;
    pthread_mutex_unlock(&slabs.lock);
    return slab;
}

static void return_slab(void **slab)
{
    pthread_mutex_lock(&slabs.lock);
    *slab = slabs.spare;
    slabs.spare = slab;
    pthread_mutex_unlock(&slabs.lock);
}

void buffer_trim(void)
{
    pthread_mutex_lock(&slabs.lock);
    for (void **slab; !slabs.in_demand && (slab = slabs.spare); slabs.count--) {
        slabs.spare = *slab;
        munmap(slab, SLAB_BYTES);
    }
    slabs.in_demand = false;
    pthread_mutex_unlock(&slabs.lock);
    malloc_trim(0); /* glibc keeps what closed connections have freed until it is asked */
}

static void release(const struct buffer *buffer)
{
    if (buffer->in_slab)
        return_slab(buffer->data);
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
    void *data = slab ? slab : map(capacity);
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
