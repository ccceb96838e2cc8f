/* Decryption runs every step whatever fails. Checks collect in masks, and not even the result code or the
 * message's length is branched on. */
#include <string.h>

#include "ntru_product.h"
#include "ntru_sves.h"

/* What is public about a private key: its length, tag, set and h. Finds which form F has. */
static int check_private_key(const wattle_ntru_set *set, const uint8_t *sk, size_t sk_len, uint8_t *as_trits)
{
    const size_t body_at = set->sizes.of[WATTLE_PUBLIC_KEY_BYTES];

    *as_trits = !wattle_ntru_product_form(set) && sk_len == body_at + set->trit_bytes;
    if (!*as_trits && sk_len != body_at + set->index_bytes) {
        return WATTLE_ERR_SIZE;
    }
    uint8_t header[NTRU_HEADER_BYTES + 1];
    memcpy(header, sk, NTRU_HEADER_BYTES);
    header[NTRU_HEADER_BYTES] = sk[body_at - 1];
    WATTLE_DECLASSIFY(header, sizeof header); /* these bytes are the public key's too */

    int tag_fits = header[0] == NTRU_TAG_PRIVATE
                       ? sk_len == set->sizes.of[WATTLE_PRIVATE_KEY_BYTES]
                       : header[0] == (*as_trits ? NTRU_TAG_TRITS : NTRU_TAG_INDICES);
    return tag_fits && wattle_ntru_key_is_of(set, header, header[NTRU_HEADER_BYTES]) ? WATTLE_OK
                                                                                     : WATTLE_ERR_KEY;
}

/* call->list = F. Returns the mask: F is well formed. */
static uint8_t load_private(wattle_ntru_call *call, const uint8_t *body, uint8_t as_trits)
{
    const wattle_ntru_set *set = &call->set;
    wattle_ntru_indices indices;
    uint8_t stray = 0;

    wattle_ntru_indices_init(call, &indices);
    wattle_ntru_indices_start(call, &indices);
    if (as_trits) {
        uint8_t *trits = (uint8_t *)call->poly;

        wattle_ntru_digits(trits, body, set->trit_bytes);
        for (uint16_t i = 0; i < set->trit_bytes; i++) {
            stray |= wattle_ct_less8(NTRU_FIVE_TRITS - 1, body[i]);
        }
        for (uint16_t i = set->n; i < 5 * set->trit_bytes; i++) {
            stray |= trits[i];
        }
        wattle_ntru_indices_of_trits(&indices, trits, 1);
        stray |= (uint8_t)~wattle_ct_equal(indices.kept, set->d[0]);
        wattle_ntru_indices_of_trits(&indices, trits, 2);
    } else {
        uint8_t filler_bits = (uint8_t)(0u - set->terms * set->index_bits) & 7;

        stray = body[set->index_bytes - 1] & (uint8_t)((1u << filler_bits) - 1);
        wattle_ntru_indices_offer(&indices, body, set->terms);
    }
    wattle_ntru_indices_finish(&indices);
    return (uint8_t)(wattle_ct_equal(indices.kept, set->terms) & ~wattle_ct_nonzero8(stray));
}

/* From call->poly = F * e and call->spare = e, find the masked message, and r * h modulo 4 as the sender must
 * have had it. Then recover salt || length || message || padding. The last trit lands in the padding. Returns
 * the mask: the masked message meets dm0, and all trit pairs are sound. */
static uint8_t unmask(wattle_ntru_call *call, uint8_t *padded, uint8_t *blind_mod4)
{
    const uint16_t n = call->set.n;
    const uint8_t groups = (uint8_t)(n / NTRU_GROUP + 1);
    uint8_t *masked = (uint8_t *)call->poly, *mask = masked + NTRU_GROUP * groups;

    wattle_ntru_trim(call, call->spare);
    uint32_t counts = wattle_ntru_take_trits(call->poly, call->spare, blind_mod4, groups);
    uint8_t sound = wattle_ntru_meets_dm0(&call->set, (uint16_t)counts, (uint16_t)(counts >> 16));

    sound &= wattle_ntru_make_mask(call, blind_mod4);
    wattle_ntru_digits(mask, wattle_ntru_mask_bytes(call), call->set.trit_bytes);
    wattle_wipe(mask + n, NTRU_GROUP);
    return sound & ~wattle_ct_nonzero8(wattle_ntru_take_message(padded, masked, mask, groups));
}

/* The blinding seed, as encryption hashes it, but for a secret `len`. The message is zero from there to the
 * limit. */
static void hash_seed(wattle_ntru_call *call, const uint8_t *padded, uint8_t len, const uint8_t *h)
{
    const wattle_ntru_set *set = &call->set;
    const uint8_t most = (uint8_t)set->sizes.of[WATTLE_MESSAGE_BYTES];
    const uint8_t tail_len = set->salt_bytes + set->trunc_bytes, fixed_len = NTRU_OID_BYTES + tail_len;
    const uint16_t room = (uint16_t)WATTLE_NTRU_HASHED_(fixed_len + most);
    uint8_t *data = wattle_ntru_seed_data(call), *tail = data + room;

    wattle_wipe(data, room);
    memcpy(data, set->oid + 1, NTRU_OID_BYTES);
    memcpy(data + NTRU_OID_BYTES, padded + set->salt_bytes + 1, most);
    memcpy(tail, padded, set->salt_bytes);
    memcpy(tail + set->salt_bytes, h, set->trunc_bytes);
    tail[tail_len] = 0x80;
    wattle_ntru_place(call, data + NTRU_OID_BYTES, len, most, tail, tail_len + 1u);
    wattle_ntru_hash(call, wattle_ntru_seed(call), data, fixed_len + len, fixed_len + most);
}

/* Decrypt into `padded`, whose message has `*len` bytes. Returns the mask: that encrypts to `ct` again. */
static uint8_t examine(wattle_ntru_call *call, uint8_t *padded, uint8_t *len, const uint8_t *ct,
                       const uint8_t *h)
{
    const wattle_ntru_set *set = &call->set;
    const uint8_t most = (uint8_t)set->sizes.of[WATTLE_MESSAGE_BYTES], head = set->salt_bytes + 1u;
    const uint8_t room = (uint8_t)(3 * (set->n / NTRU_GROUP + 1) - head);
    const uint8_t *msg = padded + head;
    uint8_t *blind_mod4 = padded + WATTLE_NTRU_MESSAGE_(set->n);
    wattle_source source = {wattle_ram_read, ct, set->sizes.of[WATTLE_CIPHERTEXT_BYTES]};

    wattle_ntru_multiply(call, &source, 0);
    if (!wattle_ntru_keeps_operand(call)) {
        wattle_ntru_load(call, call->spare, &source, 0, 0, set->n);
    }
    uint8_t sound = unmask(call, padded, blind_mod4);

    uint8_t fits = (uint8_t)~wattle_ct_less8(most, msg[-1]), wrong = 0;
    *len = msg[-1] & fits;
    for (uint8_t i = 0; i < room; i++) {
        wrong |= msg[i] & (uint8_t)~wattle_ct_less8(i, *len);
    }

    hash_seed(call, padded, *len, h);
    sound &= fits & wattle_ntru_sample(call);
    source.ctx = h;
    wattle_ntru_multiply(call, &source, 0);

    /* e - r * h must be the masked message. Each of its coefficients is, if it agrees modulo 4 and lies
     * between -1 and 2. Filler bits of e make a coefficient beyond N, a multiple of 16, where r * h has zero.
     */
    source.ctx = ct;
    wattle_ntru_load(call, call->spare, &source, 0, 0, set->n);
    wrong |= wattle_ntru_mismatch(call->spare, call->poly, blind_mod4, wattle_ntru_mod4_len(call));
    return sound & ~wattle_ct_nonzero8(wrong);
}

int wattle_ntru_decrypt(const wattle_ntru_set *set, uint8_t *msg, size_t msg_cap, size_t *msg_len,
                        const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work,
                        size_t work_len)
{
    wattle_ntru_call call;
    const size_t *sizes = call.set.sizes.of;
    uint8_t as_trits, len;

    *msg_len = 0;
    WATTLE_TRY(wattle_ntru_open(&call, set, WATTLE_DECRYPT_WORK, work, work_len));
    if (msg_cap < sizes[WATTLE_MESSAGE_BYTES] || ct_len != sizes[WATTLE_CIPHERTEXT_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_private_key(&call.set, sk, sk_len, &as_trits));

    uint8_t *padded = wattle_ntru_past_list(&call);
    uint8_t key_sound = load_private(&call, sk + sizes[WATTLE_PUBLIC_KEY_BYTES], as_trits);
    uint8_t sound = key_sound & examine(&call, padded, &len, ct, sk + NTRU_HEADER_BYTES);
    WATTLE_OPAQUE(key_sound);
    WATTLE_OPAQUE(sound);

    const uint8_t *plain = padded + call.set.salt_bytes + 1;
    for (uint8_t i = 0; i < sizes[WATTLE_MESSAGE_BYTES]; i++) {
        msg[i] = plain[i] & sound;
    }
    *msg_len = len & sound;
    wattle_ntru_close(&call, WATTLE_DECRYPT_WORK);

    int result = -((-WATTLE_ERR_KEY & ~key_sound) | (-WATTLE_ERR_DECRYPT & key_sound & ~sound));
    WATTLE_DECLASSIFY(&result, sizeof result); /* the caller learns these two */
    WATTLE_DECLASSIFY(msg_len, sizeof *msg_len);
    return result;
}
