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

void wattle_hmac_start(wattle_hmac *hmac, const uint8_t *key, size_t key_len)
{
    wattle_md_ctx *inner = &hmac->inner;

    if (key_len > WATTLE_MD_BLOCK_BYTES) {
        wattle_sha256_init(inner->state);
        inner->len = 0;
        wattle_hmac_update(hmac, key, key_len);
        finish_in_place(inner);
        key_len = WATTLE_HMAC_BYTES;
    } else if (key_len != 0) {
        memcpy(inner->block, key, key_len);
    }
    wattle_wipe(inner->block + key_len, WATTLE_MD_BLOCK_BYTES - key_len);
    absorb_key(hmac->outer, inner->block, OUTER_PAD);
    absorb_key(inner->state, inner->block, OUTER_PAD ^ INNER_PAD);
    inner->len = WATTLE_MD_BLOCK_BYTES;
}

void wattle_hmac_update(wattle_hmac *hmac, const uint8_t *data, size_t len)
{
    wattle_md md;

    wattle_md_use_sha256(&md);
    wattle_md_update(&md, &hmac->inner, data, len);
}

void wattle_hmac_finish(wattle_hmac *hmac, uint8_t *out, size_t len)
{
    wattle_md_ctx *ctx = &hmac->inner;

    finish_in_place(ctx);
    memcpy(ctx->state, hmac->outer, sizeof hmac->outer);
    ctx->len = WATTLE_MD_BLOCK_BYTES + WATTLE_HMAC_BYTES;
    finish_in_place(ctx);
    memcpy(out, ctx->block, len);
    wattle_wipe(hmac, sizeof *hmac);
}

void wattle_hkdf_expand(uint8_t *out, size_t len, const uint8_t prk[WATTLE_HMAC_BYTES],
                        const wattle_span *info, size_t parts)
{
    wattle_hmac hmac;

    for (uint8_t number = 1; len != 0; number++) {
        size_t take = len < WATTLE_HMAC_BYTES ? len : WATTLE_HMAC_BYTES;

        wattle_hmac_start(&hmac, prk, WATTLE_HMAC_BYTES);
        if (number > 1) {
            wattle_hmac_update(&hmac, out - WATTLE_HMAC_BYTES, WATTLE_HMAC_BYTES);
        }
        for (size_t i = 0; i < parts; i++) {
            wattle_hmac_update(&hmac, info[i].data, info[i].len);
        }
        wattle_hmac_update(&hmac, &number, 1);
        wattle_hmac_finish(&hmac, out, take);
        out += take;
        len -= take;
    }
}
