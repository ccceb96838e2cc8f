/* Kernels for processors with a data cache. In little RAM, ntru_expanded.h replaces all but the last.
 * All data may be secret. */
#ifndef WATTLE_NTRU_DENSE_H
#define WATTLE_NTRU_DENSE_H

#include "../core/compiler.h"

/* result[k] += the sum of row[k + j] * weights[j] modulo 2^16, for j, k < size, a multiple of 16: the
 * product of a Hankel matrix and a vector. */
void wattle_ntru_hankel(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights, size_t size);

/* out = a + b or a - b, over a multiple of 16 coefficients. out may be a. */
void wattle_ntru_sum(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_difference(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);

/* Set bit `key` in `words` 16-bit words, a multiple of 16, if the mask `wanted` is set. Returns the mask:
 * it was wanted and clear. */
uint16_t wattle_ntru_mark(wattle_u16 *bitmap, size_t words, uint16_t key, uint16_t wanted);

/* An item is a value below 2^16, and above it how far down it must move; 0 is an empty slot. Make the moves
 * that have bit `bit` set. Taken from bit 0 upwards, no two items meet. `count` is a multiple of 8, and 8
 * empty slots follow. */
void wattle_ntru_close_up(wattle_u32 *items, size_t count, unsigned bit);

#endif
