/* Joins a body's pieces into texts that end at a comma, so that none splits a number or a word. */
#include "reader.h"

#include <sys/param.h>

/* Small enough to leave most of a request's free bytes to its stones. */
#define SLICE_BYTES (7 * KIB)

void call_init(struct call *call, const struct kernel *kernel, enum format format)
{
    /* Member by member, since clearing the whole takes as long as solving a short row. */
    const struct buffer empty = {.account = &call->account};
    call->format = format;
    call->kernel = kernel;
    call->account = (struct account){0};
    call->pending = call->stones = call->moves = call->verdicts = empty;
    call->text = (struct text){.problem = &call->problem};
    call->batch.schema = &batch_schema;
    call->game.schema = &game_schema;
    call->batch.rest = call->game.rest = call->answer.text = call->answer.gaps = empty;
    call->batch.outer_depth = call->game.outer_depth = 0;
    document_reset(&call->batch);
    document_reset(&call->game);
    call->line_refused = false;
    call->answer.gap_bytes = call->answer.text_read = call->answer.gaps_read = 0;
    call->lines_read = call->games_solved = call->games_refused = call->stones_solved = 0;
    problem_clear(&call->problem);
}

static void free_input(struct call *call)
{
    buffer_free(&call->pending);
    buffer_free(&call->batch.rest);
    buffer_free(&call->game.rest);
    buffer_free(&call->stones);
    buffer_free(&call->moves);
    buffer_free(&call->verdicts);
}

void call_free(struct call *call)
{
    free_input(call);
    answer_free(&call->answer);
}

void call_refuse(struct call *call)
{
    call_free(call);
    if (call->account.never_fits)
        refuse(&call->problem, PROBLEM_TOO_LARGE,
               "the request does not fit the server's memory limit of %zu bytes; "
               "send fewer stones or games, or raise --max-memory",
               budget.limit);
    else if (call->problem.code == PROBLEM_NONE)
        refuse(&call->problem, PROBLEM_OVERLOADED,
               "other requests hold the memory that this one needs; try again shortly");
}

static bool hold(struct call *call, const char *start, size_t length)
{
    call->text.end_offset += length;
    return buffer_reserve(&call->pending, length + TEXT_PADDING) &&
           buffer_append(&call->pending, start, length);
}

/* Only a string can hold a comma, so only the start of one can be left pending. */
static bool read_pending(struct call *call, bool last)
{
    struct text *text = &call->text;
    char *start = call->pending.data;
    text->at = start;
    text->end = memset(start + call->pending.length, 0, TEXT_PADDING);
    text->last = last;
    if (!format_read(call))
        return false;
    call->pending.length = (size_t)(text->end - text->at);
    memmove(start, text->at, call->pending.length);
    return true;
}

/* The slice's length up to the end of its last comma or, in lines, line break. */
static size_t last_cut(const struct call *call, const char *slice, size_t length)
{
    const char *comma = memrchr(slice, ',', length);
    const char *cut = comma ? comma + 1 : slice;
    const char *newline =
        call->format == FORMAT_LINES ? memrchr(cut, '\n', (size_t)(slice + length - cut)) : NULL;
    return (size_t)((newline ? newline + 1 : cut) - slice);
}

bool call_feed(struct call *call, const char *piece, size_t length, bool last)
{
    for (size_t slice; call->format != FORMAT_NONE && length; piece += slice, length -= slice) {
        slice = MIN(length, SLICE_BYTES);
        const size_t cut = last && slice == length ? 0 : last_cut(call, piece, slice);
        if (cut && !(hold(call, piece, cut) && read_pending(call, false)))
            return false;
        if (!hold(call, piece + cut, slice - cut))
            return false;
    }
    return true;
}

bool call_finish(struct call *call)
{
    if (!hold(call, "", 0) || !read_pending(call, true))
        return false;
    free_input(call); /* a slow reader holds only its answer */
    return true;
}
