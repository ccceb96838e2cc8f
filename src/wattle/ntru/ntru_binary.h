/* Polynomials modulo 2 and x^N - 1, packed into machine words, lowest degree first. All may be secret. */
#ifndef WATTLE_NTRU_BINARY_H
#define WATTLE_NTRU_BINARY_H

#include "../core/compiler.h"

typedef uintptr_t WATTLE_MAY_ALIAS wattle_limb;

#define NTRU_LIMB_BITS (8 * sizeof(wattle_limb))

/* Room for N + 4 bits, within WATTLE_NTRU_BITS_ bytes. Bits from N on are zero in arguments and results. */
#define NTRU_LIMBS(n) (((n) + 3u) / NTRU_LIMB_BITS + 1)

/* out = the bits of poly's coefficients that `bit`, a power of two below 2048, selects. It may read up to
 * the next multiple of 16. */
void wattle_ntru_slice(wattle_limb *out, const wattle_u16 *poly, uint16_t n, uint16_t bit);

/* poly = value * bits. It may write up to the next multiple of 16. */
void wattle_ntru_spread(wattle_u16 *poly, const wattle_limb *bits, uint16_t n, uint16_t value);

/* inverse = 1 / (x^2 * a), in 2N - 1 steps whatever a is. Returns the mask: there is one. `room` starts with
 * a and has space for three polynomials. */
uint8_t wattle_ntru_invert(wattle_limb *inverse, wattle_limb *room, uint16_t n);

/* a = a * b. `a` has space for three polynomials, and `room` for sixteen. */
void wattle_ntru_binary_product(wattle_limb *a, const wattle_limb *b, wattle_limb *room, uint16_t n);

/* The kernels of those two, which ntru_binary.c describes. */
uint16_t wattle_ntru_divsteps(wattle_limb *f, wattle_limb *g, wattle_limb *v, wattle_limb *r, uint16_t n);
void wattle_ntru_carryless(wattle_limb *product, wattle_limb *a, const wattle_limb *b, wattle_limb *room,
                           size_t limbs);

#endif
