/* Kernels of the sparse product. Pointers into the polynomials are secret, and so are all coefficients.
 *
 * Multiplying by x^i rotates a polynomial, so a product is a sum of rotations. A *window* is where one
 * rotation starts in RAM; `windows` holds `pairs` pairs of them, one to add and one to subtract.
 */
#ifndef WATTLE_NTRU_SPARSE_H
#define WATTLE_NTRU_SPARSE_H

#include "ntru_call.h"
#include "ntru_offsets.h"

/* Repeat the first n coefficients in the next `count`: 96, or n + 96 if there are two copies.
 * n is odd and poly is word-aligned. */
void wattle_ntru_repeat(wattle_u16 *poly, uint16_t n, uint16_t count);

/* result = the sum of operand * (x^indices[i] - x^indices[d + i]) for i < pairs <= 15, plus the old result if
 * `add` is 1. The operand has been through wattle_ntru_repeat. It may write on to a multiple of 12 or 16.
 * Unless WATTLE_8_BIT, both are word-aligned and all coefficients below 2048, going in and coming out. */
void wattle_ntru_gather(wattle_u16 *result, wattle_u16 *operand, uint16_t n, const wattle_u16 *indices,
                        uint8_t d, uint8_t pairs, uint8_t add);

/* window[k] += or -= run[k] modulo 2^16, for each window and k < count <= 48. It may go on to the next
 * multiple of 12, where run holds zeros. */
void wattle_ntru_scatter(const wattle_u16 *run, wattle_u16 *const *windows, uint8_t pairs, uint8_t count);

/* Move each of the 2 * pairs windows on by `step` coefficients, and back by `period` if that takes it to
 * poly + period or beyond. */
void wattle_ntru_advance(wattle_u16 **windows, uint8_t pairs, uint8_t step, wattle_u16 *poly,
                         uint16_t period);

/* Take the bits `digit`, which lie below bit 11, out of poly[k], and put them five higher in run[k]. */
void wattle_ntru_take_digits(wattle_u16 *run, wattle_u16 *poly, uint8_t count, uint16_t digit);

#endif
