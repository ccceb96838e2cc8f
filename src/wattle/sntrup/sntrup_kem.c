/* Encapsulation and decapsulation. The short polynomial r lives in the head of the workspace. */
#include <string.h>

#include "sntrup_kernels.h"
#include "sntrup_prepared.h"

/* Where a ciphertext that the caller has no buffer for is built: past a product's values, and the 15 that
 * a vector may run over. */
static uint8_t *spare_ciphertext(const sntrup_call *call)
{
    return (uint8_t *)call->scratch + 2 * ((size_t)call->set.p + 15);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_round_values)
/* Replace each value by a third of the multiple of 3 nearest to it. */
void WATTLE_TWIN(wattle_sntrup_round_values)(wattle_u16 *values, uint16_t p)
{
    for (const wattle_u16 *end = values + p; values != end; values++) {
        *values = sntrup_third(*values + 1);
    }
}
#endif

/* The ciphertext of r: h * r rounded, then a confirmation of r and the key's digest. Leaves r's digest in
 * the head. */
static int seal(const sntrup_call *call, uint8_t *ct, const wattle_source *pk)
{
    const wattle_sntrup_set *set = &call->set;
    sntrup_head *head = call->head;
    uint8_t *confirmation = ct + set->sizes.of[WATTLE_CIPHERTEXT_BYTES] - SNTRUP_DIGEST_BYTES;

    WATTLE_TRY(wattle_sntrup_multiply(call, set->read_key, &set->key, pk, head->small));
    wattle_sntrup_round_values(call->scratch, set->p);
    wattle_sntrup_encode(&set->body, ct, call->scratch);
    WATTLE_TRY(wattle_sntrup_hash_bytes(call, head->input_digest, SNTRUP_HASH_INPUT, NULL, head->small,
                                        sntrup_small_bytes(set)));
    return wattle_sntrup_hash_bytes(call, confirmation, SNTRUP_HASH_CONFIRM, head->input_digest,
                                    head->key_digest, SNTRUP_DIGEST_BYTES);
}

static int encapsulate(const sntrup_call *call, uint8_t *ct, uint8_t *secret, const wattle_source *pk,
                       const wattle_rng *rng)
{
    const size_t ct_len = call->set.sizes.of[WATTLE_CIPHERTEXT_BYTES];
    sntrup_head *head = call->head;

    WATTLE_TRY(wattle_check_length(pk, call->set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]));
    WATTLE_TRY(call->set.open_key(call, pk));
    WATTLE_TRY(wattle_sntrup_sample_short(call, head->small, rng));
    WATTLE_TRY(seal(call, ct, pk));
    WATTLE_DECLASSIFY(ct, ct_len); /* the ciphertext */
    WATTLE_TRY(wattle_sntrup_hash_bytes(call, secret, SNTRUP_HASH_ACCEPT, head->input_digest, ct, ct_len));
    return call->heartbeat == NULL ? WATTLE_OK : wattle_write(call->heartbeat, ct, ct_len);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_triple_modulo_3)
/* Replace each value by the digit of three times its coefficient, centred modulo q and then taken modulo 3.
 * As q is 1 modulo 3, that only counts the multiples of q that centring takes away. */
void WATTLE_TWIN(wattle_sntrup_triple_modulo_3)(wattle_u16 *values, uint16_t p, uint16_t q)
{
    const uint16_t third = sntrup_third(q);

    for (const wattle_u16 *end = values + p; values != end; values++) {
        *values = (uint8_t)(0 - wattle_ct_less(*values, third) - wattle_ct_less(*values, 2 * third + 1));
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_force_short)
/* Unless r has weight w, replace it by w ones followed by zeros. w is even, and the digit of a one is 2. */
static void force_short(const sntrup_call *call, uint8_t *r)
{
    const uint16_t p = call->set.p, w = call->set.w, last = p / 4;
    uint8_t *fallback = call->scratch;
    uint16_t zeros = 0;

    for (uint16_t i = 0; i <= last; i++) {
        uint8_t pairs = (r[i] & 0x11) + (r[i] >> 2 & 0x11);
        zeros += (pairs + (pairs >> 4)) & 7;
    }
    memset(fallback, 0x55, last);
    memset(fallback, 0xaa, w / 4);
    fallback[w / 4] = w % 4 == 0 ? 0x55 : 0x5a;
    fallback[last] = 0x01;
    wattle_ct_copy_if((uint8_t)~wattle_ct_equal(zeros, p - w), r, fallback, last + 1u);
}
#else
#define force_short(call, r) wattle_sntrup_force_short(r, (call)->set.p, (call)->set.w)
#endif

static int decapsulate(const sntrup_call *call, uint8_t *secret, const wattle_source *ct, const uint8_t *sk)
{
    const wattle_sntrup_set *set = &call->set;
    const size_t small_len = sntrup_small_bytes(set);
    const uint8_t prepared = (uint8_t)sntrup_is_prepared(set);
    const uint8_t *f = prepared ? sk + sntrup_prepared_f_at(set) : sk, *g_inverse = f + small_len;
    const uint8_t *rest =
        g_inverse + small_len; /* rho's digest; or the public key, rho and the key's digest */
    wattle_source pk = {wattle_ram_read, sk, set->sizes.of[WATTLE_PRIVATE_KEY_BYTES]};
    sntrup_head *head = call->head;
    uint8_t *expected = spare_ciphertext(call);

    if (prepared) {
        WATTLE_TRY(set->open_key(call, &pk));
    } else {
        pk.ctx = rest, pk.len = set->plain_key_bytes;
        memcpy(head->key_digest, rest + pk.len + small_len, SNTRUP_DIGEST_BYTES);
    }
    WATTLE_TRY(wattle_sntrup_check_smalls(f, small_len));

    /* 3 f c is g r modulo 3. */
    WATTLE_TRY(wattle_sntrup_multiply(call, wattle_sntrup_read_coded, &set->body, ct, f));
    wattle_sntrup_triple_modulo_3(call->scratch, set->p, set->q);
    wattle_sntrup_small_pack(head->small, call->scratch, set->p);
    wattle_sntrup_multiply3(call, head->small, g_inverse);
    force_short(call, head->small);

    /* Compare bytes, so that a second encoding of the right polynomial is rejected too. */
    WATTLE_TRY(seal(call, expected, &pk));
    if (!prepared) {
        WATTLE_TRY(wattle_sntrup_hash_bytes(call, head->key_digest, SNTRUP_HASH_INPUT, NULL, rest + pk.len,
                                            small_len));
    }
    const uint8_t *rho_digest = prepared ? rest : head->key_digest;
    uint8_t rejected = wattle_ct_differ(expected, ct->ctx, ct->len);
    wattle_ct_copy_if(rejected, head->input_digest, rho_digest, SNTRUP_DIGEST_BYTES);
    return wattle_sntrup_hash(call, secret, SNTRUP_HASH_ACCEPT & ~rejected, head->input_digest, ct);
}

/* Begin a call that gives a secret. */
static int begin(sntrup_call *call, const wattle_sntrup_set *set, uint8_t *secret, wattle_size need,
                 void *work, size_t work_len)
{
    memset(secret, 0, SNTRUP_DIGEST_BYTES);
    return wattle_sntrup_open(call, set, need, work, work_len);
}

static int end(const sntrup_call *call, uint8_t *secret, wattle_size need, int result)
{
    if (result != WATTLE_OK) {
        wattle_wipe(secret, SNTRUP_DIGEST_BYTES);
    }
    wattle_sntrup_close(call, need);
    return result;
}

int wattle_sntrup_encaps(const wattle_sntrup_set *set, uint8_t *ct, size_t ct_cap, uint8_t secret[32],
                         const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    const wattle_source key = {wattle_ram_read, pk, pk_len};
    sntrup_call call;

    WATTLE_TRY(begin(&call, set, secret, WATTLE_ENCRYPT_WORK, work, work_len));
    if (ct_cap < call.set.sizes.of[WATTLE_CIPHERTEXT_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    return end(&call, secret, WATTLE_ENCRYPT_WORK, encapsulate(&call, ct, secret, &key, rng));
}

int wattle_sntrup_encaps_stream(const wattle_sntrup_set *set, const wattle_sink *ct, uint8_t secret[32],
                                const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    sntrup_call call;

    WATTLE_TRY(begin(&call, set, secret, WATTLE_STREAM_WORK, work, work_len));
    if (ct == NULL) { /* which `heartbeat` would take for no sink at all */
        return WATTLE_ERR_IO;
    }
    call.heartbeat = ct;
    return end(&call, secret, WATTLE_STREAM_WORK,
               encapsulate(&call, spare_ciphertext(&call), secret, pk, rng));
}

int wattle_sntrup_decaps(const wattle_sntrup_set *set, uint8_t secret[32], const uint8_t *ct, size_t ct_len,
                         const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    const wattle_source ciphertext = {wattle_ram_read, ct, ct_len};
    sntrup_call call;

    WATTLE_TRY(begin(&call, set, secret, WATTLE_DECRYPT_WORK, work, work_len));
    if (ct_len != call.set.sizes.of[WATTLE_CIPHERTEXT_BYTES] ||
        sk_len != call.set.sizes.of[WATTLE_PRIVATE_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    return end(&call, secret, WATTLE_DECRYPT_WORK, decapsulate(&call, secret, &ciphertext, sk));
}
