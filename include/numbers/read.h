/*
 * Stones from JSON text, exactly. The text must end in a NUL, the first of TEXT_PADDING bytes that
 * may be read, which spares a check on every byte. Nothing here allocates or keeps state.
 */
#ifndef NUMBERS_READ_H
#define NUMBERS_READ_H

#include <stdint.h>

enum { TEXT_PADDING = 80, ROW_OVERRUN = 32 };

enum stone_verdict {
    STONE_OK,
    STONE_MALFORMED, /* not a JSON number */
    STONE_FRACTION,  /* not exactly whole */
    STONE_TOO_BIG,   /* whole, but its magnitude is past INT64_MAX */
};

/* Reads the JSON number that starts at *at and, unless it is malformed, moves *at past it. */
enum stone_verdict stone_read(const char **at, int64_t *stone);

/* A place in an array's text, just after its bracket or a comma, and room for its stones. */
struct row_cursor {
    const char *at;
    const char *end;
    int64_t *out;
    int64_t *out_end; /* a reader pauses past this, but may write ROW_OVERRUN stones further */
};

enum row_status {
    ROW_CLOSED,  /* read a last stone; `at` is on the closing bracket */
    ROW_PAUSED,  /* ran out of text or room between elements; call again with more */
    ROW_STOPPED, /* `at` is on something other than a stone followed by a comma or bracket */
};

/*
 * The code that reads rows, in one version for each kind of CPU. Users know it as the "kernel".
 * Readers differ in speed alone: the portable one defines the result.
 */
struct row_reader {
    const char *name;
    enum row_status (*read_row)(struct row_cursor *row);
};

enum row_status row_read_portable(struct row_cursor *row);
/* On x86-64 only. */
enum row_status row_read_avx2(struct row_cursor *row);
enum row_status row_read_avx512(struct row_cursor *row);

/* Takes "auto", "portable", "avx2" or "avx512". NULL if there is no such reader for this CPU. */
const struct row_reader *row_reader_find(const char *name);

static inline const char *skip_json_space(const char *at)
{
    for (; *at <= ' '; at++) {
        while (*at == ' ')
            at++;
        if (*at != '\n' && *at != '\t' && *at != '\r')
            break;
    }
    return at;
}

#endif
