/* Ring-LWE's kernels, each for q = 7681 and for q = 12289. They work on chunks of 32 coefficients, so that a
 * packed polynomial is never held whole. Every coefficient may be secret, but for the factors a[i].
 */
#ifndef WATTLE_RLWE_CHUNK_H
#define WATTLE_RLWE_CHUNK_H

#include "../core/compiler.h"

#define RLWE_CHUNK 32

/* Read little-endian fields of 13 or 14 bits; returns how many are q or more.
 * `in` may be the end of `out`. */
uint8_t wattle_rlwe7681_unpack(wattle_i16 *out, const uint8_t *in);
uint8_t wattle_rlwe12289_unpack(wattle_i16 *out, const uint8_t *in);

/* Reduce any coefficients to 0 <= a[i] < q, and write them as such fields. `out` may be `a`. */
void wattle_rlwe7681_pack(uint8_t *out, const wattle_i16 *a);
void wattle_rlwe12289_pack(uint8_t *out, const wattle_i16 *a);

/* c[i] = a[i] b[i] + c[i] modulo q.   In: any values.   Out: |c[i]| <= 5q/4. */
void wattle_rlwe7681_multiply_add(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);
void wattle_rlwe12289_multiply_add(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);

/* The same divided by 2^16, which is cheaper, and is what the inverse transform undoes.
 * In: what unpack gives, valid or not.   Out: |c[i]| < 2^14. */
void wattle_rlwe7681_multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);
void wattle_rlwe12289_multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);

/* Add (q - 1)/2 to coefficient i if bit i of the message is set. Takes any n that 8 divides. */
void wattle_rlwe_encode(wattle_i16 *a, const uint8_t *msg, size_t n, uint16_t q);

/* Bit i of the message says that a[i] is nearer to q/2 than to 0, modulo q.   In: |a[i]| <= 5q/4. */
void wattle_rlwe_decode(uint8_t *msg, const wattle_i16 *a, size_t n, uint16_t q);

#endif
