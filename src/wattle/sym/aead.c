#include "aead.h"

#include <string.h>

#include "../core/ct.h"
#include "../core/spills.h"
#include "chacha20.h"
#include "poly1305.h"

/* Encryption and authentication never overlap in time, so they share their memory. */
typedef struct {
    wattle_chacha20 cipher;
    union {
        wattle_chacha20_buffer stream;
        struct {
            wattle_poly1305 mac; /* its key is the start of the stream */
            uint8_t block[WATTLE_POLY1305_BLOCK_BYTES];
        } auth;
    } as;
} aead_state;

WATTLE_INLINE void start(aead_state *state, const uint8_t *key, const uint8_t *nonce)
{
    state->cipher.key = key;
    memcpy(state->cipher.nonce, nonce, WATTLE_AEAD_NONCE_BYTES);
}

WATTLE_INLINE void apply_stream(aead_state *state, uint8_t *out, const uint8_t *in, size_t len)
{
    state->cipher.counter = 1;
    wattle_chacha20_xor(&state->cipher, &state->as.stream, out, in, len);
}

static void absorb_padded(aead_state *state, const uint8_t *data, size_t len)
{
    uint8_t rest = len % WATTLE_POLY1305_BLOCK_BYTES, *block = state->as.auth.block;

    if (len != rest) {
        wattle_poly1305_blocks(&state->as.auth.mac, data, len / WATTLE_POLY1305_BLOCK_BYTES);
    }
    if (rest != 0) {
        wattle_wipe(block, WATTLE_POLY1305_BLOCK_BYTES);
        memcpy(block, data + (len - rest), rest);
        wattle_poly1305_blocks(&state->as.auth.mac, block, 1);
    }
}

/* Returns the tag, which lies in the state. */
static const uint8_t *authenticate(aead_state *state, const uint8_t *ct, size_t len, const uint8_t *aad,
                                   size_t aad_len)
{
    wattle_poly1305 *mac = &state->as.auth.mac;
    uint8_t *lengths = state->as.auth.block;

    state->cipher.counter = 0;
    wattle_chacha20_block(&state->cipher, &state->as.stream);
    wattle_poly1305_start(mac);
    absorb_padded(state, aad, aad_len);
    absorb_padded(state, ct, len);
    wattle_wipe(lengths, WATTLE_POLY1305_BLOCK_BYTES);
    for (size_t i = 0; (len | aad_len) != 0; i++, aad_len >>= 8, len >>= 8) {
        lengths[i] = (uint8_t)aad_len;
        lengths[8 + i] = (uint8_t)len;
    }
    wattle_poly1305_blocks(mac, lengths, 1);
    wattle_poly1305_finish(mac);
    return mac->n.s;
}

#if WATTLE_NEEDS_TWIN(wattle_aead_seal)
void WATTLE_TWIN(wattle_aead_seal)(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad,
                                   size_t aad_len, const uint8_t key[WATTLE_AEAD_KEY_BYTES],
                                   const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    aead_state state;

    start(&state, key, nonce);
    apply_stream(&state, ct, msg, len);
    memcpy(ct + len, authenticate(&state, ct, len, aad, aad_len), WATTLE_AEAD_TAG_BYTES);
    wattle_wipe(&state, sizeof state);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
}
#endif

int wattle_aead_open(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad, size_t aad_len,
                     const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    aead_state state;
    uint8_t forged;

    start(&state, key, nonce);
    forged = wattle_ct_differ(authenticate(&state, ct, len, aad, aad_len), ct + len, WATTLE_AEAD_TAG_BYTES);
    WATTLE_DECLASSIFY(&forged, sizeof forged); /* it is the call's result */
    if (!forged) {
        apply_stream(&state, msg, ct, len);
    }
    wattle_wipe(&state, sizeof state);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    return forged ? WATTLE_ERR_DECRYPT : WATTLE_OK;
}

#if WATTLE_NEEDS_TWIN(wattle_aead_open_or_wipe)
int WATTLE_TWIN(wattle_aead_open_or_wipe)(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad,
                                          size_t aad_len, const uint8_t key[WATTLE_AEAD_KEY_BYTES],
                                          const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    return wattle_aead_open(msg, ct, len, aad, aad_len, key, nonce);
}
#endif
