/* X-Wing as HPKE's KEM MLKEM768-X25519 (draft-ietf-hpke-pq-04): its ciphertext is `enc`. */
#include "../xwing/xwing.h"
#include "suite.h"

static int encap(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len)
{
    return wattle_xwing_encaps_stream(set, enc, secret, pk, rng, work, work_len);
}

static int decap(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                 size_t sk_len, void *work, size_t work_len)
{
    return wattle_xwing_decaps(set, secret, enc, enc_len, sk, sk_len, work, work_len);
}

#define EXTRA_STACK (WATTLE_SMALL ? 72 : 152)

#define DEFINE_KEMS(set, id)                                                                                 \
    HPKE_DEFINE_KEM_WITH(set, id, EXTRA_STACK, decap, 0)                                                     \
    HPKE_DEFINE_KEM_WITH(set##_prepared, id, EXTRA_STACK, decap, 0)
WATTLE_HPKE_XWING_SETS_(DEFINE_KEMS)
