/*
 * Each put_ function writes at `out` and returns the end of what it wrote. Those that take the
 * answer make their own room and return NULL for want of memory; the rest fit in FIXED_ROOM.
 */
#include "api/answer.h"

#include "numbers/print.h"

#include <sys/param.h>

enum {
    /*
     * Holds the id, the winner, the scores, the openings and the brackets, with nothing to spare.
     * Whatever else is written must call make_room first.
     */
    FIXED_ROOM = ID_SIZE + 400,
    NUMBERS_AT_ONCE = 128,
    /* A table shorter than this is printed at once, which spares measuring it first. */
    LONG_TABLE = 131072,
    /*
     * The last few numbers of a long table are never deferred. Printing a number needs NUMBER_ROOM,
     * and libmicrohttpd offers no more room than the answer has bytes left.
     */
    TAIL_NUMBERS = NUMBER_ROOM / 2,
};

/* Numbers that are yet to be printed, each with a comma behind it. */
struct deferred_table {
    size_t text_position; /* where they belong */
    struct buffer memory;
    const int64_t *next;
    size_t count_left;
};

static size_t deferred_count(const struct answer *answer)
{
    return answer->deferred_tables.length / sizeof(struct deferred_table);
}

void answer_init(struct answer *answer, struct account *account)
{
    *answer = (struct answer){.text.account = account, .deferred_tables.account = account};
}

void answer_free(struct answer *answer)
{
    struct deferred_table *tables = answer->deferred_tables.data;
    for (size_t i = 0; i < deferred_count(answer); i++)
        buffer_free(&tables[i].memory);
    buffer_free(&answer->deferred_tables);
    buffer_free(&answer->text);
    answer->deferred_bytes = 0;
}

static inline char *put_text(char *out, const char *text)
{
    return mempcpy(out, text, strlen(text));
}

static inline char *put_member(char *out, const char *before, int64_t number)
{
    return number_print(put_text(out, before), number);
}

/* Keeps the text up to `out`, and returns where that end now lies, with room after it; or NULL. */
static inline char *make_room(struct answer *answer, const char *out, size_t bytes)
{
    buffer_commit(&answer->text, out);
    return buffer_reserve(&answer->text, bytes + FIXED_ROOM);
}

static char *put_id(char *out, struct span id)
{
    out = put_text(out, "\"id\":");
    out = mempcpy(out, id.start, id.length);
    return put_text(out, ",");
}

/* Written without a branch, because the CPU cannot predict who wins. */
static char *put_winner(char *out, int64_t lead)
{
    static const char names[][8] = {"Bob", "Tie", "Alice"};
    const size_t winner = (size_t)(lead >= 0) + (size_t)(lead > 0);
    memcpy(out, names[winner], sizeof *names);
    return out + (lead > 0 ? strlen("Alice") : strlen("Bob")); /* "Tie" is as long as "Bob" */
}

static char *put_outcome(char *out, const struct solution *solution)
{
    out = put_text(out, "\"winner\":\"");
    out = put_winner(out, solution->lead);
    out = put_member(out, "\",\"scoreDifference\":", solution->lead);
    out = put_member(out, ",\"scores\":{\"alice\":", solution->alice);
    out = put_member(out, ",\"bob\":", solution->bob);
    return put_text(out, "}");
}

/* Takes over the table's memory, to print its first `count` numbers later, at the place `out`. */
static bool defer_table(struct answer *answer, const char *out, struct buffer *table, size_t count)
{
    const struct deferred_table deferred = {
        .text_position = (size_t)(out - (char *)answer->text.data),
        .memory = *table,
        .next = table->data,
        .count_left = count,
    };
    if (!buffer_append(&answer->deferred_tables, &deferred, sizeof deferred))
        return false;
    *table = (struct buffer){.account = table->account};
    answer->deferred_bytes += numbers_printed_length(deferred.next, count);
    return true;
}

static char *put_table(struct answer *answer, char *out, struct buffer *table)
{
    const int64_t *numbers = table->data;
    const size_t count = table->length / sizeof *numbers;
    size_t done = 0;
    out = put_text(out, ",\"dp\":[");
    if (count >= LONG_TABLE) {
        done = count - TAIL_NUMBERS;
        if (!defer_table(answer, out, table, done))
            return NULL;
    }
    while (done < count) {
        const size_t some = MIN(count - done, NUMBERS_AT_ONCE);
        out = make_room(answer, out, some * NUMBER_ROOM);
        if (!out)
            return NULL;
        out = numbers_print(out, numbers + done, some);
        done += some;
    }
    return put_text(out, "0]"); /* dp[n] */
}

static char *put_moves(struct answer *answer, char *out, const uint8_t *moves, size_t count)
{
    out = make_room(answer, out, 2 * count);
    if (!out)
        return NULL;
    out = put_text(out, ",\"moves\":[");
    for (size_t i = 0; i < count; i++) {
        *out++ = (char)('0' + moves[i]);
        *out++ = ',';
    }
    if (count > 0)
        out--; /* back over the last comma */
    return put_text(out, "]");
}

static char *put_openings(char *out, const struct solution *solution)
{
    out = put_text(out, ",\"openings\":[");
    for (size_t i = 0; i < solution->opening_count; i++) {
        if (i > 0)
            out = put_text(out, ",");
        out = put_member(out, "{\"take\":", (int64_t)i + 1);
        out = put_member(out, ",\"scoreDifference\":", solution->openings[i]);
        out = put_text(out, "}");
    }
    return put_text(out, "]");
}

bool answer_add_game(struct answer *answer, const struct game *game,
                     const struct solution *solution, struct buffer *table, const uint8_t *moves,
                     char separator)
{
    char *out = buffer_reserve(&answer->text, FIXED_ROOM);
    if (!out)
        return false;
    out = put_text(out, "{");
    if (game->id.length > 0)
        out = put_id(out, game->id);
    out = put_outcome(out, solution);
    if (game->options.include_dp)
        out = put_table(answer, out, table);
    if (!out)
        return false;
    if (game->options.include_moves)
        out = put_moves(answer, out, moves, solution->move_count);
    if (!out)
        return false;
    if (game->options.include_openings)
        out = put_openings(out, solution);
    out = put_text(out, "}");
    *out++ = separator;
    buffer_commit(&answer->text, out);
    return true;
}

static size_t print_deferred_table(struct answer *answer, struct deferred_table *table, char *out,
                                   size_t room)
{
    const size_t count = MIN(table->count_left, room / NUMBER_ROOM);
    const char *end = numbers_print(out, table->next, count);
    table->next += count;
    table->count_left -= count;
    if (table->count_left == 0)
        answer->tables_sent++;
    return (size_t)(end - out);
}

static size_t copy_text(struct answer *answer, size_t end_position, char *out, size_t room)
{
    const size_t length = MIN(room, end_position - answer->text_sent);
    memcpy(out, (char *)answer->text.data + answer->text_sent, length);
    answer->text_sent += length;
    return length;
}

/* Writes from one source only: the text before the next deferred table, or that table. */
static size_t write_next_part(struct answer *answer, char *out, size_t room)
{
    if (answer->tables_sent == deferred_count(answer))
        return copy_text(answer, answer->text.length, out, room);
    struct deferred_table *tables = answer->deferred_tables.data;
    struct deferred_table *next = &tables[answer->tables_sent];
    if (answer->text_sent < next->text_position)
        return copy_text(answer, next->text_position, out, room);
    return print_deferred_table(answer, next, out, room);
}

size_t answer_next_piece(struct answer *answer, char *out, size_t room)
{
    size_t written = 0;
    while (written < room) {
        const size_t length = write_next_part(answer, out + written, room - written);
        if (length == 0)
            break;
        written += length;
    }
    return written;
}
