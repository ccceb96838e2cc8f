/* NTRUEncrypt as HPKE's KEM: the shared secret is 32 random bytes, and `enc` is their encryption. */
#include <string.h>

#include "../core/callback.h"
#include "../ntru/ntru.h"
#include "suite.h"

static int encap(const void *set, const wattle_sink *enc, uint8_t *secret, const wattle_source *pk,
                 const wattle_rng *rng, void *work, size_t work_len)
{
    WATTLE_TRY(wattle_draw(rng, secret, HPKE_SECRET_BYTES));
    return wattle_ntru_encrypt_stream(set, enc, secret, HPKE_SECRET_BYTES, pk, rng, work, work_len);
}

static int decap(const void *set, uint8_t *secret, const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                 size_t sk_len, void *work, size_t work_len)
{
    uint8_t msg[WATTLE_EES1499EP1_MESSAGE_BYTES]; /* the longest of any set */
    size_t msg_len = 0;
    int result =
        wattle_ntru_decrypt(set, msg, sizeof msg, &msg_len, enc, enc_len, sk, sk_len, work, work_len);

    /* Only its maker can give a valid ciphertext another length, so this branch tells nobody anything. */
    if (result == WATTLE_OK && msg_len != HPKE_SECRET_BYTES) {
        result = WATTLE_ERR_DECRYPT;
    }
    if (result == WATTLE_OK) {
        memcpy(secret, msg, HPKE_SECRET_BYTES);
    }
    wattle_wipe(msg, sizeof msg);
    return result;
}

WATTLE_HPKE_NTRU_SETS_(HPKE_DEFINE_KEM)
