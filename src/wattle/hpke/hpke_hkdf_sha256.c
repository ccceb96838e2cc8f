/* HPKE's two-stage key schedule (RFC 9180, section 5.1), over HKDF-SHA256:
 *
 *     Extract(salt, label, ikm)    = HMAC(salt, "HPKE-v1" || suite || label || ikm)
 *     Expand(prk, label, info, L)  = HKDF-Expand(prk, L || "HPKE-v1" || suite || label || info, L)
 */
#include "../core/callback.h"
#include "../core/rom.h"
#include "../sym/hkdf.h"
#include "suite.h"

#define VERSION_BYTES 7
#define PREFIX_BYTES  (2 + VERSION_BYTES + HPKE_SUITE_BYTES)
#define LONGEST_LABEL 11

/* A string in flash after its length. */
typedef struct {
    uint8_t len;
    char text[LONGEST_LABEL + 1];
} label;

#define LABEL(name, text) static const label name WATTLE_FLASH(hpke_##name) = {sizeof(text) - 1, {text}}
LABEL(label_version, "HPKE-v1");
LABEL(label_psk_id, "psk_id_hash");
LABEL(label_info, "info_hash");
LABEL(label_secret, "secret");
LABEL(label_key, "key");
LABEL(label_nonce, "base_nonce");
LABEL(label_exporter, "exp");
LABEL(label_export, "sec");

typedef struct WATTLE_MAY_ALIAS {
    wattle_hmac hmac;                           /* under the salt or the prk */
    uint8_t text[PREFIX_BYTES + LONGEST_LABEL]; /* L || "HPKE-v1" || suite || label */
    uint8_t context[1 + 2 * WATTLE_HMAC_BYTES];
} scratch;

WATTLE_STATIC_ASSERT(scratch_fits, sizeof(scratch) <= WATTLE_HPKE_KDF_WORK);

static void set_suite(scratch *s, const uint8_t *suite)
{
    wattle_rom_copy(s->text + 2, label_version.text, VERSION_BYTES);
    memcpy(s->text + 2 + VERSION_BYTES, suite, HPKE_SUITE_BYTES);
}

/* Returns the length of s->text. */
static size_t set_label(scratch *s, const label *name)
{
    uint8_t len = wattle_rom_u8(&name->len);

    wattle_rom_copy(s->text + PREFIX_BYTES, name->text, len);
    return PREFIX_BYTES + (size_t)len;
}

static void extract(scratch *s, uint8_t *out, const label *name, const uint8_t *ikm, size_t ikm_len)
{
    wattle_hmac_update(&s->hmac, s->text + 2, set_label(s, name) - 2);
    wattle_hmac_update(&s->hmac, ikm, ikm_len);
    wattle_hmac_finish(&s->hmac, out, WATTLE_HMAC_BYTES);
}

static void expand(scratch *s, uint8_t *out, size_t len, const label *name, const uint8_t *info,
                   size_t info_len)
{
    const wattle_span parts[2] = {{s->text, set_label(s, name)}, {info, info_len}};

    wattle_hpke_store16(s->text, len);
    wattle_hkdf_expand(&s->hmac, out, len, parts, 2);
}

static void schedule(wattle_hpke *ctx, uint8_t *exporter_secret, const uint8_t *suite,
                     const wattle_hpke_inputs *inputs, const wattle_sink *heartbeat, void *work)
{
    scratch *s = work;

    (void)wattle_heartbeat(heartbeat);
    set_suite(s, suite);
    s->context[0] = wattle_hpke_mode(inputs);
    wattle_hmac_start(&s->hmac, NULL, 0);
    extract(s, s->context + 1, &label_psk_id, inputs->psk_id, inputs->psk_id_len);
    extract(s, s->context + 1 + WATTLE_HMAC_BYTES, &label_info, inputs->info, inputs->info_len);

    /* ctx->key holds the KEM's secret, then the schedule's, and at last the key. */
    wattle_hmac_start(&s->hmac, ctx->key, HPKE_SECRET_BYTES);
    extract(s, ctx->key, &label_secret, inputs->psk, inputs->psk_len);
    (void)wattle_heartbeat(heartbeat);
    wattle_hmac_start(&s->hmac, ctx->key, WATTLE_HMAC_BYTES);
    expand(s, ctx->key, sizeof ctx->key, &label_key, s->context, sizeof s->context);
    expand(s, ctx->nonce, sizeof ctx->nonce, &label_nonce, s->context, sizeof s->context);
    if (exporter_secret != NULL) {
        expand(s, exporter_secret, WATTLE_HMAC_BYTES, &label_exporter, s->context, sizeof s->context);
    }
    (void)wattle_heartbeat(heartbeat);
}

static void derive(const wattle_hpke_exporter *exporter, uint8_t *out, size_t out_len, const uint8_t *context,
                   size_t context_len, void *work)
{
    scratch *s = work;

    set_suite(s, exporter->suite);
    wattle_hmac_start(&s->hmac, exporter->secret, WATTLE_HMAC_BYTES);
    expand(s, out, out_len, &label_export, context, context_len);
}

const wattle_hpke_kdf wattle_hpke_hkdf_sha256 WATTLE_FLASH(wattle_hpke_hkdf_sha256) = {
    HPKE_HKDF_SHA256_ID, WATTLE_HKDF_MAX_BYTES, schedule, derive};
