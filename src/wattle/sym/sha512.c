#include "sha512.h"

#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/io.h"
#include "../core/rom.h"
#include "sha512_offsets.h"
#include "sha512_round.h"

WATTLE_STATIC_ASSERT(context_is_laid_out_for_assembly,
                     offsetof(wattle_sha512_ctx, state) == 0 &&
                         offsetof(wattle_sha512_ctx, line) == SHA512_AT_LINE);

/* The fractions of the square roots of the first 8 primes. */
static const uint8_t initial_state[64] WATTLE_FLASH(sha512_initial_state) = {
    0x6a, 0x09, 0xe6, 0x67, 0xf3, 0xbc, 0xc9, 0x08, 0xbb, 0x67, 0xae, 0x85, 0x84, 0xca, 0xa7, 0x3b,
    0x3c, 0x6e, 0xf3, 0x72, 0xfe, 0x94, 0xf8, 0x2b, 0xa5, 0x4f, 0xf5, 0x3a, 0x5f, 0x1d, 0x36, 0xf1,
    0x51, 0x0e, 0x52, 0x7f, 0xad, 0xe6, 0x82, 0xd1, 0x9b, 0x05, 0x68, 0x8c, 0x2b, 0x3e, 0x6c, 0x1f,
    0x1f, 0x83, 0xd9, 0xab, 0xfb, 0x41, 0xbd, 0x6b, 0x5b, 0xe0, 0xcd, 0x19, 0x13, 0x7e, 0x21, 0x79,
};

/* The fractions of the cube roots of the first 80 primes. */
const uint64_t wattle_sha512_constants[80] WATTLE_FLASH(wattle_sha512_constants) = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

#if WATTLE_NEEDS_TWIN(wattle_sha512_compress)
void WATTLE_TWIN(wattle_sha512_compress)(wattle_sha512_ctx *ctx)
{
    wattle_u64 *w = ctx->line + 8;
    wattle_u64 *v = ctx->line;

    for (uint8_t t = 0; t < 16; t++) {
        w[t] = wattle_load64_be((const uint8_t *)&w[t]);
    }
    for (uint8_t t = 16; t < 80; t++) {
        uint64_t x = w[t - 15], y = w[t - 2];

        x = wattle_sha512_rotate(x, 1) ^ wattle_sha512_rotate(x, 8) ^ x >> 7;
        y = wattle_sha512_rotate(y, 19) ^ wattle_sha512_rotate(y, 61) ^ y >> 6;
        w[t] = wattle_add64(wattle_add64(wattle_add64(w[t - 16], x), w[t - 7]), y);
    }
    for (uint8_t i = 0; i < 8; i++) {
        v[i] = wattle_load64_be(ctx->state + 8 * i);
    }
    for (uint8_t t = 0; t < 80; t += 8) {
        for (uint8_t i = t; i < t + 8; i++) {
            uint64_t k;
            wattle_rom_copy(&k, &wattle_sha512_constants[i], sizeof k);
            w[i] = wattle_add64(w[i], k);
        }
        wattle_sha512_eight_rounds(v, w + t);
    }
    for (uint8_t i = 0; i < 8; i++) {
        uint8_t *word = ctx->state + 8 * i;
        wattle_store64_be(word, wattle_add64(wattle_load64_be(word), v[i]));
    }
}
#endif

static uint8_t *block_of(wattle_sha512_ctx *ctx)
{
    return (uint8_t *)(ctx->line + 8);
}

void wattle_sha512_start(wattle_sha512_ctx *ctx)
{
    wattle_rom_copy(ctx->state, initial_state, sizeof ctx->state);
    ctx->len = 0;
}

int wattle_sha512_read(wattle_sha512_ctx *ctx, const wattle_source *source, size_t offset, size_t len)
{
    while (len != 0) {
        size_t used = ctx->len % WATTLE_SHA512_BLOCK_BYTES;
        size_t room = WATTLE_SHA512_BLOCK_BYTES - used;
        size_t piece = len < room ? len : room;

        WATTLE_TRY(wattle_read(source, block_of(ctx) + used, offset, piece));
        ctx->len += (uint32_t)piece;
        offset += piece;
        len -= piece;
        if (piece == room) {
            wattle_sha512_compress(ctx);
        }
    }
    return WATTLE_OK;
}

void wattle_sha512_update(wattle_sha512_ctx *ctx, const uint8_t *data, size_t len)
{
    const wattle_source source = {wattle_ram_read, data, len};

    (void)wattle_sha512_read(ctx, &source, 0, len);
}

void wattle_sha512_finish(wattle_sha512_ctx *ctx)
{
    uint8_t *block = block_of(ctx);
    size_t used = ctx->len % WATTLE_SHA512_BLOCK_BYTES;

    block[used++] = 0x80;
    memset(block + used, 0, WATTLE_SHA512_BLOCK_BYTES - used);
    if (used > WATTLE_SHA512_BLOCK_BYTES - 16) {
        wattle_sha512_compress(ctx);
        memset(block, 0, WATTLE_SHA512_BLOCK_BYTES);
    }
    wattle_store32_be(block + WATTLE_SHA512_BLOCK_BYTES - 4, ctx->len * 8);
    wattle_sha512_compress(ctx);
}
