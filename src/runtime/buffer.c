/*
 * Only small buffers come from malloc, because its free space stays resident and would let the
 * process outgrow the budget. Larger ones are mappings, which also grow without a copy.
 */
#include "runtime/buffer.h"

#include "mapping.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/param.h>

#define SMALLEST_BYTES ((size_t)512)
#define LARGEST_MALLOC_BYTES (32 * KIB)

static size_t capacity_for(size_t needed)
{
    if (needed > HUGE_PAGE_BYTES) /* steps that grow with the size keep the total time linear */
        return roundup(needed + needed / 128, HUGE_PAGE_BYTES);
    if (needed > LARGEST_MALLOC_BYTES)
        return roundup(needed, MAPPING_STEP_BYTES);
    size_t capacity = SMALLEST_BYTES;
    while (capacity < needed)
        capacity *= 2;
    return capacity;
}

static bool grow_with_malloc(struct buffer *buffer, size_t capacity)
{
    void *data = realloc(buffer->data, capacity);
    if (!data)
        return false;
    buffer->data = data;
    return true;
}

static bool move_into_mapping(struct buffer *buffer, size_t capacity)
{
    struct mapping *mapping = mapping_borrow(capacity);
    if (!mapping)
        return false;
    if (buffer->data)
        memcpy(mapping_data(mapping), buffer->data, buffer->length);
    free(buffer->data);
    buffer->mapping = mapping;
    buffer->data = mapping_data(mapping);
    return true;
}

static bool grow_mapping(struct buffer *buffer, size_t capacity)
{
    struct mapping *mapping = mapping_grow(buffer->mapping, capacity);
    if (!mapping)
        return false;
    buffer->mapping = mapping;
    buffer->data = mapping_data(mapping);
    return true;
}

static bool grow_to(struct buffer *buffer, size_t capacity)
{
    if (capacity <= LARGEST_MALLOC_BYTES)
        return grow_with_malloc(buffer, capacity);
    if (!buffer->mapping)
        return move_into_mapping(buffer, capacity);
    return grow_mapping(buffer, capacity);
}

bool buffer_grow(struct buffer *buffer, size_t needed)
{
    const size_t capacity = capacity_for(needed);
    const size_t held_before = buffer->account->held;
    if (!budget_hold(buffer->account, held_before - buffer->capacity + capacity))
        return false;
    if (!grow_to(buffer, capacity)) {
        budget_hold(buffer->account, held_before);
        return false;
    }
    buffer->capacity = capacity;
    mappings_fit_budget(); /* before the caller touches any new page */
    return true;
}

void buffer_free(struct buffer *buffer)
{
    if (!buffer->data)
        return;
    budget_hold(buffer->account, buffer->account->held - buffer->capacity);
    if (buffer->mapping)
        mapping_return(buffer->mapping);
    else
        free(buffer->data);
    *buffer = (struct buffer){.account = buffer->account};
}

bool account_set_total(struct account *account, size_t bytes)
{
    if (!budget_hold(account, bytes))
        return false;
    mappings_fit_budget();
    return true;
}

void buffers_trim(void)
{
    mappings_trim();
    malloc_trim(0); /* glibc keeps what closed connections have freed until it is asked */
}
