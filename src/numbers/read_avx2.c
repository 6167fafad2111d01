/*
 * Reads a row 64 bytes at a time. Each block starts just after a comma, so none depends on the one
 * before. Its bytes become bit masks, the grammar is checked on the masks, and the stones are
 * converted four to a vector. A block that starts with anything unusual goes to the portable
 * kernel.
 */
#include "kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum {
    BLOCK_BYTES = 64,
    STONE_BYTES = 16,               /* the longest stone that one lane takes, with its sign */
    BLOCK_STONES = BLOCK_BYTES / 2, /* a digit and a comma each */
};

/* In every mask, bit i stands for byte i of the block. */
struct block {
    uint64_t commas;
    uint64_t plain_commas; /* those up to which all is plain integers, one between each two */
    uint64_t starts;       /* the first byte of each stone */
    uint64_t ends;         /* the byte after its last digit */
};

AVX2 static uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 static uint64_t bytes_equal(__m256i low, __m256i high, char wanted)
{
    const __m256i all = _mm256_set1_epi8(wanted);
    return mask_of(_mm256_cmpeq_epi8(low, all), _mm256_cmpeq_epi8(high, all));
}

AVX2 static __m256i are_digits(__m256i bytes)
{
    const __m256i zero_at_bottom = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0'));
    return _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MIN + 10), zero_at_bottom);
}

AVX2 static __m256i are_spaces(__m256i bytes)
{
    const __m256i space_by_low_nibble = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0));
    return _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(space_by_low_nibble, bytes));
}

/* The bits that start a run of more than STONE_BYTES. */
static uint64_t overlong(uint64_t bits)
{
    uint64_t run = bits & bits >> 1;
    run &= run >> 2;
    run &= run >> 4;
    run &= run >> 8;
    return run & bits >> STONE_BYTES;
}

AVX2 static struct block classify(const char *at)
{
    const __m256i low = _mm256_loadu_si256((const void *)at);
    const __m256i high = _mm256_loadu_si256((const void *)(at + 32));
    const uint64_t digits = mask_of(are_digits(low), are_digits(high));
    const uint64_t zeros = bytes_equal(low, high, '0');
    const uint64_t commas = bytes_equal(low, high, ',');
    const uint64_t gaps = commas | mask_of(are_spaces(low), are_spaces(high));

    /* Encoders of floats write 3 as "3.0"; such an ending counts as blank. */
    const uint64_t point_zero = bytes_equal(low, high, '.') & digits << 1 & zeros >> 1 & gaps >> 2;
    const uint64_t stones = ~(gaps | point_zero | point_zero << 1);
    const uint64_t starts = stones & ~(stones << 1);
    const uint64_t signs = bytes_equal(low, high, '-') & starts & digits >> 1;

    /* Where starts and commas alternate, subtracting fills the bits from each start to its comma.
     */
    const uint64_t start_to_comma = commas - starts;
    const uint64_t out_of_turn = (starts & ~start_to_comma) | (commas & start_to_comma);
    const uint64_t leading_zeros = zeros & ~(digits << 1) & digits >> 1;
    const uint64_t unusual =
        (stones & ~(digits | signs)) | out_of_turn | leading_zeros | overlong(stones);

    return (struct block){.commas = commas,
                          .plain_commas = commas & ~unusual & (unusual - 1),
                          .starts = starts,
                          .ends = ~stones & stones << 1};
}

/* One stone's text, and the shuffle that moves it to the end of its lane behind zeros. */
struct lane {
    __m128i text;
    __m128i align;
};

/* Takes the next stone off the block. With none left, it gives an empty lane. */
AVX2 static struct lane next_lane(const char *at, struct block *block)
{
    static const int8_t slide[2 * STONE_BYTES] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                                  -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
                                                  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    const uint64_t start = _tzcnt_u64(block->starts);
    const uint64_t length = _tzcnt_u64(block->ends) - start;
    block->starts = _blsr_u64(block->starts);
    block->ends = _blsr_u64(block->ends);
    return (struct lane){_mm_loadu_si128((const void *)(at + start)),
                         _mm_loadu_si128((const void *)(slide + length))};
}

/* Two stones as four groups of four digits each. A minus sign saturates to a leading zero. */
AVX2 static __m256i join_fours(__m256i text, __m256i align)
{
    const __m256i digits =
        _mm256_shuffle_epi8(_mm256_subs_epu8(text, _mm256_set1_epi8('0')), align);
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

AVX2 static __m256i next_four_stones(const char *at, struct block *block)
{
    const struct lane a = next_lane(at, block);
    const struct lane b = next_lane(at, block);
    const struct lane c = next_lane(at, block);
    const struct lane d = next_lane(at, block);

    /* Packing interleaves its two inputs, which puts the stones back in order. */
    const __m256i ac = _mm256_setr_m128i(a.text, c.text);
    const __m256i bd = _mm256_setr_m128i(b.text, d.text);
    const __m256i fours = _mm256_packus_epi32(join_fours(ac, _mm256_setr_m128i(a.align, c.align)),
                                              join_fours(bd, _mm256_setr_m128i(b.align, d.align)));
    const __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
    const __m256i magnitudes = _mm256_add_epi64(
        _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)), _mm256_srli_epi64(eights, 32));

    const __m256i first_bytes =
        _mm256_and_si256(_mm256_unpacklo_epi64(ac, bd), _mm256_set1_epi64x(0xFF));
    const __m256i negative = _mm256_cmpeq_epi64(first_bytes, _mm256_set1_epi64x('-'));
    return _mm256_sub_epi64(_mm256_xor_si256(magnitudes, negative), negative);
}

AVX2 enum row_status row_read_avx2(struct row_cursor *row)
{
    struct row_cursor here = *row;
    while (here.end - here.at >= BLOCK_BYTES + STONE_BYTES &&
           here.out_end - here.out > BLOCK_STONES) {
        struct block block = classify(here.at);
        if (!block.plain_commas) {
            struct row_cursor slow = here;
            slow.out_end = here.out + __builtin_popcountll(block.commas) / 2 + 1;
            const enum row_status status = row_read_portable(&slow);
            row->at = here.at = slow.at;
            row->out = here.out = slow.out;
            if (status != ROW_PAUSED)
                return status;
            continue;
        }
        const int count = __builtin_popcountll(block.plain_commas);
        const unsigned length = BLOCK_BYTES - (unsigned)__builtin_clzll(block.plain_commas);
        block.starts = _bzhi_u64(block.starts, length);
        block.ends = _bzhi_u64(block.ends, length);
        for (int i = 0; i < count; i += 4)
            _mm256_storeu_si256((void *)(here.out + i), next_four_stones(here.at, &block));
        here.at += length;
        here.out += count;
    }
    *row = here;
    return row_read_portable(row);
}
#endif
