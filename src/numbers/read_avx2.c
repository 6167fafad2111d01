/* Blocks on any x86-64 since 2013: two vectors make the masks, and one converts four stones. */
#if defined(__x86_64__)
#include "blocks.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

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
    const __m256i spaces = _mm256_broadcastsi128_si256(spaces_by_low_nibble());
    return _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(spaces, bytes));
}

AVX2 static ALWAYS_INLINE struct classes classify(const char *at)
{
    const __m256i low = _mm256_loadu_si256((const void *)at);
    const __m256i high = _mm256_loadu_si256((const void *)(at + 32));
    return (struct classes){.digits = mask_of(are_digits(low), are_digits(high)),
                            .spaces = mask_of(are_spaces(low), are_spaces(high)),
                            .zeros = bytes_equal(low, high, '0'),
                            .commas = bytes_equal(low, high, ','),
                            .points = bytes_equal(low, high, '.'),
                            .minuses = bytes_equal(low, high, '-'),
                            .closers = bytes_equal(low, high, ']')};
}

/* One stone's text, and the shuffle that moves it to the end of its lane behind zeros. */
struct lane {
    __m128i text;
    __m128i align;
};

/* Takes the next stone off the block. With none left, it gives an empty lane. */
AVX2 static ALWAYS_INLINE struct lane next_lane(const char *at, struct block *block)
{
    /* Long enough for the unfinished stone after the last comma, which may have any length. */
    static const int8_t slide[STONE_BYTES + BLOCK_BYTES + STONE_BYTES] = {
        -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
        0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    const uint64_t start = _tzcnt_u64(block->starts);
    const uint64_t length = _tzcnt_u64(block->ends) - start;
    block->starts = _blsr_u64(block->starts);
    block->ends = _blsr_u64(block->ends);
    return (struct lane){_mm_loadu_si128((const void *)(at + start)),
                         _mm_loadu_si128((const void *)(slide + length))};
}

/* The value of each four digits. A minus sign saturates to a leading zero, as a NUL does. */
AVX2 static __m256i join_fours(__m256i text)
{
    const __m256i digits = _mm256_subs_epu8(text, _mm256_set1_epi8('0'));
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

/* Each word of `text` starts with its stone's first byte. */
AVX2 static __m256i with_signs(__m256i magnitudes, __m256i text)
{
    const __m256i first_bytes = _mm256_and_si256(text, _mm256_set1_epi64x(0xFF));
    const __m256i negative = _mm256_cmpeq_epi64(first_bytes, _mm256_set1_epi64x('-'));
    return _mm256_sub_epi64(_mm256_xor_si256(magnitudes, negative), negative);
}

AVX2 static ALWAYS_INLINE __m256i next_four_stones(const char *at, struct block *block)
{
    const struct lane a = next_lane(at, block);
    const struct lane b = next_lane(at, block);
    const struct lane c = next_lane(at, block);
    const struct lane d = next_lane(at, block);

    /* Packing interleaves its two inputs, which puts the stones back in order. */
    const __m256i ac = _mm256_setr_m128i(a.text, c.text);
    const __m256i bd = _mm256_setr_m128i(b.text, d.text);
    const __m256i fours = _mm256_packus_epi32(
        join_fours(_mm256_shuffle_epi8(ac, _mm256_setr_m128i(a.align, c.align))),
        join_fours(_mm256_shuffle_epi8(bd, _mm256_setr_m128i(b.align, d.align))));
    const __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
    const __m256i above = _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000));
    return with_signs(_mm256_add_epi64(above, _mm256_srli_epi64(eights, 32)),
                      _mm256_unpacklo_epi64(ac, bd));
}

AVX2 static ALWAYS_INLINE void convert(const char *at, struct block block, int64_t *out,
                                       ptrdiff_t count)
{
    for (const int64_t *last = out + count; out < last; out += 4)
        _mm256_storeu_si256((void *)out, next_four_stones(at, &block));
}

AVX2 enum row_status row_read_avx2(struct row_cursor *row)
{
    return read_blocks(row, classify, convert);
}
#endif
