/* The three ways to find games in a body: the whole of it, a batch's elements, or its lines. */
#ifndef API_FORMATS_H
#define API_FORMATS_H

#include "api/call.h"

/* Answers each game that ends in the text, which lies in call->pending. */
bool format_read(struct call *call, struct text *text, struct problem *problem);

#endif
