/* Key generation. A private key is f, 1/g modulo 3, the public key, rho, and the public key's digest. */
#include <string.h>

#include "../core/io.h"
#include "sntrup_ring.h"

/* At most one g in twenty has no inverse, so a working generator runs out once in 2^138 calls. */
#define MAX_TRIES 32

static int draw_invertible(const sntrup_call *call, uint8_t *g, uint8_t *inverse, const wattle_rng *rng)
{
    for (uint8_t tries = 0; tries < MAX_TRIES; tries++) {
        WATTLE_TRY(wattle_sntrup_sample_small(call, g, rng));
        uint8_t invertible = wattle_sntrup_invert3(call, inverse, g);
        WATTLE_DECLASSIFY(&invertible, 1); /* a g that fails is thrown away */
        if (invertible) {
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_RNG;
}

static int generate(const sntrup_call *call, uint8_t *pk, uint8_t *sk, const wattle_rng *rng)
{
    const wattle_sntrup_set *set = &call->set;
    const size_t small_len = sntrup_small_bytes(set);
    const wattle_source key = {wattle_ram_read, pk, set->sizes.of[WATTLE_PUBLIC_KEY_BYTES]};
    uint8_t *g = call->head->small, *f = sk, *rho = sk + 2 * small_len + key.len;

    WATTLE_TRY(draw_invertible(call, g, sk + small_len, rng));
    WATTLE_TRY(wattle_sntrup_sample_short(call, f, rng));
    WATTLE_TRY(wattle_draw(rng, rho, small_len));

    /* h = g / 3f. A product takes its large operand encoded, so pk holds 1 / 3f on the way. */
    wattle_sntrup_invert(call, f);
    wattle_sntrup_encode(&set->key, pk, call->scratch);
    WATTLE_TRY(wattle_sntrup_multiply(call, wattle_sntrup_read_coded, &set->key, &key, g));
    wattle_sntrup_encode(&set->key, pk, call->scratch);
    WATTLE_DECLASSIFY(pk, key.len); /* the public key */

    memcpy(sk + 2 * small_len, pk, key.len);
    return wattle_sntrup_hash(call, rho + small_len, SNTRUP_HASH_KEY, NULL, &key);
}

int wattle_sntrup_keygen(const wattle_sntrup_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                         const wattle_rng *rng, void *work, size_t work_len)
{
    sntrup_call call;
    const size_t *sizes = call.set.sizes.of;

    WATTLE_TRY(wattle_sntrup_open(&call, set, WATTLE_KEYGEN_WORK, work, work_len));
    if (sntrup_is_prepared(&call.set)) {
        return WATTLE_ERR_KEY;
    }
    if (pk_cap < sizes[WATTLE_PUBLIC_KEY_BYTES] || sk_cap < sizes[WATTLE_PRIVATE_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = generate(&call, pk, sk, rng);
    if (result != WATTLE_OK) {
        wattle_wipe(pk, sizes[WATTLE_PUBLIC_KEY_BYTES]);
        wattle_wipe(sk, sizes[WATTLE_PRIVATE_KEY_BYTES]);
    }
    wattle_sntrup_close(&call, WATTLE_KEYGEN_WORK);
    return result;
}
