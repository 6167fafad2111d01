/* Joins a body's pieces into texts that end at a comma, so that none splits a number or a word. */
#include "api/call.h"

#include "formats.h"

#include <sys/param.h>

/* Small enough to leave most of a request's free bytes to its stones. */
#define SLICE_BYTES (7 * KIB)

void call_init(struct call *call, struct account *account, const struct kernel *kernel,
               enum format format)
{
    /* Member by member, since clearing the whole takes as long as solving a short row. */
    const struct buffer empty = {.account = account};
    call->format = format;
    call->pending = empty;
    call->offset = call->lines_read = 0;
    call->in_games = call->line_refused = false;
    call->answer = (struct answer){.text = empty, .gaps = empty};
    call->games_solved = call->games_refused = call->stones_solved = 0;
    document_init(&call->batch, &batch_schema, account);
    game_init(&call->game, account, kernel, format == FORMAT_GAME);
}

static void free_input(struct call *call)
{
    buffer_free(&call->pending);
    buffer_free(&call->batch.rest);
    game_free(&call->game);
}

void call_free(struct call *call)
{
    free_input(call);
    answer_free(&call->answer);
}

static bool hold(struct call *call, const char *start, const char *end, struct problem *problem)
{
    char *out = buffer_reserve(&call->pending, (size_t)(end - start) + TEXT_PADDING);
    if (!out)
        return refuse_for_memory(problem, call->pending.account);
    buffer_commit(&call->pending, mempcpy(out, start, (size_t)(end - start)));
    return true;
}

/* Only a string can hold a comma, so only the start of one can be left pending. */
static bool read_pending(struct call *call, bool last, struct problem *problem)
{
    struct buffer *pending = &call->pending;
    char *start = pending->data, *end = start + pending->length;
    memset(end, 0, TEXT_PADDING);
    struct text text = {start, end, call->offset + pending->length, last};
    if (!format_read(call, &text, problem))
        return false;
    call->offset = text_offset(&text, text.at);
    pending->length = (size_t)(text.end - text.at);
    memmove(start, text.at, pending->length);
    return true;
}

/* The end of the slice's last comma or, in lines, line break; or its start. */
static const char *last_cut(const struct call *call, const char *start, const char *end)
{
    const char *comma = memrchr(start, ',', (size_t)(end - start));
    const char *cut = comma ? comma + 1 : start;
    const char *newline =
        call->format == FORMAT_LINES ? memrchr(cut, '\n', (size_t)(end - cut)) : NULL;
    return newline ? newline + 1 : cut;
}

bool call_feed(struct call *call, const char *piece, size_t length, bool last,
               struct problem *problem)
{
    const char *const piece_end = call->format == FORMAT_NONE ? piece : piece + length;
    for (const char *at = piece, *end; at < piece_end; at = end) {
        end = at + MIN((size_t)(piece_end - at), SLICE_BYTES);
        const char *cut = last && end == piece_end ? at : last_cut(call, at, end);
        if (cut > at && !(hold(call, at, cut, problem) && read_pending(call, false, problem)))
            return false;
        if (!hold(call, cut, end, problem))
            return false;
    }
    return true;
}

bool call_finish(struct call *call, struct problem *problem)
{
    const char *nothing = "";
    if (!hold(call, nothing, nothing, problem) || !read_pending(call, true, problem))
        return false;
    free_input(call); /* a slow reader holds only its answer */
    return true;
}
