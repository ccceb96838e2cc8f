/* Each function that holds a cipher's context is kept out of line, so that only one is on the stack. */
#include "node_frames.h"

#include <string.h>

#include "../core/ct.h"

#define FIELD_POLYNOMIAL 0x1d /* x^8 = x^4 + x^3 + x^2 + 1 */

WATTLE_INLINE void set_nonce(wattle_ascon *ascon, const uint8_t *nonce, uint8_t len)
{
    memset(wattle_ascon_nonce(ascon), 0, WATTLE_ASCON_NONCE_BYTES);
    memcpy(wattle_ascon_nonce(ascon), nonce, len);
}

#if WATTLE_NEEDS_TWIN(wattle_node_derive)
WATTLE_NOINLINE void WATTLE_TWIN(wattle_node_derive)(uint8_t *out, const uint8_t *key, const uint8_t *nonce,
                                                     uint8_t len)
{
    wattle_ascon ascon;

    set_nonce(&ascon, nonce, len);
    wattle_ascon_derive(&ascon, out, key);
    wattle_wipe(&ascon, sizeof ascon);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_node_cipher)
WATTLE_NOINLINE uint8_t WATTLE_TWIN(wattle_node_cipher)(const uint8_t *frame, const uint8_t *key,
                                                        const uint8_t *text, size_t len, uint8_t how)
{
    uint8_t *body = (uint8_t *)frame + (how & CIPHER_HEADER);
    wattle_ascon ascon;

    set_nonce(&ascon, frame, how & CIPHER_HEADER);
    if (how & CIPHER_IN_CLEAR) {
        wattle_ascon_nonce(&ascon)[NODE_HEADER_BYTES] = (uint8_t)((len + WATTLE_NODE_OVERHEAD_BYTES) >> 8);
        wattle_ascon_nonce(&ascon)[NODE_HEADER_BYTES + 1] = (uint8_t)(len + WATTLE_NODE_OVERHEAD_BYTES);
    }
    wattle_ascon_start(&ascon, key);
    if (how & CIPHER_IN_CLEAR) {
        wattle_ascon_absorb(&ascon, body, len);
        body += len;
        len = 0;
    }
    if (how & CIPHER_CHECK) {
        wattle_ascon_decrypt(&ascon, (uint8_t *)text, body, len);
        how = wattle_node_same(body + len, wattle_ascon_tag(&ascon), NODE_TAG_BYTES);
    } else {
        wattle_ascon_encrypt(&ascon, body, text, len);
        memcpy(body + len, wattle_ascon_tag(&ascon), NODE_TAG_BYTES);
        WATTLE_DECLASSIFY(body, len + NODE_TAG_BYTES); /* it goes on the air */
    }
    wattle_wipe(&ascon, sizeof ascon);
    return how;
}
#endif

WATTLE_NOINLINE void wattle_node_step(uint8_t *out, const uint8_t *key, uint8_t label)
{
    wattle_node_derive(out, key, &label, 1);
}

WATTLE_NOINLINE void wattle_node_advance(uint8_t *key)
{
    wattle_node_step(key, key, LABEL_NEXT);
}

void wattle_node_reply_key(uint8_t *out, const uint8_t *root, uint8_t top_digit)
{
    do {
        wattle_node_step(out, root, LABEL_NEXT);
        root = out;
    } while (top_digit-- != 0);
}

WATTLE_NOINLINE uint8_t wattle_node_same(const void *a, const void *b, uint8_t len)
{
    uint8_t differ = wattle_ct_differ(a, b, len);

    WATTLE_DECLASSIFY(&differ, sizeof differ);
    return (uint8_t)(differ + 1);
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
