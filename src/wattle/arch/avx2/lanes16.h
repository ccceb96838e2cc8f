/* Short names for vectors of sixteen 16-bit lanes. Only AVX2 kernels include this. */
#ifndef WATTLE_LANES16_H
#define WATTLE_LANES16_H

#include "cpu.h"

#if WATTLE_AVX2
#include <immintrin.h>

#define LANES 16

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

WATTLE_INLINE WATTLE_TARGET_AVX2 void store(void *to, __m256i x)
{
    _mm256_storeu_si256(to, x);
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i splat(uint16_t x)
{
    return _mm256_set1_epi16((short)x);
}

/* Lane i is the mask of bit i. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lanes_of_bits(uint16_t bits)
{
    const __m256i own =
        _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);

    return _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16((short)bits), own), own);
}

#endif
#endif
