/*
 * A game's frame is its text without the stones. The games of a batch mostly share one, which then
 * needs checking only once.
 *
 *     {"stoneValue":[1,2,3],"includeDp":true},
 *     ^start         ^row  ^row_end           ^end
 */
#ifndef API_FRAME_H
#define API_FRAME_H

#include <stdbool.h>
#include <string.h>

struct frame {
    const char *start;
    const char *row;
    const char *row_end;
    const char *end;
};

/* Moves `frame` on to the game after it, if that has the same frame and ends by `limit`. */
static inline bool frame_find_next(struct frame *frame, const char *limit)
{
    const size_t before = (size_t)(frame->row - frame->start);
    const size_t after = (size_t)(frame->end - frame->row_end);
    const char *start = frame->end;
    if ((size_t)(limit - start) < before + after || memcmp(start, frame->start, before) != 0)
        return false;
    const char *row = start + before;
    const char *row_end = memchr(row, ']', (size_t)(limit - row) - after + 1);
    if (!row_end || memcmp(row_end, frame->row_end, after) != 0)
        return false;
    *frame = (struct frame){start, row, row_end, row_end + after};
    return true;
}

#endif
