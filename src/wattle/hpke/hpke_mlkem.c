/* ML-KEM as HPKE's KEM (draft-ietf-hpke-pq-04): its ciphertext is `enc`, and its key the shared secret. */
#include "../mlkem/mlkem.h"
#include "suite.h"

#define SEED_BYTES 64

static int encap(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len)
{
    return wattle_mlkem_encaps_stream(set, enc, secret, pk, rng, work, work_len);
}

/* The workspace holds the expanded key, and after it first the public key and key generation's room, then
 * decapsulation's. Both keys' sizes are multiples of the alignment. */
static int decap_from_seed(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len,
                           const uint8_t *seed, uint8_t *work, size_t work_len)
{
    size_t sk_len = wattle_mlkem_size(set, WATTLE_PRIVATE_KEY_BYTES);
    size_t pk_len = wattle_mlkem_size(set, WATTLE_PUBLIC_KEY_BYTES);

    if (work_len < sk_len + pk_len) {
        return WATTLE_ERR_SIZE;
    }
    uint8_t *rest = work + sk_len;
    size_t rest_len = work_len - sk_len;
    int result = wattle_mlkem_keygen_from_seed(set, rest, pk_len, work, sk_len, seed, rest + pk_len,
                                               rest_len - pk_len);
    if (result == WATTLE_OK) {
        result = wattle_mlkem_decaps(set, secret, enc, enc_len, work, sk_len, rest, rest_len);
    }
    wattle_wipe(work, sk_len + pk_len);
    return result;
}

static int decap(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                 size_t sk_len, void *work, size_t work_len)
{
    return wattle_mlkem_decaps(set, secret, enc, enc_len, sk, sk_len, work, work_len);
}

static int decap_from_either(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len,
                             const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    if (sk_len == SEED_BYTES) {
        return decap_from_seed(set, secret, enc, enc_len, sk, work, work_len);
    }
    return decap(set, secret, enc, enc_len, sk, sk_len, work, work_len);
}

#define DEFINE_PLAIN_KEM(set, id) HPKE_DEFINE_KEM_WITH(set, id, 0, decap_from_either, 1)
WATTLE_HPKE_MLKEM_SETS_(DEFINE_PLAIN_KEM)

#define DEFINE_PREPARED_KEM(set, id) HPKE_DEFINE_KEM_WITH(set##_prepared, id, 0, decap, 0)
WATTLE_HPKE_MLKEM_SETS_(DEFINE_PREPARED_KEM)
