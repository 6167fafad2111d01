/*
 * A body arrives in pieces that may end anywhere. This file joins them into texts that end just
 * after a comma or a line break, so that no later step meets half of a number or a word.
 */
#include "steps.h"

#include <sys/param.h>

/* A piece is taken in slices, so that `pending` needs only 8 KiB of SMALL_REQUEST_BYTES. */
#define SLICE_BYTES (7 * KIB)

static void init_document(struct document *document, const struct schema *schema,
                          struct account *account)
{
    document->schema = schema;
    document->outer_depth = 0;
    document->outline = (struct buffer){.account = account};
    document_reset(document);
}

/* Member by member, since clearing the whole struct takes as long as solving a short row. */
void call_init(struct call *call, const struct row_reader *reader, enum format format)
{
    const struct buffer empty = {.account = &call->account};
    call->format = format;
    call->reader = reader;
    call->account = (struct account){0};
    call->pending = empty;
    call->text = (struct text){.problem = &call->problem};
    init_document(&call->batch_document, &batch_schema, &call->account);
    call->lines_read = 0;
    call->line_is_refused = false;
    call->first_problem = empty;
    init_document(&call->game_document, &game_schema, &call->account);
    call->matched_layout = false;
    call->layouts = empty;
    call->stones = empty;
    call->moves = empty;
    answer_init(&call->answer, &call->account);
    call->games_solved = 0;
    call->games_refused = 0;
    call->stones_solved = 0;
}

static void free_all_but_answer(struct call *call)
{
    buffer_free(&call->pending);
    buffer_free(&call->batch_document.outline);
    buffer_free(&call->first_problem);
    buffer_free(&call->game_document.outline);
    buffer_free(&call->layouts);
    buffer_free(&call->stones);
    buffer_free(&call->moves);
}

void call_free(struct call *call)
{
    free_all_but_answer(call);
    answer_free(&call->answer);
}

static struct result refuse_for_memory(struct call *call)
{
    if (!call->account.never_fits)
        return refuse(&call->problem, PROBLEM_OVERLOADED,
                      "other requests hold the memory that this one needs; try again shortly");
    const struct result refusal =
        refuse(&call->problem, PROBLEM_TOO_LARGE,
               "the request does not fit the %zu bytes that one may hold of the server's memory "
               "limit of %zu; send fewer stones or games, or raise --max-memory",
               budget_request_limit(), budget_limit());
    add_refused_lines(call->games_refused, &call->problem);
    return refusal;
}

void call_fail(struct call *call, struct result failure)
{
    if (failure.kind == RESULT_OUT_OF_MEMORY)
        (void)refuse_for_memory(call);
    call_free(call);
    call->games_solved = 0;
    call->games_refused = 0;
    call->stones_solved = 0;
}

static struct result add_to_pending(struct call *call, const char *bytes, size_t length)
{
    char *room = buffer_reserve(&call->pending, length + TEXT_PADDING);
    if (!room)
        return out_of_memory();
    memcpy(room, bytes, length);
    call->pending.length += length;
    call->text.end_offset += length;
    return ok();
}

static struct result read_in_format(struct call *call)
{
    switch (call->format) {
    case FORMAT_GAME:
        return read_game_body(call);
    case FORMAT_BATCH:
        return read_batch_body(call);
    case FORMAT_LINES:
        return read_lines_body(call);
    case FORMAT_NONE:
        break;
    }
    return ok();
}

/* Adds the bytes to those pending, and reads them all as one text. */
static struct result read_pending(struct call *call, const char *bytes, size_t length, bool last)
{
    struct result result = add_to_pending(call, bytes, length);
    if (failed(result))
        return result;
    struct text *text = &call->text;
    char *start = call->pending.data;
    char *end = start + call->pending.length;
    memset(end, 0, TEXT_PADDING);
    text->at = start;
    text->end = end;
    text->last = last;
    result = read_in_format(call);
    if (failed(result))
        return result;

    /* If the text's last comma lay inside a string, the start of that string is still unread. */
    call->pending.length = (size_t)(text->end - text->at);
    memmove(start, text->at, call->pending.length);
    return ok();
}

/*
 * How much of a slice to read now: up to its last line break or comma. A line break is better, as
 * a line that is read whole can match a layout.
 */
static size_t readable_length(const struct call *call, const char *slice, size_t length)
{
    const char *last = call->format == FORMAT_LINES ? memrchr(slice, '\n', length) : NULL;
    if (!last)
        last = memrchr(slice, ',', length);
    return last ? (size_t)(last + 1 - slice) : 0;
}

static struct result feed_slice(struct call *call, const char *slice, size_t length, bool last)
{
    /* The last slice is left whole, for call_finish to read in one go. */
    const size_t readable = last ? 0 : readable_length(call, slice, length);
    if (readable > 0) {
        const struct result result = read_pending(call, slice, readable, false);
        if (failed(result))
            return result;
    }
    return add_to_pending(call, slice + readable, length - readable);
}

struct result call_feed(struct call *call, const char *piece, size_t length, bool last)
{
    if (call->format == FORMAT_NONE)
        return ok();
    while (length > 0) {
        const size_t slice_length = MIN(length, SLICE_BYTES);
        const struct result result =
            feed_slice(call, piece, slice_length, last && slice_length == length);
        if (failed(result))
            return result;
        piece += slice_length;
        length -= slice_length;
    }
    return ok();
}

struct result call_finish(struct call *call)
{
    const struct result result = read_pending(call, "", 0, true);
    if (failed(result))
        return result;
    free_all_but_answer(call); /* so that a client that reads slowly holds only its answer */
    return ok();
}
