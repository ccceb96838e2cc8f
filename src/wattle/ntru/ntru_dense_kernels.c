/* The C twins of the kernels in ntru_dense.h, and of wattle_ntru_add_at. */
#include "ntru_dense.h"

#include "ntru_secret.h"

#if !WATTLE_SECRET_INDEXING

#if !WATTLE_NTRU_EXPANDS_
/* Inner loops of this fixed length become vector code on most hosts. */
#define LANES 16

#if WATTLE_NEEDS_TWIN(wattle_ntru_hankel)
void WATTLE_TWIN(wattle_ntru_hankel)(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights,
                                     size_t size)
{
    for (size_t k = 0; k < size; k += LANES) {
        uint16_t sums[LANES] = {0};

        for (size_t j = 0; j < size; j++) {
            for (size_t i = 0; i < LANES; i++) {
                sums[i] = (uint16_t)(sums[i] + (unsigned)row[k + j + i] * weights[j]);
            }
        }
        for (size_t i = 0; i < LANES; i++) {
            result[k + i] = (uint16_t)(result[k + i] + sums[i]);
        }
    }
}
#endif

WATTLE_INLINE void combine(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count, int sign)
{
    for (size_t k = 0; k < count; k += LANES) {
        uint16_t lanes[LANES];

        for (size_t i = 0; i < LANES; i++) {
            lanes[i] = (uint16_t)(sign > 0 ? a[k + i] + b[k + i] : a[k + i] - b[k + i]);
        }
        for (size_t i = 0; i < LANES; i++) {
            out[k + i] = lanes[i];
        }
    }
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_sum)
void WATTLE_TWIN(wattle_ntru_sum)(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count)
{
    combine(out, a, b, count, 1);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_difference)
void WATTLE_TWIN(wattle_ntru_difference)(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b,
                                         size_t count)
{
    combine(out, a, b, count, -1);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_add_at)
void WATTLE_TWIN(wattle_ntru_add_at)(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count,
                                     uint16_t value)
{
    for (uint16_t k = 0; k < n; k += LANES) {
        uint16_t hits[LANES] = {0};

        for (uint16_t j = 0; j < count; j++) {
            uint16_t distance = (uint16_t)(list[j] - k);

            WATTLE_OPAQUE(distance);
            for (uint16_t i = 0; i < LANES; i++) {
                uint16_t apart = (distance ^ i) & 0x7fff;
                hits[i] = (uint16_t)(hits[i] + ((uint16_t)(apart - 1) >> 15));
            }
        }
        for (uint16_t i = 0; i < LANES; i++) {
            poly[k + i] = (uint16_t)(poly[k + i] + (unsigned)hits[i] * value);
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_mark)
uint16_t WATTLE_TWIN(wattle_ntru_mark)(wattle_u16 *bitmap, size_t words, uint16_t key, uint16_t wanted)
{
    uint16_t bit = wanted & 1, old = 0;

    /* Not every processor shifts by a variable amount in constant time. */
    for (unsigned i = 0; i < 4; i++) {
        bit ^= (bit ^ (uint16_t)(bit << (1u << i))) & wattle_ct_sign_mask((uint16_t)(key << (15 - i)));
    }
    for (size_t k = 0; k < words; k++) {
        uint16_t here = bit & wattle_ct_equal((uint16_t)k, key >> 4);

        old |= bitmap[k] & here;
        bitmap[k] |= here;
    }
    return wanted & wattle_ct_equal((old | old >> 8) & 0xff, 0);
}
#endif
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_close_up)
void WATTLE_TWIN(wattle_ntru_close_up)(wattle_u32 *items, size_t count, unsigned bit)
{
    size_t step = (size_t)1 << bit;

    for (size_t i = step; i < count; i++) {
        uint32_t moves = 0u - (items[i] >> (16 + bit) & 1);

        WATTLE_OPAQUE(moves);
        moves &= items[i];
        items[i] ^= moves;
        items[i - step] |= moves;
    }
}
#endif

#endif
