/* The three ways to find games in a body: as the whole of it, as a batch's elements, or as lines.
 */
#ifndef API_FORMATS_H
#define API_FORMATS_H

#include "api/call.h"

/* Answers each game that ends in the text, which lies in call->pending. */
bool format_read(struct call *call, struct text *text, struct problem *problem);

#endif
