/* HMAC-SHA256 (RFC 2104) and HKDF (RFC 5869). Timing depends on the lengths only. */
#ifndef WATTLE_HKDF_H
#define WATTLE_HKDF_H

#include "md.h"

#define WATTLE_HMAC_BYTES     32
#define WATTLE_HKDF_MAX_BYTES (255 * WATTLE_HMAC_BYTES)

/* A key, and a MAC in progress of less than 2^29 - 64 bytes. Its owner wipes it. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_md_ctx hash;
    /* The chaining values after each of the key's two blocks. */
    wattle_u32 inner[WATTLE_HMAC_BYTES / 4], outer[WATTLE_HMAC_BYTES / 4];
} wattle_hmac;

/* HKDF-Extract is this MAC of the input, with the salt as its key. */
void wattle_hmac_start(wattle_hmac *hmac, const uint8_t *key, size_t key_len);
void wattle_hmac_update(wattle_hmac *hmac, const uint8_t *data, size_t len);
/* Write the first len <= 32 bytes of the MAC, and start the next message under the same key. */
void wattle_hmac_finish(wattle_hmac *hmac, uint8_t *out, size_t len);

typedef struct {
    const uint8_t *data;
    size_t len;
} wattle_span;

/* HKDF-Expand, of len <= WATTLE_HKDF_MAX_BYTES, under the key of `prk`, which is at the start of a message
 * before and after. Its `info` is the concatenation of `parts` spans. */
void wattle_hkdf_expand(wattle_hmac *prk, uint8_t *out, size_t len, const wattle_span *info, size_t parts);

#endif
