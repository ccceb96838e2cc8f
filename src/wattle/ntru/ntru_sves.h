/* The steps of SVES that its three operations share. A returned mask is secret. */
#ifndef WATTLE_NTRU_SVES_H
#define WATTLE_NTRU_SVES_H

#include "ntru_secret.h"

/* Sampling works in job->poly: a hash in progress, then its digest Z at this address. */
WATTLE_INLINE wattle_md_ctx *wattle_ntru_seed_hash(const wattle_ntru_job *job)
{
    return (wattle_md_ctx *)(job->poly + WATTLE_MD_MAX_DIGEST_BYTES / 2);
}

WATTLE_INLINE uint8_t *wattle_ntru_seed(const wattle_ntru_job *job)
{
    return (uint8_t *)job->poly;
}

/* Prepare to pick a secret polynomial into job->list from candidates that are indices already, as in a
 * private key. job->poly holds the picker's state. */
void wattle_ntru_picker_init(const wattle_ntru_job *job, wattle_ntru_picker *picker);

/* IGF-2: run the picker over `calls` hashes of the seed. Returns the mask: they sufficed. */
uint8_t wattle_ntru_draw_indices(wattle_ntru_job *job, wattle_ntru_picker *picker, uint8_t calls);

/* job->list = the secret polynomial of the seed. Returns the same mask. */
uint8_t wattle_ntru_sample(wattle_ntru_job *job);

/* MGF-TP-1: the mask of the trimmed polynomial `blind`, five trits a byte, at wattle_ntru_mask_bytes.
 * Returns the mask: the hashes sufficed. */
uint8_t wattle_ntru_make_mask(wattle_ntru_job *job, const wattle_u16 *blind);

WATTLE_INLINE uint8_t *wattle_ntru_mask_bytes(const wattle_ntru_job *job)
{
    return job->mask + WATTLE_MD_MAX_DIGEST_BYTES;
}

/* Add the masked message to job->poly. The message is the salt and length at job->salt, `len` bytes and then
 * zeros. Returns the mask: each trit occurs at least dm0 times. */
uint8_t wattle_ntru_add_masked(wattle_ntru_job *job, const uint8_t *bytes, uint8_t len);

#endif
