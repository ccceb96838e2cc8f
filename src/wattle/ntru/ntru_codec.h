/* Kernels that move between bytes, trits and coefficients. All data may be secret; counts are public and
 * at least 1. A trit is a byte 0, 1 or 2, and lifts to 0, +1 or -1. A coefficient counts modulo 2048: its
 * upper five bits are ignored on the way in and unspecified on the way out, unless stated.
 */
#ifndef WATTLE_NTRU_CODEC_H
#define WATTLE_NTRU_CODEC_H

#include "../core/compiler.h"

#define NTRU_Q_BITS     11
#define NTRU_Q_MASK     2047u
#define NTRU_FIVE_TRITS 243 /* 3^5: a byte below this is five trits */

/* Each group is 11 bytes and 8 coefficients, which come out below 2048. The output may run up to the input
 * from behind: a group is read before it is written. `poly` is word-aligned. */
void wattle_ntru_unpack(wattle_u16 *poly, const uint8_t *bytes, uint8_t groups);
void wattle_ntru_pack(uint8_t *bytes, const wattle_u16 *poly, uint8_t groups);

/* Each of `count` bytes takes 4 coefficients modulo 4, the first on top. */
void wattle_ntru_pack_mod4(uint8_t *bytes, const wattle_u16 *poly, uint8_t count);

/* Each of `count` bytes gives its 5 trits, least first; unspecified bytes if it is 243 or more. */
void wattle_ntru_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count);

/* Each group of 3 message bytes is 8 numbers v of 3 bits, and so 16 trits v / 3, v mod 3. Add them to
 * `trits`, which is word-aligned, modulo 3. */
void wattle_ntru_add_message(uint8_t *trits, const uint8_t *message, uint8_t groups);

/* The inverse, from `masked` - `mask`. Returns nonzero if some pair is (2, 2), whose bits are unspecified. */
uint8_t wattle_ntru_take_message(uint8_t *message, const uint8_t *masked, const uint8_t *mask,
                                 uint8_t groups);

/* Add the lifted trits to poly. Returns the number of ones, plus 256 times the number of twos. */
uint16_t wattle_ntru_add_trits(wattle_u16 *poly, const uint8_t *trits, uint8_t count);

/* Find the trits (e + 3 * product, centred) mod 3 and subtract their lifts from e. They replace the first
 * `count` bytes of product. */
void wattle_ntru_take_trits(wattle_u16 *product, wattle_u16 *e, uint16_t count);

#endif
