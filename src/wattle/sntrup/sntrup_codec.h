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

/* p is 1 modulo 4, so the last byte has one coefficient. Put zero coefficients in its unused bits. */
WATTLE_INLINE uint8_t sntrup_last_byte(uint8_t byte)
{
    return (byte & 3) | (SNTRUP_FOUR_ZEROS & ~3);
}

/* Between a small polynomial and its p digits, each a coefficient plus one. */
void wattle_sntrup_small_pack(uint8_t *small, const wattle_u16 *digits, uint16_t p);
void wattle_sntrup_small_unpack(wattle_u16 *digits, const uint8_t *small, uint16_t p);

#endif
