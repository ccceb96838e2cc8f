/* A bitonic sorting network on 8 columns of 32 r rows, where r is 3, 4 or 5. The words are in order when
 * each column is, and lies below the next; so all but six stages compare whole rows. */
#include <string.h>

#include "../../sym/word.h"
#include "sntrup_avx2.h"

#if WATTLE_AVX2
#include "lanes16.h"

#define MAX_R 5

WATTLE_INLINE WATTLE_TARGET_AVX2 void order(__m256i *low, __m256i *high)
{
    __m256i a = *low, b = *high;

    *low = _mm256_min_epu32(a, b);
    *high = _mm256_max_epu32(a, b);
}

/* Sort r rows, by odd-even transposition. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void sort_few(__m256i *rows, size_t r)
{
    WATTLE_UNROLL(5)
    for (size_t round = 0; round < r; round++) {
        WATTLE_UNROLL(2)
        for (size_t i = round % 2; i + 1 < r; i += 2) {
            order(&rows[i], &rows[i + 1]);
        }
    }
}

/* The stages at `distance` and at half of it. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void two_stages(__m256i *rows, size_t count, size_t distance)
{
    const size_t step = distance / 2;

    for (__m256i *run = rows; run < rows + count; run += 4 * step) {
        for (__m256i *at = run; at < run + step; at++) {
            __m256i a = at[0], b = at[step], c = at[2 * step], d = at[3 * step];
            order(&a, &c);
            order(&b, &d);
            order(&a, &b);
            order(&c, &d);
            at[0] = a, at[step] = b, at[2 * step] = c, at[3 * step] = d;
        }
    }
}

/* Sort each bitonic run of `length` rows, which is r times a power of two. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void sort_bitonic(__m256i *rows, size_t length, size_t r)
{
    for (; length >= 4 * r; length /= 4) {
        two_stages(rows, 32 * r, length / 2);
    }
    for (__m256i *at = rows; at < rows + 32 * r; at += 2 * r) {
        __m256i held[2 * MAX_R];

        WATTLE_UNROLL(5)
        for (size_t i = 0; i < r; i++) {
            held[i] = at[i], held[r + i] = at[r + i];
            if (length != r) {
                order(&held[i], &held[r + i]);
            }
        }
        sort_few(held, r);
        sort_few(held + r, r);
        WATTLE_UNROLL(10)
        for (size_t i = 0; i < 2 * r; i++) {
            at[i] = held[i];
        }
    }
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i columns(void)
{
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

/* Column c is column c ^ bits of the row. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i partners(__m256i row, int bits)
{
    return _mm256_permutevar8x32_epi32(row, columns() ^ _mm256_set1_epi32(bits));
}

/* The greater of two words in the columns that have `bit`, and the lesser in the others. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i keep(__m256i own, __m256i other, int bit)
{
    __m256i lesser = _mm256_min_epu32(own, other), greater = _mm256_max_epu32(own, other);

    return bit == 1   ? _mm256_blend_epi32(lesser, greater, 0xaa)
           : bit == 2 ? _mm256_blend_epi32(lesser, greater, 0xcc)
                      : _mm256_blend_epi32(lesser, greater, 0xf0);
}

/* Of each two sorted groups of `width` columns, make bitonic columns that each lie below the next. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void cross_columns(__m256i *rows, size_t count, int width)
{
    for (__m256i *top = rows, *bottom = rows + count - 1; top < bottom; top++, bottom--) {
        __m256i a = keep(*top, partners(*bottom, 2 * width - 1), width);
        __m256i b = keep(*bottom, partners(*top, 2 * width - 1), width);

        WATTLE_UNROLL(2)
        for (int bit = width / 2; bit != 0; bit /= 2) {
            a = keep(a, partners(a, bit), bit);
            b = keep(b, partners(b, bit), bit);
        }
        *top = a, *bottom = b;
    }
}

WATTLE_INLINE WATTLE_TARGET_AVX2 void sort(__m256i *rows, size_t r)
{
    const size_t count = 32 * r;

    for (size_t sorted = r; sorted <= count; sorted *= 2) {
        for (__m256i *run = rows; sorted > r && run < rows + count; run += sorted) {
            for (size_t i = 0; i < sorted / 2; i++) {
                order(&run[i], &run[sorted - 1 - i]);
            }
        }
        sort_bitonic(rows, sorted > r ? sorted / 2 : r, r); /* runs of r may be in any order */
    }
    WATTLE_UNROLL(3)
    for (int width = 1; width < 8; width *= 2) {
        cross_columns(rows, count, width);
        sort_bitonic(rows, count, r);
    }
}

WATTLE_TARGET_AVX2 int wattle_sntrup_shuffle_avx2(const sntrup_call *call, uint8_t *small)
{
    const size_t p = call->set.p, count = WATTLE_SNTRUP_PADDED_(p) / 8;
    const __m256i w = _mm256_set1_epi32(call->set.w), last = _mm256_set1_epi32((int)p - 1);
    const __m256i one = _mm256_set1_epi32(1), three = _mm256_set1_epi32(3);
    __m256i *rows = call->scratch, index = columns();

    /* Mark the words, and pad them with greater ones. */
    for (size_t i = 0; i < count; i++, index = _mm256_add_epi32(index, _mm256_set1_epi32(8))) {
        __m256i zero_digit = _mm256_andnot_si256(three, rows[i]) | one;
        rows[i] =
            _mm256_blendv_epi8(zero_digit, _mm256_andnot_si256(one, rows[i]), _mm256_cmpgt_epi32(w, index)) |
            _mm256_cmpgt_epi32(index, last);
    }
    if (count == 32 * 3) {
        sort(rows, 3);
    } else if (count == 32 * 4) {
        sort(rows, 4);
    } else {
        sort(rows, 5);
    }

    /* 16 rows give a word of the small polynomial for each column. */
    wattle_u32 *packed = (wattle_u32 *)(rows + count);
    for (size_t i = 0; i < count; i += 16) {
        __m256i digits = _mm256_setzero_si256();
        for (size_t k = 16; k-- != 0;) {
            digits = _mm256_slli_epi32(digits, 2) | (rows[i + k] & three);
        }
        rows[i] = digits;
        for (size_t column = 0; column < 8; column++) {
            packed[(column * count + i) / 16] = ((const wattle_u32 *)&rows[i])[column];
        }
    }
    memcpy(small, packed, p / 4 + 1);
    small[p / 4] &= 3;
    return WATTLE_OK;
}

#endif
