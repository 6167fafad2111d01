/* Growing memory that is charged to a request's account. */
#ifndef RUNTIME_BUFFER_H
#define RUNTIME_BUFFER_H

#include "runtime/budget.h"

#include <string.h>

/* Starts zeroed but for its account. The data is aligned for any type and moves as it grows. */
struct buffer {
    struct account *account;
    void *data;
    size_t length;
    size_t capacity; /* what the account is charged */
    bool in_slab;
};

/* Beside the budget, at most this small a part of it is kept as slabs, which buffers borrow. */
enum { BUDGET_PER_SLABS = 16 };

/* Fails, leaving the contents alone, when the budget or the system has no memory to give. */
bool buffer_grow(struct buffer *buffer, size_t needed);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

/* Gives freed memory, and the slabs that are not lent, back to the system. */
void buffer_trim(void);

/* Makes room for `extra` more bytes, one at least, and returns where they go, or NULL. */
static inline void *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length < extra && !buffer_grow(buffer, buffer->length + extra))
        return NULL;
    return (char *)buffer->data + buffer->length;
}

/* Marks the reserved bytes before `end` as written. */
static inline void buffer_commit(struct buffer *buffer, const void *end)
{
    buffer->length = (size_t)((const char *)end - (const char *)buffer->data);
}

static inline bool buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    void *room = buffer_reserve(buffer, length);
    if (room)
        buffer_commit(buffer, mempcpy(room, bytes, length));
    return room;
}

#endif
