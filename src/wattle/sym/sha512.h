/* SHA-512 (FIPS 180-4). All data may be secret. */
#ifndef WATTLE_SHA512_H
#define WATTLE_SHA512_H

#include "../core/compiler.h"

#define WATTLE_SHA512_BLOCK_BYTES 128

/* A hash in progress, of less than 2^29 bytes. It is all the memory that hashing uses; its owner wipes it.
 *
 * The block gathers in line[8..24) and grows there into the 80 words of the schedule. The assembly kernels
 * keep the working variables h, ..., a in the eight words below the round's own, and slide along. */
typedef struct WATTLE_MAY_ALIAS {
    uint8_t state[64]; /* big-endian, so that it ends as the digest */
    wattle_u64 line[8 + 80];
    uint32_t len;
} wattle_sha512_ctx;

void wattle_sha512_start(wattle_sha512_ctx *ctx);
void wattle_sha512_update(wattle_sha512_ctx *ctx, const uint8_t *data, size_t len);

/* Absorb `len` bytes of a source. Returns WATTLE_OK or WATTLE_ERR_IO. */
int wattle_sha512_read(wattle_sha512_ctx *ctx, const wattle_source *source, size_t offset, size_t len);

/* Leave the digest in ctx->state. */
void wattle_sha512_finish(wattle_sha512_ctx *ctx);

/* The kernel: absorb the block into the state, and leave the line undefined. */
void wattle_sha512_compress(wattle_sha512_ctx *ctx);

void wattle_sha512_compress_avx2(wattle_sha512_ctx *ctx);

extern const uint64_t wattle_sha512_constants[80];

WATTLE_INLINE uint64_t wattle_sha512_rotate(uint64_t x, unsigned bits)
{
    return x >> bits | x << (64 - bits);
}

/* Round i of eight. The variables a, ..., h stay where they are in v, and their names move. */
WATTLE_INLINE void wattle_sha512_round(wattle_u64 *v, unsigned i, uint64_t word_plus_constant)
{
    uint64_t a = v[(0 - i) % 8], b = v[(1 - i) % 8], c = v[(2 - i) % 8];
    uint64_t e = v[(4 - i) % 8], f = v[(5 - i) % 8], g = v[(6 - i) % 8];
    uint64_t t = v[(7 - i) % 8] + word_plus_constant + (g ^ (e & (f ^ g))) +
                 (wattle_sha512_rotate(e, 14) ^ wattle_sha512_rotate(e, 18) ^ wattle_sha512_rotate(e, 41));

    v[(3 - i) % 8] += t;
    v[(7 - i) % 8] =
        t + (b ^ ((a ^ b) & (b ^ c))) +
        (wattle_sha512_rotate(a, 28) ^ wattle_sha512_rotate(a, 34) ^ wattle_sha512_rotate(a, 39));
}

WATTLE_INLINE void wattle_sha512_eight_rounds(wattle_u64 *v, const wattle_u64 *words_plus_constants)
{
    wattle_sha512_round(v, 0, words_plus_constants[0]);
    wattle_sha512_round(v, 1, words_plus_constants[1]);
    wattle_sha512_round(v, 2, words_plus_constants[2]);
    wattle_sha512_round(v, 3, words_plus_constants[3]);
    wattle_sha512_round(v, 4, words_plus_constants[4]);
    wattle_sha512_round(v, 5, words_plus_constants[5]);
    wattle_sha512_round(v, 6, words_plus_constants[6]);
    wattle_sha512_round(v, 7, words_plus_constants[7]);
}

#endif
