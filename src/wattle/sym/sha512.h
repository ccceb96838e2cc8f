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

#endif
