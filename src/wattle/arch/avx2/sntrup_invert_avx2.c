/* Division steps modulo q and modulo 3. */
#include <string.h>

#include "../../sym/word.h"
#include "sntrup_avx2.h"

#if WATTLE_AVX2
#include "lanes16.h"

WATTLE_TARGET_AVX2 void wattle_sntrup_eliminate_avx2(wattle_u16 *x_out, wattle_u16 *y_out,
                                                     const wattle_u16 *x, const wattle_u16 *y, uint16_t count,
                                                     const sntrup_divstep *step)
{
    const sntrup_multiplier s = sntrup_multiplier_of(step->x_factor, step);
    const sntrup_multiplier t = sntrup_multiplier_of(step->y_factor, step);
    const __m256i x_scalar = splat(s.scalar), x_ratio = splat(s.ratio);
    const __m256i y_scalar = splat(t.scalar), y_ratio = splat(t.ratio);
    const __m256i q = splat(step->q), swap = splat(step->swap);

    WATTLE_UNROLL(2)
    for (size_t i = 0; i < count; i += 16) {
        __m256i a = load(x + i), b = load(y + i);
        __asm__("" : "+x"(a), "+x"(b)); /* load each once */
        __m256i quotient = _mm256_add_epi16(_mm256_mulhi_epu16(a, x_ratio), _mm256_mulhi_epu16(b, y_ratio));
        __m256i sum = _mm256_add_epi16(_mm256_mullo_epi16(a, x_scalar), _mm256_mullo_epi16(b, y_scalar));

        store(x_out + i, _mm256_blendv_epi8(a, b, swap));
        store(y_out + i, _mm256_sub_epi16(sum, _mm256_mullo_epi16(quotient, q)));
    }
}

/* A polynomial modulo 3 is n vectors, bit-sliced, with coefficient (4 bit + lane) n + k in vector k. A shift
 * by one then renames the vectors, and moves bits in only one of them. */
typedef struct WATTLE_MAY_ALIAS {
    __m256i nonzero, negative;
} trits;

WATTLE_INLINE WATTLE_TARGET_AVX2 trits add_product(trits sum, trits a, trits b)
{
    __m256i nonzero = a.nonzero & b.nonzero, negative = (a.negative ^ b.negative) & nonzero;
    __m256i u = sum.nonzero ^ negative, v = sum.negative ^ nonzero;

    return (trits){(u ^ sum.negative) | (v ^ negative), u & v};
}

WATTLE_INLINE WATTLE_TARGET_AVX2 trits choose(__m256i mask, trits if_set, trits if_clear)
{
    return (trits){_mm256_blendv_epi8(if_clear.nonzero, if_set.nonzero, mask),
                   _mm256_blendv_epi8(if_clear.negative, if_set.negative, mask)};
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lanes_down(__m256i x)
{
    return _mm256_srlv_epi64(_mm256_permute4x64_epi64(x, 0x39), _mm256_setr_epi64x(0, 0, 0, 1));
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lanes_up(__m256i x)
{
    return _mm256_sllv_epi64(_mm256_permute4x64_epi64(x, 0x93), _mm256_setr_epi64x(1, 0, 0, 0));
}

/* The mask of the lowest bit. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lowest(__m256i x)
{
    return _mm256_srai_epi32(_mm256_slli_epi32(_mm256_broadcastd_epi32(_mm256_castsi256_si128(x)), 31), 31);
}

/* All the steps, for a constant n. Returns delta. */
WATTLE_INLINE WATTLE_TARGET_AVX2 int divsteps(trits *restrict f, trits *restrict g, trits *restrict v,
                                              trits *restrict r, size_t p, size_t n)
{
    const __m256i zero = _mm256_setzero_si256(), one = _mm256_set1_epi32(1);
    __m256i delta = one;

    for (size_t left = 2 * p - 1; left != 0; left--) {
        __m256i g0_is_set = lowest(g[0].nonzero); /* f's constant term always is */
        __m256i swap = _mm256_cmpgt_epi32(delta, zero) & g0_is_set;
        trits factor = {g0_is_set, ~lowest(f[0].negative ^ g[0].negative)};
        trits low = add_product(g[0], f[0], factor), high = v[n - 1];

        delta = _mm256_add_epi32(_mm256_sign_epi32(delta, swap | one), one);
        f[0] = choose(swap, g[0], f[0]);
        WATTLE_UNROLL(4)
        for (size_t k = 1; k < n; k++) {
            g[k - 1] = add_product(g[k], f[k], factor);
            f[k] = choose(swap, g[k], f[k]);
        }
        g[n - 1] = (trits){lanes_down(low.nonzero), lanes_down(low.negative)};

        WATTLE_UNROLL(5)
        for (size_t k = n; k-- != 0;) {
            trits shifted = k != 0 ? v[k - 1] : (trits){lanes_up(high.nonzero), lanes_up(high.negative)};
            v[k] = choose(swap, r[k], shifted);
            r[k] = add_product(r[k], shifted, factor);
        }
    }
    return _mm_cvtsi128_si32(_mm256_castsi256_si128(delta));
}

/* Convert 256 n digits, in either direction. */
static WATTLE_TARGET_AVX2 void slice(trits *out, const wattle_u16 *digits, size_t n)
{
    const __m256i one = _mm256_set1_epi64x(1);

    for (size_t k = 0; k < n; k++) {
        trits sliced = {_mm256_setzero_si256(), _mm256_setzero_si256()};
        for (size_t bit = 64; bit-- != 0;) {
            const wattle_u16 *at = digits + 4 * bit * n + k;
            __m256i four = _mm256_setr_epi64x(at[0], at[n], at[2 * n], at[3 * n]);
            sliced.nonzero = _mm256_slli_epi64(sliced.nonzero, 1) | _mm256_andnot_si256(four, one);
            sliced.negative = _mm256_slli_epi64(sliced.negative, 1) |
                              _mm256_andnot_si256(four | _mm256_srli_epi64(four, 1), one);
        }
        out[k] = sliced;
    }
}

static void unslice(wattle_u16 *digits, const trits *in, size_t n, uint64_t negate)
{
    for (size_t k = 0; k < n; k++) {
        for (size_t lane = 0; lane < 4; lane++) {
            uint64_t nonzero = ((const wattle_u64 *)&in[k].nonzero)[lane];
            uint64_t negative = ((const wattle_u64 *)&in[k].negative)[lane] ^ (nonzero & negate);
            for (size_t bit = 0; bit < 64; bit++, nonzero >>= 1, negative >>= 1) {
                digits[(4 * bit + lane) * n + k] = (uint16_t)(1 + (nonzero & 1) - 2 * (negative & 1));
            }
        }
    }
}

/* Scratch memory: digits in order, digits reversed, then f, g, v and r. */
WATTLE_TARGET_AVX2 uint8_t wattle_sntrup_invert3_avx2(const sntrup_call *call, uint8_t *inverse,
                                                      const uint8_t *a)
{
    const size_t p = call->set.p, padded = WATTLE_SNTRUP_PADDED_(p), n = padded / 256;
    wattle_u16 *digits = call->scratch, *reversed = digits + padded;
    trits *f = (trits *)(reversed + padded), *g = f + n, *v = g + n, *r = v + n;

    for (size_t i = 0; i < padded; i++) {
        reversed[i] = 1;
    }
    reversed[0] = 2;
    slice(r, reversed, n);
    reversed[p - 1] = reversed[p] = 0;
    slice(f, reversed, n);
    reversed[p] = 1;
    wattle_sntrup_small_unpack_avx2(digits, a, call->set.p);
    for (size_t i = 0; i < p; i++) {
        reversed[p - 1 - i] = digits[i];
    }
    slice(g, reversed, n);
    memset(v, 0, n * sizeof *v);

    int delta = n == 3   ? divsteps(f, g, v, r, p, 3)
                : n == 4 ? divsteps(f, g, v, r, p, 4)
                         : divsteps(f, g, v, r, p, 5);

    unslice(reversed, v, n, (uint64_t)_mm256_extract_epi64(lowest(f[0].negative), 0));
    for (size_t i = 0; i < p; i++) {
        digits[i] = reversed[p - 1 - i];
    }
    wattle_sntrup_small_pack_avx2(inverse, digits, call->set.p);
    return (uint8_t)wattle_ct_equal(delta & 0x7fff, 0);
}

#endif
