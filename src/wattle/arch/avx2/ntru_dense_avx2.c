/* The dense product, and the steps that touch every position. */
#include "ntru_avx2.h"

#if WATTLE_AVX2
#include "../../core/ct.h"
#include "lanes16.h"

#define MOST_BLOCKS 9

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lane_numbers(void)
{
    return _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

/* `blocks` vectors of sums stay in registers, beside `width` weights that lie a vector apart. One load of the
 * row then serves a whole antidiagonal of products. Both counts are constants, so the inner loops unroll. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void hankel_tile(wattle_u16 *result, const wattle_u16 *row,
                                                  const wattle_u16 *weights, size_t size, int blocks,
                                                  int width)
{
    __m256i sums[MOST_BLOCKS], weight[MOST_BLOCKS];

#pragma GCC unroll 9
    for (int a = 0; a < blocks; a++) {
        sums[a] = load(result + LANES * a);
    }
    for (size_t first = 0; first < size; first += (size_t)LANES * width) {
        for (size_t j = first; j < first + LANES; j++) {
#pragma GCC unroll 9
            for (int b = 0; b < width; b++) {
                weight[b] = splat((weights + j)[LANES * b]);
            }
#pragma GCC unroll 17
            for (int diagonal = 0; diagonal < blocks + width - 1; diagonal++) {
                __m256i entry = load(row + j + LANES * diagonal);

#pragma GCC unroll 9
                for (int b = 0; b < width; b++) {
                    int a = diagonal - b;

                    if (a >= 0 && a < blocks) {
                        sums[a] = _mm256_add_epi16(sums[a], _mm256_mullo_epi16(entry, weight[b]));
                        __asm__("" : "+x"(sums[a])); /* or the sums are regrouped, and spill */
                    }
                }
            }
        }
    }
#pragma GCC unroll 9
    for (int a = 0; a < blocks; a++) {
        store(result + LANES * a, sums[a]);
    }
}

WATTLE_TARGET_AVX2 void wattle_ntru_hankel_avx2(wattle_u16 *result, const wattle_u16 *row,
                                                const wattle_u16 *weights, size_t size)
{
    switch (size / LANES) {
    case 4:
        hankel_tile(result, row, weights, size, 4, 4);
        break;
    case 5:
        hankel_tile(result, row, weights, size, 5, 5);
        break;
    case 6:
        hankel_tile(result, row, weights, size, 6, 6);
        break;
    case 7:
        hankel_tile(result, row, weights, size, 7, 7);
        break;
    case 9:
        hankel_tile(result, row, weights, size, 9, 3);
        break;
    default:
        for (size_t k = 0; k < size; k += LANES) {
            hankel_tile(result + k, row + k, weights, size, 1, 1);
        }
    }
}

WATTLE_TARGET_AVX2 void wattle_ntru_sum_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b,
                                             size_t count)
{
    for (size_t k = 0; k < count; k += LANES) {
        store(out + k, _mm256_add_epi16(load(a + k), load(b + k)));
    }
}

WATTLE_TARGET_AVX2 void wattle_ntru_difference_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b,
                                                    size_t count)
{
    for (size_t k = 0; k < count; k += LANES) {
        store(out + k, _mm256_sub_epi16(load(a + k), load(b + k)));
    }
}

/* The indices become a bitmap, 512 bits at a time: a lane shifted by anything but 0 to 31 is zero. */
WATTLE_TARGET_AVX2 void wattle_ntru_add_at_avx2(wattle_u16 *poly, uint16_t n, const wattle_u16 *list,
                                                uint16_t count, uint16_t value)
{
    for (size_t start = 0; start < n; start += 512) {
        const __m256i bases = _mm256_add_epi32(_mm256_set1_epi32((int)start),
                                               _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224));
        const __m256i one = _mm256_set1_epi32(1);
        __m256i bitmap[2] = {_mm256_setzero_si256(), _mm256_setzero_si256()};

        for (size_t j = 0; j < count; j++) {
            __m256i shift = _mm256_sub_epi32(_mm256_set1_epi32(list[j]), bases);

            bitmap[0] = _mm256_or_si256(bitmap[0], _mm256_sllv_epi32(one, shift));
            shift = _mm256_sub_epi32(shift, _mm256_set1_epi32(256));
            bitmap[1] = _mm256_or_si256(bitmap[1], _mm256_sllv_epi32(one, shift));
        }
        for (size_t k = start; k < n && k < start + 512; k += LANES) {
            __m256i hits = lanes_of_bits(((const wattle_u16 *)bitmap)[(k - start) / LANES]);

            store(poly + k, _mm256_add_epi16(load(poly + k), _mm256_and_si256(hits, splat(value))));
        }
        wattle_wipe(bitmap, sizeof bitmap);
    }
}

WATTLE_TARGET_AVX2 uint16_t wattle_ntru_mark_avx2(wattle_u16 *bitmap, size_t words, uint16_t key,
                                                  uint16_t wanted)
{
    const __m256i bit = splat((uint16_t)((wanted & 1u) << (key & 15))), word = splat(key >> 4);
    __m256i numbers = lane_numbers(), old = _mm256_setzero_si256();

    for (size_t k = 0; k < words; k += LANES, numbers = _mm256_add_epi16(numbers, splat(LANES))) {
        __m256i here = _mm256_and_si256(bit, _mm256_cmpeq_epi16(numbers, word)), marks = load(bitmap + k);

        old = _mm256_or_si256(old, _mm256_and_si256(marks, here));
        store(bitmap + k, _mm256_or_si256(marks, here));
    }
    uint64_t clear = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(old, _mm256_setzero_si256()));

    /* Only if all 32 bits are set does the sum reach bit 32, which becomes the sign. */
    return wanted & wattle_ct_sign_mask((uint16_t)((clear + 1) >> 17));
}

WATTLE_TARGET_AVX2 void wattle_ntru_close_up_avx2(wattle_u32 *items, size_t count, unsigned bit)
{
    const __m128i to_sign = _mm_cvtsi32_si128(15 - (int)bit);
    const size_t step = (size_t)1 << bit;

    for (size_t i = 0; i < count; i += 8) {
        __m256i here = load(items + i);
        __m256i above = i + step < count ? load(items + i + step) : _mm256_setzero_si256();

        here = _mm256_andnot_si256(_mm256_srai_epi32(_mm256_sll_epi32(here, to_sign), 31), here);
        above = _mm256_and_si256(_mm256_srai_epi32(_mm256_sll_epi32(above, to_sign), 31), above);
        store(items + i, _mm256_or_si256(here, above));
    }
}

#endif
