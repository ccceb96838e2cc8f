/* Kernels that move between bytes, trits and coefficients. All data may be secret; counts are public and
 * at least 1. A trit is a byte 0, 1 or 2, and lifts to 0, +1 or -1. A coefficient counts modulo 2048: its
 * upper five bits are ignored on the way in and unspecified on the way out, unless stated. Arrays of
 * coefficients and of trits are word-aligned.
 */
#ifndef WATTLE_NTRU_CODEC_H
#define WATTLE_NTRU_CODEC_H

#include "../core/compiler.h"

#define NTRU_Q_BITS     11
#define NTRU_Q_MASK     2047u
#define NTRU_FIVE_TRITS 243 /* 3^5: a byte below this is five trits */

/* Each group is 11 bytes and 8 coefficients, which come out below 2048 unless WATTLE_8_BIT. The output may
 * run up to the input from behind: a group is read before it is written. */
void wattle_ntru_unpack(wattle_u16 *poly, const uint8_t *bytes, uint8_t groups);
void wattle_ntru_pack(uint8_t *bytes, const wattle_u16 *poly, uint8_t groups);

/* Each of `count` bytes takes 4 coefficients modulo 4, the first on top. */
void wattle_ntru_pack_mod4(uint8_t *bytes, const wattle_u16 *poly, uint16_t count);

/* Each of `count` bytes gives its 5 trits, least first; unspecified bytes if it is 243 or more. */
void wattle_ntru_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count);

/* Zero if wattle_ntru_pack_mod4 would make these `count` bytes of poly, and each of those coefficients of e -
 * poly is -1, 0, 1 or 2. e is as wattle_ntru_unpack gives it. */
uint8_t wattle_ntru_mismatch(const wattle_u16 *e, const wattle_u16 *poly, const uint8_t *blind_mod4,
                             uint16_t count);

/* From here on a group is 16 coefficients, 16 trits or 3 message bytes. Those are 8 numbers v of 3 bits, each
 * of which gives the trits v / 3 and v mod 3. */
#define NTRU_GROUP 16

/* Add the lifts of (message + mask) mod 3 to poly, for at most 15 groups. Returns the number of ones, plus
 * 256 times the number of twos. */
uint16_t wattle_ntru_add_message(wattle_u16 *poly, const uint8_t *mask, const uint8_t *message,
                                 uint8_t groups);

/* Find the trits (e + 3 * product, centred) mod 3, which replace the first half of product. blind_mod4
 * receives e less their lifts, as wattle_ntru_pack_mod4 would write it. e is as wattle_ntru_unpack gives it.
 * Returns the number of ones, plus 2^16 times the number of twos. */
uint32_t wattle_ntru_take_trits(wattle_u16 *product, const wattle_u16 *e, uint8_t *blind_mod4,
                                uint8_t groups);

/* The message of (masked - mask) mod 3. Returns nonzero if some pair is (2, 2); the bytes are then
 * unspecified. */
uint8_t wattle_ntru_take_message(uint8_t *message, const uint8_t *masked, const uint8_t *mask,
                                 uint8_t groups);

#endif
