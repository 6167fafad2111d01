/* The three ways to find games in a body: the whole of it, a batch's elements, or its lines. */
#include "reader.h"

#include <stdio.h>

typedef bool step(struct call *call);

static bool write_text(struct call *call, const char *text)
{
    return buffer_append(&call->answer.text, text, strlen(text));
}

static bool check_count(struct call *call)
{
    return call->games_solved + call->games_refused < MAX_GAMES ||
           refuse(&call->problem, PROBLEM_TOO_LARGE, "a request holds at most %d games; split it",
                  MAX_GAMES);
}

/* Skips what may come before a body's or a line's value. Returns whether there is nothing else. */
static bool is_blank(const struct document *document, struct text *text)
{
    if (document->ink > 0)
        return false;
    if (text_offset(text, text->at) == 0 && memcmp(text->at, "\xEF\xBB\xBF", 3) == 0)
        text->at += 3;
    text->at = skip_json_space(text->at);
    return text->at == text->end;
}

static bool check_nothing_follows(const struct text *text)
{
    if (*text->at != '[' && *text->at != '{')
        return text->at == text->end || hint_syntax(text, text->at, ' ');
    MALFORMED(text, text->at, "more text follows the first JSON value");
    text->problem->sign = SIGN_MORE_TEXT;
    return false;
}

/* Reads until the value or the text ends. */
static inline bool read_value(struct call *call, struct document *document, step *lift)
{
    if (!document->lifting && !document_read(document, &call->text))
        return false;
    return !document->lifting ||
           (lift(call) && (document->lifting || document_read(document, &call->text)));
}

/* A game or a batch that has the body, or its line, to itself. */
static inline bool read_alone(struct call *call, struct document *document, step *lift,
                              step *finish)
{
    if (read_value(call, document, lift) &&
        (!document->ended || (check_nothing_follows(&call->text) && finish(call))))
        return true;
    if (syntax_find_first_fault(document, &call->problem))
        hint_route(call->format, document->first, &call->problem);
    return false;
}

static bool finish_game(struct call *call)
{
    return game_answer(call, '\n');
}

/* Moves a game's problem to where that game lies in the batch. Returns false. */
static bool locate_in_batch(struct call *call)
{
    const struct lifted *games = &call->batch.lifted;
    struct problem *problem = &call->problem;
    if (!syntax_find_first_fault(&call->game, problem))
        return false;
    if (games->count > 0 || call->game.first == '{') /* so the batch is not one game's row */
        problem->sign = SIGN_NONE;
    const struct problem alone = *problem;
    sprintf(problem->detail, "games[%zu]", games->count);
    problem_add(problem, ": ", alone.detail);
    return problem->has_pointer && problem_point_into(problem, games->name, games->count);
}

static bool lift_games(struct call *call)
{
    struct document *batch = &call->batch, *game = &call->game;
    struct text *text = &call->text;
    game->outer_depth = batch->depth;
    batch->lifting = batch->lifted.count > 0 || game->ink > 0 || *text->at != ']';
    while (batch->lifting) {
        if (!check_count(call))
            return problem_point_at(&call->problem,
                                    *batch->lifted.name ? batch->lifted.name : NULL);
        if (!read_value(call, game, game_lift_row))
            return locate_in_batch(call);
        if (!game->ended)
            break;
        const char next = *text->at;
        if (!(next == ',' || next == ']' ? game_answer(call, next)
                                         : hint_syntax(text, text->at, ' ')))
            return locate_in_batch(call);
        batch->lifted.count++;
        batch->lifting = next == ',';
        text->at += batch->lifting;
    }
    return true;
}

static bool finish_batch(struct call *call)
{
    return syntax_judge(&call->batch, "", &call->text) &&
           write_text(call, call->games_solved ? "}\n" : "]}\n");
}

/* The text is a whole line, or a part of one. Only a limit fails the request. */
static bool read_line(struct call *call)
{
    if (call->line_refused || is_blank(&call->game, &call->text))
        return true;
    if (check_count(call) && read_alone(call, &call->game, game_lift_row, finish_game))
        return true;
    if (problems[call->problem.code].status != STATUS_400)
        return false;
    document_reset(&call->game);
    call->line_refused = true;
    call->games_refused++;
    call->problem.line = call->lines_read + 1;
    const bool written = problem_write(&call->problem, &call->answer.text);
    problem_clear(&call->problem);
    return written;
}

static bool read_lines(struct call *call)
{
    struct text all = call->text;
    for (char *newline; (newline = memchr(all.at, '\n', (size_t)(all.end - all.at)));) {
        char *end = newline > all.at && newline[-1] == '\r' ? newline - 1 : newline;
        *end = '\0';
        call->text = (struct text){all.at, end, text_offset(&all, end), true, all.problem};
        if (!read_line(call))
            return false;
        call->lines_read++;
        call->line_refused = false;
        all.at = newline + 1;
        all.end_offset = (size_t)(all.end - all.at);
    }
    call->text = all;
    const bool going_on = read_line(call);
    if (call->line_refused)
        call->text.at = all.end;
    return going_on;
}

bool format_read(struct call *call)
{
    if (call->format == FORMAT_LINES)
        return read_lines(call);
    struct document *document = call->format == FORMAT_BATCH ? &call->batch : &call->game;
    if (is_blank(document, &call->text))
        return MALFORMED(&call->text, call->text.end, "the body is empty; send %s",
                         document->schema->example);
    if (call->format == FORMAT_GAME)
        return read_alone(call, document, game_lift_row, finish_game);
    return (call->answer.text.length || write_text(call, "{\"results\":[")) &&
           read_alone(call, document, lift_games, finish_batch);
}
