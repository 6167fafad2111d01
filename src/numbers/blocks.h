/*
 * What the vector readers share. They read a row in blocks of 64 bytes, each starting just after a
 * comma, so that no state passes from one to the next. A reader turns the bytes into bit masks, the
 * grammar is checked here on the masks, and the reader converts the stones. A block that holds
 * anything unusual goes to the portable reader instead.
 */
#ifndef NUMBERS_BLOCKS_H
#define NUMBERS_BLOCKS_H

#include "digits.h"
#include "numbers/read.h"

#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/param.h>

#define BITS __attribute__((target("bmi,bmi2,lzcnt,popcnt")))

enum {
    BLOCK_BYTES = 64,
    BLOCK_STONES = BLOCK_BYTES / 2, /* a digit and a comma each */
    STONE_BYTES = 16,               /* the longest stone that is not unusual, with its sign */
};

/* In every mask, bit i stands for byte i of the block. */
struct classes {
    uint64_t digits, spaces, zeros, commas, points, minuses, closers;
};

struct block {
    uint64_t starts;  /* the first byte of each stone */
    uint64_t ends;    /* the byte after its last digit */
    uint64_t signs;   /* the starts that are a minus */
    uint64_t wide;    /* some bit of each stone that is longer than 8 bytes */
    uint64_t unusual; /* the first such bit is where the text stops being plain stones */
};

/* Shuffled by some bytes, this gives back just those that are JSON's spaces. */
static inline __m128i spaces_by_low_nibble(void)
{
    return _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0);
}

BITS static ALWAYS_INLINE struct block find_stones(struct classes is)
{
    /* Encoders of floats write 3 as "3.0"; such an ending counts as blank. */
    uint64_t gaps = is.commas | is.spaces;
    if (is.points) {
        const uint64_t point_zero = is.points & is.digits << 1 & is.zeros >> 1 & gaps >> 2;
        gaps |= point_zero | point_zero << 1;
    }
    const uint64_t stones = ~gaps;
    const uint64_t starts = stones & ~(stones << 1);
    const uint64_t signs = is.minuses & starts & is.digits >> 1;

    /* If starts and commas alternate, subtracting fills the bits from each start to its comma. */
    const uint64_t start_to_comma = is.commas - starts;
    const uint64_t out_of_turn = (starts & ~start_to_comma) | (is.commas & start_to_comma);
    const uint64_t leading_zeros = is.zeros & ~(is.digits << 1) & is.digits >> 1;
    const uint64_t strays = stones & ~(is.digits | signs);

    const uint64_t runs_of_2 = stones & stones >> 1, runs_of_4 = runs_of_2 & runs_of_2 >> 2;
    const uint64_t runs_of_9 = runs_of_4 & runs_of_4 >> 4 & stones >> 8;
    const uint64_t runs_of_17 = runs_of_9 & runs_of_9 >> 8;

    return (struct block){starts, gaps & stones << 1, signs, runs_of_9,
                          strays | out_of_turn | leading_zeros | runs_of_17};
}

typedef struct classes classify_block(const char *at);
/* Converts the first `count` stones. May read STONE_BYTES past the block and write BLOCK_STONES. */
typedef void convert_block(const char *at, struct block block, int64_t *out, ptrdiff_t count);

_Static_assert(BLOCK_BYTES + STONE_BYTES <= TEXT_PADDING, "a block may start at the text's end");

_Static_assert(BLOCK_STONES <= (int)ROW_OVERRUN, "and at the room's end");

/* Reads a block that is plain up to the closing bracket, which then serves as its last comma. */
BITS static ALWAYS_INLINE bool read_last_block(const char **at, int64_t **out, struct classes is,
                                               convert_block *convert)
{
    const uint64_t closer = _blsi_u64(is.closers);
    is.commas = (is.commas & (closer - 1)) | closer;
    const struct block block = find_stones(is);
    if (block.unusual & _blsmsk_u64(closer))
        return false;
    /* The branch that a short row's length would mispredict costs more than the spare work. */
    const ptrdiff_t count = (ptrdiff_t)_mm_popcnt_u64(is.commas);
    convert(*at, block, *out, MAX(count, BLOCK_STONES / 2));
    *at += _tzcnt_u64(closer);
    *out += count;
    return true;
}

/* Returns how many stones the portable reader should read next, or 0 if the row has closed. */
BITS static ALWAYS_INLINE ptrdiff_t read_plain_blocks(struct row_cursor *row,
                                                      classify_block *classify,
                                                      convert_block *convert)
{
    const char *at = row->at;
    int64_t *out = row->out, *const out_end = row->out_end;
    ptrdiff_t slow_stones = BLOCK_STONES;
    while (out < out_end) {
        const struct classes classes = classify(at);
        if (classes.closers) {
            slow_stones = read_last_block(&at, &out, classes, convert) ? 0 : BLOCK_STONES;
            break;
        }
        const struct block block = find_stones(classes);
        const ptrdiff_t count = (ptrdiff_t)_mm_popcnt_u64(classes.commas);
        const uint64_t length = BLOCK_BYTES - _lzcnt_u64(classes.commas); /* to the last comma */
        if (count == 0 || _bzhi_u64(block.unusual, (unsigned)length)) {
            /* A block that is full of oddities is likely to have more like it behind it. */
            slow_stones = 1 + count * (__builtin_popcountll(block.unusual) > count / 2 ? 8 : 1);
            break;
        }
        convert(at, block, out, count);
        at += length;
        out += count;
    }
    row->at = at;
    row->out = out;
    return slow_stones;
}

BITS static ALWAYS_INLINE enum row_status
read_blocks(struct row_cursor *row, classify_block *classify, convert_block *convert)
{
    int64_t *const out_end = row->out_end;
    enum row_status status;
    do {
        const ptrdiff_t stones = read_plain_blocks(row, classify, convert);
        if (stones == 0)
            return ROW_CLOSED;
        row->out_end = row->out + MIN(stones, out_end - row->out);
        status = row_read_portable(row);
        row->out_end = out_end;
    } while (status == ROW_PAUSED && row->at < row->end && row->out < out_end);
    return status;
}

#endif
