/* Blocks where one vector holds a whole block (Ice Lake, Zen 4), and converts eight stones. */
#if defined(__x86_64__)
#include "blocks.h"

#define AVX512 __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,lzcnt,popcnt")))

/* The empty asm hides the value from gcc 12, which would build it anew for every block. */
AVX512 static __m512i each_byte(char value)
{
    __m512i vector = _mm512_set1_epi8(value);
    __asm__("" : "+v"(vector));
    return vector;
}

AVX512 static uint64_t bytes_equal(__m512i text, char wanted)
{
    return _mm512_cmpeq_epi8_mask(text, each_byte(wanted));
}

AVX512 static ALWAYS_INLINE struct classes classify(const char *at)
{
    const __m512i text = _mm512_loadu_si512(at);
    const __m512i values = _mm512_sub_epi8(text, each_byte('0'));
    const __m512i spaces = _mm512_broadcast_i32x4(spaces_by_low_nibble());
    return (struct classes){.digits = _mm512_cmplt_epu8_mask(values, each_byte(10)),
                            .spaces =
                                _mm512_cmpeq_epi8_mask(text, _mm512_shuffle_epi8(spaces, text)),
                            .zeros = bytes_equal(text, '0'),
                            .commas = bytes_equal(text, ','),
                            .points = bytes_equal(text, '.'),
                            .minuses = bytes_equal(text, '-'),
                            .closers = bytes_equal(text, ']')};
}

/* In each lane, the value of the digits at eight places, less those before the stone's start. */
AVX512 static __m512i join_eight(__m512i values, __m512i places, __m512i starts)
{
    const __m512i digits =
        _mm512_maskz_permutexvar_epi8(_mm512_cmpge_epi8_mask(places, starts), places, values);
    const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 10));
    const __m512i fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));
    return _mm512_add_epi64(_mm512_mul_epu32(fours, _mm512_set1_epi64(10000)),
                            _mm512_srli_epi64(fours, 32));
}

AVX512 static ALWAYS_INLINE void convert(const char *at, struct block block, int64_t *out,
                                         ptrdiff_t count)
{
    const int64_t ones = EACH_BYTE(1);
    const __m512i eight = each_byte(8), in_lane = _mm512_set1_epi64(0x0706050403020100);
    __m512i stone =
        _mm512_setr_epi64(0, ones, 2 * ones, 3 * ones, 4 * ones, 5 * ones, 6 * ones, 7 * ones);
    const __m512i byte_numbers = _mm512_or_si512(_mm512_slli_epi64(stone, 3), in_lane);

    /* A minus sign saturates to a leading zero. */
    const __m512i values = _mm512_subs_epu8(_mm512_loadu_si512(at), each_byte('0'));
    const __m512i all_starts = _mm512_maskz_compress_epi8(block.starts, byte_numbers);
    const __m512i all_ends = _mm512_maskz_compress_epi8(block.ends, byte_numbers);
    uint64_t negatives = _pext_u64(block.signs, block.starts);

    for (const int64_t *last = out + count; out < last; out += 8) {
        const __m512i starts = _mm512_permutexvar_epi8(stone, all_starts);
        const __m512i places = _mm512_add_epi8(_mm512_permutexvar_epi8(stone, all_ends),
                                               _mm512_sub_epi8(in_lane, eight));
        __m512i stones = join_eight(values, places, starts);
        if (block.wide) {
            const __m512i above = join_eight(values, _mm512_sub_epi8(places, eight), starts);
            stones =
                _mm512_add_epi64(stones, _mm512_mul_epu32(above, _mm512_set1_epi64(100000000)));
        }
        _mm512_storeu_si512(out, _mm512_mask_sub_epi64(stones, (__mmask8)negatives,
                                                       _mm512_setzero_si512(), stones));
        negatives >>= 8;
        stone = _mm512_add_epi8(stone, eight);
    }
}

AVX512 enum row_status row_read_avx512(struct row_cursor *row)
{
    return read_blocks(row, classify, convert);
}
#endif
