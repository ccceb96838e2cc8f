/* The product where RAM is scarce and no address may depend on a secret.
 *
 * The secret is first expanded into N small coefficients, so that product form too takes only one dense
 * product. That is a Hankel matrix, the repeated operand, times the reversed secret. It is split as in
 * ntru_dense.c, but in place.
 *
 * call->spare: the operand; its second copy, which is a `workshop` until the secret is expanded; the secret.
 */
#include "ntru_expanded.h"

#include <string.h>

#include "ntru_secret.h"

#if WATTLE_NTRU_EXPANDS_

/* Below this size, a split saves less than its additions cost. */
#define SMALLEST_SPLIT 72

#define ONES UINT32_C(0x01010101)

/* 320 bytes, and a start for each term of the secret, multiplied out. The closest fit in a padded polynomial
 * is ees443ep1's: 298 starts, and 960 bytes. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_u32 plus[NTRU_PAGE_WORDS], minus[NTRU_PAGE_WORDS];
    wattle_u32 counts[NTRU_PAGE_WORDS][8]; /* byte b of counts[k][i] belongs to bit 8b + i of word k */
    wattle_u16 starts[];
} workshop;

/* 2^(index % 32). Not every processor shifts by a variable amount in constant time. */
WATTLE_INLINE uint32_t bit_of(uint16_t index)
{
    uint32_t bit = 1;

    for (unsigned i = 0; i < 5; i++) {
        uint32_t moves = 0 - (uint32_t)(index >> i & 1);

        WATTLE_OPAQUE(moves);
        bit ^= (bit ^ bit << (1u << i)) & moves;
    }
    return bit;
}

/* `bit` if word k of a bitmap holds `index`, or else 0. */
WATTLE_INLINE uint32_t if_in_word(size_t k, uint16_t index, uint32_t bit)
{
    uint32_t here = 0 - (((uint32_t)(k ^ index >> 5) - 1) >> 31);

    WATTLE_OPAQUE(here);
    return bit & here;
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_make_page)
void WATTLE_TWIN(wattle_ntru_make_page)(wattle_u32 *page, const wattle_u16 *list, size_t count, size_t number)
{
    memset(page, 0, NTRU_PAGE_WORDS * sizeof *page);
    for (const wattle_u16 *end = list + count; list != end; list++) {
        const uint16_t index = *list;
        const uint32_t bit = bit_of(index);

        for (size_t k = 0; k < NTRU_PAGE_WORDS; k++) {
            page[k] |= if_in_word(NTRU_PAGE_WORDS * number + k, index, bit);
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_test_and_set)
uint16_t WATTLE_TWIN(wattle_ntru_test_and_set)(wattle_u32 *bitmap, size_t pages, uint16_t index,
                                               uint16_t keep)
{
    const uint32_t bit = bit_of(index), kept = (uint32_t)keep << 16 | keep;
    uint32_t old = 0;

    for (size_t k = 0; k < NTRU_PAGE_WORDS * pages; k++) {
        const uint32_t word = bitmap[k] & kept, here = if_in_word(k, index, bit);

        old |= word & here;
        bitmap[k] = word | here;
    }
    return (uint16_t)~wattle_ct_sign_mask((uint16_t)((0 - old) >> 16));
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_hankel6)
void WATTLE_TWIN(wattle_ntru_hankel6)(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights,
                                      size_t size)
{
    for (const wattle_u16 *end = result + size; result != end; result += 3, row += 3) {
        const wattle_u16 *r = row;
        unsigned s0 = result[0], s1 = result[1], s2 = result[2];

        for (const wattle_u16 *w = weights; w != weights + size; w += 3, r += 3) {
            s0 += (unsigned)r[0] * w[0] + (unsigned)r[1] * w[1] + (unsigned)r[2] * w[2];
            s1 += (unsigned)r[1] * w[0] + (unsigned)r[2] * w[1] + (unsigned)r[3] * w[2];
            s2 += (unsigned)r[2] * w[0] + (unsigned)r[3] * w[1] + (unsigned)r[4] * w[2];
        }
        result[0] = (uint16_t)s0;
        result[1] = (uint16_t)s1;
        result[2] = (uint16_t)s2;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_sum6)
void WATTLE_TWIN(wattle_ntru_sum6)(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count)
{
    for (const wattle_u16 *end = out + count; out != end; out += 3, a += 3, b += 3) {
        out[0] = (uint16_t)(a[0] + b[0]);
        out[1] = (uint16_t)(a[1] + b[1]);
        out[2] = (uint16_t)(a[2] + b[2]);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_difference6)
void WATTLE_TWIN(wattle_ntru_difference6)(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b,
                                          size_t count)
{
    for (const wattle_u16 *end = out + count; out != end; out += 3, a += 3, b += 3) {
        out[0] = (uint16_t)(a[0] - b[0]);
        out[1] = (uint16_t)(a[1] - b[1]);
        out[2] = (uint16_t)(a[2] - b[2]);
    }
}
#endif

void wattle_ntru_add_at(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count, uint16_t value)
{
    wattle_u32 page[NTRU_PAGE_WORDS];

    for (size_t i = 0; i < n; i++) {
        if (i % NTRU_PAGE_BITS == 0) {
            wattle_ntru_make_page(page, list, count, i / NTRU_PAGE_BITS);
        }
        wattle_u32 *word = &page[i / 32 % NTRU_PAGE_WORDS];

        poly[i] = (uint16_t)(poly[i] + (value & wattle_ct_sign_mask((uint16_t)(*word << 15))));
        *word >>= 1;
    }
    wattle_wipe(page, sizeof page);
}

/* List where the operand times x^(shift + index) starts, for `count` indices. Returns the list's end. */
static wattle_u16 *list_starts(wattle_u16 *out, uint16_t n, uint16_t shift, const wattle_u16 *indices,
                               size_t count)
{
    for (const wattle_u16 *end = indices + count; indices != end; indices++) {
        const uint16_t start = (uint16_t)(n - shift - *indices);

        *out++ = (uint16_t)(start + (n & wattle_ct_sign_mask(start)));
    }
    return out;
}

/* Count one page of a row: d starts to add, and then d to subtract. Every count also gains 1, so that none
 * borrows from the next. */
static WATTLE_NOINLINE void count_row(workshop *shop, const wattle_u16 *row, size_t d, size_t page)
{
    wattle_ntru_make_page(shop->plus, row, d, page);
    wattle_ntru_make_page(shop->minus, row + d, d, page);
    for (size_t k = 0; k < NTRU_PAGE_WORDS; k++) {
        const uint32_t plus = shop->plus[k], spared = ~shop->minus[k];
        const uint32_t even = (plus & 0x55 * ONES) + (spared & 0x55 * ONES);
        const uint32_t odd = (plus >> 1 & 0x55 * ONES) + (spared >> 1 & 0x55 * ONES);
        wattle_u32 *counts = shop->counts[k];

        counts[0] += even & 3 * ONES;
        counts[1] += odd & 3 * ONES;
        counts[2] += even >> 2 & 3 * ONES;
        counts[3] += odd >> 2 & 3 * ONES;
        counts[4] += even >> 4 & 3 * ONES;
        counts[5] += odd >> 4 & 3 * ONES;
        counts[6] += even >> 6 & 3 * ONES;
        counts[7] += odd >> 6 & 3 * ONES;
    }
}

/* Write the first `words` words of a page as coefficients, for counts of that many rows. */
static WATTLE_NOINLINE void write_page(wattle_u16 *out, const workshop *shop, size_t words, size_t rows)
{
    for (size_t k = 0; k < words; k++, out += 32 - 8) {
        for (size_t i = 0; i < 8; i++, out++) {
            const uint32_t four = shop->counts[k][i];

            out[0] = (uint16_t)((four & 0xff) - rows);
            out[8] = (uint16_t)((four >> 8 & 0xff) - rows);
            out[16] = (uint16_t)((four >> 16 & 0xff) - rows);
            out[24] = (uint16_t)((four >> 24) - rows);
        }
    }
}

/* weights[start] = the secret's coefficient for the operand from `start` on. A plain secret is one row.
 * Product form has P3 for that, and a row for each term of P1 times P2. */
static WATTLE_NOINLINE void expand(const wattle_ntru_call *call, wattle_u16 *weights, workshop *shop)
{
    const uint16_t n = call->set.n;
    const uint8_t *d = call->set.d;
    const int product_form = wattle_ntru_product_form(&call->set);
    const size_t shifts = product_form ? 2u * d[0] : 0, last_d = product_form ? d[2] : d[0];
    const size_t words = WATTLE_NTRU_PADDED_(n) / 32;
    const wattle_u16 *second = call->list + shifts;
    wattle_u16 *row = shop->starts;

    for (size_t i = 0; i < shifts; i++) {
        const size_t plus_at = i < d[0] ? 0 : d[1];

        row = list_starts(row, n, call->list[i], second + plus_at, d[1]);
        row = list_starts(row, n, call->list[i], second + d[1] - plus_at, d[1]);
    }
    list_starts(row, n, 0, second + 2 * d[1], 2 * last_d);

    for (size_t at = 0; at < words; at += NTRU_PAGE_WORDS) {
        wattle_wipe(shop->counts, sizeof shop->counts);
        row = shop->starts;
        for (size_t i = 0; i < shifts; i++, row += 2 * d[1]) {
            count_row(shop, row, d[1], at / NTRU_PAGE_WORDS);
        }
        count_row(shop, row, last_d, at / NTRU_PAGE_WORDS);
        write_page(weights + 32 * at, shop, words - at < NTRU_PAGE_WORDS ? words - at : NTRU_PAGE_WORDS,
                   shifts + 1);
    }
}

/* wattle_ntru_hankel6 by three half-size products instead of four. The row and the weights are put back.
 *
 *     | A B | | u |   | B (u + v) + (A - B) u |
 *     | B C | | v | = | B (u + v) - (B - C) v |
 */
static void split_hankel(wattle_u16 *result, wattle_u16 *row, wattle_u16 *u, size_t size)
{
    const size_t half = size / 2;
    wattle_u16 *lower = result + half, *v = u + half;

    if (size < SMALLEST_SPLIT || size % 4 != 0) {
        wattle_ntru_hankel6(result, row, u, size);
        return;
    }
    wattle_ntru_difference6(row, row, row + half, 3 * half);
    split_hankel(result, row, u, half);
    wattle_ntru_difference6(lower, result, lower, half);
    split_hankel(lower, row + half, v, half);
    for (wattle_u16 *quarter = row + 3 * half; quarter != row; quarter -= half) {
        wattle_ntru_sum6(quarter - half, quarter - half, quarter, half);
    }
    wattle_ntru_sum6(u, u, v, half);
    split_hankel(result, row + half, u, half);
    wattle_ntru_difference6(u, u, v, half);
    wattle_ntru_difference6(lower, result, lower, half);
}

void wattle_ntru_add_secret_product(wattle_ntru_call *call, wattle_u16 *result)
{
    const size_t n = call->set.n, size = WATTLE_NTRU_PADDED_(n);
    wattle_u16 *operand = call->spare, *weights = operand + 2 * size;

    expand(call, weights, (workshop *)(void *)(operand + size));
    wattle_ntru_heartbeat(call);
    memcpy(operand + n, operand, 2 * n);
    wattle_wipe(operand + 2 * n, 4 * (size - n));
    split_hankel(result, operand, weights, size);
    wattle_ntru_heartbeat(call);
}

#endif
