#include "runtime/quote.h"
#include "steps.h"

/* The least room that a reader is given. When it pauses for want of room, it gets more. */
#define LEAST_ROOM_BYTES 512

/* Enough for most short rows, so that the buffer need not grow step by step. */
static size_t first_room_bytes(const struct row_cursor *cursor)
{
    const size_t text_bytes = (size_t)(cursor->end - cursor->at);
    return MIN(2 * text_bytes + LEAST_ROOM_BYTES, 4 * KIB);
}

struct result row_read(struct call *call, struct row_cursor *cursor, size_t *count,
                       enum row_status *status)
{
    struct buffer *stones = &call->stones;
    stones->length = *count * sizeof(int64_t);
    do {
        const size_t room_bytes = stones->data ? LEAST_ROOM_BYTES : first_room_bytes(cursor);
        cursor->out = buffer_reserve(stones, room_bytes);
        if (!cursor->out)
            return out_of_memory();
        /* The reader may overrun. And game_solve needs one slot after the stones, for dp[n]. */
        const size_t slots = stones->capacity / sizeof(int64_t) - ROW_OVERRUN - 1;
        cursor->out_end = (int64_t *)stones->data + slots;
        *status = call->reader->read_row(cursor);
        buffer_commit(stones, cursor->out);
    } while (*status == ROW_PAUSED && cursor->at < cursor->end);

    *count = stones->length / sizeof(int64_t);
    const bool is_empty_row = *count == 0 && *cursor->at == ']';
    if (is_empty_row)
        *status = ROW_CLOSED;
    return ok();
}

/* The reader has stopped at text->at, on something that starts like a number or like no value. */
static struct result refuse_element(const struct array *row, const struct text *text)
{
    const char *end = text->at;
    int64_t stone;
    const enum stone_verdict verdict = stone_read(&end, &stone);
    if (verdict == STONE_MALFORMED || is_word_character(*end))
        return refuse_token(text, text->at, row->count > 0 ? ',' : ' ');
    if (verdict == STONE_OK) /* so the fault is in what follows it */
        return refuse_token(text, skip_json_space(end), ' ');

    const struct excerpt number = excerpt(text->at, (size_t)(end - text->at), QUOTED_WORD_BYTES);
    if (verdict == STONE_FRACTION)
        return schema_refuse_stone(row, PROBLEM_INVALID_STONE, number.text, "be a whole number",
                                   text->problem);
    return schema_refuse_stone(row, PROBLEM_OUT_OF_RANGE, number.text,
                               "lie between -" INT64_MAX_TEXT " and " INT64_MAX_TEXT,
                               text->problem);
}

/* Whether it starts a string, an array, an object, true, false or null. */
static bool starts_other_value(char c)
{
    return c != '\0' && strchr("\"[{tfn", c);
}

struct result row_read_into_game(struct call *call)
{
    struct document *document = &call->game_document;
    struct text *text = &call->text;
    struct row_cursor cursor = {.at = text->at, .end = text->end};
    enum row_status status;
    const struct result result = row_read(call, &cursor, &document->array.count, &status);
    if (failed(result))
        return result;
    text->at = cursor.at;
    if (status == ROW_PAUSED && !text->last)
        return ok();

    document_resume(document, text);
    if (status == ROW_CLOSED)
        return ok();
    if (!starts_other_value(*text->at))
        return refuse_element(&document->array, text);
    document->check_early = true; /* the element goes into the outline, for the schema to refuse */
    return ok();
}
