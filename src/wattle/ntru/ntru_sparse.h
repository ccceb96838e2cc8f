/* Kernels of the sparse product. Pointers into the polynomials are secret, and so are all coefficients.
 *
 * Multiplying by x^i rotates a polynomial, so a product is a sum of rotations. A *window* is where one
 * rotation starts in RAM; `windows` holds `pairs` pairs of them, one to add and one to subtract.
 */
#ifndef WATTLE_NTRU_SPARSE_H
#define WATTLE_NTRU_SPARSE_H

#include "ntru_job.h"

/* 15 terms of either sign fit a 16-bit lane beside an 11-bit sum, and no product-form factor has more. */
#define NTRU_MOST_PAIRS 15

/* Repeat the first n coefficients in the next `count`: 96, or n + 96 if there are two copies.
 * n is odd and poly is word-aligned. */
void wattle_ntru_repeat(wattle_u16 *poly, uint16_t n, uint16_t count);

/* result[k] = the signed sum of window[k], plus result[k] if `add`, modulo 2048, for k < count <= 96.
 * It may go on to the next multiple of 12 or 16. On ARMv6-M all pointers are word-aligned and all
 * coefficients below 2048, going in and coming out. */
void wattle_ntru_gather(wattle_u16 *result, wattle_u16 *const *windows, uint8_t pairs, uint8_t count,
                        uint8_t add);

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
