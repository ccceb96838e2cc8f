#include "poly1305.h"

#include <string.h>

#include "../core/ct.h"

void wattle_poly1305_start(wattle_poly1305 *mac, const uint8_t key[32])
{
    uint8_t *r = mac->n.r;

    memcpy(&mac->n, key, 32);
    r[3] &= 0x0f, r[7] &= 0x0f, r[11] &= 0x0f, r[15] &= 0x0f;
    r[4] &= 0xfc, r[8] &= 0xfc, r[12] &= 0xfc;
    wattle_wipe(mac->n.h, sizeof mac->n.h);
}

WATTLE_INLINE uint16_t load16(const uint8_t *in)
{
    return (uint16_t)(in[0] | (uint16_t)in[1] << 8);
}

/* In limbs of 16 bits: on small chips, wider products call routines that branch on a carry. */
void wattle_poly1305_blocks(wattle_poly1305 *mac, const uint8_t *data, size_t count)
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
                row = (row >> 16) + product[i + j] + (uint32_t)(uint16_t)sum * load16(mac->n.r + 2 * j);
                product[i + j] = (uint16_t)row;
            }
            product[i + 8] = (uint16_t)(row >> 16);
        }
        /* h = product % 2^130 + 5 (product >> 130) < 2^130 + 35 * 2^122 */
        sum = 0;
        for (size_t i = 0; i < 8; i++) {
            uint16_t high = (uint16_t)(product[8 + i] >> 2 | (unsigned)product[9 + i] << 14);

            sum += product[i] + (uint32_t)high * 5u;
            h[2 * i] = (uint8_t)sum;
            h[2 * i + 1] = (uint8_t)(sum >> 8);
            sum >>= 16;
        }
        h[16] = (uint8_t)(sum + (product[8] & 3u));
    }
    wattle_wipe(product, sizeof product);
}

void wattle_poly1305_finish(const wattle_poly1305 *mac, uint8_t tag[16])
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
        tag[i] = (uint8_t)sum;
        sum >>= 8;
    }
}
