/* HPKE's contexts: set-up over a KEM's and a KDF's descriptor, messages, and exports. */
#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/rom.h"
#include "../core/set.h"
#include "../core/spills.h"
#include "../sym/aead.h"
#include "../sym/chacha20.h"
#include "suite.h"

#define MIN_PSK_BYTES 32

/* wattle_hpke.state. A wiped context is UNUSABLE, and the schedule adds SCHEDULED. */
enum { UNUSABLE = 0, SENDER = 1, RECIPIENT = 2, SCHEDULED = 4 };

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

int wattle_hpke_check_sender_work(const wattle_hpke_sender_kem *kem, size_t least, const void *work,
                                  size_t work_len)
{
    wattle_hpke_sender_kem sender;

    wattle_rom_copy(&sender, kem, sizeof sender);
    return wattle_check_work(larger(least, wattle_set_size(sender.set, WATTLE_STREAM_WORK)), work, work_len);
}

size_t wattle_hpke_sender_work(const wattle_hpke_sender_kem *kem)
{
    wattle_hpke_sender_kem sender;

    wattle_rom_copy(&sender, kem, sizeof sender);
    size_t need = larger(wattle_set_size(sender.set, WATTLE_STREAM_WORK),
                         wattle_set_size(sender.set, WATTLE_ENCRYPT_WORK));
    return larger(need, WATTLE_HPKE_KDF_WORK);
}

size_t wattle_hpke_recipient_work(const wattle_hpke_recipient_kem *kem)
{
    wattle_hpke_recipient_kem recipient;

    wattle_rom_copy(&recipient, kem, sizeof recipient);
    size_t need = wattle_set_size(recipient.set, WATTLE_DECRYPT_WORK);
    if (recipient.takes_seed) { /* WATTLE_HPKE_SEED_WORK */
        size_t keygen = wattle_set_size(recipient.set, WATTLE_PUBLIC_KEY_BYTES) +
                        wattle_set_size(recipient.set, WATTLE_KEYGEN_WORK);
        need = wattle_set_size(recipient.set, WATTLE_PRIVATE_KEY_BYTES) + larger(keygen, need);
    }
    return larger(need, WATTLE_HPKE_KDF_WORK);
}

/* Keep a context whose KEM has returned WATTLE_OK, and wipe any other. */
static int settle(wattle_hpke *ctx, uint16_t kem_id, uint8_t role, int result)
{
    if (result == WATTLE_OK) {
        wattle_hpke_store16(ctx->kem_id, kem_id);
        ctx->state = role;
    } else {
        wattle_wipe(ctx, sizeof *ctx);
    }
    return result;
}

int wattle_hpke_encap(const wattle_hpke_sender_kem *kem, wattle_hpke *ctx, const wattle_sink *enc,
                      const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_hpke_sender_kem sender;

    wattle_wipe(ctx, sizeof *ctx);
    WATTLE_TRY(wattle_check_work(0, work, work_len));
    wattle_rom_copy(&sender, kem, sizeof sender);
    return settle(ctx, sender.id, SENDER, sender.encap(sender.set, enc, ctx->key, pk, rng, work, work_len));
}

int wattle_hpke_decap(const wattle_hpke_recipient_kem *kem, wattle_hpke *ctx, const uint8_t *enc,
                      size_t enc_len, const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    wattle_hpke_recipient_kem recipient;

    wattle_wipe(ctx, sizeof *ctx);
    WATTLE_TRY(wattle_check_work(0, work, work_len));
    wattle_rom_copy(&recipient, kem, sizeof recipient);
    return settle(ctx, recipient.id, RECIPIENT,
                  recipient.decap(recipient.set, ctx->key, enc, enc_len, sk, sk_len, work, work_len));
}

static int fits_16_bits(size_t len)
{
    return len >> 8 >> 8 == 0;
}

static int check_schedule(const wattle_hpke *ctx, const wattle_hpke_inputs *in, const void *work,
                          size_t work_len)
{
    int base_mode = in->psk_len == 0 && in->psk_id_len == 0;
    int psk_mode = in->psk_len >= MIN_PSK_BYTES && in->psk_id_len != 0;

    if (ctx->state != SENDER && ctx->state != RECIPIENT) {
        return WATTLE_ERR_KEY;
    }
    if (!(base_mode || psk_mode) || !fits_16_bits(in->info_len | in->psk_len | in->psk_id_len)) {
        return WATTLE_ERR_SIZE;
    }
    return wattle_check_work(WATTLE_HPKE_KDF_WORK, work, work_len);
}

int wattle_hpke_schedule_with_heartbeat(const wattle_hpke_kdf *kdf, wattle_hpke *ctx,
                                        wattle_hpke_exporter *exporter, const wattle_hpke_inputs *inputs,
                                        const wattle_sink *heartbeat, void *work, size_t work_len)
{
    static const uint8_t prefix[4] WATTLE_FLASH(hpke_suite_prefix) = {'H', 'P', 'K', 'E'};
    uint8_t suite[HPKE_SUITE_BYTES];
    wattle_hpke_kdf chosen;
    int result = check_schedule(ctx, inputs, work, work_len);

    if (exporter != NULL) {
        wattle_wipe(exporter, sizeof *exporter);
    }
    if (result != WATTLE_OK) {
        wattle_wipe(ctx, sizeof *ctx);
        return result;
    }
    wattle_rom_copy(&chosen, kdf, sizeof chosen);
    wattle_rom_copy(suite, prefix, sizeof prefix);
    memcpy(suite + 4, ctx->kem_id, 2);
    wattle_hpke_store16(suite + 6, chosen.id);
    wattle_hpke_store16(suite + 8, HPKE_AEAD_ID);
    if (exporter != NULL) {
        memcpy(exporter->suite, suite, sizeof suite);
    }
    chosen.schedule(ctx, exporter != NULL ? exporter->secret : NULL, suite, inputs, heartbeat, work);
    wattle_wipe_work(work, WATTLE_HPKE_KDF_WORK);
    ctx->state |= SCHEDULED;
    return WATTLE_OK;
}

int wattle_hpke_schedule(const wattle_hpke_kdf *kdf, wattle_hpke *ctx, wattle_hpke_exporter *exporter,
                         const wattle_hpke_inputs *inputs, void *work, size_t work_len)
{
    return wattle_hpke_schedule_with_heartbeat(kdf, ctx, exporter, inputs, NULL, work, work_len);
}

/* The nonce of the message whose number is the 8 bytes at `seq`. */
static void make_nonce(uint8_t nonce[12], const wattle_hpke *ctx, const uint8_t *seq)
{
    memcpy(nonce, ctx->nonce, 4);
    for (uint8_t i = 0; i < 8; i++) {
        nonce[4 + i] = ctx->nonce[4 + i] ^ seq[i];
    }
}

/* Whether the counter has the one value that it could not leave without wrapping. */
static int exhausted(const wattle_hpke *ctx)
{
    for (uint8_t i = 0; i < 8; i++) {
        if (ctx->seq[i] != UINT8_MAX) {
            return 0;
        }
    }
    return 1;
}

static void count_message(wattle_hpke *ctx)
{
    for (uint8_t i = 7; ++ctx->seq[i] == 0; i--) {
    }
}

int wattle_hpke_seal(wattle_hpke *ctx, uint8_t *ct, size_t ct_cap, const uint8_t *msg, size_t msg_len,
                     const uint8_t *aad, size_t aad_len)
{
    uint8_t nonce[12];

    if (ctx->state != (SENDER | SCHEDULED)) {
        return WATTLE_ERR_KEY;
    }
    if (ct_cap < WATTLE_HPKE_TAG_BYTES || ct_cap - WATTLE_HPKE_TAG_BYTES < msg_len) {
        return WATTLE_ERR_SIZE;
    }
#if SIZE_MAX > UINT32_MAX
    if (msg_len > WATTLE_CHACHA20_MAX_BYTES) {
        return WATTLE_ERR_SIZE;
    }
#endif
    if (exhausted(ctx)) {
        return WATTLE_ERR_LIMIT;
    }
    make_nonce(nonce, ctx, ctx->seq);
    count_message(ctx);
    wattle_aead_seal(ct, msg, msg_len, aad, aad_len, ctx->key, nonce);
    wattle_wipe(nonce, sizeof nonce);
    return WATTLE_OK;
}

static int open_numbered(const wattle_hpke *ctx, const uint8_t *seq, uint8_t *msg, size_t msg_cap,
                         const uint8_t *ct, size_t ct_len, const uint8_t *aad, size_t aad_len)
{
    uint8_t nonce[12];

    if (ctx->state != (RECIPIENT | SCHEDULED)) {
        return WATTLE_ERR_KEY;
    }
    if (ct_len < WATTLE_HPKE_TAG_BYTES) {
        return WATTLE_ERR_DECRYPT;
    }
    if (msg_cap < ct_len - WATTLE_HPKE_TAG_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    make_nonce(nonce, ctx, seq);
    int result = wattle_aead_open(msg, ct, ct_len - WATTLE_HPKE_TAG_BYTES, aad, aad_len, ctx->key, nonce);
    wattle_wipe(nonce, sizeof nonce);
    return result;
}

int wattle_hpke_open(wattle_hpke *ctx, uint8_t *msg, size_t msg_cap, const uint8_t *ct, size_t ct_len,
                     const uint8_t *aad, size_t aad_len)
{
    if (exhausted(ctx)) {
        return WATTLE_ERR_LIMIT;
    }
    WATTLE_TRY(open_numbered(ctx, ctx->seq, msg, msg_cap, ct, ct_len, aad, aad_len));
    count_message(ctx);
    return WATTLE_OK;
}

int wattle_hpke_open_at(const wattle_hpke *ctx, uint64_t seq, uint8_t *msg, size_t msg_cap, const uint8_t *ct,
                        size_t ct_len, const uint8_t *aad, size_t aad_len)
{
    uint8_t number[8];

    wattle_store64_be(number, seq);
    return open_numbered(ctx, number, msg, msg_cap, ct, ct_len, aad, aad_len);
}

int wattle_hpke_export(const wattle_hpke_kdf *kdf, const wattle_hpke_exporter *exporter, uint8_t *out,
                       size_t out_len, const uint8_t *context, size_t context_len, void *work,
                       size_t work_len)
{
    wattle_hpke_kdf chosen;

    WATTLE_TRY(wattle_check_work(WATTLE_HPKE_KDF_WORK, work, work_len));
    wattle_rom_copy(&chosen, kdf, sizeof chosen);
    if (((unsigned)exporter->suite[6] << 8 | exporter->suite[7]) != chosen.id) {
        return WATTLE_ERR_KEY;
    }
    if (out_len > chosen.max_export) {
        return WATTLE_ERR_SIZE;
    }
    chosen.derive(exporter, out, out_len, context, context_len, work);
    wattle_wipe_work(work, WATTLE_HPKE_KDF_WORK);
    return WATTLE_OK;
}
