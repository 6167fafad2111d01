/*
 * The JSON of an answer, which holds only fixed names and 64-bit numbers. A long table is not kept
 * as text: it is measured now, for Content-Length, and printed piece by piece as it is sent.
 */
#ifndef API_ANSWER_H
#define API_ANSWER_H

#include "game/solver.h"
#include "numbers/print.h"
#include "runtime/buffer.h"

/* What a caller may ask for beyond the winner and the scores. */
struct extras {
    bool table;
    bool moves;
    bool openings;
};

struct solved_game {
    struct solution solution;
    struct extras extras;
    size_t stone_count;
    const int64_t *table; /* borrowed until the answer is freed */
    const uint8_t *moves;
};

struct answer {
    struct buffer text;
    struct buffer gaps; /* the long tables, and where in the text each belongs */
    size_t gap_bytes;

    /* How far answer_read has come. */
    size_t text_read;
    size_t gaps_read;
    char spill[NUMBER_ROOM]; /* the part of a number that the last piece had no room for */
    size_t spill_length;
};

void answer_init(struct answer *answer, struct account *account);

/* These fail only for want of memory. */
bool answer_add_text(struct answer *answer, const char *text);
bool answer_add_game(struct answer *answer, const struct solved_game *game);

size_t answer_length(const struct answer *answer);

/* The whole answer, if it has no long table; otherwise NULL, and answer_read gives it. */
const char *answer_whole(const struct answer *answer);

/* Writes the next piece, of any size. Returns its length, which is 0 only at the end. */
size_t answer_read(struct answer *answer, char *out, size_t room);

void answer_free(struct answer *answer);

#endif
