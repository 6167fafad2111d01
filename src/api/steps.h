/* The steps that read a body, by file. Each file uses only those that are listed above it. */
#ifndef API_STEPS_H
#define API_STEPS_H

#include "api/call.h"

/* For a step that most games of a large file never take. It is kept out of their loop. */
#define SELDOM __attribute__((noinline))

#define INT64_MAX_TEXT "9223372036854775807"

/*
 * tokens.c finds the ends of strings and ids. cJSON cannot do that for us: it accepts control
 * bytes, bad UTF-8 and bad escapes in a string, and ends one at \u0000.
 */

/* Whether it can be part of a number or a bare word, good or bad. */
static inline bool is_word_character(char c)
{
    const char lower = (char)(c | 0x20);
    return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '+' ||
           c == '.' || c == '_';
}

enum string_verdict {
    STRING_OK,
    STRING_HOLDS_NUL, /* it has the escape \u0000, but is otherwise good */
    STRING_TOO_LONG,  /* over LONGEST_STRING bytes */
    STRING_UNCLOSED,
    STRING_BAD_CHARACTER,
    STRING_BAD_ESCAPE,
    STRING_LONE_SURROGATE,
};

/* Scans the string that opens at `quote`. Sets *stop to its closing quote, or to its fault. */
enum string_verdict string_scan(const char *quote, const char *end, const char **stop);

/* Whether a good string is `name` in some letter case. If so, `spelling` gets it, unescaped. */
bool string_spells(const char *quote, const char *name, char spelling[ARRAY_NAME_SIZE]);

/* The end of the whole, valid id that starts at `at`; or NULL if there is none. */
const char *id_end(const char *at, const char *end);

/* hints.c words the refusals of bad text, and adds advice. No good request comes here. */

/* Refuses the text as malformed JSON at the place `at`, with a printf format and its arguments. */
#define refuse_malformed(text, at, ...)                                                            \
    refuse_at((text)->problem, text_offset(text, at), PROBLEM_MALFORMED_JSON, __VA_ARGS__)

/* Refuses the token that starts at `at`. `before` is the last byte of the previous one, or ' '. */
struct result refuse_token(const struct text *text, const char *at, char before);

/* Refuses the string that opens at text->at, for what string_scan has found at `stop`. */
struct result refuse_string(const struct text *text, enum string_verdict verdict, const char *stop);

/* Whether a body or line that starts at `at` starts as CSV does. */
bool starts_like_csv(const char *at);

/* Adds what to do with a refused document that seems to be in another format. */
void add_advice(enum format format, const struct document *document, struct problem *problem);

/* Adds to a 413 how many refused lines have helped to cause it, if any have. */
void add_refused_lines(size_t count, struct problem *problem);

/* outline.c has cJSON parse a document's outline. */

/*
 * Checks the outline by the schema, and sets the document's options. An unfinished outline is
 * first completed with `stand_in`, for a value that is yet to come, and its closing brackets.
 */
struct result outline_check(struct document *document, const char *stand_in,
                            const struct text *text);

/*
 * After a 400, the outline may hold an earlier syntax error, which only cJSON can see. That error
 * then replaces the problem. Returns the result to pass on, which is usually the one given.
 */
struct result outline_find_earlier_fault(struct document *document, struct result result,
                                         struct problem *problem);

/* document.c is next in the order. Its functions are declared in document.h. */

/* row.c reads stones. */

/*
 * Reads stones from the cursor into call->stones, after the `*count` that are there, until the row
 * or the text ends. Updates the count and the cursor's `at`.
 */
struct result row_read(struct call *call, struct row_cursor *cursor, size_t *count,
                       enum row_status *status);

/* Reads on in the row of call->game_document, and resumes that document at the row's end. */
struct result row_read_into_game(struct call *call);

/* layouts.c reads, in one step, a game that is written like an earlier one of the same request. */

/* Remembers how call->game_document is written. It must have passed outline_check. */
struct result layouts_remember(struct call *call);

/*
 * If the whole of the next game is in call->text and has a remembered layout, reads it: its stones
 * into call->stones, and the rest into `game`. Otherwise, even for want of memory,
 * it returns false with the text untouched, and the game is then read the long way.
 */
bool layouts_read(struct call *call, struct game *game);

/* game.c reads and answers one game, wherever in a body it stands. */

/* Reads on in call->text, until the game has ended or the text has run out. */
struct result game_read(struct call *call);
bool game_has_ended(const struct call *call);

/* Readies the call for its next game. */
void game_forget(struct call *call);

/* Solves the game that has ended, appends its answer and the `separator`, and forgets it. */
struct result game_answer(struct call *call, char separator);

/*
 * After a failure in a game, looks for an earlier fault and adds the game's id to the problem.
 * Returns the failure to pass on.
 */
struct result game_complete_problem(struct call *call, struct result failure);

/* body.c has what the three formats share, and reads a body that is one game. */

/* Skips a byte order mark and white space before a document. Returns whether it has one to read. */
bool skip_to_document(const struct document *document, struct text *text);

struct result refuse_empty_body(const struct document *document, const struct text *text);
struct result check_nothing_follows(const struct text *text);
struct result check_room_for_a_game(struct call *call);

/* Reads on in a game that has the body, or its line, to itself. Answers it once it has ended. */
struct result read_lone_game(struct call *call);

/* body.c, batch.c and lines.c each read call->text in one format, and answer the games in it. */
struct result read_game_body(struct call *call);
struct result read_batch_body(struct call *call);
struct result read_lines_body(struct call *call);

#endif
