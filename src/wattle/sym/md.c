/* The padding and buffering that SHA-1 and SHA-256 share (FIPS 180-4). */
#include "md.h"

#include <string.h>

#include "../core/bytes.h"
#include "word.h"

#define LENGTH_OFFSET (WATTLE_MD_BLOCK_BYTES - 8)

WATTLE_INLINE uint8_t buffered(const wattle_md_ctx *ctx)
{
    return (uint8_t)ctx->len % WATTLE_MD_BLOCK_BYTES;
}

void wattle_md_start(const wattle_md *md, wattle_md_ctx *ctx)
{
    md->init(ctx->state);
    ctx->len = 0;
}

void wattle_md_update(const wattle_md *md, wattle_md_ctx *ctx, const uint8_t *data, size_t len)
{
    uint8_t used = buffered(ctx);

    ctx->len += (uint32_t)len;
    while (len != 0) {
        uint8_t take = WATTLE_MD_BLOCK_BYTES - used;
        const uint8_t *block = ctx->block;

        if (len < take) {
            memcpy(ctx->block + used, data, len);
            return;
        }
        if (used == 0 && wattle_word_aligned(data)) {
            block = data;
        } else {
            memcpy(ctx->block + used, data, take);
        }
        md->compress(ctx->state, block);
        data += take;
        len -= take;
        used = 0;
    }
}

void wattle_md_finish(const wattle_md *md, wattle_md_ctx *ctx, uint8_t *digest)
{
    uint8_t used = buffered(ctx);
    const wattle_u32 *word = ctx->state;

    ctx->block[used++] = 0x80;
    wattle_wipe(ctx->block + used, WATTLE_MD_BLOCK_BYTES - used);
    if (used > LENGTH_OFFSET) {
        md->compress(ctx->state, ctx->block);
        wattle_wipe(ctx->block, WATTLE_MD_BLOCK_BYTES);
    }
    wattle_store32_be(ctx->block + WATTLE_MD_BLOCK_BYTES - 4, ctx->len << 3);
    md->compress(ctx->state, ctx->block);
    for (const uint8_t *end = digest + md->digest_len; digest != end; digest += 4) {
        wattle_store32_be(digest, *word++);
    }
}

void wattle_md_expand(const wattle_md *md, uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
{
    wattle_md_ctx ctx;
    uint8_t len = md->digest_len;

    memset(ctx.block, 0, sizeof ctx.block);
    memcpy(ctx.block, z, len);
    ctx.block[len + 4] = 0x80;
    wattle_store32_be(ctx.block + WATTLE_MD_BLOCK_BYTES - 4, (len + 4u) * 8u);
    for (; count != 0; count--) {
        ctx.block[len + 3] = first++;
        md->init(ctx.state);
        md->compress(ctx.state, ctx.block);
        for (uint8_t i = 0; i < len / 4; i++, out += 4) {
            wattle_store32_be(out, ctx.state[i]);
        }
    }
    wattle_wipe(&ctx, sizeof ctx);
}
