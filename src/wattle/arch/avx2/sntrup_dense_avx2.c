/* The Hankel product of sntrup_dense.c, in the same memory.
 *
 * Entries are `width` bytes wide and sums twice that: 2 modulo q, and 1 modulo 3. Lengths count bytes of
 * entries. A run of 32 bytes has two vectors of sums, for its even rows and its odd ones.
 */
#include <string.h>

#include "../../sym/word.h"
#include "sntrup_avx2.h"

#if WATTLE_AVX2
#include "lanes16.h"

#define RUN      32
#define MAX_RUNS 5 /* in the smallest matrices */

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i add(__m256i a, __m256i b, int width)
{
    return width == 1 ? _mm256_add_epi8(a, b) : width == 2 ? _mm256_add_epi16(a, b) : _mm256_add_epi32(a, b);
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i subtract(__m256i a, __m256i b, int width)
{
    return width == 1 ? _mm256_sub_epi8(a, b) : _mm256_sub_epi16(a, b);
}

/* Two entries, in every lane of sums. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i two_entries(const uint8_t *at, int width)
{
    int32_t both = 0;

    memcpy(&both, at, 2 * (size_t)width);
    return width == 1 ? _mm256_set1_epi16((short)both) : _mm256_set1_epi32(both);
}

/* sums = base + matrix * vector, for a constant number of runs. `base` may be NULL, or `sums`. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void schoolbook(__m256i *sums, const __m256i *base, const uint8_t *matrix,
                                                 const uint8_t *vector, int runs, int width)
{
    __m256i sum[2 * MAX_RUNS], pair[MAX_RUNS];

    /* The loops have fixed bounds, or Clang would unroll them before it knows `runs`. */
    WATTLE_UNROLL(10)
    for (int i = 0; i < 2 * MAX_RUNS; i++) {
        sum[i] = base != NULL && i < 2 * runs ? base[i] : _mm256_setzero_si256();
    }
    WATTLE_UNROLL(1)
    for (int column = 0; column < RUN; column += 2 * width) {
        WATTLE_UNROLL(5)
        for (int j = 0; j < MAX_RUNS; j++) {
            pair[j] = j < runs ? two_entries(vector + RUN * j + column, width) : _mm256_setzero_si256();
        }
        /* One load serves a whole antidiagonal of runs. */
        WATTLE_UNROLL(18)
        for (int k = 0; k < 4 * MAX_RUNS - 2; k++) {
            __m256i entries = k < 4 * runs - 2 ? load(matrix + k / 2 * RUN + k % 2 * width + column)
                                               : _mm256_setzero_si256();
            __asm__("" : "+x"(entries));
            WATTLE_UNROLL(5)
            for (int j = 0; j < MAX_RUNS; j++) {
                int i = k - 2 * j;
                if (j < runs && i >= 0 && i < 2 * runs) {
                    sum[i] = add(sum[i],
                                 width == 1 ? _mm256_maddubs_epi16(pair[j], entries)
                                            : _mm256_madd_epi16(pair[j], entries),
                                 2 * width);
                    __asm__("" : "+x"(sum[i])); /* add now, rather than spill the product */
                }
            }
        }
    }
    WATTLE_UNROLL(10)
    for (int i = 0; i < 2 * MAX_RUNS; i++) {
        if (i < 2 * runs) {
            sums[i] = sum[i];
        }
    }
}

WATTLE_INLINE WATTLE_TARGET_AVX2 void smallest(__m256i *sums, const __m256i *base, const uint8_t *matrix,
                                               const uint8_t *vector, size_t len, int width)
{
    if (len == 3 * RUN) {
        schoolbook(sums, base, matrix, vector, 3, width);
    } else if (len == 4 * RUN) {
        schoolbook(sums, base, matrix, vector, 4, width);
    } else {
        schoolbook(sums, base, matrix, vector, 5, width);
    }
}

/* The same for any length. Unless q is 0, the first sum of halves is centred modulo q. */
typedef void product(__m256i *sums, const __m256i *base, const uint8_t *matrix, const uint8_t *vector,
                     size_t len, uint16_t q, void *scratch);

WATTLE_INLINE WATTLE_TARGET_AVX2 void hankel(__m256i *sums, const __m256i *base, const uint8_t *matrix,
                                             const uint8_t *vector, size_t len, uint16_t q, void *scratch,
                                             int width, product *half_product)
{
    if (len <= MAX_RUNS * RUN) {
        smallest(sums, base, matrix, vector, len, width);
        return;
    }
    const size_t half = len / 2, count = len / RUN; /* vectors of sums in a half */
    __m256i *shared = scratch;
    uint8_t *upper = (uint8_t *)(shared + count), *lower = upper + len, *both = lower + len;

    for (size_t i = 0; i < half; i += RUN) {
        __m256i sum = add(load(vector + i), load(vector + half + i), width);
        __m256i a = load(matrix + i), b = load(matrix + half + i);
        __m256i c = load(matrix + len + i), d = load(matrix + len + half + i);

        if (width == 2 && q != 0) {
            __m256i outside = _mm256_cmpgt_epi16(_mm256_abs_epi16(sum), splat(q / 2u));
            sum = _mm256_sub_epi16(sum, _mm256_sign_epi16(outside & splat(q), sum));
        }
        store(both + i, sum);
        store(upper + i, subtract(a, b, width));
        store(upper + half + i, subtract(b, c, width));
        store(lower + i, subtract(c, b, width));
        store(lower + half + i, subtract(d, c, width));
    }
    half_product(shared, NULL, matrix + half, both, half, 0, both + half);
    for (size_t i = 0; base != NULL && i < count; i++) {
        sums[i] = add(base[i], shared[i], 2 * width);
        sums[count + i] = add(base[count + i], shared[i], 2 * width);
    }
    half_product(sums, base == NULL ? shared : sums, upper, vector, half, 0, both + half);
    half_product(sums + count, base == NULL ? shared : sums + count, lower, vector + half, half, 0,
                 both + half);
}

static WATTLE_TARGET_AVX2 void byte_product(__m256i *sums, const __m256i *base, const uint8_t *matrix,
                                            const uint8_t *vector, size_t len, uint16_t q, void *scratch)
{
    hankel(sums, base, matrix, vector, len, q, scratch, 1, byte_product);
}

static WATTLE_TARGET_AVX2 void word_product(__m256i *sums, const __m256i *base, const uint8_t *matrix,
                                            const uint8_t *vector, size_t len, uint16_t q, void *scratch)
{
    hankel(sums, base, matrix, vector, len, q, scratch, 2, word_product);
}

/* Where row p - 1, which is even, lies among the sums. */
static size_t last_row(size_t p, size_t rows_in_a_run)
{
    return p - 1 - (p - 1) % rows_in_a_run / 2;
}

/* The sums are reduced as in sntrup_reduce.
 * Scratch memory, from the sums on: 4n bytes of them, then the recursion's. */
static WATTLE_TARGET_AVX2 void multiply_modulo_q(const sntrup_call *call, wattle_i16 *vector,
                                                 const wattle_i16 *matrix, __m256i *sums)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    const uint16_t q = call->set.q;
    const __m256i offset = _mm256_set1_epi32(SNTRUP_SUM_BIAS * q + q / 2),
                  reciprocal = splat(call->set.reciprocal);
    wattle_u32 *rows = (wattle_u32 *)sums;

    word_product(sums, NULL, (const uint8_t *)matrix, (const uint8_t *)vector, 2 * n, q, sums + n / 8);
    rows[0] -= rows[last_row(p, 16)] - (uint32_t)(matrix[2 * p - 2] * vector[0]);
    for (size_t i = 0; i < p; i += 16) {
        __m256i even = _mm256_add_epi32(sums[i / 8], offset), odd = _mm256_add_epi32(sums[i / 8 + 1], offset);
        __m256i low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
        __m256i high = _mm256_blend_epi16(_mm256_srli_epi32(even, 10), _mm256_slli_epi32(odd, 6), 0xaa);
        __m256i quotient = _mm256_srli_epi16(_mm256_mulhi_epu16(high, reciprocal), 2);
        __m256i value = _mm256_sub_epi16(low, _mm256_mullo_epi16(quotient, splat(q)));

        store(vector + i, _mm256_min_epu16(value, _mm256_sub_epi16(value, splat(q))));
    }
}

/* Narrow n words to bytes, adding `offset`. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void narrow(uint8_t *out, const wattle_i16 *in, size_t n, char offset)
{
    for (size_t i = 0; i < n; i += RUN) {
        __m256i bytes = _mm256_packs_epi16(load(in + i), load(in + i + 16));
        store(out + i, _mm256_add_epi8(_mm256_permute4x64_epi64(bytes, 0xd8), _mm256_set1_epi8(offset)));
    }
}

/* The digit of x modulo 3, for |x| < 2^14. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i digit_of(__m256i x)
{
    __m256i nearest = _mm256_mulhrs_epi16(x, splat(SNTRUP_ONE_THIRD / 2));

    return _mm256_sub_epi16(_mm256_add_epi16(x, splat(1)), _mm256_mullo_epi16(nearest, splat(3)));
}

/* VPMADDUBSW takes the vector unsigned, so it gains 3. No sum then exceeds 12n < 2^14.
 * Scratch memory, from the sums on: 2n bytes of them, the narrow vector and matrix, then the recursion's. */
static WATTLE_TARGET_AVX2 void multiply_modulo_3(size_t p, wattle_i16 *vector, const wattle_i16 *matrix,
                                                 __m256i *sums)
{
    const size_t n = WATTLE_SNTRUP_PADDED_(p);
    wattle_i16 *rows = (wattle_i16 *)sums;
    uint8_t *bytes = (uint8_t *)(rows + n);

    narrow(bytes, vector, n, 3);
    narrow(bytes + n, matrix, 2 * n, 0);
    byte_product(sums, NULL, bytes + n, bytes, n, 0, bytes + 3 * n);
    rows[0] = (int16_t)(rows[0] - rows[last_row(p, 32)] + matrix[2 * p - 2] * vector[0]);
    for (size_t i = 0; i < p; i += 32) {
        __m256i even = digit_of(sums[i / 16]), odd = digit_of(sums[i / 16 + 1]);
        __m256i low = _mm256_unpacklo_epi16(even, odd), high = _mm256_unpackhi_epi16(even, odd);

        store(vector + i, _mm256_permute2x128_si256(low, high, 0x20));
        store(vector + i + 16, _mm256_permute2x128_si256(low, high, 0x31));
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
        __m256i entries = _mm256_permute4x64_epi64(_mm256_shuffle_epi8(load(end - 16 - i), backwards), 0x4e);
        store(vector + i, _mm256_sub_epi16(_mm256_mullo_epi16(entries, splat(scale)), splat(modulus / 2u)));
    }
}

WATTLE_TARGET_AVX2 void wattle_sntrup_multiply_vector_avx2(const sntrup_call *call, const uint8_t *small,
                                                           uint16_t modulus)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    wattle_i16 *vector = call->scratch, *matrix = vector + n, *factor = matrix + p - 1;
    __m256i *sums = (__m256i *)(matrix + 2 * n);
    wattle_u16 *digits = (wattle_u16 *)sums;

    wattle_sntrup_small_unpack_avx2(digits, small, call->set.p);
    for (size_t i = 0; i < p - 1; i += 16) {
        __m256i next = _mm256_sub_epi16(load(digits + i + 1), splat(2));
        store(matrix + i, _mm256_add_epi16(load(digits + i), next));
    }
    for (size_t i = 0; i < p; i += 16) {
        store(factor + i, _mm256_sub_epi16(load(digits + i), splat(1)));
    }
    factor[0] = (int16_t)(factor[0] + factor[p - 1]);
    memset(vector + p, 0, (n - p) * sizeof *vector);
    memset(factor + p, 0, (2 * (n - p) + 1) * sizeof *matrix);

    if (modulus == 3) {
        multiply_modulo_3(p, vector, matrix, sums);
    } else {
        multiply_modulo_q(call, vector, matrix, sums);
    }
}

#endif
