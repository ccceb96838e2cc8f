#include "sntrup_prepared.h"

#include <string.h>

#include "sntrup_codec.h"

/* What a decoder in vectors may write beyond a polynomial's entries. */
#define OVERRUN 31

/* The set's number in HPKE. */
static uint16_t id_of(const wattle_sntrup_set *set)
{
    return 0xF000u + set->p;
}

int wattle_sntrup_open_prepared(const sntrup_call *call, const wattle_source *key)
{
    WATTLE_TRY(wattle_prepared_check_header(key, key->len, id_of(&call->set)));
    return wattle_read(key, call->head->key_digest, sntrup_prepared_digest_at(&call->set),
                       SNTRUP_DIGEST_BYTES);
}

int wattle_sntrup_read_coefficients(const wattle_source *key, wattle_u16 *out, uint16_t first, uint16_t count)
{
    uint8_t *bytes = (uint8_t *)out;

    WATTLE_TRY(wattle_read(key, bytes, WATTLE_PREPARED_HEADER_BYTES + 2 * (size_t)first, 2 * (size_t)count));
#if !defined(__BYTE_ORDER__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    for (; count != 0; count--, bytes += 2) {
        *out++ = (uint16_t)(bytes[0] | (uint16_t)bytes[1] << 8);
    }
#endif
    return WATTLE_OK;
}

/* Begin to prepare a key, which is of the size `kind`. */
static int begin(sntrup_call *call, const wattle_sntrup_set *set, wattle_size kind, size_t out_cap,
                 void *work, size_t work_len)
{
    WATTLE_TRY(wattle_sntrup_open(call, set, WATTLE_KEYGEN_WORK, work, work_len));
    if (!sntrup_is_prepared(&call->set)) {
        return WATTLE_ERR_KEY;
    }
    return out_cap < call->set.sizes.of[kind] ? WATTLE_ERR_SIZE : WATTLE_OK;
}

/* Decode h from the plain public key, and put the frame around it and the rest. Nothing in RAM fails to read.
 */
static int finish(const sntrup_call *call, wattle_size kind, uint8_t *out, const uint8_t *pk)
{
    const wattle_sntrup_set *set = &call->set;
    const wattle_source coded = {wattle_ram_read, pk, set->plain_key_bytes};
    wattle_u16 *values = call->scratch;
    uint8_t *word = out + WATTLE_PREPARED_HEADER_BYTES;

    values[0] = 0;
    (void)wattle_sntrup_decode(&set->key, &coded, values, set->key.depth, 0, 0,
                               (uint8_t *)(values + set->p + OVERRUN));
    for (uint16_t i = 0; i < set->p; i++) {
        uint16_t coefficient = sntrup_coefficient_of(values[i], set->q);
        *word++ = (uint8_t)coefficient;
        *word++ = (uint8_t)(coefficient >> 8);
    }
    wattle_prepared_frame(out, set->sizes.of[kind], id_of(set));
    wattle_sntrup_close(call, WATTLE_KEYGEN_WORK);
    return WATTLE_OK;
}

int wattle_sntrup_prepare_public_key(const wattle_sntrup_set *set, uint8_t *out, size_t out_cap,
                                     const uint8_t *pk, size_t pk_len, void *work, size_t work_len)
{
    sntrup_call call;

    WATTLE_TRY(begin(&call, set, WATTLE_PUBLIC_KEY_BYTES, out_cap, work, work_len));
    if (pk_len != call.set.plain_key_bytes) {
        return WATTLE_ERR_SIZE;
    }
    (void)wattle_sntrup_hash_bytes(&call, out + sntrup_prepared_digest_at(&call.set), SNTRUP_HASH_KEY, NULL,
                                   pk, pk_len);
    return finish(&call, WATTLE_PUBLIC_KEY_BYTES, out, pk);
}

int wattle_sntrup_prepare_private_key(const wattle_sntrup_set *set, uint8_t *out, size_t out_cap,
                                      const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    sntrup_call call;

    WATTLE_TRY(begin(&call, set, WATTLE_PRIVATE_KEY_BYTES, out_cap, work, work_len));
    const size_t small_len = sntrup_small_bytes(&call.set);
    if (sk_len != 3 * small_len + call.set.plain_key_bytes + SNTRUP_DIGEST_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(wattle_sntrup_check_smalls(sk, small_len));

    const uint8_t *pk = sk + 2 * small_len, *rho = pk + call.set.plain_key_bytes;
    uint8_t *f = out + sntrup_prepared_f_at(&call.set);

    memcpy(out + sntrup_prepared_digest_at(&call.set), rho + small_len, SNTRUP_DIGEST_BYTES);
    memcpy(f, sk, 2 * small_len);
    (void)wattle_sntrup_hash_bytes(&call, f + 2 * small_len, SNTRUP_HASH_INPUT, NULL, rho, small_len);
    return finish(&call, WATTLE_PRIVATE_KEY_BYTES, out, pk);
}

static int check(const wattle_sntrup_set *in_flash, wattle_size kind, const wattle_source *key)
{
    wattle_sntrup_set set;

    if (!wattle_rom_in_reach()) {
        return WATTLE_ERR_FLASH;
    }
    wattle_rom_copy(&set, in_flash, sizeof set);
    return sntrup_is_prepared(&set) ? wattle_prepared_check(key, set.sizes.of[kind], id_of(&set))
                                    : WATTLE_ERR_KEY;
}

int wattle_sntrup_check_prepared_public_key(const wattle_sntrup_set *set, const wattle_source *pk)
{
    return check(set, WATTLE_PUBLIC_KEY_BYTES, pk);
}

int wattle_sntrup_check_prepared_private_key(const wattle_sntrup_set *set, const wattle_source *sk)
{
    return check(set, WATTLE_PRIVATE_KEY_BYTES, sk);
}
