/* SHA-1 with the SHA extensions. Vectors hold their words highest first. */
#include "sym_avx2.h"

#if WATTLE_AVX2
#include <immintrin.h>

#include "../../core/bytes.h"
#include "../../sym/md.h"
#include "../../sym/word.h"

typedef struct {
    __m128i abcd;
    __m128i earlier; /* abcd four rounds ago, which gives e; before the first round, e itself */
} variables;

WATTLE_TARGET_SHA WATTLE_INLINE __m128i reverse_bytes(__m128i x)
{
    return _mm_shuffle_epi8(x, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

WATTLE_TARGET_SHA WATTLE_INLINE __m128i load_words(const uint8_t *from)
{
    return reverse_bytes(_mm_loadu_si128((const __m128i *)from));
}

WATTLE_TARGET_SHA WATTLE_INLINE variables load_variables(const wattle_u32 *state)
{
    return (variables){_mm_shuffle_epi32(_mm_loadu_si128((const __m128i *)state), 0x1b),
                       _mm_set_epi32((int)state[4], 0, 0, 0)};
}

/* Rounds 4i to 4i + 3. w is a ring of the last 16 schedule words. */
WATTLE_TARGET_SHA WATTLE_INLINE void four_rounds(variables *v, __m128i w[4], size_t i)
{
    __m128i sums;

    if (i >= 4) {
        __m128i part = _mm_xor_si128(_mm_sha1msg1_epu32(w[i % 4], w[(i - 3) % 4]), w[(i - 2) % 4]);

        w[i % 4] = _mm_sha1msg2_epu32(part, w[(i - 1) % 4]);
    }
    sums = i == 0 ? _mm_add_epi32(v->earlier, w[0]) : _mm_sha1nexte_epu32(v->earlier, w[i % 4]);
    v->earlier = v->abcd;
    v->abcd = i < 5    ? _mm_sha1rnds4_epu32(v->abcd, sums, 0)
              : i < 10 ? _mm_sha1rnds4_epu32(v->abcd, sums, 1)
              : i < 15 ? _mm_sha1rnds4_epu32(v->abcd, sums, 2)
                       : _mm_sha1rnds4_epu32(v->abcd, sums, 3);
}

WATTLE_TARGET_SHA WATTLE_INLINE uint32_t last_word(variables v, variables before)
{
    return (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(v.earlier, before.earlier), 3);
}

WATTLE_TARGET_SHA void wattle_sha1_compress_avx2(wattle_u32 *state, const uint8_t *block)
{
    variables before = load_variables(state), v = before;
    __m128i w[4] = {load_words(block), load_words(block + 16), load_words(block + 32),
                    load_words(block + 48)};

    WATTLE_UNROLL(20)
    for (size_t i = 0; i < 20; i++) {
        four_rounds(&v, w, i);
    }
    _mm_storeu_si128((__m128i *)state, _mm_shuffle_epi32(_mm_add_epi32(v.abcd, before.abcd), 0x1b));
    state[4] = last_word(v, before);
}

WATTLE_TARGET_SHA WATTLE_INLINE void store_digest(uint8_t *out, variables v, variables iv)
{
    _mm_storeu_si128((__m128i *)out, reverse_bytes(_mm_add_epi32(v.abcd, iv.abcd)));
    wattle_store32_be(out + 16, last_word(v, iv));
}

/* Two hashes side by side, as in SHA-256's. */
WATTLE_TARGET_SHA static WATTLE_NOINLINE void expand(uint8_t *out, const uint8_t *z, int counter, int end)
{
    __m128i head[4] = {load_words(z)};
    const __m128i zero = _mm_setzero_si128(), length = _mm_set_epi32(0, 0, 0, 8 * 24);
    const int fifth = (int)wattle_load32_be(z + 16);
    variables iv = load_variables(wattle_sha1_iv), shared = iv;

    four_rounds(&shared, head, 0);
    for (; counter < end; counter += 2, out += 40) {
        variables v0 = shared, v1 = shared;
        __m128i w0[4] = {head[0], _mm_set_epi32(fifth, counter, INT32_MIN, 0), zero, length};
        __m128i w1[4] = {head[0], _mm_set_epi32(fifth, counter + 1, INT32_MIN, 0), zero, length};

        WATTLE_UNROLL(19)
        for (size_t i = 1; i < 20; i++) {
            four_rounds(&v0, w0, i);
            four_rounds(&v1, w1, i);
        }
        store_digest(out + (counter + 1 < end ? 20 : 0), v1, iv);
        store_digest(out, v0, iv);
    }
}

void wattle_sha1_expand_avx2(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
{
    expand(out, z, first, first + count);
    wattle_wipe_spills(256);
}
#endif
