#include "api/call.h"

#include "pieces.h"
#include "schema.h"
#include "tree.h"

/* A walk over the games, repeats included. The n-th game's stones are the outline's n-th row. */
struct walk {
    struct call *call;
    struct problem *problem;
    struct game game;
    struct buffer moves; /* scratch for the solver */
};

void call_set_up(void)
{
    tree_install_hooks();
}

void call_init(struct call *call, struct account *account, const struct kernel *kernel,
               enum format format)
{
    call->format = format;
    call->pending = (struct buffer){.account = account};
    outline_init(&call->outline, account, kernel, format == FORMAT_BATCH);
    answer_init(&call->answer, account);
    call->games_solved = call->stones_solved = 0;
}

void call_free(struct call *call)
{
    buffer_free(&call->pending);
    outline_free(&call->outline);
    answer_free(&call->answer);
}

bool call_feed(struct call *call, const char *piece, size_t length, struct problem *problem)
{
    return call->format == FORMAT_NONE ||
           pieces_feed(&call->pending, &call->outline, piece, length, problem);
}

static bool out_of_memory(const struct walk *walk)
{
    return refuse_for_memory(walk->problem, walk->moves.account);
}

static bool write_text(struct walk *walk, const char *text)
{
    return answer_add_text(&walk->call->answer, text) || out_of_memory(walk);
}

static bool answer_game(struct walk *walk, const cJSON *node)
{
    struct call *call = walk->call;
    struct game *game = &walk->game;
    const struct outline *outline = &call->outline;
    const struct row row = rows_get(&outline->rows, call->games_solved);
    game->index = call->games_solved;
    game->row_length = row.length;
    if (!row.repeat && !schema_read_game(node, outline, game, walk->problem))
        return false;

    /* The table takes the place of the stones, and of the spare slot after each row. */
    int64_t *stones =
        (int64_t *)outline->rows.stones.data + call->stones_solved + call->games_solved;
    int64_t *table = game->extras.table ? stones : NULL;
    uint8_t *moves = game->extras.moves ? buffer_reserve(&walk->moves, game->row_length + 1) : NULL;
    if (game->extras.moves && !moves)
        return out_of_memory(walk);
    struct solved_game solved = {
        .extras = game->extras, .stone_count = game->row_length, .table = table, .moves = moves};
    if (!game_solve(stones, game->row_length, table, moves, &solved.solution))
        return schema_refuse_row_sum(game, walk->problem);

    call->games_solved++;
    call->stones_solved += game->row_length;
    return answer_add_game(&call->answer, &solved) || out_of_memory(walk);
}

static bool answer_batch(struct walk *walk, const cJSON *root)
{
    const struct rows *rows = &walk->call->outline.rows;
    const cJSON *games = schema_read_batch(root, rows->repeat_count, walk->problem);
    if (!games || !write_text(walk, "{\"results\":["))
        return false;
    walk->game.games_name = games->string;
    for (const cJSON *node = games->child; node;) {
        if (!answer_game(walk, node))
            return false;
        if (!rows_get(rows, walk->call->games_solved).repeat)
            node = node->next;
        if (node && !write_text(walk, ","))
            return false;
    }
    return write_text(walk, "]}");
}

bool call_finish(struct call *call, struct problem *problem)
{
    struct outline *outline = &call->outline;
    if (!pieces_finish(&call->pending, outline, problem))
        return false;

    struct buffer nodes = {.account = outline->text.account};
    struct walk walk = {.call = call, .problem = problem, .moves.account = nodes.account};
    const cJSON *root = tree_parse(outline, &nodes, problem);
    const bool answered = root &&
                          (outline->batch ? answer_batch(&walk, root) : answer_game(&walk, root)) &&
                          write_text(&walk, "\n");
    buffer_free(&walk.moves);
    buffer_free(&nodes);
    /* A slow reader holds only what its answer needs. */
    if (answered && answer_whole(&call->answer))
        outline_free(outline);
    return answered;
}
