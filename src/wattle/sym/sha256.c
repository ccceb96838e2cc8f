/* SHA-256 (FIPS 180-4): the constants, and the portable twins of the kernels. */
#include "../core/bytes.h"
#include "../core/rom.h"
#include "md.h"
#include "word.h"

/* The first 32 fractional bits of the square roots of the first 8 primes, and of the cube roots of 64. */
const uint32_t wattle_sha256_iv[8] WATTLE_FLASH(wattle_sha256_iv) = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
const uint32_t wattle_sha256_k[64] WATTLE_FLASH(wattle_sha256_k) = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

void wattle_sha256_init(wattle_u32 *state)
{
    wattle_rom_copy(state, wattle_sha256_iv, sizeof wattle_sha256_iv);
}

#if WATTLE_NEEDS_TWIN(wattle_sha256_compress)
static void compress(wattle_u32 *state, const uint8_t *block)
{
    uint32_t w[16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];

    WATTLE_UNROLL(64)
    for (unsigned t = 0; t < 64; t++) {
        uint32_t word, t1, t2;

        if (t < 16) {
            word = wattle_load32_be(block + 4 * (size_t)t);
        } else {
            uint32_t x = w[(t - 15) % 16], y = w[(t - 2) % 16];

            word = w[t % 16] + (wattle_rotr32(x, 7) ^ wattle_rotr32(x, 18) ^ x >> 3) + w[(t - 7) % 16] +
                   (wattle_rotr32(y, 17) ^ wattle_rotr32(y, 19) ^ y >> 10);
        }
        w[t % 16] = word;
        t1 = h + (wattle_rotr32(e, 6) ^ wattle_rotr32(e, 11) ^ wattle_rotr32(e, 25)) + (g ^ (e & (f ^ g))) +
             wattle_rom_u32(&wattle_sha256_k[t]) + word;
        t2 = (wattle_rotr32(a, 2) ^ wattle_rotr32(a, 13) ^ wattle_rotr32(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
    wattle_wipe(w, sizeof w);
}

void WATTLE_TWIN(wattle_sha256_compress)(wattle_u32 *state, const uint8_t *block)
{
    compress(state, block);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sha256_expand)
void WATTLE_TWIN(wattle_sha256_expand)(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
{
    wattle_md md;

    wattle_md_use_sha256(&md);
    wattle_md_expand(&md, out, z, first, count);
}
#endif
