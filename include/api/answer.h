/*
 * The JSON of an answer. Most of it is kept as text. A long dp table would take more memory as
 * text than as numbers, so it is deferred: only measured now, for Content-Length, and printed piece
 * by piece while the answer is sent.
 */
#ifndef API_ANSWER_H
#define API_ANSWER_H

#include "api/schema.h"
#include "api/text.h"
#include "game/solver.h"

/* A game that has passed its checks. Its stones lie elsewhere, and its texts are borrowed. */
struct game {
    struct span id; /* as it was sent; of length 0 if there is none */
    struct options options;
    const char *row_name; /* as the caller spelled it; empty for a bare array */
    size_t stone_count;
};

struct answer {
    struct buffer text;
    struct buffer deferred_tables; /* each knows where in the text it belongs */
    size_t deferred_bytes;         /* their length when printed */

    /* How far answer_next_piece has come. */
    size_t text_sent;
    size_t tables_sent;
};

void answer_init(struct answer *answer, struct account *account);
void answer_free(struct answer *answer);

/*
 * Appends one game's answer, and then the separator. Fails only for want of memory.
 *
 * `table` holds dp without its last 0, and `moves` the best game; each is read only if the game
 * asks for it. The answer takes over the memory of a long table, and leaves that buffer empty.
 */
bool answer_add_game(struct answer *answer, const struct game *game,
                     const struct solution *solution, struct buffer *table, const uint8_t *moves,
                     char separator);

static inline size_t answer_length(const struct answer *answer)
{
    return answer->text.length + answer->deferred_bytes;
}

/* An answer with deferred tables is not all in `text`. Fetch it with answer_next_piece. */
static inline bool answer_has_deferred_tables(const struct answer *answer)
{
    return answer->deferred_bytes > 0;
}

/*
 * Writes the next piece of the answer, and returns its length. To make progress, `room` must be at
 * least NUMBER_ROOM, or else hold all that is left.
 */
size_t answer_next_piece(struct answer *answer, char *out, size_t room);

#endif
