/* One game: its row is lifted as it arrives, the rest is judged, and it is solved and forgotten. */
#include "reader.h"
#include "runtime/quote.h"

#define INT64_MAX_TEXT "9223372036854775807"

/* The least room that a kernel is given. It is refilled when it runs out. */
#define ROW_ROOM_BYTES 512
#define VERDICTS_BYTES (4 * KIB)

/* The kernel has stopped at an element. Numbers are judged here, and other values by cJSON. */
static bool leave_row(struct document *game, const struct text *text)
{
    const char *after = text->at;
    game->doubtful = *after && strchr("\"[{tfn", *after);
    if (game->doubtful)
        return true;

    int64_t stone;
    const enum stone_verdict verdict = stone_read(&after, &stone);
    if (verdict == STONE_MALFORMED || is_word_character(*after))
        return hint_syntax(text, text->at, game->lifted.count > 0 ? ',' : ' ');
    if (verdict == STONE_OK)
        return hint_syntax(text, skip_json_space(after), ' ');
    const struct excerpt number = excerpt(text->at, (size_t)(after - text->at), QUOTED_WORD_BYTES);
    if (verdict == STONE_FRACTION)
        return schema_refuse_stone(&game->lifted, PROBLEM_INVALID_STONE, number.text,
                                   "be a whole number", text->problem);
    return schema_refuse_stone(&game->lifted, PROBLEM_OUT_OF_RANGE, number.text,
                               "lie between -" INT64_MAX_TEXT " and " INT64_MAX_TEXT,
                               text->problem);
}

/* Leaves a spare slot after the stones, for dp[n]. */
bool game_lift_row(struct call *call)
{
    struct document *game = &call->game;
    struct buffer *stones = &call->stones;
    struct row_cursor row = {.at = call->text.at, .end = call->text.end};
    /* A guess at a short row's size, so that it need not grow. */
    const size_t guess = MIN(2 * (size_t)(row.end - row.at) + ROW_ROOM_BYTES, 4 * KIB);
    enum row_status status;
    stones->length = game->lifted.count * sizeof *row.out;
    do {
        if (!(row.out = buffer_reserve(stones, stones->length ? ROW_ROOM_BYTES : guess)))
            return false;
        row.out_end =
            (int64_t *)stones->data + stones->capacity / sizeof *row.out - ROW_OVERRUN - 1;
        status = call->kernel->read_row(&row);
        buffer_commit(stones, row.out);
    } while (status == ROW_PAUSED && row.at < row.end);

    game->lifted.count = stones->length / sizeof *row.out;
    game->lifting = status == ROW_PAUSED && !call->text.last;
    call->text.at = row.at;
    const bool empty = stones->length == 0 && *row.at == ']';
    return game->lifting || status == ROW_CLOSED || empty || leave_row(game, &call->text);
}

/* A good verdict is kept as this, and then the text that it was given on. */
struct verdict {
    unsigned length;
    unsigned options;
};

static bool judge(struct call *call)
{
    const struct buffer *rest = &call->game.rest;
    struct buffer *known = &call->verdicts;
    struct verdict verdict;
    for (size_t at = 0; at < known->length; at += sizeof verdict + verdict.length) {
        const char *record = (const char *)known->data + at;
        memcpy(&verdict, record, sizeof verdict);
        call->game.options = verdict.options;
        if (verdict.length == rest->length &&
            memcmp(record + sizeof verdict, rest->data, rest->length) == 0)
            return true;
    }
    if (!syntax_judge(&call->game, "", &call->text))
        return false;
    verdict = (struct verdict){(unsigned)rest->length, call->game.options};
    return call->format == FORMAT_GAME || /* no other game could use it */
           known->length + sizeof verdict + rest->length > VERDICTS_BYTES ||
           (buffer_append(known, &verdict, sizeof verdict) &&
            buffer_append(known, rest->data, rest->length));
}

bool game_answer(struct call *call, char separator)
{
    const struct lifted *row = &call->game.lifted;
    if (!judge(call))
        return false;
    const unsigned options = call->game.options;
    uint8_t *moves = NULL;
    if (options & OPTION_MOVES && !(moves = buffer_reserve(&call->moves, row->count + 1)))
        return false;

    int64_t *stones = call->stones.data; /* the table takes their place */
    struct solution best;
    if (!game_solve(stones, row->count, options & OPTION_TABLE ? stones : NULL, moves, &best)) {
        refuse(&call->problem, PROBLEM_OUT_OF_RANGE,
               "the stones' absolute values sum to more than " INT64_MAX_TEXT
               ", so 64 bits cannot hold the answer; send smaller stones");
        return problem_point_at(&call->problem, *row->name ? row->name : NULL);
    }
    call->games_solved++;
    call->stones_solved += row->count;
    document_reset(&call->game);
    return answer_add_game(&call->answer, &best, options, &call->stones, moves, separator);
}
