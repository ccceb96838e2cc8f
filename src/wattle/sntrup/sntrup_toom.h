/* The constants and kernels of sntrup_toom.c. Polynomials are secret, and word-aligned.
 *
 * A *block* is m signed coefficients, and a polynomial is 16 blocks: the coefficients of the powers of x^m.
 */
#ifndef WATTLE_SNTRUP_TOOM_H
#define WATTLE_SNTRUP_TOOM_H

#include "sntrup_call.h"

#if SNTRUP_USES_TOOM

#define SNTRUP_BLOCKS 16

/* For eight points c: block 2i of `out` is the polynomial `in` at x^m = c, and block 2i + 1 at x^m = -c, both
 * over 2^16 modulo q. `powers` is their half of toom->powers. out may be in.
 * In: at most q / 2 from zero.   Out: at most q + |in| q / 2^13 + 2, which is below 3q / 2. */
typedef void sntrup_evaluator(wattle_i16 *out, const wattle_i16 *in, const int16_t *powers,
                              const sntrup_toom *toom);

/* Multiply the first blocks of a and b modulo x^m - c, and the second ones modulo x^m + c. The sum and the
 * difference of the two products, over -2^32 modulo q and at most q from zero, replace a. b is destroyed.
 * Both are evaluated, b from a small polynomial. `fraction` is c times toom->reciprocal. */
typedef void sntrup_multiplier_at(wattle_i16 *a, wattle_i16 *b, uint32_t fraction, const sntrup_toom *toom);

/* Multiply the vector of blocks 0, 2, ..., 30 by a matrix of toom->inverse, over 2^16 modulo q.
 * In: at most q from zero.   Out: below 2^15 / 3. */
typedef void sntrup_interpolator(wattle_i16 *blocks, const int16_t *matrix, const sntrup_toom *toom);

struct sntrup_toom {
    /* A back end may have these three for each set. */
    sntrup_evaluator *evaluate;
    sntrup_multiplier_at *multiply_at;
    sntrup_interpolator *interpolate;
    uint32_t reciprocal; /* 2^32 / q, rounded */
    uint32_t q_inverse;  /* modulo 2^32 */
    uint16_t q, m;
    /* All centred modulo q. powers[c - 1][k][t] is c^(2t + k). */
    int16_t powers[SNTRUP_BLOCKS][2][SNTRUP_BLOCKS / 2];
    /* inverse[k][t][c - 1] is -2^79 / c^k times the coefficient of z^t in the polynomial of degree 15 that is
     * 1 at z = c^2 and 0 at the other fifteen squares. The power of two undoes those of the kernels. */
    int16_t inverse[2][SNTRUP_BLOCKS][SNTRUP_BLOCKS];
};

extern const sntrup_toom wattle_sntrup653_toom, wattle_sntrup761_toom, wattle_sntrup857_toom,
    wattle_sntrup953_toom, wattle_sntrup1013_toom, wattle_sntrup1277_toom;

/* The twins, which serve every set. */
sntrup_evaluator wattle_sntrup_evaluate;
sntrup_multiplier_at wattle_sntrup_multiply_at;
sntrup_interpolator wattle_sntrup_interpolate;

/* out = the 4 * count coefficients in `count` bytes of a small polynomial. count >= 1. */
void wattle_sntrup_lift(wattle_i16 *out, const uint8_t *small, uint16_t count);

/* entries[i] = scale * entries[i] - offset modulo 2^16, for i < count, a positive multiple of 16. A product
 * that reaches 2^16 may spoil the entry after it. */
void wattle_sntrup_centre(wattle_u16 *entries, uint16_t count, uint16_t scale, uint16_t offset);

/* Replace the start of an interpolated product by the p values of its remainder modulo x^p - x - 1. It may
 * write on to a multiple of 4. */
void wattle_sntrup_remainder(wattle_i16 *product, uint16_t p, uint16_t q, uint32_t reciprocal);

/* The kernel of sntrup_kronecker.c: sums += a * b, where a word holds four coefficients modulo 3, a byte each
 * from its low end. a and b have `words` words, a positive multiple of 12, and bytes below 3. sums has twice
 * as many, and any bytes. */
void wattle_sntrup_multiply_words(wattle_u32 *sums, const wattle_u32 *a, const wattle_u32 *b, uint16_t words);

#endif
#endif
