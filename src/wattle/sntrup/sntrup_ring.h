/* Sampling, products and inverses. All coefficients are secret, and every function uses the scratch memory.
 *
 * Where a secret may index RAM, a small polynomial becomes a list of indices into a table of multiples
 * (sntrup_comb.c, sntrup_comb3.c), and the sort is a radix sort (sntrup_radix.c). Elsewhere the sort is a
 * network (sntrup_network.c), and products touch every term: in little RAM (sntrup_toom.c,
 * sntrup_kronecker.c), or in vectors (sntrup_dense.c). The scheme sees no difference.
 */
#ifndef WATTLE_SNTRUP_RING_H
#define WATTLE_SNTRUP_RING_H

#include "sntrup_codec.h"

/* Draw a small polynomial, or a short one: small, with exactly w coefficients that are not zero.
 * Each takes 4p bytes of the generator, and returns WATTLE_OK or the error of a callback. */
int wattle_sntrup_sample_small(const sntrup_call *call, uint8_t *small, const wattle_rng *rng);
int wattle_sntrup_sample_short(const sntrup_call *call, uint8_t *small, const wattle_rng *rng);

/* The scratch memory starts with p little-endian 32-bit words. Mark their low bits with sntrup_mark, sort
 * them, and take those bits for the digits of a small polynomial. Fails only if a heartbeat does. */
int wattle_sntrup_shuffle(const sntrup_call *call, uint8_t *small);

/* The low byte of word i: the first w words get the digit 0 or 2, and the others the digit 1. */
WATTLE_INLINE uint8_t sntrup_mark(uint8_t low_byte, uint16_t i, uint16_t w)
{
    return i < w ? low_byte & 0xfe : (low_byte & 0xfc) | 1;
}

/* Read `a`, multiply it by `small` modulo q, and leave the values at the start of the scratch memory.
 * Returns WATTLE_OK or WATTLE_ERR_IO. */
int wattle_sntrup_multiply(const sntrup_call *call, sntrup_reader *read, const sntrup_code *code,
                           const wattle_source *a, const uint8_t *small);

/* The readers: of a polynomial in a mixed-radix code, and of h in a prepared key, which needs no code. */
sntrup_reader wattle_sntrup_read_coded, wattle_sntrup_read_prepared;

/* a = a * b modulo 3. Both are small. */
void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b);

/* inverse = 1 / a modulo 3. Both are small. Returns a mask: a has an inverse. */
uint8_t wattle_sntrup_invert3(const sntrup_call *call, uint8_t *inverse, const uint8_t *a);

/* Leave the values of 1 / (3 * small) modulo q at the start of the scratch memory. `small` is not zero. */
void wattle_sntrup_invert(const sntrup_call *call, const uint8_t *small);

/* Both inversions run the 2p - 1 division steps of Bernstein and Yang, "Fast constant-time gcd computation
 * and modular inversion". Given a mask that says whether g's constant term is non-zero, advance their
 * signed counter delta, and return a mask: the old g becomes f. */
WATTLE_INLINE uint16_t sntrup_divstep_swap(uint16_t *delta, uint16_t g0_is_set)
{
    uint16_t swap = wattle_ct_sign_mask((uint16_t)(0 - *delta)) & g0_is_set;

    *delta = (uint16_t)((*delta ^ swap) - swap + 1);
    return swap;
}

#endif
