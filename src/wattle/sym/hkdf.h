/* HMAC-SHA256 (RFC 2104) and HKDF (RFC 5869). Timing depends on the lengths only. */
#ifndef WATTLE_HKDF_H
#define WATTLE_HKDF_H

#include "md.h"

#define WATTLE_HMAC_BYTES     32
#define WATTLE_HKDF_MAX_BYTES (255 * WATTLE_HMAC_BYTES)

/* A MAC in progress, of less than 2^29 - 64 bytes. wattle_hmac_finish wipes it. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_md_ctx inner;
    wattle_u32 outer[WATTLE_HMAC_BYTES / 4]; /* the chaining value after the key's outer block */
} wattle_hmac;

/* HKDF-Extract is this MAC of the input, with the salt as its key. */
void wattle_hmac_start(wattle_hmac *hmac, const uint8_t *key, size_t key_len);
void wattle_hmac_update(wattle_hmac *hmac, const uint8_t *data, size_t len);
/* Write the first len <= 32 bytes of the MAC. */
void wattle_hmac_finish(wattle_hmac *hmac, uint8_t *out, size_t len);

typedef struct {
    const uint8_t *data;
    size_t len;
} wattle_span;

/* HKDF-Expand, of len <= WATTLE_HKDF_MAX_BYTES. Its `info` is the concatenation of `parts` spans. */
void wattle_hkdf_expand(uint8_t *out, size_t len, const uint8_t prk[WATTLE_HMAC_BYTES],
                        const wattle_span *info, size_t parts);

#endif
