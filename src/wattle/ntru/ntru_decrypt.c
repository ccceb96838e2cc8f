/* Decryption runs every step whatever fails. Checks collect in masks, and not even the result code or the
 * message's length is branched on. */
#include <string.h>

#include "../core/bytes.h"
#include "../core/io.h"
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

/* job->list = F. Returns the mask: F is well formed. */
static uint8_t load_private(wattle_ntru_job *job, const uint8_t *body, uint8_t as_trits)
{
    const wattle_ntru_set *set = &job->set;
    wattle_ntru_picker picker;
    uint8_t stray = 0;

    wattle_ntru_picker_init(job, &picker);
    wattle_ntru_pick_start(job, &picker);
    if (as_trits) {
        uint8_t *trits = (uint8_t *)job->poly;

        wattle_ntru_digits(trits, body, set->trit_bytes);
        for (uint16_t i = 0; i < set->trit_bytes; i++) {
            stray |= wattle_ct_less8(NTRU_FIVE_TRITS - 1, body[i]);
        }
        for (uint16_t i = set->n; i < 5 * set->trit_bytes; i++) {
            stray |= trits[i];
        }
        wattle_ntru_pick_trits(&picker, trits, 1);
        stray |= (uint8_t)~wattle_ct_equal(picker.kept, set->d[0]);
        wattle_ntru_pick_trits(&picker, trits, 2);
    } else {
        uint8_t filler_bits = (uint8_t)(0u - set->terms * set->index_bits) & 7;

        stray = body[set->index_bytes - 1] & (uint8_t)((1u << filler_bits) - 1);
        wattle_ntru_pick(&picker, body, set->terms);
    }
    wattle_ntru_pick_finish(&picker);
    return (uint8_t)(wattle_ct_equal(picker.kept, set->terms) & ~wattle_ct_nonzero8(stray));
}

/* From job->poly = F * e and job->spare = e, recover salt || length || message || padding: three bytes for
 * every 16 trits or fewer. The last trit lands in the padding. Returns the mask: all trit pairs are sound. */
static uint8_t unmask(wattle_ntru_job *job, uint8_t *padded)
{
    const uint16_t n = job->set.n;
    uint8_t *masked = (uint8_t *)job->poly, *mask = (uint8_t *)job->spare;

    wattle_ntru_take_trits(job->poly, job->spare, n);
    wattle_ntru_trim(job, job->spare);
    uint8_t sound = wattle_ntru_make_mask(job, job->spare);

    wattle_ntru_digits(mask, wattle_ntru_mask_bytes(job), job->set.trit_bytes);
    wattle_wipe(masked + n, 16);
    wattle_wipe(mask + n, 16);
    return sound & ~wattle_ct_nonzero8(wattle_ntru_take_message(padded, masked, mask, (uint8_t)(n / 16 + 1)));
}

/* The blinding seed, as encryption hashes it, but for a secret `len`. `msg` is zero from there to the limit.
 * Every block that the longest message needs is hashed, and the state after the true last one is kept. */
static void hash_seed(wattle_ntru_job *job, const uint8_t *msg, uint8_t len, const uint8_t *h)
{
    enum { BLOCK = WATTLE_MD_BLOCK_BYTES, LENGTH_BYTES = 8 };
    const wattle_ntru_set *set = &job->set;
    const uint8_t most = (uint8_t)set->sizes.of[WATTLE_MESSAGE_BYTES];
    const uint8_t tail_len = set->salt_bytes + set->trunc_bytes;
    const uint16_t longest = (uint16_t)(NTRU_OID_BYTES + tail_len + most);
    const uint16_t padded_len = (uint16_t)WATTLE_NTRU_UP_(longest + 1u + LENGTH_BYTES, BLOCK);
    const uint16_t data_len = (uint16_t)(NTRU_OID_BYTES + tail_len + len);
    wattle_md_ctx *hash = wattle_ntru_seed_hash(job);
    uint8_t *data = (uint8_t *)job->spare, *tail = (uint8_t *)(hash + 1), *seed = wattle_ntru_seed(job);

    wattle_wipe(data, padded_len);
    memcpy(data, set->oid + 1, NTRU_OID_BYTES);
    memcpy(data + NTRU_OID_BYTES, msg, most);
    memcpy(tail, job->salt, set->salt_bytes);
    memcpy(tail + set->salt_bytes, h, set->trunc_bytes);
    tail[tail_len] = 0x80;
    wattle_ntru_place(job, data + NTRU_OID_BYTES, len, most, tail, tail_len + 1u);

    wattle_u32 *kept = (wattle_u32 *)hash->block;
    wattle_wipe(kept, set->md.digest_len);
    set->md.init(hash->state);
    for (uint8_t block = 0; block < padded_len / BLOCK; block++, data += BLOCK) {
        uint8_t last = (uint8_t)wattle_ct_equal(block, (data_len + LENGTH_BYTES) / (unsigned)BLOCK);

        /* The true last block ends with the length in bits, big-endian. */
        data[BLOCK - 2] |= last & (uint8_t)(data_len >> 5);
        data[BLOCK - 1] |= last & (uint8_t)(data_len << 3);
        set->md.compress(hash->state, data);
        wattle_ct_copy_if(last, (uint8_t *)kept, (const uint8_t *)hash->state, set->md.digest_len);
    }
    for (uint8_t at = 0; at < set->md.digest_len; at += 4) {
        wattle_store32_be(seed + at, *kept++);
    }
}

/* Decrypt into `padded`, whose message has `*len` bytes. Returns the mask: that encrypts to `ct` again. */
static uint8_t examine(wattle_ntru_job *job, uint8_t *padded, uint8_t *len, const uint8_t *ct,
                       const uint8_t *h)
{
    const wattle_ntru_set *set = &job->set;
    const uint8_t most = (uint8_t)set->sizes.of[WATTLE_MESSAGE_BYTES], head = set->salt_bytes + 1u;
    const uint8_t room = (uint8_t)(3 * (set->n / 16 + 1) - head);
    const uint8_t *msg = padded + head;
    wattle_source source = {wattle_ram_read, ct, set->sizes.of[WATTLE_CIPHERTEXT_BYTES]};

    wattle_ntru_multiply(job, &source, 0);
    uint8_t sound = unmask(job, padded);

    uint8_t fits = (uint8_t)~wattle_ct_less8(most, msg[-1]), padding = 0;
    *len = msg[-1] & fits;
    for (uint8_t i = 0; i < room; i++) {
        padding |= msg[i] & (uint8_t)~wattle_ct_less8(i, *len);
    }
    sound &= fits & ~wattle_ct_nonzero8(padding);

    /* Encrypt again, under the mask that is known already. With sound pairs and padding this rebuilds the
     * very trits that were taken from e, so it counts those, and equal bytes mean an equal blind. */
    memcpy(job->salt, padded, head);
    hash_seed(job, msg, *len, h);
    sound &= wattle_ntru_sample(job);
    source.ctx = h;
    wattle_ntru_multiply(job, &source, 0);
    sound &= wattle_ntru_add_masked(job, msg, most);
    return sound & ~wattle_ct_differ(wattle_ntru_pack_poly(job), ct, source.len);
}

int wattle_ntru_decrypt(const wattle_ntru_set *set, uint8_t *msg, size_t msg_cap, size_t *msg_len,
                        const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work,
                        size_t work_len)
{
    wattle_ntru_job job;
    const size_t *sizes = job.set.sizes.of;
    uint8_t as_trits, len;

    *msg_len = 0;
    WATTLE_TRY(wattle_ntru_open(&job, set, WATTLE_DECRYPT_WORK, work, work_len));
    if (msg_cap < sizes[WATTLE_MESSAGE_BYTES] || ct_len != sizes[WATTLE_CIPHERTEXT_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_private_key(&job.set, sk, sk_len, &as_trits));

    /* Unlike in encryption, the mask outlives a product. */
    uint8_t *padded = wattle_ntru_past_list(&job);
    job.mask = padded + WATTLE_NTRU_MESSAGE_(job.set.n);

    uint8_t key_sound = load_private(&job, sk + sizes[WATTLE_PUBLIC_KEY_BYTES], as_trits);
    uint8_t sound = key_sound & examine(&job, padded, &len, ct, sk + NTRU_HEADER_BYTES);
    WATTLE_OPAQUE(key_sound);
    WATTLE_OPAQUE(sound);

    const uint8_t *plain = padded + job.set.salt_bytes + 1;
    for (uint8_t i = 0; i < sizes[WATTLE_MESSAGE_BYTES]; i++) {
        msg[i] = plain[i] & sound;
    }
    *msg_len = len & sound;
    wattle_ntru_close(&job, WATTLE_DECRYPT_WORK);

    int result = -((-WATTLE_ERR_KEY & ~key_sound) | (-WATTLE_ERR_DECRYPT & key_sound & ~sound));
    WATTLE_DECLASSIFY(&result, sizeof result); /* the caller learns these two */
    WATTLE_DECLASSIFY(msg_len, sizeof *msg_len);
    return result;
}
