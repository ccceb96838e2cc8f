#include <string.h>

#include "ntru_product.h"
#include "ntru_sves.h"

static int check_public_key(wattle_ntru_call *call, const wattle_source *pk)
{
    uint8_t header[NTRU_HEADER_BYTES], last;

    WATTLE_TRY(wattle_check_length(pk, call->set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]));
    WATTLE_TRY(wattle_read(pk, header, 0, sizeof header));
    WATTLE_TRY(wattle_read(pk, &last, pk->len - 1, 1));
    return header[0] == NTRU_TAG_PUBLIC && wattle_ntru_key_is_of(&call->set, header, last) ? WATTLE_OK
                                                                                           : WATTLE_ERR_KEY;
}

/* The blinding seed: the hash of OID || message || salt || the start of h. */
static WATTLE_NOINLINE void hash_seed(wattle_ntru_call *call, const uint8_t *msg, const wattle_source *pk)
{
    const wattle_ntru_set *set = &call->set;
    const uint8_t msg_len = call->salt[set->salt_bytes];
    uint8_t *data = wattle_ntru_seed_data(call), *end = data + NTRU_OID_BYTES;

    memcpy(data, set->oid + 1, NTRU_OID_BYTES);
    if (msg_len != 0) {
        memcpy(end, msg, msg_len);
    }
    end += msg_len;
    memcpy(end, call->salt, set->salt_bytes);
    end += set->salt_bytes;
    wattle_ntru_read(call, pk, end, NTRU_HEADER_BYTES, set->trunc_bytes);
    wattle_ntru_hash(call, wattle_ntru_seed(call), data, (uint16_t)(end + set->trunc_bytes - data), 0);
    wattle_ntru_heartbeat(call);
}

/* Mask salt || length || message || zeros, and add it to call->poly. Returns the mask: it meets dm0. */
static WATTLE_NOINLINE uint8_t add_masked(const wattle_ntru_call *call, const uint8_t *msg)
{
    /* 80 trits are 16 bytes of mask and 15 of message. */
    enum { TRITS = 80, MASK_BYTES = TRITS / 5, MESSAGE_BYTES = 3 * TRITS / NTRU_GROUP };
    const uint8_t *mask = wattle_ntru_mask_bytes(call), *next = call->salt;
    uint8_t head = call->set.salt_bytes + 1u, len = next[head - 1];
    wattle_u16 *poly = call->poly;
    uint16_t ones = 0, twos = 0;
    struct {
        wattle_u32 trits[TRITS / 4];
        uint8_t message[MESSAGE_BYTES];
    } local;
    uint8_t *trits = (uint8_t *)local.trits;

    for (int16_t left = (int16_t)call->set.n; left > 0; left -= TRITS, mask += MASK_BYTES, poly += TRITS) {
        uint8_t groups = TRITS / NTRU_GROUP;
        const uint8_t *message = next;

        if (!WATTLE_SMALL && head >= MESSAGE_BYTES) {
            next += MESSAGE_BYTES;
            head -= MESSAGE_BYTES;
        } else {
            message = local.message;
            for (uint8_t *out = local.message; out != local.message + MESSAGE_BYTES; out++) {
                if (head == 0) {
                    next = msg;
                    head = len;
                    len = 0;
                }
                *out = 0;
                if (head != 0) {
                    *out = *next++;
                    head--;
                }
            }
        }
        wattle_ntru_digits(trits, mask, MASK_BYTES);
        if (left < TRITS) {
            wattle_wipe(trits + left, (uint8_t)(TRITS - left));
            groups = (uint8_t)left / NTRU_GROUP + 1;
        }
        uint16_t counts = wattle_ntru_add_message(poly, trits, message, groups);
        ones += counts & 0xff;
        twos += counts >> 8;
    }
    wattle_wipe(&local, sizeof local);
    return wattle_ntru_meets_dm0(&call->set, ones, twos);
}

/* call->poly = the ciphertext. */
static int try_salts(wattle_ntru_call *call, wattle_ntru_product *multiply, const uint8_t *msg,
                     const wattle_source *pk, const wattle_rng *rng)
{
    for (uint8_t tries = 0; tries < NTRU_MOST_TRIES; tries++) {
        WATTLE_TRY(wattle_draw(rng, call->salt, call->set.salt_bytes));
        hash_seed(call, msg, pk);
        uint8_t accepted = wattle_ntru_sample(call);
        multiply(call, pk, NTRU_HEADER_BYTES);
        wattle_ntru_pack_mod4(call->mask, call->poly, wattle_ntru_mod4_len(call));
        accepted &= wattle_ntru_make_mask(call, call->mask);
        accepted &= add_masked(call, msg);
        WATTLE_TRY(call->status);

        /* A salt that fails is thrown away, so the number of tries tells nothing. */
        WATTLE_DECLASSIFY(&accepted, sizeof accepted);
        if (accepted) {
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_RNG;
}

/* The one body of both forms. The ciphertext goes to `ct`, or without that to call->heartbeat. Naming the
 * product here lets the linker drop the one that is not used. */
static int encrypt(wattle_ntru_call *call, wattle_ntru_product *multiply, uint8_t *ct, const uint8_t *msg,
                   size_t msg_len, const wattle_source *pk, const wattle_rng *rng)
{
    const size_t *sizes = call->set.sizes.of;

    if (msg_len > sizes[WATTLE_MESSAGE_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_public_key(call, pk));
    call->salt[call->set.salt_bytes] = (uint8_t)msg_len;

    int result = try_salts(call, multiply, msg, pk, rng);
    if (result == WATTLE_OK) {
        uint8_t *packed = ct != NULL ? ct : (uint8_t *)call->poly;

        wattle_ntru_store(call, packed);
        WATTLE_DECLASSIFY(packed, sizes[WATTLE_CIPHERTEXT_BYTES]);
        if (ct == NULL) {
            result = wattle_write(call->heartbeat, packed, sizes[WATTLE_CIPHERTEXT_BYTES]);
        }
    }
    wattle_ntru_close(call, call->spare != NULL ? WATTLE_ENCRYPT_WORK : WATTLE_STREAM_WORK);
    return result;
}

int wattle_ntru_encrypt(const wattle_ntru_set *set, uint8_t *ct, size_t ct_cap, const uint8_t *msg,
                        size_t msg_len, const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
                        size_t work_len)
{
    wattle_ntru_call call;
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    WATTLE_TRY(wattle_ntru_open(&call, set, WATTLE_ENCRYPT_WORK, work, work_len));
    if (ct_cap < call.set.sizes.of[WATTLE_CIPHERTEXT_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    return encrypt(&call, wattle_ntru_multiply, ct, msg, msg_len, &source, rng);
}

int wattle_ntru_encrypt_stream(const wattle_ntru_set *set, const wattle_sink *ct, const uint8_t *msg,
                               size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
                               size_t work_len)
{
    wattle_ntru_call call;
    wattle_ntru_product *multiply = wattle_ntru_multiply;

    WATTLE_TRY(wattle_ntru_open(&call, set, WATTLE_STREAM_WORK, work, work_len));
    call.heartbeat = ct;
#if WATTLE_SECRET_INDEXING
    if (call.spare == NULL) {
        multiply = wattle_ntru_multiply_in_place;
    }
#endif
    return encrypt(&call, multiply, NULL, msg, msg_len, pk, rng);
}
