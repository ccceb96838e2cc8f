/* ChaCha20-Poly1305 (RFC 8439). Timing depends on the lengths and the result. An empty buffer may be NULL. */
#ifndef WATTLE_AEAD_H
#define WATTLE_AEAD_H

#include "../core/base.h"

#define WATTLE_AEAD_KEY_BYTES   32
#define WATTLE_AEAD_NONCE_BYTES 12
#define WATTLE_AEAD_TAG_BYTES   16

/* ct = the `len` encrypted bytes, then the tag. `ct` may be `msg`. The caller keeps `len` within
 * WATTLE_CHACHA20_MAX_BYTES (2^38 - 64). */
void wattle_aead_seal(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad, size_t aad_len,
                      const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES]);

/* The reverse: `ct` holds `len` bytes and then the tag. `msg` may be `ct`.
 * Returns WATTLE_OK, or WATTLE_ERR_DECRYPT with `msg` untouched. */
WATTLE_MUST_CHECK int wattle_aead_open(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad,
                                       size_t aad_len, const uint8_t key[WATTLE_AEAD_KEY_BYTES],
                                       const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES]);

/* As wattle_aead_open, but a back end may decrypt while it verifies: after WATTLE_ERR_DECRYPT, each byte of
 * `msg` is untouched or zero. */
WATTLE_MUST_CHECK int wattle_aead_open_or_wipe(uint8_t *msg, const uint8_t *ct, size_t len,
                                               const uint8_t *aad, size_t aad_len,
                                               const uint8_t key[WATTLE_AEAD_KEY_BYTES],
                                               const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES]);

#endif
