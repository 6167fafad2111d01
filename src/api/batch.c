/* A body that is a batch: a document whose array holds games. One bad game refuses them all. */
#include "steps.h"

#include <stdio.h>

static struct result append_to_answer(struct call *call, const char *text)
{
    return buffer_append(&call->answer.text, text, strlen(text)) ? ok() : out_of_memory();
}

/* What the whole body resembles, given a fault in its current element. */
static enum resemblance resemblance_of_body(const struct call *call)
{
    const struct array *games = &call->batch_document.array;
    const char first_byte = call->game_document.first_byte;
    const bool starts_bare_array = !*games->name && games->count == 0;
    const bool is_number = first_byte == '-' || (first_byte >= '0' && first_byte <= '9');
    return starts_bare_array && is_number ? RESEMBLES_ONE_GAME : RESEMBLES_NOTHING;
}

/* Makes the problem of a failed game say which game that is. Returns the failure to pass on. */
static struct result locate_in_batch(struct call *call, struct result failure)
{
    const struct array *games = &call->batch_document.array;
    struct problem *problem = &call->problem;
    failure = game_complete_problem(call, failure);
    if (!is_bad_request(failure, problem))
        return failure;

    char detail[sizeof problem->detail];
    memcpy(detail, problem->detail, sizeof detail);
    sprintf(problem->detail, "games[%zu]: ", games->count);
    problem_add(problem, "%s", detail);
    if (problem->has_pointer)
        problem_point_into_array(problem, games->name, games->count);
    problem->resemblance = resemblance_of_body(call);
    return failure;
}

/* Answers the game that has just ended. The comma or bracket after it goes into the answer too. */
static struct result answer_element(struct call *call)
{
    struct text *text = &call->text;
    const char separator = *text->at;
    if (separator != ',' && separator != ']')
        return refuse_token(text, text->at, ' ');
    const struct result result = game_answer(call, separator);
    if (failed(result))
        return result;
    call->batch_document.array.count++;
    if (separator == ',')
        text->at++;
    else
        document_resume(&call->batch_document, text);
    return ok();
}

/* Reads and answers games until the array or the text ends. */
static struct result read_games(struct call *call)
{
    struct document *batch = &call->batch_document;
    call->game_document.outer_depth = batch->depth;
    const bool before_first_game =
        batch->array.count == 0 && !document_has_started(&call->game_document);
    if (before_first_game && *call->text.at == ']') {
        document_resume(batch, &call->text);
        return append_to_answer(call, "]");
    }
    while (batch->state == DOCUMENT_IN_ARRAY) {
        struct result result = check_room_for_a_game(call);
        if (failed(result)) {
            problem_point_at_array(&call->problem, batch->array.name);
            return result;
        }
        result = game_read(call);
        if (failed(result))
            return locate_in_batch(call, result);
        if (!game_has_ended(call))
            break;
        result = answer_element(call);
        if (failed(result))
            return locate_in_batch(call, result);
    }
    return ok();
}

/* Reads on until the batch or the text ends. */
static struct result read_batch(struct call *call)
{
    struct document *batch = &call->batch_document;
    if (batch->state == DOCUMENT_OUTLINING) {
        const struct result result = document_read(batch, &call->text);
        if (failed(result) || batch->state != DOCUMENT_IN_ARRAY)
            return result;
    }
    const struct result result = read_games(call);
    if (failed(result) || batch->state == DOCUMENT_IN_ARRAY)
        return result;
    return document_read(batch, &call->text);
}

static struct result read_and_finish(struct call *call)
{
    struct document *batch = &call->batch_document;
    struct result result = read_batch(call);
    if (failed(result) || batch->state != DOCUMENT_ENDED)
        return result;
    result = check_nothing_follows(&call->text);
    if (failed(result))
        return result;
    result = outline_check(batch, "", &call->text);
    if (failed(result))
        return result;
    return append_to_answer(call, "}\n");
}

struct result read_batch_body(struct call *call)
{
    struct document *batch = &call->batch_document;
    const bool has_text = skip_to_document(batch, &call->text);
    if (!has_text)
        return refuse_empty_body(batch, &call->text);
    if (call->answer.text.length == 0) {
        const struct result started = append_to_answer(call, "{\"results\":[");
        if (failed(started))
            return started;
    }
    struct result result = read_and_finish(call);
    result = outline_find_earlier_fault(batch, result, &call->problem);
    if (is_bad_request(result, &call->problem))
        add_advice(FORMAT_BATCH, batch, &call->problem);
    return result;
}
