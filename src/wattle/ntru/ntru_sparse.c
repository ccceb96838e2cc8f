/* ntru_secret.h for chips on which a secret may index RAM. */
#include "ntru_sparse.h"

#include "../core/bits.h"
#include "ntru_secret.h"

#if WATTLE_SECRET_INDEXING

#if !WATTLE_NEEDS_TWIN(wattle_ntru_indices_offer)
#define IS_AT(member, offset) (offsetof(wattle_ntru_indices, member) == (offset))
WATTLE_STATIC_ASSERT(indices_are_laid_out_for_assembly,
                     IS_AT(list, NTRU_AT_LIST) && IS_AT(seen, NTRU_AT_SEEN) && IS_AT(kept, NTRU_AT_KEPT) &&
                         IS_AT(full, NTRU_AT_FULL) && IS_AT(second, NTRU_AT_SECOND) &&
                         IS_AT(third, NTRU_AT_THIRD) && IS_AT(n, NTRU_AT_N) && IS_AT(limit, NTRU_AT_LIMIT) &&
                         IS_AT(stride, NTRU_AT_STRIDE) && IS_AT(width, NTRU_AT_WIDTH));
#endif
WATTLE_STATIC_ASSERT(an_operand_has_room_for_a_run, NTRU_GATHER_RUN == WATTLE_NTRU_GATHER_RUN_);

void wattle_ntru_indices_start(wattle_ntru_call *call, wattle_ntru_indices *indices)
{
    (void)call;
    indices->kept = 0;
    wattle_wipe(indices->seen, indices->n);
    wattle_wipe(indices->list, 2 * indices->full);
}

/* The next slot is written whether or not the index is wanted. */
WATTLE_INLINE uint16_t keep(const wattle_ntru_indices *indices, uint16_t kept, uint16_t index,
                            unsigned wanted)
{
    //@ split kept <= indices->full;
    indices->list[kept] = index;
    return (uint16_t)(kept + (wanted & wattle_ct_less(kept, indices->full + 1u) & 1));
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_indices_offer)
void WATTLE_TWIN(wattle_ntru_indices_offer)(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count)
{
    //@ loop invariant indices->kept <= indices->full + 1;
    for (uint16_t i = 0; i < count; i++) {
        uint16_t candidate = wattle_bits_get(bits, indices->width, i);
        //@ split candidate < indices->limit;
        uint16_t valid = wattle_ct_less(candidate, indices->limit);
        uint16_t index = wattle_ntru_candidate_index(indices, candidate & valid);
        /* seen[] names the last factor to hold an index, from 1. In the low byte, a mask adds -1. */
        unsigned factor = 3u + wattle_ct_less(indices->kept, indices->second) +
                          wattle_ct_less(indices->kept, indices->third);
        uint8_t change = (uint8_t)((indices->seen[index] ^ factor) & valid);

        indices->seen[index] ^= change;
        indices->kept = keep(indices, indices->kept, index, wattle_ct_nonzero8(change));
    }
}
#endif

void wattle_ntru_indices_of_trits(wattle_ntru_indices *indices, const uint8_t *trits, uint8_t value)
{
    uint16_t kept = indices->kept;

    //@ loop invariant kept <= indices->full + 1;
    for (uint16_t i = 0; i < indices->n; i++) {
        kept = keep(indices, kept, i, wattle_ct_less8(trits[i] ^ value, 1));
    }
    indices->kept = kept;
}

void wattle_ntru_indices_finish(wattle_ntru_indices *indices)
{
    (void)indices;
}

uint16_t wattle_ntru_reject_octets(wattle_ntru_call *call, uint8_t *bytes, uint16_t len)
{
    uint8_t *next = bytes;

    (void)call;
    for (const uint8_t *in = bytes; in != bytes + len; in++) {
        uint8_t byte = *in;

        *next = byte;
        next += wattle_ct_less8(byte, NTRU_FIVE_TRITS) & 1;
    }
    return (uint16_t)(next - bytes);
}

void wattle_ntru_place(wattle_ntru_call *call, uint8_t *to, uint8_t offset, uint8_t most, const uint8_t *from,
                       uint8_t len)
{
    (void)call;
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

void wattle_ntru_factor_product(wattle_ntru_call *call, wattle_u16 *result, wattle_u16 *operand,
                                const wattle_u16 *factor, uint8_t d, uint8_t how)
{
    const uint16_t n = call->set.n;
    /* The longest polynomials take fewer terms at a time, to keep heartbeats close. */
    const uint8_t most = n >= 1024 && call->heartbeat != NULL ? 10 : NTRU_MOST_PAIRS;

    if (!(how & NTRU_SAME_OPERAND)) {
        wattle_ntru_repeat(operand, n, (uint16_t)((WATTLE_NTRU_COPIES_ - 1) * n + NTRU_GATHER_RUN));
    }
    how &= NTRU_ADD;
    for (uint8_t left = d, pairs; left != 0; left -= pairs, factor += pairs, how = NTRU_ADD) {
        pairs = left < most ? left : most;
        wattle_ntru_gather(result, operand, n, factor, d, pairs, how);
        wattle_ntru_heartbeat(call);
    }
}

#endif
