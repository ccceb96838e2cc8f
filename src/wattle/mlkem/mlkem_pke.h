/* K-PKE, the encryption inside ML-KEM. */
#ifndef WATTLE_MLKEM_PKE_H
#define WATTLE_MLKEM_PKE_H

#include "mlkem_work.h"

/* A plain set's multiply_by_key. */
void wattle_mlkem_multiply_by_plain(wattle_mlkem_work *w, const uint8_t *entry, uint8_t i, uint8_t j);

/* Add `entry` times the polynomial that lies encoded at `at` in the key to the product. */
void wattle_mlkem_multiply_by_encoded(wattle_mlkem_work *w, const uint8_t *entry, size_t at);

/* Make s and t from w->seed, and rho in w->key. It may use as much room again after s. */
void wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t, uint8_t *s);

/* Encrypt w->message to w->key with the coins w->seed, into w->sink. */
void wattle_mlkem_pke_encrypt(wattle_mlkem_work *w);

/* Decrypt into w->message, with the s that lies at `s_at` in w->key. */
void wattle_mlkem_pke_decrypt(wattle_mlkem_work *w, const wattle_source *ct, size_t s_at);

#endif
