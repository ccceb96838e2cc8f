/* Streamlined NTRU Prime as HPKE's KEM: its ciphertext is `enc`, and its session key the shared secret. */
#include "../sntrup/sntrup.h"
#include "suite.h"

static int encap(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len)
{
    return wattle_sntrup_encaps_stream(set, enc, secret, pk, rng, work, work_len);
}

static int decap(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                 size_t sk_len, void *work, size_t work_len)
{
    return wattle_sntrup_decaps(set, secret, enc, enc_len, sk, sk_len, work, work_len);
}

WATTLE_HPKE_SNTRUP_SETS_(HPKE_DEFINE_KEM)
WATTLE_HPKE_SNTRUP_SETS_(HPKE_DEFINE_PREPARED_KEM)
