#include "steps.h"

SELDOM static struct result read_token_by_token(struct call *call)
{
    struct document *document = &call->game_document;
    if (document->state == DOCUMENT_OUTLINING) {
        const struct result result = document_read(document, &call->text);
        if (failed(result) || document->state != DOCUMENT_IN_ARRAY)
            return result;
    }
    const struct result result = row_read_into_game(call);
    if (failed(result) || document->state == DOCUMENT_IN_ARRAY)
        return result;
    return document_read(document, &call->text);
}

struct result game_read(struct call *call)
{
    if (!document_has_started(&call->game_document))
        call->matched_layout = layouts_read(call, &call->game);
    return call->matched_layout ? ok() : read_token_by_token(call);
}

bool game_has_ended(const struct call *call)
{
    return call->matched_layout || call->game_document.state == DOCUMENT_ENDED;
}

static struct span id_of(const struct document *document)
{
    return (struct span){document->id, document->id_length};
}

/* Has the outline of a game that was read token by token checked, and fills in call->game. */
SELDOM static struct result check_game(struct call *call)
{
    struct document *document = &call->game_document;
    const struct result result = outline_check(document, "", &call->text);
    if (failed(result))
        return result;
    call->game = (struct game){id_of(document), document->options, document->array.name,
                               document->array.count};
    const bool more_games_may_follow = call->format != FORMAT_GAME;
    return more_games_may_follow ? layouts_remember(call) : ok();
}

static struct result refuse_large_sum(const struct game *game, struct problem *problem)
{
    const struct result refusal =
        refuse(problem, PROBLEM_OUT_OF_RANGE,
               "the stones' absolute values sum to more than " INT64_MAX_TEXT
               ", so 64 bits cannot hold the answer; send smaller stones");
    problem_point_at_array(problem, game->row_name);
    return refusal;
}

static struct result solve_and_write(struct call *call, char separator)
{
    const struct game *game = &call->game;
    uint8_t *moves = NULL;
    if (game->options.include_moves) {
        moves = buffer_reserve(&call->moves, game->stone_count + 1);
        if (!moves)
            return out_of_memory();
    }
    int64_t *stones = call->stones.data;
    int64_t *table = game->options.include_dp ? stones : NULL; /* it overwrites the stones */
    struct solution solution;
    if (!game_solve(stones, game->stone_count, table, moves, &solution))
        return refuse_large_sum(game, &call->problem);
    if (!answer_add_game(&call->answer, game, &solution, &call->stones, moves, separator))
        return out_of_memory();
    return ok();
}

void game_forget(struct call *call)
{
    if (!call->matched_layout) /* a game that matched a layout has left the document as it was */
        document_reset(&call->game_document);
    call->matched_layout = false;
}

struct result game_answer(struct call *call, char separator)
{
    struct result result = call->matched_layout ? ok() : check_game(call);
    if (failed(result))
        return result;
    result = solve_and_write(call, separator);
    if (failed(result))
        return result;
    call->games_solved++;
    call->stones_solved += call->game.stone_count;
    game_forget(call);
    return ok();
}

SELDOM struct result game_complete_problem(struct call *call, struct result failure)
{
    struct problem *problem = &call->problem;
    failure = outline_find_earlier_fault(&call->game_document, failure, problem);
    const struct span id = call->matched_layout ? call->game.id : id_of(&call->game_document);
    if (is_bad_request(failure, problem) && id.length > 0) {
        memcpy(problem->id, id.start, id.length);
        problem->id[id.length] = '\0';
    }
    return failure;
}
