/* Ring-LWE's kernels, each for q = 7681 and for q = 12289. They work on chunks of 32 coefficients, so that a
 * packed polynomial is never held whole. Every coefficient may be secret, but for the factors a[i].
 */
#ifndef WATTLE_RLWE_CHUNK_H
#define WATTLE_RLWE_CHUNK_H

#include "../core/compiler.h"
#include "rlwe_offsets.h"

/* Unroll all of the next loop, which runs at most 32 times. */
#if defined(__clang__) || __GNUC__ >= 8
#define RLWE_UNROLLED _Pragma("GCC unroll 32")
#else
#define RLWE_UNROLLED
#endif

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

/* The same divided by 2^16, which is cheaper, and is what the inverse transform undoes. Only the twin of
 * decrypt_chunk needs it.
 * In: what unpack gives, valid or not.   Out: |c[i]| < 2^14. */
void wattle_rlwe7681_multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);
void wattle_rlwe12289_multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);

/* Transform a whole polynomial of noise, after adding (q - 1)/2 to coefficient i if there is a message and
 * its bit i is set.   In: |noise[i]| < 64.   Out: a form that only the same back end's encrypt_chunk reads.
 */
void wattle_rlwe7681_transform_noise(wattle_i16 *noise, const uint8_t *msg);
void wattle_rlwe12289_transform_noise(wattle_i16 *noise, const uint8_t *msg);

/* out = key[i] e1[i] + addend[i], with `out` and `key` packed. `out` may be `key`, and `addend` is spoilt.
 * Returns how many of the key's fields are q or more; unless that is 0, `out` must not be released. */
uint8_t wattle_rlwe7681_encrypt_chunk(uint8_t *out, const uint8_t *key, const wattle_i16 *e1,
                                      wattle_i16 *addend);
uint8_t wattle_rlwe12289_encrypt_chunk(uint8_t *out, const uint8_t *key, const wattle_i16 *e1,
                                       wattle_i16 *addend);

/* out[i] = (c1[i] r2[i] + c2[i]) / 2^16 modulo q, from packed chunks. Two more chunks after `out` are
 * scratch. Returns how many fields are q or more: those of c1 and c2, plus 256 times those of r2. Out:
 * |out[i]| < 2^14. */
uint16_t wattle_rlwe7681_decrypt_chunk(wattle_i16 *out, const uint8_t *c1, const uint8_t *c2,
                                       const uint8_t *r2);
uint16_t wattle_rlwe12289_decrypt_chunk(wattle_i16 *out, const uint8_t *c1, const uint8_t *c2,
                                        const uint8_t *r2);

/* Bit i of the message says that a[i] is nearer to q/2 than to 0, modulo q.
 * In: |a[i]| <= 5q/4; n is 256 or 512. */
void wattle_rlwe_decode(uint8_t *msg, const wattle_i16 *a, size_t n, uint16_t q);

#endif
