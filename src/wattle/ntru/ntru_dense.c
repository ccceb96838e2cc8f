/* ntru_secret.h for processors on which no address may depend on a secret. */
#include "ntru_dense.h"

#include <string.h>

#include "../core/bits.h"
#include "ntru_expanded.h"
#include "ntru_secret.h"

#if !WATTLE_SECRET_INDEXING

/* The part of call->spare that follows its operand: 8 bytes for each padded coefficient, or 2 in little
 * RAM. */
static void *scratch(const wattle_ntru_call *call)
{
    return call->spare + WATTLE_NTRU_OPERAND_(call->set.n) / 2;
}

/* An item for wattle_ntru_close_up. */
WATTLE_INLINE uint32_t item(uint16_t value, uint16_t dropped_before, uint16_t wanted)
{
    return (uint32_t)(dropped_before & wanted) << 16 | (value & wanted);
}

static void compact(wattle_u32 *items, size_t count)
{
    size_t padded = WATTLE_NTRU_UP_(count, 8);

    memset(items + count, 0, (padded + 8 - count) * sizeof *items);
    for (unsigned bit = 0; (count >> bit) != 0; bit++) {
        wattle_ntru_close_up(items, padded, bit);
    }
}

#if WATTLE_NTRU_EXPANDS_
/* One bit for each index of the current factor. */
static size_t seen_words(const wattle_ntru_indices *indices)
{
    return WATTLE_NTRU_UP_(indices->n, NTRU_PAGE_BITS) / 16;
}

/* Mask: a valid index is new to its factor, and is now recorded. */
WATTLE_INLINE uint16_t is_new(const wattle_ntru_indices *indices, uint16_t index, uint16_t valid)
{
    const uint16_t first_of_factor =
        wattle_ct_equal(indices->kept, indices->second) | wattle_ct_equal(indices->kept, indices->third);

    return valid & wattle_ntru_test_and_set((wattle_u32 *)(void *)indices->seen, seen_words(indices) / 16,
                                            index | (2047 & ~valid), (uint16_t)~first_of_factor);
}

/* The offers take all of call->spare, which has room for 3N / 2. When that runs out they are closed up. */
static WATTLE_NOINLINE void make_room(wattle_ntru_indices *indices)
{
    compact(indices->offers, indices->offered);
    indices->offered = indices->full + 1u;
    for (uint16_t i = 0; i < indices->offered; i++) {
        indices->offers[i] &= 0xffff;
    }
}
#else
/* One bit for each index of each factor: 3N bits at most, which N bytes hold with room to round up. */
static size_t seen_words(const wattle_ntru_indices *indices)
{
    size_t bits = indices->second == NTRU_NO_FACTOR ? indices->n : 3u * indices->n;

    return WATTLE_NTRU_UP_(bits, 256) / 16;
}

WATTLE_INLINE uint16_t is_new(const wattle_ntru_indices *indices, uint16_t index, uint16_t valid)
{
    if (indices->second != NTRU_NO_FACTOR) {
        index += indices->n & ~wattle_ct_less(indices->kept, indices->second);
        index += indices->n & ~wattle_ct_less(indices->kept, indices->third);
    }
    return wattle_ntru_mark((wattle_u16 *)indices->seen, seen_words(indices), index, valid);
}
#endif

void wattle_ntru_indices_start(wattle_ntru_call *call, wattle_ntru_indices *indices)
{
    indices->kept = 0;
    indices->offers = WATTLE_NTRU_EXPANDS_ ? (void *)call->spare : scratch(call);
    indices->offered = 0;
    memset(indices->seen, 0, 2 * seen_words(indices));
}

WATTLE_INLINE void offer(wattle_ntru_indices *indices, uint16_t index, uint16_t wanted)
{
#if WATTLE_NTRU_EXPANDS_
    if (indices->offered == indices->n + indices->n / 2 - 16) {
        make_room(indices);
    }
#endif
    wanted &= wattle_ct_less(indices->kept, indices->full + 1u);
    indices->offers[indices->offered] = item(index, (uint16_t)(indices->offered - indices->kept), wanted);
    indices->offered++;
    indices->kept += wanted & 1;
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_indices_offer)
void WATTLE_TWIN(wattle_ntru_indices_offer)(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count)
{
    //@ loop unroll count;
    for (uint16_t i = 0; i < count; i++) {
        uint16_t candidate = wattle_bits_get(bits, indices->width, i);
        uint16_t valid = wattle_ct_less(candidate, indices->limit);
        uint16_t index = wattle_ntru_candidate_index(indices, candidate & valid);

        offer(indices, index, is_new(indices, index, valid));
    }
}
#endif

void wattle_ntru_indices_of_trits(wattle_ntru_indices *indices, const uint8_t *trits, uint8_t value)
{
    //@ loop unroll indices->n;
    for (uint16_t i = 0; i < indices->n; i++) {
        offer(indices, i, wattle_ct_equal(trits[i], value));
    }
}

void wattle_ntru_indices_finish(wattle_ntru_indices *indices)
{
    compact(indices->offers, indices->offered);
    for (uint16_t i = 0; i < indices->full; i++) {
        indices->list[i] = (uint16_t)indices->offers[i];
    }
}

uint16_t wattle_ntru_reject_octets(wattle_ntru_call *call, uint8_t *bytes, uint16_t len)
{
    wattle_u32 *items = scratch(call);
    uint16_t dropped = 0;

    for (uint16_t i = 0; i < len; i++) {
        uint16_t wanted = wattle_ct_less(bytes[i], NTRU_FIVE_TRITS);

        items[i] = item(bytes[i], dropped, wanted);
        dropped += ~wanted & 1;
    }
    compact(items, len);
    for (uint16_t i = 0; i < len; i++) {
        bytes[i] = (uint8_t)items[i];
    }
    return (uint16_t)(len - dropped);
}

void wattle_ntru_place(wattle_ntru_call *call, uint8_t *to, uint8_t offset, uint8_t most, const uint8_t *from,
                       uint8_t len)
{
    uint8_t *moved = scratch(call);
    size_t reach = len;

    memset(moved, 0, len + 256u);
    memcpy(moved, from, len);
    for (unsigned step = 1; step <= most; reach += step, step *= 2) {
        uint8_t moves = wattle_ct_nonzero8(offset & (uint8_t)step);

        for (size_t i = reach; i-- != 0;) {
            moved[i + step] |= moved[i] & moves;
            moved[i] &= (uint8_t)~moves;
        }
    }
    for (size_t i = 0; i < (size_t)most + len; i++) {
        to[i] |= moved[i];
    }
}

#if !WATTLE_NTRU_EXPANDS_
/* Below this size, a split saves less than its additions cost. */
#define SMALLEST_SPLIT 128

/* wattle_ntru_hankel by three half-size products instead of four. `room` has 2 * size coefficients.
 *
 *     | A B | | u |   | B (u + v) + (A - B) u |
 *     | B C | | v | = | B (u + v) + (C - B) v |
 */
static void split_hankel(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights, size_t size,
                         wattle_u16 *room)
{
    size_t half = size / 2;
    wattle_u16 *shared = room + half, *deeper = room + size;

    if (size < SMALLEST_SPLIT || half % 16 != 0) {
        wattle_ntru_hankel(result, row, weights, size);
        return;
    }
    wattle_ntru_sum(room, weights, weights + half, half);
    memset(shared, 0, 2 * half);
    split_hankel(shared, row + half, room, half, deeper);
    for (size_t at = 0; at < size; at += half) {
        wattle_ntru_sum(result + at, result + at, shared, half);
    }
    for (size_t at = 0; at < size; at += half) {
        wattle_ntru_difference(room, row + 2 * at, row + half, size);
        split_hankel(result + at, room, weights + at, half, deeper);
    }
}

void wattle_ntru_factor_product(wattle_ntru_call *call, wattle_u16 *result, wattle_u16 *operand,
                                const wattle_u16 *factor, uint8_t d, uint8_t how)
{
    const uint16_t n = call->set.n;
    const size_t size = WATTLE_NTRU_PADDED_(n);
    wattle_u16 *weights = scratch(call), *starts = weights + size;

    /* operand * x^i starts at N - i in the repeated operand. N <= size - 1, so that fits. */
    if (!(how & NTRU_SAME_OPERAND)) {
        memcpy(operand + n, operand, 2 * (size_t)n);
        memset(operand + 2 * n, 0, 4 * (size - n));
    }
    for (size_t i = 0; i < 2u * d; i++) {
        starts[i] = (uint16_t)(n - factor[i]);
    }
    memset(weights, 0, 2 * size);
    wattle_ntru_add_at(weights, n + 1u, starts, d, 1);
    wattle_ntru_add_at(weights, n + 1u, starts + d, d, 0xffff);
    if (!(how & NTRU_ADD)) {
        memset(result, 0, 2 * size);
    }
    split_hankel(result, operand, weights, size, weights + size);
    wattle_ntru_heartbeat(call);
}
#endif

#endif
