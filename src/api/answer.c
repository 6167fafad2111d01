#include "api/answer.h"

#include <sys/param.h>

enum {
    FIXED_ROOM = 256, /* for the winner and scores, or for the openings */
    NUMBERS_AT_ONCE = 512,
};

/* Tables are printed at once up to this much text, which spares measuring them first. */
#define HELD_TEXT_BYTES (768 * KIB)

/* Numbers that are yet to be printed, each with a comma, at an offset in the text. */
struct gap {
    size_t offset;
    const int64_t *numbers;
    size_t count;
};

void answer_init(struct answer *answer, struct account *account)
{
    *answer = (struct answer){.text.account = account, .gaps.account = account};
}

void answer_free(struct answer *answer)
{
    buffer_free(&answer->text);
    buffer_free(&answer->gaps);
}

static inline char *put(char *out, const char *text)
{
    return mempcpy(out, text, strlen(text));
}

bool answer_add_text(struct answer *answer, const char *text)
{
    return buffer_append(&answer->text, text, strlen(text));
}

static bool add_outcome(struct answer *answer, const struct solution *solution)
{
    char *out = buffer_reserve(&answer->text, FIXED_ROOM);
    if (!out)
        return false;
    out = put(out, "{\"winner\":\"");
    out = solution->lead > 0 ? put(out, "Alice") : put(out, solution->lead < 0 ? "Bob" : "Tie");
    out = number_print(put(out, "\",\"scoreDifference\":"), solution->lead);
    out = number_print(put(out, ",\"scores\":{\"alice\":"), solution->alice);
    out = number_print(put(out, ",\"bob\":"), solution->bob);
    buffer_commit(&answer->text, put(out, "}"));
    return true;
}

static bool add_table(struct answer *answer, const int64_t *table, size_t count)
{
    if (!answer_add_text(answer, ",\"dp\":["))
        return false;
    while (count > 0 && answer->text.length < HELD_TEXT_BYTES) {
        const size_t some = MIN(count, NUMBERS_AT_ONCE);
        char *out = buffer_reserve(&answer->text, some * NUMBER_ROOM);
        if (!out)
            return false;
        buffer_commit(&answer->text, numbers_print(out, table, some));
        table += some;
        count -= some;
    }
    const struct gap rest = {answer->text.length, table, count};
    answer->gap_bytes += numbers_printed_length(table, count);
    if (count > 0 && !buffer_append(&answer->gaps, &rest, sizeof rest))
        return false;
    return answer_add_text(answer, "0]"); /* dp[n] */
}

static bool add_moves(struct answer *answer, const uint8_t *moves, size_t count)
{
    char *out = buffer_reserve(&answer->text, FIXED_ROOM + 2 * count);
    if (!out)
        return false;
    out = put(out, ",\"moves\":[");
    for (size_t i = 0; i < count; i++) {
        *out++ = (char)('0' + moves[i]);
        *out++ = ',';
    }
    buffer_commit(&answer->text, put(count ? out - 1 : out, "]"));
    return true;
}

static bool add_openings(struct answer *answer, const struct solution *solution)
{
    char *out = buffer_reserve(&answer->text, FIXED_ROOM);
    if (!out)
        return false;
    out = put(out, ",\"openings\":[");
    for (size_t i = 0; i < solution->opening_count; i++) {
        out = number_print(put(out, i ? ",{\"take\":" : "{\"take\":"), (int64_t)i + 1);
        out = number_print(put(out, ",\"scoreDifference\":"), solution->openings[i]);
        out = put(out, "}");
    }
    buffer_commit(&answer->text, put(out, "]"));
    return true;
}

bool answer_add_game(struct answer *answer, const struct solved_game *game)
{
    const struct solution *solution = &game->solution;
    return add_outcome(answer, solution) &&
           (!game->extras.table || add_table(answer, game->table, game->stone_count)) &&
           (!game->extras.moves || add_moves(answer, game->moves, solution->move_count)) &&
           (!game->extras.openings || add_openings(answer, solution)) &&
           answer_add_text(answer, "}");
}

size_t answer_length(const struct answer *answer)
{
    return answer->text.length + answer->gap_bytes;
}

const char *answer_whole(const struct answer *answer)
{
    return answer->gaps.length ? NULL : answer->text.data;
}

static size_t read_spill(struct answer *answer, char *out, size_t room)
{
    const size_t length = MIN(room, answer->spill_length);
    memcpy(out, answer->spill, length);
    answer->spill_length -= length;
    memmove(answer->spill, answer->spill + length, answer->spill_length);
    return length;
}

static size_t read_text(struct answer *answer, size_t until, char *out, size_t room)
{
    const size_t length = MIN(room, until - answer->text_read);
    memcpy(out, (char *)answer->text.data + answer->text_read, length);
    answer->text_read += length;
    return length;
}

/* `room` holds one number at least. */
static size_t read_gap(struct answer *answer, struct gap *gap, char *out, size_t room)
{
    const size_t count = MIN(gap->count, room / NUMBER_ROOM);
    const char *end = numbers_print(out, gap->numbers, count);
    gap->numbers += count;
    gap->count -= count;
    answer->gaps_read += gap->count == 0;
    return (size_t)(end - out);
}

/* Writes from one source: the spill, the text before the next gap, or that gap. */
static size_t read_some(struct answer *answer, char *out, size_t room)
{
    if (answer->spill_length)
        return read_spill(answer, out, room);
    if (answer->gaps_read == answer->gaps.length / sizeof(struct gap))
        return read_text(answer, answer->text.length, out, room);
    struct gap *gap = (struct gap *)answer->gaps.data + answer->gaps_read;
    if (answer->text_read < gap->offset)
        return read_text(answer, gap->offset, out, room);
    if (room >= NUMBER_ROOM)
        return read_gap(answer, gap, out, room);
    answer->spill_length = read_gap(answer, gap, answer->spill, sizeof answer->spill);
    return read_spill(answer, out, room);
}

size_t answer_read(struct answer *answer, char *out, size_t room)
{
    size_t written = 0;
    for (size_t length = 1; length && written < room; written += length)
        length = read_some(answer, out + written, room - written);
    return written;
}
