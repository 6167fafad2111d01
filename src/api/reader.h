/* The steps that read a body. Each file uses only those above it. */
#ifndef API_READER_H
#define API_READER_H

#include "api/call.h"

/* Of a number or a bare word, good or bad. isalnum would cost a call for each byte. */
static inline bool is_word_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '+' || c == '.' || c == '_';
}

/* quoted.c: cJSON lets control bytes, bad UTF-8 and bad escapes through, and stops at a NUL. */

/* Finds the closing quote, the text's `end`, a fault, \u0000, or a byte past QUOTED_BYTES. */
const char *string_stop(const char *quote, const char *end);
/* Whether a good string is `name` in some letter case. `spelling` gets it unescaped, or else "". */
bool string_spells(const char *quote, const char *name, char *spelling);

/* hints.c names the likely cause of text that has been refused. No good request comes here. */

#define MALFORMED(text, at, ...)                                                                   \
    refuse_at((text)->problem, text_offset(text, at), PROBLEM_MALFORMED_JSON, __VA_ARGS__)

/* These two refuse the token `at`, and return false. `before` ends the token before it. */
bool hint_syntax(const struct text *text, const char *at, char before);
bool hint_string(const struct text *text, const char *at, const char *stop);
/* Adds where to send a body that seems meant for another route. `first` is its first byte. */
void hint_route(enum format format, char first, struct problem *problem);

/* syntax.c: cJSON's parse of what a document has kept. */

/* It writes past the rest: a short value, the missing brackets and a NUL. */
enum { SYNTAX_ROOM = MAX_DEPTH + 8 };

/* The last byte before `at` that is not white space, or a NUL. */
char ink_before(const char *start, const char *at);
/* Parses the rest, then `value`, then the brackets that it lacks, and checks that by the schema. */
bool syntax_judge(struct document *document, const char *value, const struct text *next);
/* After any failure: bad syntax in the rest came first. Returns whether the problem is a 400. */
bool syntax_find_first_fault(struct document *document, struct problem *problem);

/* game.c */

/* Reads until the row or the text ends. */
bool game_lift_row(struct call *call);
/* Solves a game that has ended, appends its answer and the `separator`, and forgets it. */
bool game_answer(struct call *call, char separator);

/* formats.c: answers each game that ends in call->text. */
bool format_read(struct call *call);

#endif
