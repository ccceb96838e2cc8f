/* Number-theoretic transforms of Z_q[x] / (x^n + 1), in place and in constant time.
 *
 *     q       n     layers   root   the transform's entry i
 *     3329    256   7        17     pair i is a mod (x^2 - root^(2 rev(i) + 1)), as in FIPS 203
 *     7681    256   8        62     a(root^(2 rev(i) + 1))
 *     12289   512   9        49     a(root^(2 rev(i) + 1))
 *
 * rev reverses `layers` bits. Reduction is lazy, so back ends agree modulo q only.
 */
#ifndef WATTLE_NTT_H
#define WATTLE_NTT_H

#include "ct.h"

/* In: |a[i]| <= q (secret).   Out: the transform, in any 16-bit representatives.
 * For q = 3329, inputs within q/4 of zero give outputs within 8q. */
void wattle_ntt3329_forward(wattle_i16 a[256]);
void wattle_ntt7681_forward(wattle_i16 a[256]);
void wattle_ntt12289_forward(wattle_i16 a[512]);

/* The inverse transform times 2^16, which cancels the factor that a Montgomery product leaves.
 * In: |a[i]| < 2^14 (secret).   Out: |a[i]| <= 5q/4, or 3q for q = 3329. */
void wattle_ntt3329_inverse(wattle_i16 a[256]);
void wattle_ntt7681_inverse(wattle_i16 a[256]);
void wattle_ntt12289_inverse(wattle_i16 a[512]);

/* A constant 0 <= w < q as the fraction w/q, rounded to 32 bits. */
#define WATTLE_NTT_FRACTION(w, q) ((uint32_t)((((uint64_t)(w) << 32) + (q) / 2) / (q)))

/* The twiddle factors, in flash. With m = 2^layers, entry 0 < i < m is root^rev(i). Entries 0 and m serve the
 * inverse's last layer: they are 2^16 / m, and that times entry 1. The AVR kernels have them in the form
 * that ntt_avr.inc describes, and all other code as fractions. */
extern const uint32_t wattle_ntt3329_twiddles[128 + 1];
extern const uint32_t wattle_ntt7681_twiddles[256 + 1];
extern const uint32_t wattle_ntt12289_twiddles[512 + 1];

/* The constant of pair i's modulus, 17^(2 rev(i) + 1), as a fraction. The AVR kernels do without. */
extern const uint32_t wattle_ntt3329_moduli[128];

/* x k modulo 2^32, for a secret x and a public k. avr-gcc's own routines would branch: on the sign in a
 * widening product, and without MUL on every bit. */
WATTLE_INLINE int32_t wattle_ntt_times(int32_t x, uint32_t k)
{
#if WATTLE_NO_MULTIPLIER
    uint32_t product = 0;

    for (uint32_t shifted = (uint32_t)x; k != 0; k >>= 1, shifted <<= 1) {
        WATTLE_OPAQUE(shifted);
        product += (k & 1) ? shifted : 0;
    }
    return (int32_t)product;
#else
#if WATTLE_8_BIT
    WATTLE_OPAQUE(x);
#endif
    //@ split x < 0;
    return (int32_t)((uint32_t)x * k);
#endif
}

/* x >> 16, which avr-gcc would compile with a skip on the sign. */
WATTLE_INLINE int16_t wattle_ntt_high(int32_t x)
{
    //@ split x < 0;
    return (int16_t)((uint32_t)x >> 16);
}

/* b w mod q for a constant w (Plantard, "Efficient Word Size Modular Arithmetic").
 * In: |b| <= 2^18 (secret), q <= 12289.   Out: |result| <= q/2 + 1.
 *
 * The product wraps to the fractional part of b w/q, which is result/q. In units of 2^-16, rounding w/q
 * moves that by at most 2 either way and the shift lowers it by less than 1. Adding 3 makes the error
 * positive, and 5q < 2^16 keeps it below 1/q, so that the last shift removes it.
 */
WATTLE_INLINE int16_t wattle_ntt_multiply(int32_t b, uint32_t fraction, uint16_t q)
{
    return wattle_ntt_high(wattle_ntt_times((int32_t)wattle_ntt_high(wattle_ntt_times(b, fraction)) + 3, q));
}

#endif
