/* NTRUEncrypt's kernels for AVX2. Each has the contract of its namesake in ntru/. */
#ifndef WATTLE_NTRU_AVX2_H
#define WATTLE_NTRU_AVX2_H

#include "cpu.h"

#if WATTLE_AVX2
#include <immintrin.h>

/* Lane i is the mask of bit i. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i wattle_ntru_lanes_of_bits(uint16_t bits)
{
    const __m256i own =
        _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);

    return _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16((short)bits), own), own);
}

/* The first line of a C twin, of one that returns nothing and of one that returns a value. */
#define NTRU_TRY_AVX2(kernel, ...)                                                                           \
    if (wattle_cpu_has(WATTLE_CPU_AVX2)) {                                                                   \
        kernel##_avx2(__VA_ARGS__);                                                                          \
        return;                                                                                              \
    }
#define NTRU_RETURN_AVX2(kernel, ...)                                                                        \
    if (wattle_cpu_has(WATTLE_CPU_AVX2)) {                                                                   \
        return kernel##_avx2(__VA_ARGS__);                                                                   \
    }

void wattle_ntru_hankel_avx2(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights,
                             size_t size);
void wattle_ntru_sum_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_difference_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_add_at_avx2(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count,
                             uint16_t value);
uint16_t wattle_ntru_mark_avx2(wattle_u16 *bitmap, size_t words, uint16_t key, uint16_t wanted);
void wattle_ntru_close_up_avx2(wattle_u32 *items, size_t count, unsigned bit);

/* On limbs of 64 bits. */
void wattle_ntru_slice_avx2(void *out, const wattle_u16 *poly, uint16_t n, uint16_t bit);
void wattle_ntru_spread_avx2(wattle_u16 *poly, const void *bits, uint16_t n, uint16_t value);
uint16_t wattle_ntru_divsteps_avx2(void *f, void *g, void *v, void *r, uint16_t n);
void wattle_ntru_carryless_avx2(void *product, const void *a, const void *b, size_t limbs);

#else
#define NTRU_TRY_AVX2(kernel, ...)    (void)0
#define NTRU_RETURN_AVX2(kernel, ...) (void)0
#endif

#endif
