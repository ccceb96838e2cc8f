/* K-PKE, the encryption inside ML-KEM, and the workspace that it runs in.
 *
 * The matrix is never stored: each entry is multiplied as it leaves the sponge. The secret vector (s or y) is
 * held encoded, as many of its k entries as there is room for. The others take turns in the scratch, and are
 * sampled and transformed again when a row needs them.
 */
#ifndef WATTLE_MLKEM_PKE_H
#define WATTLE_MLKEM_PKE_H

#include "../sym/keccak.h"
#include "mlkem_poly.h"

#define MLKEM_SEED_BYTES 32 /* also of a message, a digest and a secret */
#define MLKEM_ETA2       2

/* How much of t is read at a time. It fits in an idle sponge, and hashes in at most two permutations. */
#define MLKEM_PIECE_BYTES (MLKEM_ENCODED_BYTES / 2)

typedef struct {
    uint8_t k, eta1, du, dv;
} wattle_mlkem_shape;

typedef struct WATTLE_MAY_ALIAS {
    const wattle_source *pk;
    const wattle_sink *ct; /* also takes the heartbeats; key generation has none */
    uint8_t *vector;       /* the first `kept` entries of the secret vector */
#if WATTLE_AVX2
    uint8_t *batch; /* see mlkem_batch.h; NULL if there is no room or no AVX2 */
#endif
    wattle_mlkem_shape shape;
    uint8_t kept;
    uint8_t visitor;                /* the entry that lies encoded in the scratch, or k */
    uint8_t seed[MLKEM_SEED_BYTES]; /* of the noise */
    uint8_t message[MLKEM_SEED_BYTES];

    /* A polynomial needs the sponge only before it is expanded and after it is encoded, so they overlap. */
    union {
        wattle_i16 poly[MLKEM_N];
        uint8_t bytes[2 * MLKEM_N];
        struct {
            uint8_t encoded[MLKEM_ENCODED_BYTES];
            wattle_keccak sponge;
        } beside;
    } scratch;
    wattle_mlkem_product product;
} wattle_mlkem_work;

WATTLE_INLINE wattle_keccak *wattle_mlkem_sponge(wattle_mlkem_work *w)
{
    return &w->scratch.beside.sponge;
}

/* The length of an encoded vector: where rho starts in a public key, and the public key in a private one. */
WATTLE_INLINE size_t wattle_mlkem_vector_bytes(const wattle_mlkem_work *w)
{
    return (size_t)w->shape.k * MLKEM_ENCODED_BYTES;
}

WATTLE_MUST_CHECK int wattle_mlkem_heartbeat(const wattle_mlkem_work *w);

/* From w->seed, and rho in w->pk: s to w->vector, where all of it must be kept, and t to `t`. */
void wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t);

/* Encrypt w->message to w->pk with the coins w->seed, into w->ct. Returns WATTLE_OK or WATTLE_ERR_IO. */
WATTLE_MUST_CHECK int wattle_mlkem_pke_encrypt(wattle_mlkem_work *w);

/* Decrypt into w->message. */
void wattle_mlkem_pke_decrypt(wattle_mlkem_work *w, const uint8_t *ct, const uint8_t *s);

#endif
