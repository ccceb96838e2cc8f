/* A model of any KEM and KDF. They scramble all that they may, call back in any order, and fail at will. */
#include "suite.h"

#include "wattle/core/callback.h"
#include "wattle/core/set.h"
#include "world.h"

#define CHUNK_BYTES 24 /* more than a block of the node's coins, and than the smallest frame holds */

static int pass(const wattle_sink *enc, const wattle_rng *rng, uint8_t *piece, size_t len)
{
    scrambles(piece, len);
    return any_int() ? wattle_draw(rng, piece, len) : wattle_write(enc, piece, len);
}

static int encap(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len)
{
    static uint8_t one[1], several[CHUNK_BYTES];

    scrambles(secret, HPKE_SECRET_BYTES);
    scrambles(work, work_len);
    keep_invariant(enc->ctx);
    while (any_int()) { /* it may even carry on after a failure */
        (void)(any_int()   ? wattle_heartbeat(enc)
               : any_int() ? pass(enc, rng, one, sizeof one)
                           : pass(enc, rng, several, sizeof several));
        keep_invariant(enc->ctx);
    }
    return (int)any(0, 9) - 9;
}

static void schedule(wattle_hpke *ctx, uint8_t *exporter_secret, const uint8_t *suite,
                     const wattle_hpke_inputs *inputs, const wattle_sink *heartbeat, void *work)
{
    reads(suite, HPKE_SUITE_BYTES);
    reads(inputs->info, inputs->info_len);
    reads(inputs->psk, inputs->psk_len);
    reads(inputs->psk_id, inputs->psk_id_len);
    (void)wattle_optional_heartbeat(heartbeat);
    scrambles(ctx->key, sizeof ctx->key);
    scrambles(ctx->nonce, sizeof ctx->nonce);
    scrambles(work, WATTLE_HPKE_KDF_WORK);
    if (exporter_secret != NULL) {
        scrambles(exporter_secret, sizeof((wattle_hpke_exporter *)NULL)->secret);
    }
}

static void derive(const wattle_hpke_exporter *exporter, uint8_t *out, size_t out_len, const uint8_t *context,
                   size_t context_len, void *work)
{
    reads(exporter, sizeof *exporter);
    reads(context, context_len);
    scrambles(out, out_len);
    scrambles(work, WATTLE_HPKE_KDF_WORK);
}

static const wattle_sizes sizes;
static const wattle_hpke_sender_kem kem = {1, &sizes, encap};
static const wattle_hpke_kdf kdf = {1, UINT16_MAX, schedule, derive};

const wattle_link_gateway any_gateway = {&kem, &kdf, {any_read}};
const wattle_link_gateway gateway_without_kem = {NULL, &kdf, {any_read}};
const wattle_link_gateway gateway_without_kdf = {&kem, NULL, {any_read}};
