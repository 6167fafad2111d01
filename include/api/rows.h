/* The stones of a request, row after row. Calls that add to them fail only for want of memory. */
#ifndef API_ROWS_H
#define API_ROWS_H

#include "numbers/read.h"
#include "runtime/buffer.h"

struct row {
    size_t length;
    bool repeat; /* its game is not in the outline, being like the one before */
};

struct rows {
    const struct kernel *kernel;
    struct buffer stones; /* of int64_t: each row, and a spare slot after it for dp[n] */
    struct buffer ended;  /* a struct row for each */
    size_t repeat_count;
    size_t open_length; /* the stones of the row that has not ended */
};

void rows_init(struct rows *rows, struct account *account, const struct kernel *kernel);
void rows_free(struct rows *rows);

/* Adds stones to the open row, moving *at past them. The text is as numbers/read.h asks. */
bool rows_read(struct rows *rows, const char **at, const char *end, enum row_status *status);

bool rows_end(struct rows *rows, bool repeat);
void rows_drop_open(struct rows *rows);

/* Past the last row, an empty one that is no repeat. */
static inline struct row rows_get(const struct rows *rows, size_t index)
{
    const struct row *ended = rows->ended.data;
    return index < rows->ended.length / sizeof *ended ? ended[index] : (struct row){0};
}

#endif
