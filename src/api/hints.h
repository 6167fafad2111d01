/* Names the likely cause of text that has been refused. No good request comes here. */
#ifndef API_HINTS_H
#define API_HINTS_H

#include "api/document.h"
#include "quoted.h"

/* What a message quotes whole. */
bool is_word_character(char c);

/* These two refuse the token at text->at, and return false. `before` ends the token before it. */
bool hint_syntax(const struct text *text, char before, struct problem *problem);
bool hint_string(const struct text *text, struct string string, struct problem *problem);

/* Adds where to send a body that seems meant for another route. */
void hint_route(enum format format, const struct document *document, struct problem *problem);

#endif
