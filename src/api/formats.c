#include "formats.h"

#include "hints.h"
#include "syntax.h"

#include <stdio.h>

static bool write_text(struct call *call, const char *text, struct problem *problem)
{
    return buffer_append(&call->answer.text, text, strlen(text)) ||
           refuse_for_memory(problem, call->pending.account);
}

static bool answer_game(struct call *call, const struct text *text, struct problem *problem)
{
    if (!game_answer(&call->game, text, &call->answer, problem))
        return false;
    call->games_solved++;
    call->stones_solved += call->game.document.lifted.count;
    game_reset(&call->game);
    return true;
}

static bool check_count(const struct call *call, struct problem *problem)
{
    return call->games_solved + call->games_refused < MAX_GAMES ||
           refuse(problem, PROBLEM_TOO_LARGE, "a request holds at most %d games; split it",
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

static bool check_not_blank(const struct document *document, struct text *text,
                            struct problem *problem)
{
    return !is_blank(document, text) ||
           refuse_at(problem, text->end_offset, PROBLEM_MALFORMED_JSON,
                     "the body is empty; send %s", document->schema->example);
}

static bool check_nothing_follows(struct document *document, const struct text *text,
                                  struct problem *problem)
{
    if (text->at == text->end)
        return true;
    syntax_refuse(document, text, false, problem);
    if (problem->offset == text_offset(text, text->at) && *text->at && strchr("[{", *text->at)) {
        refuse_at(problem, problem->offset, PROBLEM_MALFORMED_JSON,
                  "more text follows the first JSON value");
        problem->sign = SIGN_MORE_TEXT;
    }
    return false;
}

/* A game that has the body, or its line, to itself. */
static bool read_lone_game(struct call *call, struct text *text, struct problem *problem)
{
    struct document *document = &call->game.document;
    const enum progress progress = game_read(&call->game, text, problem);
    if (progress == PROGRESS_HUNGRY ||
        (progress == PROGRESS_ENDED && check_nothing_follows(document, text, problem) &&
         answer_game(call, text, problem)))
        return true;
    if (problem_status(problem) == STATUS_400)
        hint_route(call->format, document, problem);
    return false;
}

/* Moves a game's problem to where that game lies in the batch. Returns false. */
static bool locate_in_batch(struct call *call, struct problem *problem)
{
    const struct lifted *games = &call->batch.lifted;
    if (problem_status(problem) != STATUS_400)
        return false;
    if (games->count == 0 && call->game.document.first != '{') /* the batch may be a row */
        hint_route(call->format, &call->game.document, problem);
    const struct problem alone = *problem;
    sprintf(problem->detail, "games[%zu]", games->count);
    problem_add(problem, ": ", alone.detail);
    return problem->located == LOCATED_BY_POINTER &&
           problem_point_into(problem, games->name, games->count);
}

/* Reads until the batch's array or the text ends. */
static bool read_games(struct call *call, struct text *text, struct problem *problem)
{
    struct lifted *games = &call->batch.lifted;
    while (call->in_games) {
        if (!check_count(call, problem))
            return problem_point_at(problem, *games->name ? games->name : NULL);
        const enum progress progress = game_read(&call->game, text, problem);
        if (progress == PROGRESS_HUNGRY)
            return true;
        const char next = *text->at;
        if (progress == PROGRESS_FAILED ||
            !(next == ',' || next == ']'
                  ? answer_game(call, text, problem)
                  : syntax_refuse(&call->game.document, text, false, problem)))
            return locate_in_batch(call, problem);
        games->count++;
        call->in_games = next == ',';
        text->at += call->in_games;
    }
    return true;
}

static bool read_batch(struct call *call, struct text *text, struct problem *problem)
{
    struct document *batch = &call->batch;
    enum progress progress = PROGRESS_ARRAY;
    while (progress == PROGRESS_ARRAY) {
        if (!read_games(call, text, problem))
            return false;
        progress = call->in_games ? PROGRESS_HUNGRY : document_read(batch, text, problem);
        if (progress == PROGRESS_ARRAY) {
            call->in_games = *text->at != ']';
            call->game.document.outer_depth = batch->depth;
            if (!write_text(call, call->in_games ? "{\"results\":[" : "{\"results\":[]", problem))
                return false;
        }
    }
    unsigned options;
    if (progress == PROGRESS_HUNGRY)
        return true;
    if (progress == PROGRESS_ENDED && check_nothing_follows(batch, text, problem) &&
        syntax_judge(batch, "", text, &options, problem))
        return write_text(call, "}\n", problem);
    hint_route(call->format, batch, problem);
    return false;
}

/* `line` is a whole line, or a part of one. Only a limit fails the request. */
static bool read_line(struct call *call, struct text *line, struct problem *problem)
{
    if (call->line_refused || is_blank(&call->game.document, line))
        return true;
    if (!check_count(call, problem))
        return false;
    if (read_lone_game(call, line, problem))
        return true;
    if (problem_status(problem) != STATUS_400)
        return false;
    game_reset(&call->game);
    call->line_refused = true;
    call->games_refused++;
    problem->line = call->lines_read + 1;
    return problem_write(problem, &call->answer.text) ||
           refuse_for_memory(problem, call->pending.account);
}

static bool read_lines(struct call *call, struct text *text, struct problem *problem)
{
    for (char *newline; (newline = memchr(text->at, '\n', (size_t)(text->end - text->at)));) {
        char *end = newline > text->at && newline[-1] == '\r' ? newline - 1 : newline;
        *end = '\0';
        struct text line = {text->at, end, text_offset(text, end), true};
        if (!read_line(call, &line, problem))
            return false;
        call->lines_read++;
        call->line_refused = false;
        text->at = newline + 1;
        text->end_offset = (size_t)(text->end - text->at);
    }
    const bool going_on = read_line(call, text, problem);
    if (call->line_refused)
        text->at = text->end;
    return going_on;
}

bool format_read(struct call *call, struct text *text, struct problem *problem)
{
    if (call->format == FORMAT_LINES)
        return read_lines(call, text, problem);
    if (call->format == FORMAT_BATCH)
        return check_not_blank(&call->batch, text, problem) && read_batch(call, text, problem);
    return check_not_blank(&call->game.document, text, problem) &&
           read_lone_game(call, text, problem);
}
