/* SHA-1 and SHA-256, which differ only in the three functions of a wattle_md. All data may be secret. */
#ifndef WATTLE_MD_H
#define WATTLE_MD_H

#include "../core/compiler.h"

#define WATTLE_MD_BLOCK_BYTES      64
#define WATTLE_MD_MAX_DIGEST_BYTES 32

typedef struct {
    /* Set the chaining value, of digest_len / 4 words, to the initial one. */
    void (*init)(wattle_u32 *state);
    /* Absorb one block, which is word-aligned and is left as it was. */
    void (*compress)(wattle_u32 *state, const uint8_t *block);
    /* out = H(z || BE32(first)) || ... || H(z || BE32(first + count - 1)), where z is digest_len bytes.
     * out and z are word-aligned; count >= 1 and first + count <= 256. */
    void (*expand)(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);
    uint8_t digest_len;
} wattle_md;

/* In flash. */
extern const uint32_t wattle_sha1_iv[5], wattle_sha256_iv[8], wattle_sha256_k[64];

void wattle_sha1_init(wattle_u32 *state);
void wattle_sha1_compress(wattle_u32 *state, const uint8_t *block);
void wattle_sha1_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);
void wattle_sha256_init(wattle_u32 *state);
void wattle_sha256_compress(wattle_u32 *state, const uint8_t *block);
void wattle_sha256_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);

/* Initialisers for a wattle_md. */
/* clang-format off */
#define WATTLE_MD_SHA1   {wattle_sha1_init, wattle_sha1_compress, wattle_sha1_expand, 20}
#define WATTLE_MD_SHA256 {wattle_sha256_init, wattle_sha256_compress, wattle_sha256_expand, 32}
/* clang-format on */

/* A hash in progress, of less than 2^29 bytes. Its owner wipes it. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_u32 state[WATTLE_MD_MAX_DIGEST_BYTES / 4];
    uint8_t block[WATTLE_MD_BLOCK_BYTES];
    uint32_t len;
} wattle_md_ctx;

/* `md` is in RAM. `digest` may be ctx->block. */
void wattle_md_start(const wattle_md *md, wattle_md_ctx *ctx);
void wattle_md_update(const wattle_md *md, wattle_md_ctx *ctx, const uint8_t *data, size_t len);
void wattle_md_finish(const wattle_md *md, wattle_md_ctx *ctx, uint8_t *digest);

/* Fill in a wattle_md on the stack, without linking expand. (On AVR an initialiser would cost static RAM.) */
WATTLE_INLINE void wattle_md_use_sha1(wattle_md *md)
{
    md->init = wattle_sha1_init;
    md->compress = wattle_sha1_compress;
    md->expand = NULL;
    md->digest_len = 20;
}

WATTLE_INLINE void wattle_md_use_sha256(wattle_md *md)
{
    md->init = wattle_sha256_init;
    md->compress = wattle_sha256_compress;
    md->expand = NULL;
    md->digest_len = 32;
}

/* The portable expand, on top of md's init and compress. */
void wattle_md_expand(const wattle_md *md, uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);

#endif
