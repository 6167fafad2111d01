/* Joins a body's pieces as they arrive, so that the outline never sees a split number or word. */
#ifndef API_PIECES_H
#define API_PIECES_H

#include "api/outline.h"

/* `pending` starts empty, and holds what has arrived but cannot be read yet. */
bool pieces_feed(struct buffer *pending, struct outline *outline, const char *piece, size_t length,
                 struct problem *problem);
bool pieces_finish(struct buffer *pending, struct outline *outline, struct problem *problem);

#endif
