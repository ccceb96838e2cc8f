/* All of ML-KEM's hashing: FIPS 203's G, H, J, PRF and XOF. Each function uses the workspace's sponge.
 *
 * A back end that permutes several states at once has kernels for them, which hand out what
 * wattle_mlkem_hash_ahead has made side by side.
 */
#ifndef WATTLE_MLKEM_HASH_H
#define WATTLE_MLKEM_HASH_H

#include "mlkem_work.h"

/* (first, w->seed) = G(w->message, tail). */
void wattle_mlkem_hash_g(wattle_mlkem_work *w, uint8_t *first, const uint8_t *tail, uint8_t tail_len);

/* A plain set's digest_key. It spoils the product. */
void wattle_mlkem_hash_key(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus);

/* Where z is in the private key w->key: at the end, but for a prepared key's checksum. */
size_t wattle_mlkem_z_at(const wattle_mlkem_work *w);

/* J(z, ct), valid until the next hash. It spoils the product. */
const uint8_t *wattle_mlkem_hash_rejection(wattle_mlkem_work *w, const wattle_source *ct);

/* The first 128 bytes of PRF(w->seed, nonce), aligned to 4 bytes and valid until the next hash. */
const uint8_t *wattle_mlkem_prf_block(wattle_mlkem_work *w, uint8_t nonce);

/* Its first 64 eta bytes, which may lie at the scratch's start. Not for the small build, whose sponge does.
 */
const uint8_t *wattle_mlkem_prf(wattle_mlkem_work *w, uint8_t nonce, uint8_t eta);

/* Make the sponge PRF(w->seed, nonce), or XOF(rho, first, second) for the rho of a plain key. */
wattle_keccak *wattle_mlkem_start_prf(wattle_mlkem_work *w, uint8_t nonce);
wattle_keccak *wattle_mlkem_start_xof(wattle_mlkem_work *w, uint8_t first, uint8_t second);

/* Add `entry` times SampleNTT(rho, first, second) to the product. */
void wattle_mlkem_multiply_by_sample(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                     uint8_t second);

/* The hashes that will be wanted, and whose inputs stay as they are until then. */
enum {
    MLKEM_AHEAD_DIGEST = 1,
    MLKEM_AHEAD_MATRIX = 2,
    MLKEM_AHEAD_KEY_NOISE = 4,
    MLKEM_AHEAD_NOISE = 8,
    MLKEM_AHEAD_REJECTION = 16
};

/* A hint, which changes no result. `ct` is J's. */
#if WATTLE_KECCAK_WAYS > 1
void wattle_mlkem_hash_ahead(wattle_mlkem_work *w, unsigned wanted, const wattle_source *ct);
#else
#define wattle_mlkem_hash_ahead(w, wanted, ct) ((void)0)
#endif

#endif
