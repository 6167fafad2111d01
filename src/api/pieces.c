#include "pieces.h"

/* Leaves a NUL after the text, for the number reader. The text may lie in `pending` already. */
static bool keep(struct buffer *pending, const char *start, const char *end,
                 struct problem *problem)
{
    const size_t length = (size_t)(end - start);
    char *out = buffer_reserve(pending, length + 1);
    if (!out)
        return refuse_for_memory(problem, pending->account);
    memmove(out, start, length);
    out[length] = '\0';
    pending->length += length;
    return true;
}

/* Reads what is pending and then start..end. Only a string that has not ended stays pending. */
static bool read_on(struct buffer *pending, struct outline *outline, const char *start,
                    const char *end, struct problem *problem)
{
    if (pending->length > 0) {
        if (!keep(pending, start, end, problem))
            return false;
        start = pending->data;
        end = start + pending->length;
        pending->length = 0;
    }
    return outline_read(outline, &start, end, problem) &&
           (start == end || keep(pending, start, end, problem));
}

/*
 * Only a string can hold a comma, so stopping after one splits nothing else. The text up to the
 * first comma completes what is pending, and the bulk is then read where it lies.
 */
bool pieces_feed(struct buffer *pending, struct outline *outline, const char *piece, size_t length,
                 struct problem *problem)
{
    const char *rest = piece, *first_comma = memchr(piece, ',', length);
    if (first_comma) {
        rest = (const char *)memrchr(piece, ',', length) + 1;
        if (!read_on(pending, outline, piece, first_comma + 1, problem) ||
            !read_on(pending, outline, first_comma + 1, rest, problem))
            return false;
    }
    return outline->cut || keep(pending, rest, piece + length, problem);
}

bool pieces_finish(struct buffer *pending, struct outline *outline, struct problem *problem)
{
    const char *nothing = "";
    if (!read_on(pending, outline, nothing, nothing, problem))
        return false;
    if (pending->length > 0)
        return refuse_at(problem, outline->read_bytes, PROBLEM_MALFORMED_JSON,
                         "a string is never closed; look for a missing quote");
    buffer_free(pending);
    return outline_check_complete(outline, problem);
}
