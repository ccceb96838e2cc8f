/* The steps of SVES that its three operations share. A returned mask is secret. */
#ifndef WATTLE_NTRU_SVES_H
#define WATTLE_NTRU_SVES_H

#include "ntru_secret.h"

/* digest = the hash of `len` bytes at `data`, which is padded in place and has room for WATTLE_NTRU_HASHED_
 * bytes. Both are word-aligned, and without a `most` they may be the same.
 *
 * With a `most` that is not 0, len is secret and at most that. The caller has then put the padding's first
 * byte, 0x80, and zeros after it. */
void wattle_ntru_hash(const wattle_ntru_call *call, uint8_t *digest, uint8_t *data, uint16_t len,
                      uint16_t most);

/* Sampling works in call->poly. It starts from a seed, which is the hash of the data that follow it. */
WATTLE_INLINE uint8_t *wattle_ntru_seed(const wattle_ntru_call *call)
{
    return (uint8_t *)call->poly;
}

WATTLE_INLINE uint8_t *wattle_ntru_seed_data(const wattle_ntru_call *call)
{
    return wattle_ntru_seed(call) + WATTLE_MD_MAX_DIGEST_BYTES;
}

/* Prepare to collect a secret polynomial into call->list from candidates that are indices already, as in a
 * private key. call->poly holds the record of those seen. */
void wattle_ntru_indices_init(const wattle_ntru_call *call, wattle_ntru_indices *indices);

/* IGF-2: offer the candidates in `calls` hashes of the seed. Returns the mask: they sufficed. */
uint8_t wattle_ntru_draw_indices(wattle_ntru_call *call, wattle_ntru_indices *indices, uint8_t calls);

/* call->list = the secret polynomial of the seed. Returns the same mask. */
uint8_t wattle_ntru_sample(wattle_ntru_call *call);

/* The bytes of a polynomial modulo 4. */
WATTLE_INLINE uint16_t wattle_ntru_mod4_len(const wattle_ntru_call *call)
{
    return (call->set.n + 3u) / 4;
}

/* MGF-TP-1: the mask of r * h modulo 4, five trits a byte, at wattle_ntru_mask_bytes. `blind_mod4` has room
 * for WATTLE_NTRU_BLIND_ bytes, and may be call->mask. Returns the mask: the hashes sufficed. */
uint8_t wattle_ntru_make_mask(wattle_ntru_call *call, uint8_t *blind_mod4);

WATTLE_INLINE uint8_t *wattle_ntru_mask_bytes(const wattle_ntru_call *call)
{
    return call->mask + WATTLE_MD_MAX_DIGEST_BYTES;
}

/* Mask: among N trits with this many ones and twos, each occurs at least dm0 times. */
WATTLE_INLINE uint8_t wattle_ntru_meets_dm0(const wattle_ntru_set *set, uint16_t ones, uint16_t twos)
{
    uint16_t zeros = (uint16_t)(set->n - ones - twos);

    return (uint8_t)~wattle_ct_sign_mask(
        (uint16_t)((zeros - set->dm0) | (ones - set->dm0) | (twos - set->dm0)));
}

#endif
