#include "ntru_sves.h"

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

void wattle_ntru_picker_init(const wattle_ntru_job *job, wattle_ntru_picker *picker)
{
    const wattle_ntru_set *set = &job->set;

    picker->list = job->list;
    picker->seen = (uint8_t *)job->poly + WATTLE_MD_MAX_DIGEST_BYTES;
    picker->full = set->terms;
    picker->second = picker->third = NTRU_NO_FACTOR;
    if (wattle_ntru_product_form(set)) {
        picker->second = 2u * set->d[0];
        picker->third = (uint16_t)(picker->second + 2u * set->d[1]);
    }
    picker->n = picker->limit = set->n;
    picker->stride = 0;
    picker->width = set->index_bits;
}

uint8_t wattle_ntru_draw_indices(wattle_ntru_job *job, wattle_ntru_picker *picker, uint8_t calls)
{
    const wattle_ntru_set *set = &job->set;
    const uint8_t width = set->candidate_bits;
    uint8_t *bits = picker->seen + WATTLE_NTRU_UP_(set->n, 4);

    picker->width = width;
    picker->limit = set->limit;
    for (uint16_t multiple = set->n; multiple < set->limit; multiple *= 2) {
        picker->stride = multiple;
    }
    wattle_ntru_pick_start(job, picker);
    /* `width` hashes hold a whole number of candidates. */
    for (uint8_t done = 0, count; done < calls; done += count) {
        count = calls - done < width ? (uint8_t)(calls - done) : width;
        set->md.expand(bits, wattle_ntru_seed(job), done, count);
        wattle_ntru_beat(job);
        wattle_ntru_pick(picker, bits, candidates_in(set, count));
    }
    wattle_ntru_pick_finish(picker);
    return (uint8_t)~wattle_ct_less(picker->kept, picker->full);
}

uint8_t wattle_ntru_sample(wattle_ntru_job *job)
{
    wattle_ntru_picker picker;

    wattle_ntru_picker_init(job, &picker);
    return wattle_ntru_draw_indices(job, &picker, job->set.index_calls);
}

uint8_t wattle_ntru_make_mask(wattle_ntru_job *job, const wattle_u16 *blind)
{
    const wattle_md *md = &job->set.md;
    uint8_t *bytes = wattle_ntru_mask_bytes(job);
    wattle_md_ctx *hash = (wattle_md_ctx *)bytes;
    uint16_t left = (job->set.n + 3u) / 4;

    wattle_md_start(md, hash);
    hash->len = left;
    for (; left >= WATTLE_MD_BLOCK_BYTES; left -= WATTLE_MD_BLOCK_BYTES, blind += 4 * WATTLE_MD_BLOCK_BYTES) {
        wattle_ntru_pack_mod4(hash->block, blind, WATTLE_MD_BLOCK_BYTES);
        md->compress(hash->state, hash->block);
    }
    wattle_ntru_pack_mod4(hash->block, blind, (uint8_t)left); /* no set's seed ends with a block */
    wattle_md_finish(md, hash, job->mask);
    wattle_ntru_beat(job);
    md->expand(bytes, job->mask, 0, job->set.mask_calls);
    wattle_ntru_beat(job);

    uint16_t kept = wattle_ntru_sift(job, bytes, (uint16_t)(job->set.mask_calls * md->digest_len));
    return (uint8_t)~wattle_ct_less(kept, job->set.trit_bytes);
}

uint8_t wattle_ntru_add_masked(wattle_ntru_job *job, const uint8_t *bytes, uint8_t len)
{
    /* 80 trits are 16 bytes of mask and 15 of message. */
    enum { TRITS = 80, MASK_BYTES = TRITS / 5, GROUPS = TRITS / 16 };
    const uint16_t n = job->set.n;
    const uint8_t *mask = wattle_ntru_mask_bytes(job), *salt = job->salt;
    uint8_t head = job->set.salt_bytes + 1u;
    uint16_t ones = 0, twos = 0;
    struct {
        wattle_u32 trits[TRITS / 4];
        uint8_t message[3 * GROUPS];
    } local;
    uint8_t *trits = (uint8_t *)local.trits;

    for (uint16_t at = 0; at < n; at += TRITS, mask += MASK_BYTES) {
        for (uint8_t *out = local.message; out != local.message + sizeof local.message; out++) {
            uint8_t byte = 0;

            if (head != 0) {
                byte = *salt++;
                head--;
            } else if (len != 0) {
                byte = *bytes++;
                len--;
            }
            *out = byte;
        }
        wattle_ntru_digits(trits, mask, MASK_BYTES);
        wattle_ntru_add_message(trits, local.message, GROUPS);

        uint8_t count = (uint8_t)(n - at < TRITS ? n - at : TRITS);
        uint16_t counts = wattle_ntru_add_trits(job->poly + at, trits, count);
        ones += counts & 0xff;
        twos += counts >> 8;
    }
    wattle_wipe(&local, sizeof local);

    const uint8_t dm0 = job->set.dm0;
    return (uint8_t) ~(wattle_ct_less(ones, dm0) | wattle_ct_less(twos, dm0) |
                       wattle_ct_less((uint16_t)(n - ones - twos), dm0));
}
