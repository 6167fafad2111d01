#include "api/answer.h"

#include "api/schema.h"
#include "numbers/print.h"

#include <sys/param.h>

enum {
    FIXED_ROOM = 384, /* for the winner, the scores, the openings and an ending */
    NUMBERS_AT_ONCE = 128,
    LONG_TABLE = 131072, /* a shorter one is printed at once, which spares measuring it first */
    TAIL_NUMBERS = NUMBER_ROOM / 2, /* of a long one too, so the printer has room behind its gap */
};

/* A table that is yet to be printed, each number with a comma, at an offset in the text. */
struct gap {
    size_t offset;
    struct buffer table;
    const int64_t *next;
    size_t left;
};

static size_t gap_count(const struct answer *answer)
{
    return answer->gaps.length / sizeof(struct gap);
}

void answer_free(struct answer *answer)
{
    for (size_t i = 0; i < gap_count(answer); i++)
        buffer_free(&((struct gap *)answer->gaps.data)[i].table);
    buffer_free(&answer->gaps);
    buffer_free(&answer->text);
    answer->gap_bytes = 0;
}

static inline char *put(char *out, const char *text)
{
    return mempcpy(out, text, strlen(text));
}

/* Each part takes the text's end so far, and returns the new end, with room after it, or NULL. */
static inline char *make_room(struct answer *answer, const char *end, size_t bytes)
{
    buffer_commit(&answer->text, end);
    return buffer_reserve(&answer->text, bytes + FIXED_ROOM);
}

static char *put_outcome(char *out, const struct solution *solution)
{
    /* Copied whole, since a branch on the winner is as good as random. */
    static const char winners[][8] = {"Bob", "Tie", "Alice"};
    const size_t winner = (size_t)(solution->lead >= 0) + (solution->lead > 0);
    out = put(out, "{\"winner\":\"");
    memcpy(out, winners[winner], sizeof *winners);
    out += solution->lead > 0 ? strlen("Alice") : strlen("Bob");
    out = number_print(put(out, "\",\"scoreDifference\":"), solution->lead);
    out = number_print(put(out, ",\"scores\":{\"alice\":"), solution->alice);
    return put(number_print(put(out, ",\"bob\":"), solution->bob), "}");
}

static char *put_table(struct answer *answer, char *out, struct buffer *table)
{
    const size_t count = table->length / sizeof(int64_t);
    const size_t streamed = count >= LONG_TABLE ? count - TAIL_NUMBERS : 0;
    const int64_t *numbers = table->data;
    out = put(out, ",\"dp\":[");
    if (streamed) {
        const struct gap gap = {(size_t)(out - (char *)answer->text.data), *table, numbers,
                                streamed};
        if (!buffer_append(&answer->gaps, &gap, sizeof gap))
            return NULL;
        *table = (struct buffer){.account = table->account};
        answer->gap_bytes += numbers_printed_length(numbers, streamed);
    }
    for (size_t done = streamed, some; done < count; done += some) {
        some = MIN(count - done, NUMBERS_AT_ONCE);
        if (!(out = make_room(answer, out, some * NUMBER_ROOM)))
            return NULL;
        out = numbers_print(out, numbers + done, some);
    }
    return put(out, "0]"); /* dp[n] */
}

static char *put_moves(struct answer *answer, char *out, const uint8_t *moves, size_t count)
{
    if (!(out = make_room(answer, out, 2 * count)))
        return NULL;
    out = put(out, ",\"moves\":[");
    for (size_t i = 0; i < count; i++) {
        *out++ = (char)('0' + moves[i]);
        *out++ = ',';
    }
    return put(count ? out - 1 : out, "]");
}

static char *put_openings(char *out, const struct solution *solution)
{
    out = put(out, ",\"openings\":[");
    for (size_t i = 0; i < solution->opening_count; i++) {
        out = number_print(put(out, i ? ",{\"take\":" : "{\"take\":"), (int64_t)i + 1);
        out = number_print(put(out, ",\"scoreDifference\":"), solution->openings[i]);
        out = put(out, "}");
    }
    return put(out, "]");
}

bool answer_add_game(struct answer *answer, const struct solution *solution, unsigned options,
                     struct buffer *table, const uint8_t *moves, char separator)
{
    char *out = buffer_reserve(&answer->text, FIXED_ROOM);
    if (out)
        out = put_outcome(out, solution);
    if (out && options & OPTION_TABLE)
        out = put_table(answer, out, table);
    if (out && options & OPTION_MOVES)
        out = put_moves(answer, out, moves, solution->move_count);
    if (!out)
        return false;
    if (options & OPTION_OPENINGS)
        out = put_openings(out, solution);
    *out++ = '}';
    *out++ = separator;
    buffer_commit(&answer->text, out);
    return true;
}

/* Writes from one source: the text before the next gap, or that gap. */
static size_t read_some(struct answer *answer, char *out, size_t room)
{
    struct gap *gap = answer->gaps_read < gap_count(answer)
                          ? (struct gap *)answer->gaps.data + answer->gaps_read
                          : NULL;
    if (gap && answer->text_read == gap->offset) {
        const size_t count = MIN(gap->left, room / NUMBER_ROOM);
        const char *end = numbers_print(out, gap->next, count);
        gap->next += count;
        gap->left -= count;
        answer->gaps_read += gap->left == 0;
        return (size_t)(end - out);
    }
    const size_t length = MIN(room, (gap ? gap->offset : answer->text.length) - answer->text_read);
    memcpy(out, (char *)answer->text.data + answer->text_read, length);
    answer->text_read += length;
    return length;
}

size_t answer_read(struct answer *answer, char *out, size_t room)
{
    size_t written = 0;
    for (size_t length = 1; length && written < room; written += length)
        length = read_some(answer, out + written, room - written);
    return written;
}
