#include "poly1305.h"

#include <string.h>

#include "../core/bytes.h"
#include "../core/ct.h"
#include "sym_offsets.h"

WATTLE_STATIC_ASSERT(mac_is_laid_out_for_assembly, offsetof(wattle_poly1305, n.r) == POLY1305_AT_R &&
                                                       offsetof(wattle_poly1305, n.s) == POLY1305_AT_S &&
                                                       offsetof(wattle_poly1305, n.h) == POLY1305_AT_H);

void wattle_poly1305_start(wattle_poly1305 *mac)
{
    uint8_t *r = mac->n.r;

    r[3] &= 0x0f, r[7] &= 0x0f, r[11] &= 0x0f, r[15] &= 0x0f;
    r[4] &= 0xfc, r[8] &= 0xfc, r[12] &= 0xfc;
    wattle_wipe(mac->n.h, sizeof mac->n.h);
}

#if WATTLE_NEEDS_TWIN(wattle_poly1305_blocks)
#if defined(__SIZEOF_INT128__) && !WATTLE_LITTLE_RAM
__extension__ typedef unsigned __int128 u128;

/* In limbs of 64 bits. Clamping makes r1 a multiple of 4, so r1 2^128 is congruent to 5 r1 / 4. */
static void absorb(wattle_poly1305 *mac, const uint8_t *data, size_t count)
{
    const uint64_t r0 = wattle_load64_le(mac->n.r), r1 = wattle_load64_le(mac->n.r + 8),
                   r1_folded = r1 + (r1 >> 2);
    uint64_t h0 = wattle_load64_le(mac->n.h), h1 = wattle_load64_le(mac->n.h + 8), h2 = mac->n.h[16];

    for (; count != 0; count--, data += WATTLE_POLY1305_BLOCK_BYTES) {
        u128 low = (u128)h0 + wattle_load64_le(data);
        u128 middle = (u128)h1 + wattle_load64_le(data + 8) + (uint64_t)(low >> 64);

        h0 = (uint64_t)low, h1 = (uint64_t)middle, h2 += (uint64_t)(middle >> 64) + 1; /* h2 <= 6 */
        low = (u128)h0 * r0 + (u128)h1 * r1_folded;
        middle = (u128)h0 * r1 + (u128)h1 * r0 + (u128)(h2 * r1_folded) + (uint64_t)(low >> 64);
        h2 = h2 * r0 + (uint64_t)(middle >> 64); /* at most 2^63, so 5/4 of it fits */
        low = (u128)(uint64_t)low + (u128)((h2 >> 2) * 5);
        middle = (u128)(uint64_t)middle + (uint64_t)(low >> 64);
        h0 = (uint64_t)low, h1 = (uint64_t)middle, h2 = (h2 & 3) + (uint64_t)(middle >> 64);
    }
    wattle_store64_le(mac->n.h, h0);
    wattle_store64_le(mac->n.h + 8, h1);
    mac->n.h[16] = (uint8_t)h2;
}

#else
WATTLE_INLINE uint16_t load16(const uint8_t *in)
{
    return (uint16_t)(in[0] | (uint16_t)in[1] << 8);
}

WATTLE_INLINE uint32_t multiply(uint16_t a, uint16_t b)
{
#if WATTLE_NO_MULTIPLIER
    uint32_t product = 0; /* the compiler's routine would branch on each bit */

    for (uint8_t i = 0; i < 16; i++, b <<= 1) {
        product = (product << 1) + (a & wattle_ct_sign_mask(b));
    }
    return product;
#else
    return (uint32_t)a * b;
#endif
}

/* In limbs of 16 bits: on small chips, wider products call routines that branch on a carry. */
static void absorb(wattle_poly1305 *mac, const uint8_t *data, size_t count)
{
    uint8_t *h = mac->n.h;
    uint16_t product[17];

    for (; count != 0; count--, data += WATTLE_POLY1305_BLOCK_BYTES) {
        uint32_t sum = 0;

        /* product = (h + block + 2^128) r < 7 * 2^128 * 2^124 */
        memset(product, 0, sizeof product);
        for (size_t i = 0; i < 9; i++) {
            uint32_t row = 0;

            sum = (sum >> 16) + load16(h + 2 * i) + (i < 8 ? load16(data + 2 * i) : 1u);
            for (size_t j = 0; j < 8; j++) {
                row = (row >> 16) + product[i + j] + multiply((uint16_t)sum, load16(mac->n.r + 2 * j));
                product[i + j] = (uint16_t)row;
            }
            product[i + 8] = (uint16_t)(row >> 16);
        }
        /* h = product % 2^130 + 5 (product >> 130) < 2^130 + 35 * 2^122 */
        sum = 0;
        for (size_t i = 0; i < 8; i++) {
            sum += product[i] + multiply((uint16_t)(product[8 + i] >> 2 | (unsigned)product[9 + i] << 14), 5);
            h[2 * i] = (uint8_t)sum;
            h[2 * i + 1] = (uint8_t)(sum >> 8);
            sum >>= 16;
        }
        h[16] = (uint8_t)(sum + (product[8] & 3u));
    }
    wattle_wipe(product, sizeof product);
}
#endif

void WATTLE_TWIN(wattle_poly1305_blocks)(wattle_poly1305 *mac, const uint8_t *data, size_t count)
{
    absorb(mac, data, count);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_poly1305_finish)
void WATTLE_TWIN(wattle_poly1305_finish)(wattle_poly1305 *mac)
{
    const uint8_t *h = mac->n.h;
    unsigned sum = 5;

    /* h < 2p, and h >= p just if h + 5 reaches 2^130. Modulo 2^128, to subtract p is to add 5. */
    for (uint8_t i = 0; i < 16; i++) {
        sum = (sum + h[i]) >> 8;
    }
    sum = 5 & wattle_ct_less8(3, (uint8_t)(sum + h[16]));
    for (uint8_t i = 0; i < 16; i++) {
        sum += (unsigned)h[i] + mac->n.s[i];
        mac->n.s[i] = (uint8_t)sum;
        sum >>= 8;
    }
}
#endif
