/* One game: its row is lifted as it arrives, the rest is judged, and it is solved and forgotten. */
#ifndef API_GAME_H
#define API_GAME_H

#include "api/answer.h"
#include "api/document.h"
#include "numbers/read.h"

/* Serves each game of a request in turn. */
struct game {
    const struct kernel *kernel;
    bool alone; /* in its request, so its verdict is not worth keeping */
    struct document document;
    bool in_row;
    struct buffer stones;
    struct buffer moves;    /* the solver's scratch */
    struct buffer verdicts; /* on the rest of earlier games, which few differ in */
};

void game_init(struct game *game, struct account *account, const struct kernel *kernel, bool alone);
void game_reset(struct game *game);
void game_free(struct game *game);

/* As document_read, but it lifts the row itself. */
enum progress game_read(struct game *game, struct text *text, struct problem *problem);

/* Once it has ended: appends its answer, and the comma or bracket after it or else a line break. */
bool game_answer(struct game *game, const struct text *text, struct answer *answer,
                 struct problem *problem);

#endif
