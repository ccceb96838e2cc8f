/* Each function that holds a cipher's context is kept out of line, so that only one is on the stack. */
#include "node_frames.h"

#include <string.h>

#include "../core/ct.h"

#define FIELD_POLYNOMIAL 0x1d /* x^8 = x^4 + x^3 + x^2 + 1 */

static void set_nonce(wattle_ascon *ascon, const uint8_t *nonce, uint8_t len)
{
    memset(wattle_ascon_nonce(ascon), 0, WATTLE_ASCON_NONCE_BYTES);
    memcpy(wattle_ascon_nonce(ascon), nonce, len);
}

WATTLE_NOINLINE void wattle_node_derive(uint8_t *out, const uint8_t *key, const uint8_t *nonce, uint8_t len)
{
    wattle_ascon ascon;

    set_nonce(&ascon, nonce, len);
    wattle_ascon_derive(&ascon, out, key);
    wattle_wipe(&ascon, sizeof ascon);
}

WATTLE_NOINLINE void wattle_node_step(uint8_t *out, const uint8_t *key, uint8_t label)
{
    wattle_node_derive(out, key, &label, 1);
}

void wattle_node_block(uint8_t *out, const uint8_t *key, uint8_t label, uint16_t index)
{
    const uint8_t nonce[] = {label, (uint8_t)(index >> 8), (uint8_t)index};

    wattle_node_derive(out, key, nonce, sizeof nonce);
}

void wattle_node_reply_key(uint8_t *out, const uint8_t *root, uint8_t top_digit)
{
    do {
        wattle_node_step(out, root, LABEL_NEXT);
        root = out;
    } while (top_digit-- != 0);
}

WATTLE_NOINLINE void wattle_node_encrypt(uint8_t *frame, uint8_t header_len, const uint8_t *key,
                                         const uint8_t *text, size_t len)
{
    wattle_ascon ascon;

    set_nonce(&ascon, frame, header_len);
    frame += header_len;
    wattle_ascon_start(&ascon, key);
    wattle_ascon_encrypt(&ascon, frame, text, len);
    memcpy(frame + len, wattle_ascon_tag(&ascon), NODE_TAG_BYTES);
    wattle_wipe(&ascon, sizeof ascon);
    WATTLE_DECLASSIFY(frame, len + NODE_TAG_BYTES); /* it goes on the air */
}

WATTLE_NOINLINE uint8_t wattle_node_decrypt(uint8_t *text, const uint8_t *key, const uint8_t *frame,
                                            uint8_t header_len, size_t len)
{
    wattle_ascon ascon;

    set_nonce(&ascon, frame, header_len);
    frame += header_len;
    wattle_ascon_start(&ascon, key);
    wattle_ascon_decrypt(&ascon, text, frame, len);
    uint8_t authentic = wattle_node_same(frame + len, wattle_ascon_tag(&ascon), NODE_TAG_BYTES);
    wattle_wipe(&ascon, sizeof ascon);
    return authentic;
}

WATTLE_NOINLINE void wattle_node_tag_piece(uint8_t *tag, const uint8_t *key, const uint8_t *frame, size_t len)
{
    wattle_ascon ascon;

    set_nonce(&ascon, frame, NODE_HEADER_BYTES);
    wattle_ascon_nonce(&ascon)[NODE_HEADER_BYTES] = (uint8_t)(len >> 8);
    wattle_ascon_nonce(&ascon)[NODE_HEADER_BYTES + 1] = (uint8_t)len;
    wattle_ascon_start(&ascon, key);
    wattle_ascon_absorb(&ascon, frame + NODE_HEADER_BYTES, len - WATTLE_NODE_OVERHEAD_BYTES);
    wattle_ascon_encrypt(&ascon, tag, tag, 0);
    memcpy(tag, wattle_ascon_tag(&ascon), NODE_TAG_BYTES);
    wattle_wipe(&ascon, sizeof ascon);
}

WATTLE_NOINLINE uint8_t wattle_node_same(const void *a, const void *b, size_t len)
{
    uint8_t differ = wattle_ct_differ(a, b, len);

    WATTLE_DECLASSIFY(&differ, sizeof differ);
    return differ == 0;
}

uint8_t wattle_node_multiply(uint8_t a, uint8_t x)
{
    uint8_t product = 0;

    for (; x != 0; x >>= 1) {
        if (x & 1) {
            product ^= a;
        }
        a = (uint8_t)(a << 1) ^ (FIELD_POLYNOMIAL & wattle_ct_less8(0x7f, a));
    }
    return product;
}
