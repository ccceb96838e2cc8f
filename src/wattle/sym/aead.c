#include "aead.h"

#include <string.h>

#include "../core/ct.h"
#include "chacha20.h"
#include "poly1305.h"

typedef struct {
    wattle_poly1305 mac;
    wattle_chacha20 cipher;
    wattle_chacha20_buffer scratch;
} aead_state;

static void start(aead_state *state, const uint8_t *key, const uint8_t *nonce)
{
    memcpy(state->cipher.key, key, WATTLE_AEAD_KEY_BYTES);
    memcpy(state->cipher.nonce, nonce, WATTLE_AEAD_NONCE_BYTES);
    state->cipher.counter = 0;
    wattle_chacha20_block(&state->cipher, &state->scratch);
    wattle_poly1305_start(&state->mac, state->scratch.bytes);
}

static void absorb_padded(aead_state *state, const uint8_t *data, size_t len)
{
    uint8_t rest = len % WATTLE_POLY1305_BLOCK_BYTES;

    if (len != rest) {
        wattle_poly1305_blocks(&state->mac, data, len / WATTLE_POLY1305_BLOCK_BYTES);
    }
    if (rest != 0) {
        wattle_wipe(state->scratch.bytes, WATTLE_POLY1305_BLOCK_BYTES);
        memcpy(state->scratch.bytes, data + (len - rest), rest);
        wattle_poly1305_blocks(&state->mac, state->scratch.bytes, 1);
    }
}

static void authenticate(aead_state *state, uint8_t *tag, const uint8_t *ct, size_t len, const uint8_t *aad,
                         size_t aad_len)
{
    uint8_t *lengths = state->scratch.bytes;

    absorb_padded(state, aad, aad_len);
    absorb_padded(state, ct, len);
    wattle_wipe(lengths, WATTLE_POLY1305_BLOCK_BYTES);
    for (size_t i = 0; i < sizeof len; i++, aad_len >>= 8, len >>= 8) {
        lengths[i] = (uint8_t)aad_len;
        lengths[8 + i] = (uint8_t)len;
    }
    wattle_poly1305_blocks(&state->mac, lengths, 1);
    wattle_poly1305_finish(&state->mac, tag);
}

void wattle_aead_seal(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad, size_t aad_len,
                      const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    aead_state state;

    start(&state, key, nonce);
    wattle_chacha20_xor(&state.cipher, &state.scratch, ct, msg, len);
    authenticate(&state, ct + len, ct, len, aad, aad_len);
    wattle_wipe(&state, sizeof state);
}

int wattle_aead_open(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad, size_t aad_len,
                     const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    aead_state state;
    uint8_t forged;

    start(&state, key, nonce);
    authenticate(&state, state.scratch.bytes, ct, len, aad, aad_len);
    forged = wattle_ct_differ(state.scratch.bytes, ct + len, WATTLE_AEAD_TAG_BYTES);
    WATTLE_DECLASSIFY(&forged, sizeof forged); /* it is the call's result */
    if (!forged) {
        wattle_chacha20_xor(&state.cipher, &state.scratch, msg, ct, len);
    }
    wattle_wipe(&state, sizeof state);
    return forged ? WATTLE_ERR_DECRYPT : WATTLE_OK;
}
