/* The transform modulo 3329 on sixteen vectors. Four layers pair whole vectors. The other three work inside
 * two vectors, which are shuffled so that partners face each other, and put back in order afterwards.
 */
#include "ntt_avx2.h"

#if WATTLE_AVX2

#include "mod3329_avx2.h"

/* Vectors stay in registers only if the loops over them are unrolled. */
#define UNROLLED _Pragma("GCC unroll 8")

/* Entry i of the table in every lane. */
VECTOR_INLINE factor twiddle(int i)
{
    return (factor){_mm256_set1_epi32((int)wattle_ntt3329_twiddles_avx2[0][i]),
                    _mm256_set1_epi32((int)wattle_ntt3329_twiddles_avx2[1][i])};
}

/* Entry first + order[j] in lane pair j. */
VECTOR_INLINE factor twiddles(int first, __m256i order)
{
    return (factor){_mm256_permutevar8x32_epi32(load(&wattle_ntt3329_twiddles_avx2[0][first]), order),
                    _mm256_permutevar8x32_epi32(load(&wattle_ntt3329_twiddles_avx2[1][first]), order)};
}

VECTOR_INLINE void forward_butterfly(__m256i *a, __m256i *b, factor w)
{
    __m256i t = multiply(*b, w);
    *b = _mm256_sub_epi16(*a, t);
    *a = _mm256_add_epi16(*a, t);
}

VECTOR_INLINE void inverse_butterfly(__m256i *a, __m256i *b, factor w)
{
    __m256i difference = _mm256_sub_epi16(*b, *a);
    *a = _mm256_add_epi16(*a, *b);
    *b = multiply(difference, w);
}

/* Exchange a's high half with b's low half. */
VECTOR_INLINE void exchange(__m256i *a, __m256i *b)
{
    __m256i lows = _mm256_permute2x128_si256(*a, *b, 0x20);
    *b = _mm256_permute2x128_si256(*a, *b, 0x31);
    *a = lows;
}

/* In each half, take pairs (0 1 2 3) and (4 5 6 7) to (0 4 1 5) and (2 6 3 7). Three of these undo each
 * other. */
VECTOR_INLINE void zip(__m256i *a, __m256i *b)
{
    __m256i low = _mm256_unpacklo_epi32(*a, *b);
    *b = _mm256_unpackhi_epi32(*a, *b);
    *a = low;
}

VECTOR_INLINE void unzip(__m256i *a, __m256i *b)
{
    __m256 x = _mm256_castsi256_ps(*a), y = _mm256_castsi256_ps(*b);
    *a = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88));
    *b = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xdd));
}

/* Layers 2 to 7 on the half of the polynomial that is block `block` of the second layer. */
VECTOR_INLINE void forward_half(wattle_i16 *a, int block)
{
    const __m256i by_halves = _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1);
    const __m256i by_turns = _mm256_setr_epi32(0, 1, 0, 1, 2, 3, 2, 3);
    __m256i v[8];

    UNROLLED
    for (int i = 0; i < 8; i++) {
        v[i] = load(a + 16 * i);
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        forward_butterfly(&v[i], &v[i + 4], twiddle(block));
    }
    UNROLLED
    for (int i = 0; i < 8; i += 4) {
        forward_butterfly(&v[i], &v[i + 2], twiddle(2 * block + i / 4));
        forward_butterfly(&v[i + 1], &v[i + 3], twiddle(2 * block + i / 4));
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        forward_butterfly(&v[i], &v[i + 1], twiddle(4 * block + i / 2));
        exchange(&v[i], &v[i + 1]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        forward_butterfly(&v[i], &v[i + 1], twiddles(8 * block + i, by_halves));
        zip(&v[i], &v[i + 1]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        forward_butterfly(&v[i], &v[i + 1], twiddles(16 * block + 2 * i, by_turns));
        zip(&v[i], &v[i + 1]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        factor w = {load(&wattle_ntt3329_twiddles_avx2[0][32 * block + 4 * i]),
                    load(&wattle_ntt3329_twiddles_avx2[1][32 * block + 4 * i])};
        forward_butterfly(&v[i], &v[i + 1], w);
        zip(&v[i], &v[i + 1]);
        exchange(&v[i], &v[i + 1]);
        store(a + 16 * i, v[i]);
        store(a + 16 * i + 16, v[i + 1]);
    }
}

/* Seven layers add at most 5.3q to a magnitude. */
WATTLE_TARGET_AVX2 void wattle_ntt3329_forward_avx2(wattle_i16 a[256])
{
    UNROLLED
    for (int i = 0; i < 128; i += 16) {
        __m256i low = load(a + i), high = load(a + 128 + i);
        forward_butterfly(&low, &high, twiddle(1));
        store(a + i, low);
        store(a + 128 + i, high);
    }
    for (int half = 0; half < 2; half++) {
        forward_half(a + 128 * half, 2 + half);
    }
}

/* Undo forward_half with the twiddles of the other half, `mirror`, backwards. Sums are reduced after the
 * first layer and the fourth: from at most 3q/4 + 1, three doublings fit in 16 bits. */
VECTOR_INLINE void inverse_half(wattle_i16 *a, int mirror)
{
    const __m256i backwards = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
    const __m256i by_turns = _mm256_setr_epi32(3, 2, 3, 2, 1, 0, 1, 0);
    const __m256i by_halves = _mm256_setr_epi32(1, 1, 1, 1, 0, 0, 0, 0);
    __m256i v[8];

    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        v[i] = load(a + 16 * i);
        v[i + 1] = load(a + 16 * i + 16);
        exchange(&v[i], &v[i + 1]);
        unzip(&v[i], &v[i + 1]);
        inverse_butterfly(&v[i], &v[i + 1], twiddles(32 * mirror + 4 * (6 - i), backwards));
        v[i] = reduce(v[i]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        unzip(&v[i], &v[i + 1]);
        inverse_butterfly(&v[i], &v[i + 1], twiddles(16 * mirror + 2 * (6 - i), by_turns));
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        unzip(&v[i], &v[i + 1]);
        inverse_butterfly(&v[i], &v[i + 1], twiddles(8 * mirror + 6 - i, by_halves));
    }
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        exchange(&v[i], &v[i + 1]);
        inverse_butterfly(&v[i], &v[i + 1], twiddle(4 * mirror + 3 - i / 2));
        v[i] = reduce(v[i]);
    }
    UNROLLED
    for (int i = 0; i < 8; i += 4) {
        inverse_butterfly(&v[i], &v[i + 2], twiddle(2 * mirror + 1 - i / 4));
        inverse_butterfly(&v[i + 1], &v[i + 3], twiddle(2 * mirror + 1 - i / 4));
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        inverse_butterfly(&v[i], &v[i + 4], twiddle(mirror));
        store(a + 16 * i, v[i]);
        store(a + 16 * i + 64, v[i + 4]);
    }
}

WATTLE_TARGET_AVX2 void wattle_ntt3329_inverse_avx2(wattle_i16 a[256])
{
    for (int half = 0; half < 2; half++) {
        inverse_half(a + 128 * half, 3 - half);
    }
    UNROLLED
    for (int i = 0; i < 128; i += 16) {
        __m256i low = load(a + i), high = load(a + 128 + i);
        inverse_butterfly(&low, &high, twiddle(128));
        store(a + i, multiply(low, twiddle(0)));
        store(a + 128 + i, high);
    }
}

#endif
