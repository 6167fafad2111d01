#include "api/game.h"

#include "hints.h"
#include "runtime/excerpt.h"
#include "syntax.h"

#define INT64_MAX_TEXT "9223372036854775807"

/* The least room that a kernel is given. It is refilled when it runs out. */
#define ROW_ROOM_BYTES 512
#define VERDICTS_BYTES (4 * KIB)

void game_init(struct game *game, struct account *account, const struct kernel *kernel, bool alone)
{
    game->kernel = kernel;
    game->alone = alone;
    game->in_row = false;
    game->stones = game->moves = game->verdicts = (struct buffer){.account = account};
    document_init(&game->document, &game_schema, account);
}

void game_reset(struct game *game)
{
    document_reset(&game->document);
    game->in_row = false;
    game->stones.length = 0;
}

void game_free(struct game *game)
{
    buffer_free(&game->document.rest);
    buffer_free(&game->stones);
    buffer_free(&game->moves);
    buffer_free(&game->verdicts);
}

/* The kernel has stopped at an element. Numbers are judged here, and other values by cJSON. */
static bool leave_row(struct game *game, struct text *text, struct problem *problem)
{
    struct document *document = &game->document;
    const char *after = text->at;
    document->doubtful = *after && strchr("\"[{tfn", *after);
    if (document->doubtful)
        return true;

    int64_t stone;
    const enum stone_verdict verdict = stone_read(&after, &stone);
    if (verdict == STONE_MALFORMED || is_word_character(*after))
        return syntax_refuse(document, text, document->lifted.count > 0, problem);
    if (verdict == STONE_OK) {
        text->at = skip_json_space(after);
        return syntax_refuse(document, text, false, problem);
    }
    char number[EXCERPT_SIZE];
    excerpt(number, sizeof number, text->at, (size_t)(after - text->at));
    if (verdict == STONE_FRACTION)
        return schema_refuse_stone(&document->lifted, PROBLEM_INVALID_STONE, number,
                                   "be a whole number", problem);
    return schema_refuse_stone(&document->lifted, PROBLEM_OUT_OF_RANGE, number,
                               "lie between -" INT64_MAX_TEXT " and " INT64_MAX_TEXT, problem);
}

/* Reads until the row or the text ends. Leaves a spare slot after the stones, for dp[n]. */
static bool read_row(struct game *game, struct text *text, struct problem *problem)
{
    struct buffer *stones = &game->stones;
    struct row_cursor row = {.at = text->at, .end = text->end};
    /* A guess at a short row's size, so that it need not grow. */
    const size_t guess = MIN(2 * (size_t)(row.end - row.at) + ROW_ROOM_BYTES, 4 * KIB);
    enum row_status status;
    do {
        if (!(row.out = buffer_reserve(stones, stones->length ? ROW_ROOM_BYTES : guess)))
            return refuse_for_memory(problem, stones->account);
        row.out_end =
            (int64_t *)stones->data + stones->capacity / sizeof *row.out - ROW_OVERRUN - 1;
        status = game->kernel->read_row(&row);
        buffer_commit(stones, row.out);
    } while (status == ROW_PAUSED && row.at < row.end);

    game->document.lifted.count = stones->length / sizeof *row.out;
    game->in_row = status == ROW_PAUSED && !text->last;
    text->at = row.at;
    const bool empty = stones->length == 0 && *row.at == ']';
    return game->in_row || status == ROW_CLOSED || empty || leave_row(game, text, problem);
}

enum progress game_read(struct game *game, struct text *text, struct problem *problem)
{
    if (!game->in_row) {
        const enum progress progress = document_read(&game->document, text, problem);
        if (progress != PROGRESS_ARRAY)
            return progress;
    }
    if (!read_row(game, text, problem))
        return PROGRESS_FAILED;
    return game->in_row ? PROGRESS_HUNGRY : document_read(&game->document, text, problem);
}

/* A good verdict is kept as this, and then the text that it was given on. */
struct verdict {
    unsigned length;
    unsigned options;
};

static bool judge(struct game *game, const struct text *text, unsigned *options,
                  struct problem *problem)
{
    const struct buffer *rest = &game->document.rest;
    struct buffer *known = &game->verdicts;
    struct verdict verdict;
    for (size_t at = 0; at < known->length; at += sizeof verdict + verdict.length) {
        const char *record = (const char *)known->data + at;
        memcpy(&verdict, record, sizeof verdict);
        *options = verdict.options;
        if (verdict.length == rest->length &&
            memcmp(record + sizeof verdict, rest->data, rest->length) == 0)
            return true;
    }
    if (!syntax_judge(&game->document, "", text, options, problem))
        return false;
    if (game->alone || known->length + sizeof verdict + rest->length > VERDICTS_BYTES)
        return true;
    verdict = (struct verdict){(unsigned)rest->length, *options};
    return (buffer_append(known, &verdict, sizeof verdict) &&
            buffer_append(known, rest->data, rest->length)) ||
           refuse_for_memory(problem, known->account);
}

bool game_answer(struct game *game, const struct text *text, struct answer *answer,
                 struct problem *problem)
{
    const struct lifted *row = &game->document.lifted;
    struct solved_game solved;
    solved.table = &game->stones;
    solved.moves = NULL;
    if (!judge(game, text, &solved.options, problem))
        return false;

    int64_t *stones = game->stones.data; /* the table takes their place */
    if (solved.options & OPTION_MOVES &&
        !(solved.moves = buffer_reserve(&game->moves, row->count + 1)))
        return refuse_for_memory(problem, game->moves.account);
    if (!game_solve(stones, row->count, solved.options & OPTION_TABLE ? stones : NULL, solved.moves,
                    &solved.solution)) {
        refuse(problem, PROBLEM_OUT_OF_RANGE,
               "the stones' absolute values sum to more than " INT64_MAX_TEXT
               ", so 64 bits cannot hold the answer; send smaller stones");
        return problem_point_at(problem, *row->name ? row->name : NULL);
    }
    return answer_add_game(answer, &solved, (char)(*text->at ? *text->at : '\n')) ||
           refuse_for_memory(problem, game->moves.account);
}
