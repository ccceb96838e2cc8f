/* The Hankel product of sntrup_dense.c, in the same memory. Within each run of 16 sums, those of the even
 * rows come before those of the odd ones, which is how VPMADDWD makes them. */
#include <string.h>

#include "../../sym/word.h"
#include "sntrup_avx2.h"

#if WATTLE_AVX2

#define MAX_RUNS 5 /* of 16 rows, in the smallest matrices */

/* sums = base + matrix * vector, for a constant number of runs. `base` may be NULL, or `sums`. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void schoolbook(__m256i *sums, const __m256i *base, const wattle_i16 *matrix,
                                                 const wattle_i16 *vector, int runs)
{
    __m256i sum[2 * MAX_RUNS], pair[MAX_RUNS];

    WATTLE_UNROLL(10)
    for (int i = 0; i < 2 * runs; i++) {
        sum[i] = base == NULL ? _mm256_setzero_si256() : base[i];
    }
    WATTLE_UNROLL(1)
    for (int column = 0; column < 16; column += 2) {
        WATTLE_UNROLL(5)
        for (int j = 0; j < runs; j++) {
            int32_t both;
            memcpy(&both, vector + 16 * j + column, sizeof both);
            pair[j] = _mm256_set1_epi32(both);
        }
        /* One load serves a whole antidiagonal of runs. */
        WATTLE_UNROLL(18)
        for (int k = 0; k < 4 * runs - 2; k++) {
            __m256i entries = sntrup_load(matrix + 16 * (k / 2) + k % 2 + column);
            __asm__("" : "+x"(entries));
            WATTLE_UNROLL(5)
            for (int j = 0; j < runs; j++) {
                int i = k - 2 * j;
                if (i >= 0 && i < 2 * runs) {
                    sum[i] = _mm256_add_epi32(sum[i], _mm256_madd_epi16(entries, pair[j]));
                    __asm__("" : "+x"(sum[i])); /* add now, rather than spill the product */
                }
            }
        }
    }
    WATTLE_UNROLL(10)
    for (int i = 0; i < 2 * runs; i++) {
        sums[i] = sum[i];
    }
}

static WATTLE_TARGET_AVX2 void smallest(__m256i *sums, const __m256i *base, const wattle_i16 *matrix,
                                        const wattle_i16 *vector, size_t n)
{
    if (n == 48) {
        schoolbook(sums, base, matrix, vector, 3);
    } else if (n == 64) {
        schoolbook(sums, base, matrix, vector, 4);
    } else {
        schoolbook(sums, base, matrix, vector, 5);
    }
}

/* The same for any n. Unless q is 0, the first sum of halves is centred modulo q. */
static WATTLE_TARGET_AVX2 void hankel(__m256i *sums, const __m256i *base, const wattle_i16 *matrix,
                                      const wattle_i16 *vector, size_t n, uint16_t q, void *scratch)
{
    const size_t half = n / 2;
    __m256i *shared = scratch;
    wattle_i16 *upper = (wattle_i16 *)(shared + half / 8), *lower = upper + n, *both = lower + n;

    for (size_t i = 0; i < half; i += 16) {
        __m256i sum = _mm256_add_epi16(sntrup_load(vector + i), sntrup_load(vector + half + i));
        __m256i a = sntrup_load(matrix + i), b = sntrup_load(matrix + half + i);
        __m256i c = sntrup_load(matrix + n + i), d = sntrup_load(matrix + n + half + i);

        if (q != 0) {
            __m256i outside = _mm256_cmpgt_epi16(_mm256_abs_epi16(sum), sntrup_all16(q / 2u));
            sum = _mm256_sub_epi16(sum, _mm256_sign_epi16(outside & sntrup_all16(q), sum));
        }
        sntrup_store(both + i, sum);
        sntrup_store(upper + i, _mm256_sub_epi16(a, b));
        sntrup_store(upper + half + i, _mm256_sub_epi16(b, c));
        sntrup_store(lower + i, _mm256_sub_epi16(c, b));
        sntrup_store(lower + half + i, _mm256_sub_epi16(d, c));
    }

    const int last = half <= 16 * MAX_RUNS;
    const __m256i *upper_base = shared, *lower_base = shared;
    __m256i *lower_sums = sums + half / 8;

    if (last) {
        smallest(shared, NULL, matrix + half, both, half);
    } else {
        hankel(shared, NULL, matrix + half, both, half, 0, both + half);
    }
    if (base != NULL) {
        for (size_t i = 0; i < half / 8; i++) {
            sums[i] = _mm256_add_epi32(base[i], shared[i]);
            lower_sums[i] = _mm256_add_epi32(base[half / 8 + i], shared[i]);
        }
        upper_base = sums;
        lower_base = lower_sums;
    }
    if (last) {
        smallest(sums, upper_base, upper, vector, half);
        smallest(lower_sums, lower_base, lower, vector + half, half);
    } else {
        hankel(sums, upper_base, upper, vector, half, 0, both + half);
        hankel(lower_sums, lower_base, lower, vector + half, half, 0, both + half);
    }
}

WATTLE_TARGET_AVX2 void wattle_sntrup_make_vector_avx2(const sntrup_call *call, uint8_t scale,
                                                       uint16_t modulus)
{
    const size_t p = call->set.p;
    const __m256i backwards =
        _mm256_setr_epi64x(0x09080b0a0d0c0f0e, 0x0100030205040706, 0x09080b0a0d0c0f0e, 0x0100030205040706);
    wattle_i16 *vector = call->scratch;
    const wattle_i16 *end = vector + WATTLE_SNTRUP_PADDED_(p) + p;

    for (size_t i = 0; i < p; i += 16) {
        __m256i entries =
            _mm256_permute4x64_epi64(_mm256_shuffle_epi8(sntrup_load(end - 16 - i), backwards), 0x4e);
        sntrup_store(vector + i, _mm256_sub_epi16(_mm256_mullo_epi16(entries, sntrup_all16(scale)),
                                                  sntrup_all16(modulus / 2u)));
    }
}

WATTLE_TARGET_AVX2 void wattle_sntrup_multiply_vector_avx2(const sntrup_call *call, const uint8_t *small,
                                                           uint16_t modulus)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    wattle_i16 *vector = call->scratch, *matrix = vector + n, *factor = matrix + p - 1;
    __m256i *sums = (__m256i *)(matrix + 2 * n);
    wattle_u16 *digits = (wattle_u16 *)sums;
    wattle_u32 *rows = (wattle_u32 *)sums;

    wattle_sntrup_small_unpack_avx2(digits, small, call->set.p);
    for (size_t i = 0; i < p - 1; i += 16) {
        __m256i next = _mm256_sub_epi16(sntrup_load(digits + i + 1), sntrup_all16(2));
        sntrup_store(matrix + i, _mm256_add_epi16(sntrup_load(digits + i), next));
    }
    for (size_t i = 0; i < p; i += 16) {
        sntrup_store(factor + i, _mm256_sub_epi16(sntrup_load(digits + i), sntrup_all16(1)));
    }
    factor[0] = (int16_t)(factor[0] + factor[p - 1]);
    memset(vector + p, 0, (n - p) * sizeof *vector);
    memset(factor + p, 0, (2 * (n - p) + 1) * sizeof *matrix);

    hankel(sums, NULL, matrix, vector, n, call->set.q, sums + n / 8);
    rows[0] -= rows[(p - 1) / 16 * 16 + (p - 1) % 16 / 2] - (uint32_t)(factor[p - 1] * vector[0]);

    const __m256i offset = _mm256_set1_epi32(4096 * modulus + modulus / 2), m = sntrup_all16(modulus);
    const __m256i reciprocal = sntrup_all16(modulus == 3 ? SNTRUP_ONE_THIRD : call->set.reciprocal);
    for (size_t i = 0; i < p; i += 16) {
        __m256i even = _mm256_add_epi32(sums[i / 8], offset), odd = _mm256_add_epi32(sums[i / 8 + 1], offset);
        __m256i low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
        __m256i high = _mm256_blend_epi16(_mm256_srli_epi32(even, 10), _mm256_slli_epi32(odd, 6), 0xaa);
        __m256i quotient = modulus == 3 ? _mm256_mulhi_epu16(low, reciprocal)
                                        : _mm256_srli_epi16(_mm256_mulhi_epu16(high, reciprocal), 2);
        __m256i value = _mm256_sub_epi16(low, _mm256_mullo_epi16(quotient, m));

        sntrup_store(vector + i, _mm256_min_epu16(value, _mm256_sub_epi16(value, m)));
    }
}

#endif
