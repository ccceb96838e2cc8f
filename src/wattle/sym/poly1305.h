/* Poly1305 (RFC 8439) over whole blocks, which is all that the AEAD needs. All data may be secret. */
#ifndef WATTLE_POLY1305_H
#define WATTLE_POLY1305_H

#include "../core/compiler.h"

#define WATTLE_POLY1305_BLOCK_BYTES 16

/* Numbers are little-endian bytes, word-aligned. Its owner wipes it. */
typedef union {
    struct {
        uint8_t r[16]; /* the key's first half, clamped */
        uint8_t s[16]; /* its second half */
        uint8_t h[20]; /* the accumulator, below 5 * 2^128 */
    } n;
    uint32_t align;
} wattle_poly1305;

/* Start with the key that the caller has put in r and s. */
void wattle_poly1305_start(wattle_poly1305 *mac);

/* Kernel: h = (h + block + 2^128) r modulo 2^130 - 5, for each of count >= 1 blocks at any alignment. */
void wattle_poly1305_blocks(wattle_poly1305 *mac, const uint8_t *data, size_t count);

/* Kernel: s = the tag. */
void wattle_poly1305_finish(wattle_poly1305 *mac);

#endif
