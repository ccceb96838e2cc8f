/* Polynomials modulo 2, by carry-less multiplication. */
#include "ntru_avx2.h"

#if WATTLE_AVX2
#include "../../core/ct.h"
#include "lanes16.h"

WATTLE_TARGET_AVX2 void wattle_ntru_slice_avx2(void *out, const wattle_u16 *poly, uint16_t n, uint16_t bit)
{
    const __m128i to_sign = _mm_cvtsi32_si128(15 - __builtin_ctz(bit));
    wattle_u16 *bits = out;

    for (size_t k = 0; k < n; k += 16) {
        __m256i signs = _mm256_sll_epi16(load(poly + k), to_sign);
        __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(signs), _mm256_extracti128_si256(signs, 1));

        bits[k / 16] = (uint16_t)_mm_movemask_epi8(bytes);
    }
    bits[n / 16] &= (uint16_t)((1u << n % 16) - 1);
}

WATTLE_TARGET_AVX2 void wattle_ntru_spread_avx2(wattle_u16 *poly, const void *bits, uint16_t n,
                                                uint16_t value)
{
    for (size_t k = 0; k < n; k += 16) {
        __m256i set = lanes_of_bits(((const wattle_u16 *)bits)[k / 16]);

        store(poly + k, _mm256_and_si256(set, splat(value)));
    }
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m128i times(uint64_t a, uint64_t b)
{
    return _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)a), _mm_cvtsi64_si128((long long)b), 0);
}

/* Division steps as one matrix: they take (f, g) to (ff * f + fg * g, gf * f + gg * g) / x^steps. */
typedef struct {
    uint64_t ff, fg, gf, gg;
} transition;

/* Up to 63 steps depend on the lowest limbs alone. */
WATTLE_INLINE uint64_t find_transition(transition *out, uint64_t delta, uint64_t f, uint64_t g,
                                       unsigned steps)
{
    transition t = {1, 0, 0, 1};

    for (; steps != 0; steps--) {
        uint64_t odd = 0 - (g & 1), positive = (uint64_t)((int64_t)(0 - delta) >> 63);

        WATTLE_OPAQUE(odd);
        WATTLE_OPAQUE(positive);
        uint64_t swap = odd & positive;

        delta = (delta ^ swap) - swap + 1;
        g ^= f & odd;
        t.gf ^= t.ff & odd;
        t.gg ^= t.fg & odd;
        f ^= g & swap;
        t.ff = (t.ff ^ (t.gf & swap)) << 1;
        t.fg = (t.fg ^ (t.gg & swap)) << 1;
        g >>= 1;
    }
    *out = t;
    return delta;
}

/* (f, g) = the matrix times (f, g), moved down by `down` bits, 0 to 63. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void apply(const transition *t, wattle_u64 *f, wattle_u64 *g, size_t limbs,
                                            unsigned down)
{
    __m128i carry = _mm_setzero_si128(), below = carry;

    for (size_t i = 0; i <= limbs; i++) {
        uint64_t fi = i < limbs ? f[i] : 0, gi = i < limbs ? g[i] : 0;
        __m128i new_f = _mm_xor_si128(times(t->ff, fi), times(t->fg, gi));
        __m128i new_g = _mm_xor_si128(times(t->gf, fi), times(t->gg, gi));
        __m128i limb = _mm_xor_si128(_mm_unpacklo_epi64(new_f, new_g), carry);

        if (i != 0) {
            __m128i both =
                _mm_or_si128(_mm_srli_epi64(below, (int)down), _mm_slli_epi64(limb, 64 - (int)down));

            f[i - 1] = (uint64_t)_mm_cvtsi128_si64(both);
            g[i - 1] = (uint64_t)_mm_extract_epi64(both, 1);
        }
        carry = _mm_unpackhi_epi64(new_f, new_g);
        below = limb;
    }
}

/* The same matrix serves x * v and r, undivided. */
WATTLE_TARGET_AVX2 uint16_t wattle_ntru_divsteps_avx2(void *f, void *g, void *v, void *r, uint16_t n)
{
    static const transition identity = {1, 0, 0, 1};
    const size_t limbs = (n + 3u) / 64 + 1;
    uint64_t delta = 1;
    transition t;

    for (unsigned left = 2u * n - 1, steps; left != 0; left -= steps) {
        steps = left < 63 ? left : 63;
        delta = find_transition(&t, delta, *(wattle_u64 *)f, *(wattle_u64 *)g, steps);
        apply(&t, f, g, limbs, steps);
        apply(&t, v, r, limbs, 0);
    }
    apply(&identity, v, r, limbs, 1);
    wattle_wipe(&t, sizeof t);
    return (uint16_t)delta;
}

WATTLE_TARGET_AVX2 void wattle_ntru_carryless_avx2(void *product, const void *a, const void *b, size_t limbs)
{
    const wattle_u64 *x = a, *y = b;
    __m128i column = _mm_setzero_si128();

    for (size_t k = 0; k < 2 * limbs; k++, column = _mm_srli_si128(column, 8)) {
        for (size_t i = k < limbs ? 0 : k - limbs + 1; i <= k && i < limbs; i++) {
            column = _mm_xor_si128(column, times(x[i], y[k - i]));
        }
        ((wattle_u64 *)product)[k] = (uint64_t)_mm_cvtsi128_si64(column);
    }
}

#endif
