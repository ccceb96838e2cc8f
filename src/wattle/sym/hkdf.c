#include "hkdf.h"

#include <string.h>

#define INNER_PAD 0x36
#define OUTER_PAD 0x5c

/* XOR `pad` into the key block, and start a hash with it. */
static void absorb_key(wattle_u32 *state, uint8_t *block, uint8_t pad)
{
    for (uint8_t i = 0; i < WATTLE_MD_BLOCK_BYTES; i++) {
        block[i] ^= pad;
    }
    wattle_sha256_init(state);
    wattle_sha256_compress(state, block);
}

/* Leave the digest at the start of ctx->block. */
static void finish_in_place(wattle_md_ctx *ctx)
{
    wattle_md md;

    wattle_md_use_sha256(&md);
    wattle_md_finish(&md, ctx, ctx->block);
}

/* Go on from a chaining value, with `len` bytes hashed or in the block. */
static void resume(wattle_md_ctx *ctx, const wattle_u32 *state, uint8_t len)
{
    memcpy(ctx->state, state, sizeof ctx->state);
    ctx->len = len;
}

void wattle_hmac_start(wattle_hmac *hmac, const uint8_t *key, size_t key_len)
{
    wattle_md_ctx *ctx = &hmac->hash;

    if (key_len > WATTLE_MD_BLOCK_BYTES) {
        wattle_sha256_init(ctx->state);
        ctx->len = 0;
        wattle_hmac_update(hmac, key, key_len);
        finish_in_place(ctx);
        key_len = WATTLE_HMAC_BYTES;
    } else if (key_len != 0) {
        memcpy(ctx->block, key, key_len);
    }
    wattle_wipe(ctx->block + key_len, WATTLE_MD_BLOCK_BYTES - key_len);
    absorb_key(hmac->outer, ctx->block, OUTER_PAD);
    absorb_key(hmac->inner, ctx->block, OUTER_PAD ^ INNER_PAD);
    resume(ctx, hmac->inner, WATTLE_MD_BLOCK_BYTES);
}

void wattle_hmac_update(wattle_hmac *hmac, const uint8_t *data, size_t len)
{
    wattle_md md;

    wattle_md_use_sha256(&md);
    wattle_md_update(&md, &hmac->hash, data, len);
}

void wattle_hmac_finish(wattle_hmac *hmac, uint8_t *out, size_t len)
{
    wattle_md_ctx *ctx = &hmac->hash;

    finish_in_place(ctx);
    resume(ctx, hmac->outer, WATTLE_MD_BLOCK_BYTES + WATTLE_HMAC_BYTES);
    finish_in_place(ctx);
    memcpy(out, ctx->block, len);
    resume(ctx, hmac->inner, WATTLE_MD_BLOCK_BYTES);
}

void wattle_hkdf_expand(wattle_hmac *prk, uint8_t *out, size_t len, const wattle_span *info, size_t parts)
{
    for (uint8_t number = 1; len != 0; number++) {
        size_t take = len < WATTLE_HMAC_BYTES ? len : WATTLE_HMAC_BYTES;

        if (number > 1) {
            wattle_hmac_update(prk, out - WATTLE_HMAC_BYTES, WATTLE_HMAC_BYTES);
        }
        for (size_t i = 0; i < parts; i++) {
            wattle_hmac_update(prk, info[i].data, info[i].len);
        }
        wattle_hmac_update(prk, &number, 1);
        wattle_hmac_finish(prk, out, take);
        out += take;
        len -= take;
    }
}
