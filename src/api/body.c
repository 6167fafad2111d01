#include "steps.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool skip_to_document(const struct document *document, struct text *text)
{
    if (document_has_started(document))
        return true;
    const bool at_start = text_offset(text, text->at) == 0;
    if (at_start && memcmp(text->at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text->at += strlen(BYTE_ORDER_MARK);
    text->at = skip_json_space(text->at);
    return text->at < text->end;
}

struct result refuse_empty_body(const struct document *document, const struct text *text)
{
    return refuse_malformed(text, text->end, "the body is empty; send %s",
                            document->schema->example);
}

struct result check_nothing_follows(const struct text *text)
{
    if (text->at == text->end)
        return ok();
    if (*text->at != '[' && *text->at != '{')
        return refuse_token(text, text->at, ' ');
    const struct result refusal =
        refuse_malformed(text, text->at, "more text follows the first JSON value");
    text->problem->resemblance = RESEMBLES_SEVERAL_VALUES;
    return refusal;
}

struct result check_room_for_a_game(struct call *call)
{
    if (call->games_solved + call->games_refused < MAX_GAMES)
        return ok();
    const struct result refusal = refuse(&call->problem, PROBLEM_TOO_LARGE,
                                         "a request holds at most %d games; split it", MAX_GAMES);
    add_refused_lines(call->games_refused, &call->problem);
    return refusal;
}

static struct result read_and_answer(struct call *call)
{
    struct result result = game_read(call);
    if (failed(result) || !game_has_ended(call))
        return result;
    result = check_nothing_follows(&call->text);
    if (failed(result))
        return result;
    return game_answer(call, '\n');
}

struct result read_lone_game(struct call *call)
{
    struct result result = read_and_answer(call);
    if (!failed(result))
        return result;
    result = game_complete_problem(call, result);
    if (is_bad_request(result, &call->problem))
        add_advice(call->format, &call->game_document, &call->problem);
    return result;
}

struct result read_game_body(struct call *call)
{
    const bool has_text = skip_to_document(&call->game_document, &call->text);
    if (!has_text)
        return refuse_empty_body(&call->game_document, &call->text);
    return read_lone_game(call);
}
