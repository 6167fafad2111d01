/*
 * The JSON of an answer, which holds only fixed names and 64-bit numbers. A long table is not kept
 * as text: it is measured now, for Content-Length, and printed piece by piece as it is sent.
 */
#ifndef API_ANSWER_H
#define API_ANSWER_H

#include "game/solver.h"
#include "runtime/buffer.h"

/* Starts zeroed but for the buffers' account. */
struct answer {
    struct buffer text;
    struct buffer gaps; /* the long tables, and where in the text each belongs */
    size_t gap_bytes;   /* what they add to its length; at 0, the text is the whole answer */

    /* How far answer_read has come. */
    size_t text_read;
    size_t gaps_read;
};

/* `table` is dp without its last 0; the answer takes a long one. Fails only for want of memory. */
bool answer_add_game(struct answer *answer, const struct solution *solution, unsigned options,
                     struct buffer *table, const uint8_t *moves, char separator);

/* Writes the next piece and returns its length. `room` must be NUMBER_ROOM, or all that is left. */
size_t answer_read(struct answer *answer, char *out, size_t room);

void answer_free(struct answer *answer);

#endif
