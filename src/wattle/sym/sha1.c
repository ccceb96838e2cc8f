/* SHA-1 (FIPS 180-4), which the older NTRU sets prescribe: the portable twins of the kernels. */
#include "../core/bytes.h"
#include "../core/rom.h"
#include "md.h"
#include "word.h"

const uint32_t wattle_sha1_iv[5] WATTLE_FLASH(wattle_sha1_iv) = {0x67452301, 0xefcdab89, 0x98badcfe,
                                                                 0x10325476, 0xc3d2e1f0};

void wattle_sha1_init(wattle_u32 *state)
{
    wattle_rom_copy(state, wattle_sha1_iv, sizeof wattle_sha1_iv);
}

#if WATTLE_NEEDS_TWIN(wattle_sha1_compress)
static void compress(wattle_u32 *state, const uint8_t *block)
{
    uint32_t w[16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];

    WATTLE_UNROLL(80)
    for (unsigned t = 0; t < 80; t++) {
        uint32_t sum;

        if (t < 16) {
            sum = wattle_load32_be(block + 4 * (size_t)t);
        } else {
            sum = wattle_rotl32(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
        }
        w[t % 16] = sum;
        if (t < 20) {
            sum += (d ^ (b & (c ^ d))) + 0x5a827999;
        } else if (t < 40) {
            sum += (b ^ c ^ d) + 0x6ed9eba1;
        } else if (t < 60) {
            sum += (c ^ ((b ^ c) & (c ^ d))) + 0x8f1bbcdc;
        } else {
            sum += (b ^ c ^ d) + 0xca62c1d6;
        }
        sum += wattle_rotl32(a, 5) + e;
        e = d, d = c, c = wattle_rotr32(b, 2), b = a, a = sum;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
    wattle_wipe(w, sizeof w);
}

void WATTLE_TWIN(wattle_sha1_compress)(wattle_u32 *state, const uint8_t *block)
{
    compress(state, block);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sha1_expand)
void WATTLE_TWIN(wattle_sha1_expand)(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
{
    wattle_md md;

    wattle_md_use_sha1(&md);
    wattle_md_expand(&md, out, z, first, count);
}
#endif
