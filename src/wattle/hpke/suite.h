/* The descriptors behind hpke.h. All of them lie in flash. */
#ifndef WATTLE_HPKE_SUITE_H
#define WATTLE_HPKE_SUITE_H

#include "../core/compiler.h"
#include "hpke.h"

#define HPKE_SECRET_BYTES   32
#define HPKE_HKDF_SHA256_ID 0x0001
#define HPKE_SHAKE256_ID    0x0011
#define HPKE_AEAD_ID        0x0003 /* ChaCha20-Poly1305 */
#define HPKE_SUITE_BYTES    10     /* "HPKE", then the KEM's, the KDF's and the AEAD's ids */
#define HPKE_DEEP_STACK     UINT8_MAX

struct wattle_hpke_sender_kem {
    uint16_t id;
    const void *set;
    int (*encap)(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len);
    uint8_t extra_stack; /* bytes beyond ML-KEM's on AVR, or HPKE_DEEP_STACK */
};

struct wattle_hpke_recipient_kem {
    uint16_t id;
    const void *set;
    int (*decap)(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                 size_t sk_len, void *work, size_t work_len);
    uint8_t takes_seed; /* the private key may be the seed of its key generation */
};

/* Define a set's descriptors, over the static functions `encap` and `decap` of its family's file. */
/* clang-format off */
#define HPKE_DEFINE_KEM(set, id) HPKE_DEFINE_KEM_WITH(set, id, HPKE_DEEP_STACK, decap, 0)
#define HPKE_DEFINE_KEM_WITH(set, id, extra_stack, decap, takes_seed)                                        \
    const wattle_hpke_sender_kem wattle_hpke_##set##_sender                                                  \
        WATTLE_FLASH(wattle_hpke_##set##_sender) = {id, &wattle_##set, encap, extra_stack};                  \
    const wattle_hpke_recipient_kem wattle_hpke_##set##_recipient                                            \
        WATTLE_FLASH(wattle_hpke_##set##_recipient) = {id, &wattle_##set, decap, takes_seed};
#define HPKE_DEFINE_PREPARED_KEM(set, id) HPKE_DEFINE_KEM(set##_prepared, id)
/* clang-format on */

/* The caller has checked every length, and wipes the WATTLE_HPKE_KDF_WORK bytes at `work`. */
struct wattle_hpke_kdf {
    uint16_t id;
    uint16_t max_export;
    /* Turn the KEM's secret in ctx->key into the key and the nonce, and the exporter's secret unless NULL.
     * A slow KDF sends heartbeats, and carries on if they fail. */
    void (*schedule)(wattle_hpke *ctx, uint8_t *exporter_secret, const uint8_t *suite,
                     const wattle_hpke_inputs *inputs, const wattle_sink *heartbeat, void *work);
    void (*derive)(const wattle_hpke_exporter *exporter, uint8_t *out, size_t out_len, const uint8_t *context,
                   size_t context_len, void *work);
};

/* WATTLE_OK if `work` will do for wattle_hpke_encap and has `least` bytes; else as wattle_set_open. */
WATTLE_MUST_CHECK int wattle_hpke_check_sender_work(const wattle_hpke_sender_kem *kem, size_t least,
                                                    const void *work, size_t work_len);

/* wattle_hpke_schedule with heartbeats. `heartbeat` may be NULL. */
WATTLE_MUST_CHECK int wattle_hpke_schedule_with_heartbeat(const wattle_hpke_kdf *kdf, wattle_hpke *ctx,
                                                          wattle_hpke_exporter *exporter,
                                                          const wattle_hpke_inputs *inputs,
                                                          const wattle_sink *heartbeat, void *work,
                                                          size_t work_len);

/* The mode's byte: 0 for base, 1 for PSK. */
WATTLE_INLINE uint8_t wattle_hpke_mode(const wattle_hpke_inputs *inputs)
{
    return inputs->psk_len != 0;
}

WATTLE_INLINE void wattle_hpke_store16(uint8_t *out, size_t x)
{
    out[0] = (uint8_t)(x >> 8);
    out[1] = (uint8_t)x;
}

#endif
