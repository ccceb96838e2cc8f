/* SHA-256 with the SHA extensions. Rounds wait on each other, so expand runs two hashes side by side. */
#include "sym_avx2.h"

#if WATTLE_AVX2
#include <immintrin.h>

#include "../../sym/md.h"
#include "../../sym/word.h"

/* The variables in the order that the instructions want, highest word first. */
typedef struct {
    __m128i abef, cdgh;
} variables;

WATTLE_TARGET_SHA WATTLE_INLINE __m128i load(const void *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

WATTLE_TARGET_SHA WATTLE_INLINE __m128i swap_bytes(__m128i words)
{
    return _mm_shuffle_epi8(words, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

WATTLE_TARGET_SHA WATTLE_INLINE variables load_variables(const void *state)
{
    __m128i abcd = _mm_shuffle_epi32(load(state), 0x1b);
    __m128i efgh = _mm_shuffle_epi32(load((const __m128i *)state + 1), 0x1b);

    return (variables){_mm_unpackhi_epi64(efgh, abcd), _mm_unpacklo_epi64(efgh, abcd)};
}

WATTLE_TARGET_SHA WATTLE_INLINE void store_sum(void *out, variables x, variables y, int big_endian)
{
    __m128i abef = _mm_add_epi32(x.abef, y.abef), cdgh = _mm_add_epi32(x.cdgh, y.cdgh);
    __m128i low = _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b);
    __m128i high = _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b);

    _mm_storeu_si128((__m128i *)out, big_endian ? swap_bytes(low) : low);
    _mm_storeu_si128((__m128i *)out + 1, big_endian ? swap_bytes(high) : high);
}

/* Rounds 4i to 4i + 3. w is a ring of the last 16 schedule words. */
WATTLE_TARGET_SHA WATTLE_INLINE void four_rounds(variables *v, __m128i w[4], size_t i)
{
    __m128i sums;

    if (i >= 4) {
        __m128i last = w[(i - 1) % 4], part = _mm_sha256msg1_epu32(w[i % 4], w[(i - 3) % 4]);

        w[i % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(part, _mm_alignr_epi8(last, w[(i - 2) % 4], 4)), last);
    }
    sums = _mm_add_epi32(w[i % 4], load(wattle_sha256_k + 4 * i));
    v->cdgh = _mm_sha256rnds2_epu32(v->cdgh, v->abef, sums);
    v->abef = _mm_sha256rnds2_epu32(v->abef, v->cdgh, _mm_shuffle_epi32(sums, 0x0e));
}

WATTLE_TARGET_SHA void wattle_sha256_compress_avx2(wattle_u32 *state, const uint8_t *block)
{
    variables before = load_variables(state), v = before;
    __m128i w[4] = {swap_bytes(load(block)), swap_bytes(load(block + 16)), swap_bytes(load(block + 32)),
                    swap_bytes(load(block + 48))};

    WATTLE_UNROLL(16)
    for (size_t i = 0; i < 16; i++) {
        four_rounds(&v, w, i);
    }
    store_sum(state, v, before, 0);
}

WATTLE_TARGET_SHA static WATTLE_NOINLINE void expand(uint8_t *out, const uint8_t *z, int counter, int end)
{
    __m128i head[4] = {swap_bytes(load(z)), swap_bytes(load(z + 16))};
    const __m128i length = _mm_setr_epi32(0, 0, 0, 8 * 36);
    variables iv = load_variables(wattle_sha256_iv), shared = iv;

    four_rounds(&shared, head, 0);
    four_rounds(&shared, head, 1);
    for (; counter < end; counter += 2, out += 64) {
        variables v0 = shared, v1 = shared;
        __m128i w0[4] = {head[0], head[1], _mm_setr_epi32(counter, INT32_MIN, 0, 0), length};
        __m128i w1[4] = {head[0], head[1], _mm_setr_epi32(counter + 1, INT32_MIN, 0, 0), length};

        WATTLE_UNROLL(14)
        for (size_t i = 2; i < 16; i++) {
            four_rounds(&v0, w0, i);
            four_rounds(&v1, w1, i);
        }
        /* With an odd count, the last v1 is overwritten. A branch here would pull the two hashes apart. */
        store_sum(out + (counter + 1 < end ? 32 : 0), v1, iv, 1);
        store_sum(out, v0, iv, 1);
    }
}

void wattle_sha256_expand_avx2(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
{
    expand(out, z, first, first + count);
    wattle_wipe_spills(256);
}
#endif
