/* The constants and kernels of sntrup_toom.c. Polynomials are secret, and word-aligned.
 *
 * A *block* is m signed coefficients, and a polynomial is 16 blocks: the coefficients of the powers of x^m.
 */
#ifndef WATTLE_SNTRUP_TOOM_H
#define WATTLE_SNTRUP_TOOM_H

#include "sntrup_call.h"

#if SNTRUP_USES_TOOM

#define SNTRUP_BLOCKS 16
#define SNTRUP_POINTS 8 /* of either sign, in one evaluation */

/* A row of two matrices of 8 by 8, centred modulo q. */
typedef int16_t sntrup_rows[2][SNTRUP_POINTS];

/* Apply the first matrix to the even blocks of `in`, and the second to the odd ones, over 2^16 modulo q. The
 * sums are the even blocks of `out`, and the differences its odd ones. out may be in.
 * In: at most 2q from zero.   Out: at most q + |in| q / 2^13 + 2, which is below 2^15. */
typedef void sntrup_evaluator(wattle_i16 *out, const wattle_i16 *in, const sntrup_rows *matrices,
                              const sntrup_toom *toom);

/* The same, but that the inputs are blocks 0, 2, ..., 14 and 16, 18, ..., 30. The sums replace the first, and
 * the differences the second, backwards. */
typedef void sntrup_interpolator(wattle_i16 *blocks, const sntrup_rows *matrices, const sntrup_toom *toom);

/* Multiply the first block of a by that of b modulo x^m - c, and the second modulo x^m + c, over -2^32 modulo
 * q. `fraction` is that of c. b is destroyed.
 * In: evaluated, a from a centred polynomial and b from a small one.   Out: centred. */
typedef void sntrup_multiplier_at(wattle_i16 *a, wattle_i16 *b, uint32_t fraction, const sntrup_toom *toom);

/* The points are c = g^2 for g = 2, ..., 9 and then for their inverses. The *fraction* of c is 2^32 c / q. */
struct sntrup_toom {
    /* A back end may have these three for each set. */
    sntrup_evaluator *evaluate;
    sntrup_multiplier_at *multiply_at;
    sntrup_interpolator *interpolate;
    uint32_t reciprocal; /* the fraction of 1 */
    uint32_t q_inverse;  /* modulo 2^32 */
    uint16_t q, m;
    uint32_t fractions[2 * SNTRUP_POINTS];
    /* For each point, [k][t] is c^(2t + k) / g^15. The divisor gives c and 1 / c the same row, reversed. */
    sntrup_rows powers[2 * SNTRUP_POINTS];
    /* The inverses of the matrices of 4 (c^(2t - 15) + c^(15 - 2t)) and of the same with a minus, for the
     * first eight points. They are multiplied by -2^80, which undoes the factors of the kernels. */
    sntrup_rows inverse[SNTRUP_POINTS];
};

extern const sntrup_toom wattle_sntrup653_toom, wattle_sntrup761_toom, wattle_sntrup857_toom,
    wattle_sntrup953_toom, wattle_sntrup1013_toom, wattle_sntrup1277_toom;

/* The twins, which serve every set. */
sntrup_evaluator wattle_sntrup_evaluate;
sntrup_multiplier_at wattle_sntrup_multiply_at;
sntrup_interpolator wattle_sntrup_interpolate;

/* Blocks 0 and 1 are centred products at c and -c, and blocks 16 and 17 those at 1 / c and -1 / c. Split each
 * pair into its even part, the sum, and its odd part, the difference over the point. Then replace the parts
 * at c and at 1 / c by their sum and their difference. `fractions` points at that of c, and m is a multiple
 * of 6. Out: at most 2q from zero. */
void wattle_sntrup_separate(wattle_i16 *blocks, uint16_t m, uint16_t q, const uint32_t *fractions);

/* out = the 4 * count coefficients in `count` bytes of a small polynomial. count >= 1. */
void wattle_sntrup_lift(wattle_i16 *out, const uint8_t *small, uint16_t count);

/* entries[i] = scale * entries[i] - offset modulo 2^16, for i < count, a positive multiple of 16. A product
 * that reaches 2^16 may spoil the entry after it. */
void wattle_sntrup_centre(wattle_u16 *entries, uint16_t count, uint16_t scale, uint16_t offset);

/* Replace the start of an interpolated product by the p values of its remainder modulo x^p - x - 1. It may
 * write on to a multiple of 8. */
void wattle_sntrup_remainder(wattle_i16 *product, uint16_t p, uint16_t q, uint32_t reciprocal);

/* The kernel of sntrup_kronecker.c: sums += a * b, where a word holds four coefficients modulo 3, a byte each
 * from its low end. a and b have `words` words, a positive multiple of 12, and bytes below 3. sums has twice
 * as many, and any bytes. */
void wattle_sntrup_multiply_words(wattle_u32 *sums, const wattle_u32 *a, const wattle_u32 *b, uint16_t words);

#endif
#endif
