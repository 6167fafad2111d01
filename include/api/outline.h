/*
 * Splits a body, as it arrives, into its stones and its outline: the same document with every row
 * emptied. The outline has a few tokens for each game, and is what cJSON parses.
 *
 *     {"stoneValue":[1,2,3],"includeDp":true}   ->   { "stoneValue" : [ ] , "includeDp" : true }
 *     [1,2,"x",4]                               ->   [ 0 , "x" , 0 ]
 *
 * As the second shows, a row that stops at something other than a stone keeps the rest behind one
 * stand-in, so that cJSON and the schema find and name its fault like any other. A game of a batch
 * that differs from the one before only in its stones is left out, and its row is marked.
 */
#ifndef API_OUTLINE_H
#define API_OUTLINE_H

#include "api/problem.h"
#include "api/rows.h"

enum {
    MAX_GAMES = 10000,
    MAX_DEPTH = 32,
};

/* Where a token of the outline came from. */
struct origin {
    size_t in_outline;
    size_t in_body;
};

struct outline {
    bool batch;

    struct rows rows;
    struct buffer text;    /* each token, and a space after it */
    struct buffer origins; /* a struct origin for each token */
    size_t token_count;    /* with those of the repeats */
    size_t value_count;    /* at least as many as cJSON will make nodes */
    bool cut;              /* given up early, since what it holds cannot be a valid request */

    /* The first number that is no stone. The outline shows every number as 0. */
    enum stone_verdict bad_number_verdict;
    char bad_number[EXCERPT_SIZE];

    size_t read_bytes; /* of the body */
    bool in_row;
    size_t depth;
    char closers[MAX_DEPTH];
};

void outline_init(struct outline *outline, struct account *account, const struct kernel *kernel,
                  bool batch);

/*
 * Reads the body's next text, which ends in a comma or has a NUL at `end`. Moves *at to the end, or
 * to a string that does not end there. After a failure, only free the outline.
 */
bool outline_read(struct outline *outline, const char **at, const char *end,
                  struct problem *problem);

/* Once all is read: fails if the body was empty or cut short. */
bool outline_check_complete(const struct outline *outline, struct problem *problem);

void outline_free(struct outline *outline);

#endif
