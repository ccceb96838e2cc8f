/* HPKE's one-stage key schedule, over SHAKE256. Below, lp(x) is x after its length in two bytes, and
 *
 *     Derive(ikm, label, context, L) = SHAKE256(ikm || "HPKE-v1" || suite || lp(label) || L || context)
 */
#include "../core/rom.h"
#include "../sym/keccak.h"
#include "suite.h"

#define EXPORTER_BYTES 64

/* The labels are "secret" and its first three letters. */
#define SCHEDULE_LABEL_BYTES 6
#define EXPORT_LABEL_BYTES   3

WATTLE_STATIC_ASSERT(sponge_fits, sizeof(wattle_keccak) <= WATTLE_HPKE_KDF_WORK);

static void absorb_length(wattle_keccak *sponge, size_t len)
{
    uint8_t bytes[2];

    wattle_hpke_store16(bytes, len);
    wattle_keccak_absorb(sponge, bytes, sizeof bytes);
}

static void absorb_prefixed(wattle_keccak *sponge, const uint8_t *data, size_t len)
{
    absorb_length(sponge, len);
    wattle_keccak_absorb(sponge, data, len);
}

/* All that stands between Derive's ikm and its context. */
static void absorb_label(wattle_keccak *sponge, const uint8_t *suite, uint8_t label_len, size_t out_len)
{
    static const uint8_t text[] WATTLE_FLASH(hpke_shake256_text) = "HPKE-v1secret";
    uint8_t copy[sizeof text];

    wattle_rom_copy(copy, text, sizeof text);
    wattle_keccak_absorb(sponge, copy, 7);
    wattle_keccak_absorb(sponge, suite, HPKE_SUITE_BYTES);
    absorb_prefixed(sponge, copy + 7, label_len);
    absorb_length(sponge, out_len);
}

/* key || nonce || exporter = Derive(lp(psk) || lp(secret), "secret", mode || lp(psk_id) || lp(info)) */
static void schedule(wattle_hpke *ctx, uint8_t *exporter_secret, const uint8_t *suite,
                     const wattle_hpke_inputs *inputs, const wattle_sink *heartbeat, void *work)
{
    wattle_keccak *sponge = work;
    uint8_t mode = wattle_hpke_mode(inputs);

    (void)heartbeat; /* one permutation, for the links' inputs */
    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    absorb_prefixed(sponge, inputs->psk, inputs->psk_len);
    absorb_prefixed(sponge, ctx->key, HPKE_SECRET_BYTES);
    absorb_label(sponge, suite, SCHEDULE_LABEL_BYTES, sizeof ctx->key + sizeof ctx->nonce + EXPORTER_BYTES);
    wattle_keccak_absorb(sponge, &mode, 1);
    absorb_prefixed(sponge, inputs->psk_id, inputs->psk_id_len);
    absorb_prefixed(sponge, inputs->info, inputs->info_len);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    wattle_keccak_squeeze(sponge, ctx->key, sizeof ctx->key);
    wattle_keccak_squeeze(sponge, ctx->nonce, sizeof ctx->nonce);
    if (exporter_secret != NULL) {
        wattle_keccak_squeeze(sponge, exporter_secret, EXPORTER_BYTES);
    }
}

/* out = Derive(exporter, "sec", context) */
static void derive(const wattle_hpke_exporter *exporter, uint8_t *out, size_t out_len, const uint8_t *context,
                   size_t context_len, void *work)
{
    wattle_keccak *sponge = work;

    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    wattle_keccak_absorb(sponge, exporter->secret, EXPORTER_BYTES);
    absorb_label(sponge, exporter->suite, EXPORT_LABEL_BYTES, out_len);
    wattle_keccak_absorb(sponge, context, context_len);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    wattle_keccak_squeeze(sponge, out, out_len);
}

const wattle_hpke_kdf wattle_hpke_shake256 WATTLE_FLASH(wattle_hpke_shake256) = {HPKE_SHAKE256_ID, UINT16_MAX,
                                                                                 schedule, derive};
