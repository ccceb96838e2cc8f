/* Hashing ahead. With AVX2 four sponges cost little more than one, so an operation first runs all the hashes
 * whose inputs it already has, side by side, and keeps their outputs in the workspace.
 *
 * The functions may be called only if MLKEM_BATCHED(w).
 */
#ifndef WATTLE_MLKEM_BATCH_H
#define WATTLE_MLKEM_BATCH_H

#include "mlkem_pke.h"

#if WATTLE_AVX2
#define MLKEM_BATCHED(w) ((w)->batch != NULL)
#else
#define MLKEM_BATCHED(w) 0
#endif

/* Three blocks of each matrix entry's stream are made ahead; one entry in 120 needs more. */
#define MLKEM_BATCH_BLOCKS      3
#define MLKEM_BATCH_ENTRY_BYTES (MLKEM_BATCH_BLOCKS * WATTLE_SHAKE128_RATE)

/* Where the outputs are, and a copy of the public key. */
uint8_t *wattle_mlkem_batch_entry(const wattle_mlkem_work *w, uint8_t first, uint8_t second);
uint8_t *wattle_mlkem_batch_noise(const wattle_mlkem_work *w, uint8_t nonce);
uint8_t *wattle_mlkem_batch_key(const wattle_mlkem_work *w);

/* The matrix of rho, and key generation's noise from w->seed. */
void wattle_mlkem_batch_keygen(wattle_mlkem_work *w, const uint8_t *rho);

/* The matrix of the copied key, and w->seed = H(key). */
void wattle_mlkem_batch_public(wattle_mlkem_work *w);

/* Encryption's noise from w->seed. */
void wattle_mlkem_batch_coins(wattle_mlkem_work *w);

/* All that decapsulation needs once it has the coins: the matrix of the copied key, encryption's noise,
 * digest = H(key) and rejection = J(z, ct). */
void wattle_mlkem_batch_decaps(wattle_mlkem_work *w, uint8_t *digest, uint8_t *rejection, const uint8_t *z,
                               const uint8_t *ct, size_t ct_len);

#endif
