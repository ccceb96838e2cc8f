/* SHA-512 with the schedule in vectors, two words at a time, beside rounds that use RORX. */
#include "../../sym/sha512_round.h"
#include "../../sym/word.h"
#include "sym_avx2.h"

#if WATTLE_AVX2
#include <immintrin.h>

WATTLE_INLINE WATTLE_TARGET_AVX2 __m128i rotate(__m128i x, int bits)
{
    return _mm_srli_epi64(x, bits) | _mm_slli_epi64(x, 64 - bits);
}

/* The next two words of the schedule, from its last sixteen, which start at w[i] and wrap around. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m128i next_words(const __m128i *w, unsigned i)
{
    const __m128i one_byte_right = _mm_set_epi64x(0x080f0e0d0c0b0a09, 0x0007060504030201);
    __m128i x = _mm_alignr_epi8(w[(i + 1) % 8], w[i], 8), y = w[(i + 7) % 8];
    __m128i sum = _mm_add_epi64(w[i], _mm_alignr_epi8(w[(i + 5) % 8], w[(i + 4) % 8], 8));

    sum = _mm_add_epi64(sum, rotate(x, 1) ^ _mm_shuffle_epi8(x, one_byte_right) ^ _mm_srli_epi64(x, 7));
    return _mm_add_epi64(sum, rotate(y, 19) ^ rotate(y, 61) ^ _mm_srli_epi64(y, 6));
}

/* Rounds 2i and 2i + 1 of sixteen. The words go through memory, which is cheaper than extracting them. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void two_rounds(wattle_u64 *v, wattle_u64 *line, __m128i words,
                                                 const uint64_t *constants, unsigned i)
{
    _mm_storeu_si128((void *)(line + 2 * i),
                     _mm_add_epi64(words, _mm_loadu_si128((const void *)(constants + 2 * i))));
    __asm__("" : "+m"(line[2 * i]), "+m"(line[2 * i + 1]));
    wattle_sha512_round(v, 2 * i % 8, line[2 * i]);
    wattle_sha512_round(v, (2 * i + 1) % 8, line[2 * i + 1]);
}

WATTLE_TARGET_AVX2 void wattle_sha512_compress_avx2(wattle_sha512_ctx *ctx)
{
    const __m128i big_endian = _mm_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607);
    const uint64_t *constants = wattle_sha512_constants;
    wattle_u64 *state = (wattle_u64 *)(void *)ctx->state, *line = ctx->line + 8, v[8];
    __m128i w[8];

    WATTLE_UNROLL(8)
    for (unsigned i = 0; i < 8; i++) {
        v[i] = __builtin_bswap64(state[i]);
        w[i] = _mm_shuffle_epi8(_mm_loadu_si128((const void *)(line + 2 * i)), big_endian);
    }
    for (; constants != wattle_sha512_constants + 64; constants += 16) {
        WATTLE_UNROLL(8)
        for (unsigned i = 0; i < 8; i++) {
            two_rounds(v, line, w[i], constants, i);
            w[i] = next_words(w, i);
        }
    }
    WATTLE_UNROLL(8)
    for (unsigned i = 0; i < 8; i++) {
        two_rounds(v, line, w[i], constants, i);
    }
    WATTLE_UNROLL(8)
    for (unsigned i = 0; i < 8; i++) {
        state[i] = __builtin_bswap64(__builtin_bswap64(state[i]) + v[i]);
    }
}

#endif
