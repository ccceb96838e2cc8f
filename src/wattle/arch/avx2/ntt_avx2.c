/* The transform modulo 3329, four vectors at a time. Four layers pair whole vectors. The other three work
 * inside two vectors, which are shuffled so that partners face each other, and put back in order afterwards.
 */
#include "ntt_avx2.h"

#if WATTLE_AVX2

#include "mod3329_avx2.h"

/* Entry i of the table in every lane. */
VECTOR_INLINE factor twiddle(int i)
{
    return (factor){_mm256_set1_epi32((int)wattle_ntt3329_twiddles_avx2[0][i]),
                    _mm256_set1_epi32((int)wattle_ntt3329_twiddles_avx2[1][i])};
}

/* Entry first + j in lane pair j. */
VECTOR_INLINE factor twiddles_in_order(int first)
{
    return (factor){load(&wattle_ntt3329_twiddles_avx2[0][first]),
                    load(&wattle_ntt3329_twiddles_avx2[1][first])};
}

/* Entry first + order[j] in lane pair j. */
VECTOR_INLINE factor twiddles(int first, __m256i order)
{
    factor w = twiddles_in_order(first);
    return (factor){_mm256_permutevar8x32_epi32(w.scaled, order),
                    _mm256_permutevar8x32_epi32(w.over_q, order)};
}

VECTOR_INLINE void load_four(__m256i v[4], const wattle_i16 *a, size_t stride)
{
    v[0] = load(a);
    v[1] = load(a + stride);
    v[2] = load(a + 2 * stride);
    v[3] = load(a + 3 * stride);
}

VECTOR_INLINE void store_four(wattle_i16 *a, size_t stride, const __m256i v[4])
{
    store(a, v[0]);
    store(a + stride, v[1]);
    store(a + 2 * stride, v[2]);
    store(a + 3 * stride, v[3]);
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

/* In each half, take pairs (0 1 2 3) and (4 5 6 7) to (0 4 1 5) and (2 6 3 7). Three in a row cancel. */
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

/* Two layers on block `block` of the first of them. */
VECTOR_INLINE void forward_two_layers(__m256i v[4], int block)
{
    forward_butterfly(&v[0], &v[2], twiddle(block));
    forward_butterfly(&v[1], &v[3], twiddle(block));
    forward_butterfly(&v[0], &v[1], twiddle(2 * block));
    forward_butterfly(&v[2], &v[3], twiddle(2 * block + 1));
}

/* The last three layers on the 32 coefficients of blocks `block` and `block` + 1 of the first of them. */
VECTOR_INLINE void forward_inside(__m256i *a, __m256i *b, int block)
{
    exchange(a, b);
    forward_butterfly(a, b, twiddles(block, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1)));
    zip(a, b);
    forward_butterfly(a, b, twiddles(2 * block, _mm256_setr_epi32(0, 1, 0, 1, 2, 3, 2, 3)));
    zip(a, b);
    forward_butterfly(a, b, twiddles_in_order(4 * block));
    zip(a, b);
    exchange(a, b);
}

/* Seven layers add at most 5.3q to a magnitude. */
WATTLE_TARGET_AVX2 void wattle_ntt3329_forward_avx2(wattle_i16 a[256])
{
    __m256i v[4];

    for (wattle_i16 *column = a; column < a + 64; column += 16) {
        load_four(v, column, 64);
        forward_two_layers(v, 1);
        store_four(column, 64, v);
    }
    for (int block = 4; block < 8; block++, a += 64) {
        load_four(v, a, 16);
        forward_two_layers(v, block);
        forward_inside(&v[0], &v[1], 4 * block);
        forward_inside(&v[2], &v[3], 4 * block + 2);
        store_four(a, 16, v);
    }
}

/* The inverse of a twiddle is the negative of its mirror image in the layer. So each step is undone with the
 * twiddles of the block opposite, `mirror`, backwards. */
VECTOR_INLINE void inverse_inside(__m256i *a, __m256i *b, int mirror)
{
    exchange(a, b);
    unzip(a, b);
    inverse_butterfly(a, b, twiddles(4 * mirror, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0)));
    *a = reduce(*a);
    unzip(a, b);
    inverse_butterfly(a, b, twiddles(2 * mirror, _mm256_setr_epi32(3, 2, 3, 2, 1, 0, 1, 0)));
    unzip(a, b);
    inverse_butterfly(a, b, twiddles(mirror, _mm256_setr_epi32(1, 1, 1, 1, 0, 0, 0, 0)));
    exchange(a, b);
}

/* Sums are reduced after the first layer and the fourth: from 3q/4 + 1, three doublings fit in 16 bits. */
WATTLE_TARGET_AVX2 void wattle_ntt3329_inverse_avx2(wattle_i16 a[256])
{
    wattle_i16 *quarter = a;
    __m256i v[4];

    for (int mirror = 7; mirror >= 4; mirror--, quarter += 64) {
        load_four(v, quarter, 16);
        inverse_inside(&v[0], &v[1], 4 * mirror + 2);
        inverse_inside(&v[2], &v[3], 4 * mirror);
        inverse_butterfly(&v[0], &v[1], twiddle(2 * mirror + 1));
        inverse_butterfly(&v[2], &v[3], twiddle(2 * mirror));
        v[0] = reduce(v[0]);
        v[2] = reduce(v[2]);
        inverse_butterfly(&v[0], &v[2], twiddle(mirror));
        inverse_butterfly(&v[1], &v[3], twiddle(mirror));
        store_four(quarter, 16, v);
    }
    for (wattle_i16 *column = a; column < a + 64; column += 16) {
        load_four(v, column, 64);
        inverse_butterfly(&v[0], &v[1], twiddle(3));
        inverse_butterfly(&v[2], &v[3], twiddle(2));
        inverse_butterfly(&v[0], &v[2], twiddle(128));
        inverse_butterfly(&v[1], &v[3], twiddle(128));
        v[0] = multiply(v[0], twiddle(0));
        v[1] = multiply(v[1], twiddle(0));
        store_four(column, 64, v);
    }
}

#endif
