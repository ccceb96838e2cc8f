/* Sixteen signed coefficients modulo q = 3329 in a vector. Include this under `#if WATTLE_AVX2`. */
#ifndef WATTLE_MOD3329_AVX2_H
#define WATTLE_MOD3329_AVX2_H

#include <immintrin.h>

#include "lanes16.h"

#define Q         3329
#define Q_INVERSE (2 - Q) /* modulo 2^16 */

#define VECTOR_INLINE WATTLE_TARGET_AVX2 WATTLE_INLINE

/* A constant factor w: 2^16 w mod q, within q/2 of zero, and that over q modulo 2^16. */
typedef struct {
    __m256i scaled, over_q;
} factor;

/* x in every lane. Hiding it keeps the compiler from turning a product into slower shifts and sums. */
VECTOR_INLINE __m256i all(int x)
{
    __m256i lanes = _mm256_set1_epi16((short)x);
    __asm__("" : "+x"(lanes));
    return lanes;
}

/* (2^16 high + low) / 2^16 mod q, given low / q modulo 2^16.   Out: within q/2 + 1 of `high`. */
VECTOR_INLINE __m256i montgomery(__m256i high, __m256i low_over_q)
{
    return _mm256_sub_epi16(high, _mm256_mulhi_epi16(low_over_q, all(Q)));
}

/* In: any b.   Out: b w mod q, within 3q/4 + 1 of zero. */
VECTOR_INLINE __m256i multiply(__m256i b, factor w)
{
    return montgomery(_mm256_mulhi_epi16(b, w.scaled), _mm256_mullo_epi16(b, w.over_q));
}

/* In: any x.   Out: x mod q, within 2/3 q of zero. 10 is 2^15 / q, rounded. */
VECTOR_INLINE __m256i reduce(__m256i x)
{
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_mulhrs_epi16(x, all(10)), all(Q)));
}

#endif
