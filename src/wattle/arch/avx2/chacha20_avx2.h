/* The steps of ChaCha20 on a batch of eight blocks: vector i holds word i of each. */
#ifndef WATTLE_CHACHA20_AVX2_H
#define WATTLE_CHACHA20_AVX2_H

#include "sym_avx2.h"

#if WATTLE_AVX2
#include <immintrin.h>
#include <string.h>

#include "../../sym/word.h"

#define BATCH_BYTES ((size_t)8 * WATTLE_CHACHA20_BLOCK_BYTES)

WATTLE_TARGET_AVX2 WATTLE_INLINE __m256i rotate_left(__m256i x, int bits)
{
    const __m128i by_8 = _mm_setr_epi8(3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14);
    const __m128i by_16 = _mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);

    if (bits % 8 == 0) {
        return _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(bits == 8 ? by_8 : by_16));
    }
    return _mm256_slli_epi32(x, bits) | _mm256_srli_epi32(x, 32 - bits);
}

WATTLE_TARGET_AVX2 WATTLE_INLINE void step(__m256i *sum, __m256i term, __m256i *turned, int bits)
{
    *sum = _mm256_add_epi32(*sum, term);
    *turned = rotate_left(*turned ^ *sum, bits);
}

/* Quarter rounds `first` and `first + 1`, on the columns (slant 0) or the diagonals (slant 1). They advance
 * together, so that one's latency hides behind the other. */
WATTLE_TARGET_AVX2 WATTLE_INLINE void half_round(__m256i x[16], size_t slant, size_t first)
{
    WATTLE_UNROLL(4)
    for (size_t turn = 0; turn < 4; turn++) {
        WATTLE_UNROLL(2)
        for (size_t i = first; i < first + 2; i++) {
            __m256i *a = &x[i], *b = &x[4 + (i + slant) % 4], *c = &x[8 + (i + 2 * slant) % 4],
                    *d = &x[12 + (i + 3 * slant) % 4];

            if (turn % 2 == 0) {
                step(a, *b, d, turn == 0 ? 16 : 8);
            } else {
                step(c, *d, b, turn == 1 ? 12 : 7);
            }
            __asm__ volatile("" : "+x"(*(turn % 2 ? b : d))); /* keeps this order */
        }
    }
}

/* Transpose four vectors within each half. */
WATTLE_TARGET_AVX2 WATTLE_INLINE void transpose(__m256i x[4])
{
    __m256i low01 = _mm256_unpacklo_epi32(x[0], x[1]), high01 = _mm256_unpackhi_epi32(x[0], x[1]);
    __m256i low23 = _mm256_unpacklo_epi32(x[2], x[3]), high23 = _mm256_unpackhi_epi32(x[2], x[3]);

    x[0] = _mm256_unpacklo_epi64(low01, low23), x[1] = _mm256_unpackhi_epi64(low01, low23);
    x[2] = _mm256_unpacklo_epi64(high01, high23), x[3] = _mm256_unpackhi_epi64(high01, high23);
}

WATTLE_TARGET_AVX2 WATTLE_INLINE void xor_32(uint8_t *out, const uint8_t *in, size_t at, __m256i stream)
{
    _mm256_storeu_si256((__m256i *)(out + at), stream ^ _mm256_loadu_si256((const __m256i *)(in + at)));
}

WATTLE_TARGET_AVX2 WATTLE_INLINE void spread_input(__m256i input[16], const wattle_chacha20 *cipher)
{
    uint32_t words[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

    memcpy(words + 4, cipher->key, WATTLE_CHACHA20_KEY_BYTES);
    words[12] = cipher->counter;
    memcpy(words + 13, cipher->nonce, WATTLE_CHACHA20_NONCE_BYTES);
    for (size_t i = 0; i < 16; i++) {
        input[i] = _mm256_set1_epi32((int)words[i]);
    }
    input[12] = _mm256_add_epi32(input[12], _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

WATTLE_TARGET_AVX2 WATTLE_INLINE void start_batch(__m256i x[16], const __m256i input[16])
{
    WATTLE_UNROLL(16)
    for (size_t i = 0; i < 16; i++) {
        x[i] = input[i];
    }
}

/* After the rounds: out = in ^ the batch's key stream. Advances the input's counters. */
WATTLE_TARGET_AVX2 WATTLE_INLINE void finish_batch(__m256i x[16], __m256i input[16], uint8_t *out,
                                                   const uint8_t *in)
{
    WATTLE_UNROLL(2)
    for (size_t half = 0; half < 2; half++) {
        __m256i *words = x + 8 * half;

        WATTLE_UNROLL(8)
        for (size_t i = 0; i < 8; i++) {
            words[i] = _mm256_add_epi32(words[i], input[8 * half + i]);
        }
        transpose(words);
        transpose(words + 4);
        WATTLE_UNROLL(4)
        for (size_t i = 0; i < 4; i++) {
            xor_32(out, in, 64 * i + 32 * half, _mm256_permute2x128_si256(words[i], words[4 + i], 0x20));
            xor_32(out, in, 64 * (4 + i) + 32 * half,
                   _mm256_permute2x128_si256(words[i], words[4 + i], 0x31));
        }
    }
    input[12] = _mm256_add_epi32(input[12], _mm256_set1_epi32(8));
}

#endif
#endif
