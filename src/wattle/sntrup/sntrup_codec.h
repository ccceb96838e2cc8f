/* Polynomials as bytes. Every coefficient and byte may be secret. */
#ifndef WATTLE_SNTRUP_CODEC_H
#define WATTLE_SNTRUP_CODEC_H

#include "sntrup_arith.h"
#include "sntrup_call.h"

/* Write the p entries of a code's level 0 as bytes. Destroys them. */
void wattle_sntrup_encode(const sntrup_code *code, uint8_t *out, wattle_u16 *entries);

/* Expand entries[0], which is entry `index` of level `top`, into its descendants in level `bottom`.
 * The whole code descends from a zero at level code->depth. Any bytes give entries within their bounds.
 * `buffer` has a byte for each descendant. Returns WATTLE_OK or WATTLE_ERR_IO. */
int wattle_sntrup_decode(const sntrup_code *code, const wattle_source *in, wattle_u16 *entries, uint8_t top,
                         uint8_t bottom, uint16_t index, uint8_t *buffer);

/* The kernels. Join 2 * pairs entries into the first `pairs`, each pair emitting `bytes` bytes. */
void wattle_sntrup_join(wattle_u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes, uint16_t bound);

/* Undo that, for pairs that emitted level->bytes and whose bounds are level->bound and level->last_bound. */
void wattle_sntrup_split(wattle_u16 *entries, const uint8_t *in, uint16_t pairs, const sntrup_level *level);

/* A byte of a small polynomial with every digit 1. */
#define SNTRUP_FOUR_ZEROS 0x55

/* Byte i of a small polynomial whose last byte is number `last`, with zero coefficients all beyond its own.
 * As p is 1 modulo 4, that byte has only one. */
WATTLE_INLINE uint8_t sntrup_padded_byte(const uint8_t *small, uint16_t i, uint16_t last)
{
    return i < last ? small[i] : i == last ? (small[i] & 3) | (SNTRUP_FOUR_ZEROS & ~3) : SNTRUP_FOUR_ZEROS;
}

/* WATTLE_ERR_KEY if f or 1/g, which have `len` bytes each, holds the digit 3. The unused bits of their last
 * bytes are ignored. Only the verdict is public. */
int wattle_sntrup_check_smalls(const uint8_t *smalls, size_t len);

/* The coefficient that a value stands for, from 0 to q - 1. */
WATTLE_INLINE uint16_t sntrup_coefficient_of(uint16_t value, uint16_t q)
{
    return sntrup_reduce_once((uint16_t)(value + (q + 1) / 2), q);
}

/* Between a small polynomial and its p digits, each a coefficient plus one. */
void wattle_sntrup_small_pack(uint8_t *small, const wattle_u16 *digits, uint16_t p);
void wattle_sntrup_small_unpack(wattle_u16 *digits, const uint8_t *small, uint16_t p);

#endif
