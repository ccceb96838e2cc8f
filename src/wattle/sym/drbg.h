/* Public header. */
/* A ChaCha20 generator with fast key erasure, for chips that have no generator of their own. */
#ifndef WATTLE_DRBG_H
#define WATTLE_DRBG_H

#include "../core/base.h"

#define WATTLE_DRBG_SEED_BYTES 32

/* Secret. Wipe it with wattle_wipe when done. */
typedef struct {
    uint8_t key[WATTLE_DRBG_SEED_BYTES];
} wattle_drbg;

/* The seed must be secret and uniformly random, and must never be used again, not even after a reset. */
WATTLE_API void wattle_drbg_init(wattle_drbg *drbg, const uint8_t seed[WATTLE_DRBG_SEED_BYTES]);

/* The generator itself: `wattle_rng rng = {wattle_drbg_fill, &drbg};`
 *
 * Each call takes the ChaCha20 stream of the key under a zero nonce: 32 bytes become the next key, and the
 * `len` after them are the output. A captured state therefore reveals no earlier output. Returns 0, or
 * WATTLE_ERR_SIZE if one call asks for more than 2^38 - 64 bytes. */
WATTLE_API int wattle_drbg_fill(void *drbg, uint8_t *out, size_t len);

#endif
