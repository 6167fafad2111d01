/* A body in JSON Lines. A bad line gets its problem in place of an answer. */
#include "steps.h"

/* A file is taken to be in another format if this many games are refused before any is solved. */
enum { REFUSALS_OF_ANOTHER_FORMAT = 1000 };

/* Refuses the whole request with its first line's problem. */
static struct result refuse_format(struct call *call, struct result refusal)
{
    memcpy(&call->problem, call->first_problem.data, sizeof call->problem);
    problem_add(&call->problem, ". The first %d games were all refused, so the rest was not read",
                REFUSALS_OF_ANOTHER_FORMAT);
    return refusal;
}

/* Writes the line's problem into the answer, and goes on, unless the whole file seems wrong. */
SELDOM static struct result answer_with_problem(struct call *call, struct result refusal)
{
    game_forget(call);
    call->line_is_refused = true;
    call->games_refused++;
    call->problem.line = call->lines_read + 1;

    const bool all_are_refused = call->games_solved == 0;
    if (all_are_refused && call->games_refused == REFUSALS_OF_ANOTHER_FORMAT)
        return refuse_format(call, refusal);
    if (all_are_refused && call->games_refused == 1) {
        if (!buffer_append(&call->first_problem, &call->problem, sizeof call->problem))
            return out_of_memory();
    }
    return problem_write(&call->problem, &call->answer.text) ? ok() : out_of_memory();
}

/* call->text is a whole line, or a part of one. */
static struct result read_line(struct call *call)
{
    if (call->line_is_refused)
        return ok();
    const bool has_text = skip_to_document(&call->game_document, &call->text);
    if (!has_text)
        return ok();
    struct result result = check_room_for_a_game(call);
    if (failed(result))
        return result;
    result = read_lone_game(call);
    if (failed(result) && is_bad_request(result, &call->problem))
        return answer_with_problem(call, result);
    return result;
}

/* Splits the first line, which ends at `line_break`, off the text. Offsets restart after it. */
static struct text split_off_line(struct text *text, char *line_break)
{
    const bool has_carriage_return = line_break > text->at && line_break[-1] == '\r';
    char *end = has_carriage_return ? line_break - 1 : line_break;
    *end = '\0';
    const struct text line = {.at = text->at,
                              .end = end,
                              .end_offset = text_offset(text, end),
                              .last = true,
                              .problem = text->problem};
    text->at = line_break + 1;
    text->end_offset = (size_t)(text->end - text->at);
    return line;
}

/* `flatten` inlines the steps of a line into this loop, but for those that are marked SELDOM. */
__attribute__((flatten)) struct result read_lines_body(struct call *call)
{
    struct text unread = call->text;
    for (;;) {
        char *line_break = memchr(unread.at, '\n', (size_t)(unread.end - unread.at));
        if (!line_break)
            break;
        call->text = split_off_line(&unread, line_break);
        const struct result result = read_line(call);
        if (failed(result))
            return result;
        call->lines_read++;
        call->line_is_refused = false;
    }

    /* What is left is the start of a line, or a last line that has no break. */
    call->text = unread;
    const struct result result = read_line(call);
    if (call->line_is_refused)
        call->text.at = call->text.end;
    return result;
}
