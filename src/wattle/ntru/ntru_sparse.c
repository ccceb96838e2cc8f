/* ntru_secret.h for chips on which a secret may index RAM. */
#include "ntru_sparse.h"

#include "../core/bits.h"
#include "ntru_secret.h"

#if WATTLE_SECRET_INDEXING

void wattle_ntru_pick_start(wattle_ntru_job *job, wattle_ntru_picker *picker)
{
    (void)job;
    picker->kept = 0;
    wattle_wipe(picker->seen, picker->n);
    wattle_wipe(picker->list, 2 * picker->full);
}

/* The next slot is written whether or not the index is wanted. */
WATTLE_INLINE uint16_t keep(const wattle_ntru_picker *picker, uint16_t kept, uint16_t index, unsigned wanted)
{
    picker->list[kept] = index;
    return (uint16_t)(kept + (wanted & wattle_ct_less(kept, picker->full + 1u) & 1));
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_pick)
void WATTLE_TWIN(wattle_ntru_pick)(wattle_ntru_picker *picker, const uint8_t *bits, uint16_t count)
{
    for (uint16_t i = 0; i < count; i++) {
        uint16_t candidate = wattle_bits_get(bits, picker->width, i);
        uint16_t valid = wattle_ct_less(candidate, picker->limit);
        uint16_t index = wattle_ntru_candidate_index(picker, candidate & valid);
        /* seen[] names the last factor to hold an index, from 1. In the low byte, a mask adds -1. */
        unsigned factor =
            3u + wattle_ct_less(picker->kept, picker->second) + wattle_ct_less(picker->kept, picker->third);
        uint8_t change = (uint8_t)((picker->seen[index] ^ factor) & valid);

        picker->seen[index] ^= change;
        picker->kept = keep(picker, picker->kept, index, wattle_ct_nonzero8(change));
    }
}
#endif

void wattle_ntru_pick_trits(wattle_ntru_picker *picker, const uint8_t *trits, uint8_t value)
{
    uint16_t kept = picker->kept;

    for (uint16_t i = 0; i < picker->n; i++) {
        kept = keep(picker, kept, i, wattle_ct_less8(trits[i] ^ value, 1));
    }
    picker->kept = kept;
}

void wattle_ntru_pick_finish(wattle_ntru_picker *picker)
{
    (void)picker;
}

uint16_t wattle_ntru_sift(wattle_ntru_job *job, uint8_t *bytes, uint16_t len)
{
    uint8_t *next = bytes;

    (void)job;
    for (const uint8_t *in = bytes; in != bytes + len; in++) {
        uint8_t byte = *in;

        *next = byte;
        next += wattle_ct_less8(byte, NTRU_FIVE_TRITS) & 1;
    }
    return (uint16_t)(next - bytes);
}

void wattle_ntru_place(wattle_ntru_job *job, uint8_t *to, uint8_t offset, uint8_t most, const uint8_t *from,
                       uint8_t len)
{
    (void)job;
    (void)most;
    for (to += offset; len != 0; len--, to++) {
        WATTLE_OPAQUE(to); /* no word-wise fast path: its choice would show the offset's alignment */
        *to |= *from++;
    }
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_add_at)
void WATTLE_TWIN(wattle_ntru_add_at)(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count,
                                     uint16_t value)
{
    (void)n;
    for (; count != 0; count--, list++) {
        poly[*list] = (uint16_t)(poly[*list] + value);
    }
}
#endif

/* Where operand * x^index starts: an even offset if there are two copies to choose from. */
WATTLE_INLINE uint16_t rotation_start(uint16_t n, uint16_t index)
{
    uint16_t start = (uint16_t)(n - index);

    if (WATTLE_NTRU_COPIES_ == 2) {
        start = (uint16_t)(start + (n & wattle_ct_sign_mask((uint16_t)(start << 15))));
    }
    return start;
}

void wattle_ntru_factor_product(wattle_ntru_job *job, wattle_u16 *result, wattle_u16 *operand,
                                const wattle_u16 *factor, uint8_t d, uint8_t add)
{
    enum { RUN = WATTLE_NTRU_GATHER_RUN_ };
    const uint16_t n = job->set.n, period = (uint16_t)(WATTLE_NTRU_COPIES_ * n);
    wattle_u16 *windows[2 * NTRU_MOST_PAIRS];

    wattle_ntru_repeat(operand, n, (uint16_t)(period - n + RUN));
    for (uint8_t left = d, pairs; left != 0; left -= pairs, add = 1) {
        wattle_u16 **window = windows, *out = result;
        uint16_t remaining = n;

        pairs = left < NTRU_MOST_PAIRS ? left : NTRU_MOST_PAIRS;
        for (uint8_t i = 0; i < pairs; i++, factor++) {
            *window++ = operand + rotation_start(n, factor[0]);
            *window++ = operand + rotation_start(n, factor[d]);
        }
        for (; remaining > RUN; remaining -= RUN, out += RUN) {
            wattle_ntru_gather(out, windows, pairs, RUN, add);
            wattle_ntru_advance(windows, pairs, RUN, operand, period);
            wattle_ntru_beat(job);
        }
        wattle_ntru_gather(out, windows, pairs, (uint8_t)remaining, add);
        wattle_ntru_beat(job);
    }
    wattle_wipe((void *)windows, sizeof windows);
}

#endif
