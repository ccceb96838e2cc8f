#include "ntru_sves.h"

#include "../core/bytes.h"

void wattle_ntru_hash(const wattle_ntru_call *call, uint8_t *digest, uint8_t *data, uint16_t len,
                      uint16_t most)
{
    enum { BLOCK = WATTLE_MD_BLOCK_BYTES, LENGTH_BYTES = 8 };
    const wattle_md *md = &call->set.md;
    const uint8_t true_last = (uint8_t)((len + LENGTH_BYTES) / (unsigned)BLOCK);
    uint8_t last = true_last;
    wattle_u32 state[WATTLE_MD_MAX_DIGEST_BYTES / 4];
    const wattle_u32 *word = state;

    if (most == 0) {
        wattle_wipe(data + len, WATTLE_NTRU_HASHED_(len) - len);
        data[len] = 0x80;
    } else {
        /* Every block that the longest needs is hashed, and the state after the true last one is kept. */
        last = (uint8_t)((most + LENGTH_BYTES) / (unsigned)BLOCK);
        word = (const wattle_u32 *)digest;
    }
    md->init(state);
    for (uint8_t block = 0; block <= last; block++, data += BLOCK) {
        uint8_t ends = wattle_ct_less8(block ^ true_last, 1);

        /* The true last block ends with the length in bits, big-endian. */
        data[BLOCK - 2] |= ends & (uint8_t)(len >> 5);
        data[BLOCK - 1] |= ends & (uint8_t)(len << 3);
        md->compress(state, data);
        if (most != 0) {
            wattle_ct_copy_if(ends, digest, (const uint8_t *)state, md->digest_len);
        }
    }
    for (const uint8_t *end = digest + md->digest_len; digest != end; digest += 4) {
        wattle_store32_be(digest, *word++);
    }
    wattle_wipe(state, sizeof state);
}

/* Whole candidates in `calls` hashes, below 512, without linking a division. */
static uint16_t candidates_in(const wattle_ntru_set *set, uint8_t calls)
{
    uint16_t bits = (uint16_t)(8u * calls * set->md.digest_len), count = 0;

    for (uint16_t step = 256, worth = (uint16_t)(256u * set->candidate_bits); step != 0;
         step /= 2, worth /= 2) {
        if (bits >= worth) {
            bits -= worth;
            count += step;
        }
    }
    return count;
}

void wattle_ntru_indices_init(const wattle_ntru_call *call, wattle_ntru_indices *indices)
{
    const wattle_ntru_set *set = &call->set;

    indices->list = call->list;
    indices->seen = (uint8_t *)call->poly + WATTLE_MD_MAX_DIGEST_BYTES;
    indices->full = set->terms;
    indices->second = indices->third = NTRU_NO_FACTOR;
    if (wattle_ntru_product_form(set)) {
        indices->second = 2u * set->d[0];
        indices->third = (uint16_t)(indices->second + 2u * set->d[1]);
    }
    indices->n = indices->limit = set->n;
    indices->stride = 0;
    indices->width = set->index_bits;
}

uint8_t wattle_ntru_draw_indices(wattle_ntru_call *call, wattle_ntru_indices *indices, uint8_t calls)
{
    const wattle_ntru_set *set = &call->set;
    const uint8_t width = set->candidate_bits;
    uint8_t *bits = indices->seen + WATTLE_NTRU_UP_(set->n, 4);

    indices->width = width;
    indices->limit = set->limit;
    for (uint16_t multiple = set->n; multiple < set->limit; multiple *= 2) {
        indices->stride = multiple;
    }
    wattle_ntru_indices_start(call, indices);
    /* `width` hashes hold a whole number of candidates. */
    for (uint8_t done = 0, count; done < calls; done += count) {
        count = calls - done < width ? (uint8_t)(calls - done) : width;
        set->md.expand(bits, wattle_ntru_seed(call), done, count);
        wattle_ntru_heartbeat(call);
        wattle_ntru_indices_offer(indices, bits, candidates_in(set, count));
    }
    wattle_ntru_indices_finish(indices);
    return (uint8_t)~wattle_ct_less(indices->kept, indices->full);
}

uint8_t wattle_ntru_sample(wattle_ntru_call *call)
{
    wattle_ntru_indices indices;

    wattle_ntru_indices_init(call, &indices);
    return wattle_ntru_draw_indices(call, &indices, call->set.index_calls);
}

uint8_t wattle_ntru_make_mask(wattle_ntru_call *call, uint8_t *blind_mod4)
{
    const wattle_md *md = &call->set.md;
    uint8_t *bytes = wattle_ntru_mask_bytes(call);

    wattle_ntru_hash(call, call->mask, blind_mod4, wattle_ntru_mod4_len(call), 0);
    wattle_ntru_heartbeat(call);
    md->expand(bytes, call->mask, 0, call->set.mask_calls);
    wattle_ntru_heartbeat(call);

    uint16_t kept = wattle_ntru_reject_octets(call, bytes, (uint16_t)(call->set.mask_calls * md->digest_len));
    return (uint8_t)~wattle_ct_less(kept, call->set.trit_bytes);
}
