/* A sender that only exports one secret, in less flash and stack than hpke.h's calls need. It checks nothing
 * that the KEM does not: the descriptors must be there, and the inputs must fit a mode. */
#ifndef WATTLE_EXPORT_ONLY_H
#define WATTLE_EXPORT_ONLY_H

#include "../core/callback.h"
#include "../core/rom.h"
#include "gateway_key.h"
#include "suite.h"

typedef struct WATTLE_MAY_ALIAS {
    wattle_hpke_kdf chosen;
    wattle_hpke context;
    wattle_hpke_exporter exporter;
    WATTLE_WORKSPACE(kdf, WATTLE_HPKE_KDF_WORK);
} wattle_hpke_export_scratch;

/* As wattle_hpke_encap, but it gives the KEM's secret alone. `copy` is room for the descriptor. */
WATTLE_INLINE int wattle_hpke_encap_only(wattle_hpke_sender_kem *copy, const wattle_link_gateway *gateway,
                                         const wattle_sink *enc, uint8_t secret[HPKE_SECRET_BYTES],
                                         const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_rom_copy(copy, gateway->kem, sizeof *copy);
    return copy->encap(copy->set, enc, secret, &gateway->public_key, rng, work, work_len);
}

/* The schedule, then an export with an empty context. The caller wipes the scratch. */
WATTLE_INLINE void wattle_hpke_export_only(wattle_hpke_export_scratch *scratch,
                                           const wattle_link_gateway *gateway,
                                           const uint8_t secret[HPKE_SECRET_BYTES],
                                           const wattle_hpke_inputs *inputs, const wattle_sink *heartbeat,
                                           uint8_t *out, size_t out_len)
{
    static const uint8_t blank[HPKE_SUITE_BYTES] WATTLE_FLASH(hpke_blank_suite) = {
        'H', 'P', 'K', 'E', 0, 0, 0, 0, 0, HPKE_AEAD_ID};
    uint8_t *suite = scratch->exporter.suite;

    wattle_rom_copy(&scratch->chosen, gateway->kdf, sizeof scratch->chosen);
    wattle_rom_copy(suite, blank, sizeof blank);
    wattle_hpke_store16(suite + 4, wattle_rom_u16(&gateway->kem->id));
    wattle_hpke_store16(suite + 6, scratch->chosen.id);
    memcpy(scratch->context.key, secret, HPKE_SECRET_BYTES);
    scratch->chosen.schedule(&scratch->context, scratch->exporter.secret, suite, inputs, heartbeat,
                             scratch->kdf);
    (void)wattle_heartbeat(heartbeat);
    scratch->chosen.derive(&scratch->exporter, out, out_len, NULL, 0, scratch->kdf);
}

#endif
