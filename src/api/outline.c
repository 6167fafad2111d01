#include "api/outline.h"

#include "frame.h"
#include "token.h"

enum {
    BATCH_DEPTH = 2,                /* of the games, inside {"games":[ */
    GAME_TOKENS = 20,               /* a game with every member, and the comma after it */
    RUN_TOKENS = 4 * MAX_DEPTH + 8, /* more than valid JSON has between two commas */
};

/* The text being read, which runs to a comma or to the end of the body. */
struct scan {
    struct outline *outline;
    struct problem *problem;
    const char *start; /* at outline->read_bytes in the body */
    const char *at;
    const char *end;
    struct frame game;       /* as much of the latest game as lies in this text */
    size_t game_first_token; /* the token count at its start */
};

void outline_init(struct outline *outline, struct account *account, const struct kernel *kernel,
                  bool batch)
{
    *outline =
        (struct outline){.batch = batch, .text.account = account, .origins.account = account};
    rows_init(&outline->rows, account, kernel);
}

void outline_free(struct outline *outline)
{
    buffer_free(&outline->text);
    buffer_free(&outline->origins);
    rows_free(&outline->rows);
}

static size_t body_offset(const struct scan *scan)
{
    return scan->outline->read_bytes + (size_t)(scan->at - scan->start);
}

static bool out_of_memory(const struct scan *scan)
{
    return refuse_for_memory(scan->problem, scan->outline->text.account);
}

__attribute__((always_inline)) static inline bool emit(struct scan *scan, const char *token,
                                                       size_t length)
{
    struct outline *outline = scan->outline;
    const struct origin origin = {outline->text.length, body_offset(scan)};
    char *out = buffer_reserve(&outline->text, length + 1);
    if (!out || !buffer_append(&outline->origins, &origin, sizeof origin))
        return out_of_memory(scan);
    out = mempcpy(out, token, length);
    *out++ = ' ';
    buffer_commit(&outline->text, out);
    outline->token_count++;
    outline->value_count += *token != ',' && *token != ':' && *token != ']' && *token != '}';
    return true;
}

static bool close_container(struct scan *scan)
{
    struct outline *outline = scan->outline;
    if (--outline->depth < BATCH_DEPTH)
        scan->game.start = NULL;
    return emit(scan, &outline->closers[outline->depth], 1);
}

static bool end_row(struct scan *scan)
{
    scan->outline->in_row = false;
    return rows_end(&scan->outline->rows, false) || out_of_memory(scan);
}

static bool read_stones(struct scan *scan)
{
    struct rows *rows = &scan->outline->rows;
    if (rows->open_length == 0 && *scan->at == ']')
        return end_row(scan);

    enum row_status status;
    if (!rows_read(rows, &scan->at, scan->end, &status))
        return out_of_memory(scan);
    if (status == ROW_PAUSED)
        return true;
    if (!end_row(scan))
        return false;
    if (status == ROW_STOPPED)
        return emit(scan, "0", 1) && emit(scan, ",", 1); /* the stand-in */
    scan->game.row_end = scan->at - 1;
    return close_container(scan);
}

/* More than a valid request has. */
static size_t most_tokens(const struct outline *outline)
{
    return (outline->batch ? MAX_GAMES + 2 : 2) * (size_t)GAME_TOKENS;
}

/* After a game and its comma: takes the games like it. Any with a fault is left to be outlined. */
static bool read_repeats(struct scan *scan)
{
    struct outline *outline = scan->outline;
    const size_t tokens = outline->token_count - scan->game_first_token;
    struct frame game = scan->game;
    game.end = scan->at;
    while (game.start && game.row_end && outline->token_count + tokens <= most_tokens(outline) &&
           frame_find_next(&game, scan->end)) {
        const char *at = game.row;
        enum row_status status;
        if (!rows_read(&outline->rows, &at, scan->end, &status))
            return out_of_memory(scan);
        if (status != ROW_CLOSED) {
            rows_drop_open(&outline->rows);
            break;
        }
        if (!rows_end(&outline->rows, true))
            return out_of_memory(scan);
        outline->token_count += tokens;
        scan->at = game.end;
    }
    scan->game = (struct frame){.start = scan->at};
    scan->game_first_token = outline->token_count;
    return true;
}

static bool open_container(struct scan *scan, char opener)
{
    struct outline *outline = scan->outline;
    if (outline->depth == MAX_DEPTH)
        return refuse_at(scan->problem, body_offset(scan), PROBLEM_MALFORMED_JSON,
                         "the body is nested more than %d deep; a row is one flat array",
                         MAX_DEPTH);
    /* A row is a game or a member of one. */
    const size_t game_depth = outline->batch ? BATCH_DEPTH : 0;
    outline->in_row =
        opener == '[' && (outline->depth == game_depth || outline->depth == game_depth + 1);
    if (outline->in_row)
        scan->game = (struct frame){.start = scan->game.start, .row = scan->at + 1};
    outline->closers[outline->depth++] = opener == '[' ? ']' : '}';
    return emit(scan, &opener, 1);
}

/* Ends the outline here. What it holds is enough to name a fault, so the rest is never read. */
static bool cut(struct scan *scan)
{
    scan->outline->cut = true;
    while (scan->outline->depth > 0)
        if (!close_container(scan))
            return false;
    return true;
}

static bool take_mark(struct scan *scan, char mark)
{
    struct outline *outline = scan->outline;
    if (mark == '[' || mark == '{')
        return open_container(scan, mark);
    if (mark == ',' || mark == ':')
        return emit(scan, &mark, 1);
    if (outline->depth > 0 && mark == outline->closers[outline->depth - 1])
        return close_container(scan);
    return emit(scan, &mark, 1) && cut(scan);
}

/* No string is valid as a value, so a stand-in does. As a name, it could not be quoted back. */
static bool take_unfit_string(struct scan *scan)
{
    const struct outline *outline = scan->outline;
    const char *text = outline->text.data;
    if (outline->depth == 0 || outline->closers[outline->depth - 1] == ']' ||
        text[outline->text.length - 2] == ':')
        return emit(scan, "\"\"", 2) && cut(scan);
    return refuse_at(
        scan->problem, body_offset(scan), PROBLEM_INVALID_REQUEST,
        "a name has over %d bytes or holds \\u0000, unlike any member's; look for a missing quote",
        QUOTED_BYTES);
}

static bool take_token(struct scan *scan, const struct token *token)
{
    struct outline *outline = scan->outline;
    /* With too many tokens, stop at a comma, where closing up leaves JSON. */
    if (outline->token_count > most_tokens(outline) + (*token->start == ',' ? 0 : RUN_TOKENS))
        return cut(scan);

    if (token->kind == TOKEN_MARK)
        return take_mark(scan, *token->start);
    if (token->kind == TOKEN_UNFIT_STRING)
        return take_unfit_string(scan);
    if (token->kind == TOKEN_TEXT)
        return emit(scan, token->start, token->length);
    if (token->verdict != STONE_OK && outline->bad_number_verdict == STONE_OK) {
        outline->bad_number_verdict = token->verdict;
        token_excerpt(token, outline->bad_number);
    }
    return emit(scan, "0", 1);
}

static bool read_tokens(struct scan *scan)
{
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
    struct outline *outline = scan->outline;
    if (body_offset(scan) == 0 && scan->end - scan->at >= 3 &&
        !memcmp(scan->at, byte_order_mark, 3))
        scan->at += 3;

    while (!outline->cut && scan->at < scan->end &&
           (scan->at = skip_json_space(scan->at)) < scan->end) {
        if (outline->in_row) {
            if (!read_stones(scan))
                return false;
            continue;
        }
        struct token token = {.start = scan->at, .end = scan->end, .offset = body_offset(scan)};
        if (!token_read(&token, scan->problem))
            return false;
        if (token.kind == TOKEN_UNFINISHED_STRING)
            break;
        if (outline->depth == 0 && outline->text.length > 0)
            return refuse_at(scan->problem, token.offset, PROBLEM_MALFORMED_JSON,
                             "more text follows the first JSON value; send one request, with all "
                             "of its stones in square brackets");
        if (!take_token(scan, &token))
            return false;
        scan->at += token.length;
        if (outline->batch && outline->depth == BATCH_DEPTH && *token.start == ',' &&
            !read_repeats(scan))
            return false;
    }
    return true;
}

bool outline_read(struct outline *outline, const char **at, const char *end,
                  struct problem *problem)
{
    struct scan scan = {
        .outline = outline, .problem = problem, .start = *at, .at = *at, .end = end};
    if (!read_tokens(&scan))
        return false;
    outline->read_bytes = body_offset(&scan);
    *at = outline->cut ? end : scan.at;
    return true;
}

bool outline_check_complete(const struct outline *outline, struct problem *problem)
{
    const size_t offset = outline->read_bytes;
    if (outline->depth > 0)
        return refuse_at(problem, offset, PROBLEM_MALFORMED_JSON,
                         "the body is cut short; it ends before a closing %c",
                         outline->closers[outline->depth - 1]);
    if (outline->text.length == 0)
        return refuse_at(problem, offset, PROBLEM_MALFORMED_JSON,
                         "the body is empty; send JSON such as %s",
                         outline->batch ? "{\"games\":[[1,2,3,7]]}" : "{\"stoneValue\":[1,2,3,7]}");
    return true;
}
