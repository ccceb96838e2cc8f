/* The Keccak sponge of FIPS 202: SHA3-256, SHA3-512, SHAKE128 and SHAKE256.
 *
 *     wattle_keccak_init(&k, WATTLE_SHAKE256_RATE);
 *     wattle_keccak_absorb(&k, in, in_len);            any number of times
 *     wattle_keccak_finish(&k, WATTLE_SHAKE_SUFFIX);
 *     wattle_keccak_squeeze(&k, out, out_len);         any number of times
 *
 * The data may be secret; lengths may not. The caller owns the state, may copy it, and wipes it.
 */
#ifndef WATTLE_KECCAK_H
#define WATTLE_KECCAK_H

#include "../core/compiler.h"

/* Bytes in a block. */
#define WATTLE_SHAKE128_RATE 168
#define WATTLE_SHAKE256_RATE 136
#define WATTLE_SHA3_256_RATE 136
#define WATTLE_SHA3_512_RATE 72

/* The bits that separate the two domains, with the first bit of the padding. */
#define WATTLE_SHA3_SUFFIX  0x06
#define WATTLE_SHAKE_SUFFIX 0x1f

#define WATTLE_KECCAK_LANES       25
#define WATTLE_KECCAK_STATE_BYTES 200

/* The bytes are in the standard's order, but a back end that has kernels for the whole sponge may keep a
 * sponge's state in a form of its own. The lanes are there for alignment. */
typedef union WATTLE_MAY_ALIAS {
    uint8_t bytes[WATTLE_KECCAK_STATE_BYTES];
    uint64_t lanes[WATTLE_KECCAK_LANES];
} wattle_keccak_state;

/* 202 bytes on AVR, at most 208 elsewhere. It may lie in a workspace. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_keccak_state state;
    uint8_t rate;
    uint8_t used; /* bytes of the current block already absorbed or squeezed */
} wattle_keccak;

/* Keccak-f[1600]. A kernel. */
void wattle_keccak_permute(wattle_keccak_state *state);

void wattle_keccak_init(wattle_keccak *sponge, uint8_t rate);

/* Permutes as soon as a block is full. */
void wattle_keccak_absorb(wattle_keccak *sponge, const uint8_t *in, size_t len);

/* Pad the input. It does not permute: the first squeeze does. */
void wattle_keccak_finish(wattle_keccak *sponge, uint8_t suffix);

/* Permutes only when it needs another byte. A SHA-3 digest is the first 32 or 64 bytes. */
void wattle_keccak_squeeze(wattle_keccak *sponge, uint8_t *out, size_t len);

/* Absorb the `len` bytes that the caller has written at the start of a blank state, to spare a copy. */
#if WATTLE_NEEDS_TWIN(wattle_keccak_absorb_written)
WATTLE_INLINE void wattle_keccak_absorb_written(wattle_keccak *sponge, uint8_t len)
{
    sponge->used = len;
}
#else
void wattle_keccak_absorb_written(wattle_keccak *sponge, uint8_t len);
#endif

#if WATTLE_NEEDS_TWIN(wattle_keccak_squeeze_last)
/* Squeeze the next whole block without copying it, dropping any rest of the current one. The `rate` bytes
 * are aligned as the sponge is, and last until its next use. */
WATTLE_INLINE const uint8_t *wattle_keccak_squeeze_block(wattle_keccak *sponge)
{
    wattle_keccak_permute(&sponge->state);
    sponge->used = sponge->rate;
    return sponge->state.bytes;
}

/* The same for a block's first `len` bytes, a multiple of 8. It ends the sponge, so every back end has it. */
WATTLE_INLINE const uint8_t *wattle_keccak_squeeze_last(wattle_keccak *sponge, uint8_t len)
{
    (void)len;
    return wattle_keccak_squeeze_block(sponge);
}
#else
const uint8_t *wattle_keccak_squeeze_last(wattle_keccak *sponge, uint8_t len);
#endif

#endif
