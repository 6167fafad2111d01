/* Growing memory that is charged to a request's account. */
#ifndef RUNTIME_BUFFER_H
#define RUNTIME_BUFFER_H

#include "runtime/budget.h"

#include <string.h>

/* Starts zeroed but for its account. The data is aligned for any type, and moves as it grows. */
struct buffer {
    struct account *account;
    void *data;
    size_t length;
    size_t capacity;         /* what the account is charged */
    struct mapping *mapping; /* holds the data of a large buffer; a small one's is from malloc */
};

/* Fails, leaving the contents alone, when the budget or the system has no memory to give. */
bool buffer_grow(struct buffer *buffer, size_t needed);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

/*
 * Sets the total that an account holds, when that includes memory other than buffers. Unlike
 * budget_hold, it also unmaps freed buffers to make the room real.
 */
bool account_set_total(struct account *account, size_t bytes);

/* Gives the system back the freed memory that has not been used since the last call. */
void buffers_trim(void);

/* Makes room for `extra` more bytes, one at least, and returns where they go, or NULL. */
static inline void *buffer_reserve(struct buffer *buffer, size_t extra)
{
    const bool has_room = buffer->capacity - buffer->length >= extra;
    if (!has_room && !buffer_grow(buffer, buffer->length + extra))
        return NULL;
    return (char *)buffer->data + buffer->length;
}

/* Marks the reserved bytes before `end` as written. */
static inline void buffer_commit(struct buffer *buffer, const void *end)
{
    buffer->length = (size_t)((const char *)end - (const char *)buffer->data);
}

/* Fails only for want of memory. */
static inline bool buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length == 0)
        return true;
    void *room = buffer_reserve(buffer, length);
    if (!room)
        return false;
    memcpy(room, bytes, length);
    buffer->length += length;
    return true;
}

#endif
