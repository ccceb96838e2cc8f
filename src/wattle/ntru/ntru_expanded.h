/* Kernels of ntru_expanded.c. All data may be secret, and is word-aligned but for lists. */
#ifndef WATTLE_NTRU_EXPANDED_H
#define WATTLE_NTRU_EXPANDED_H

#include "../core/compiler.h"

/* As wattle_ntru_hankel, wattle_ntru_sum and wattle_ntru_difference, for positive multiples of 6. The row has
 * 2 * size entries. `out` may be a or b, or lie below both. */
void wattle_ntru_hankel6(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights, size_t size);
void wattle_ntru_sum6(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_difference6(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);

/* A bitmap is handled in pages of 8 words. Bit i of word k stands for the index 32k + i. */
#define NTRU_PAGE_WORDS 8
#define NTRU_PAGE_BITS  (32 * NTRU_PAGE_WORDS)

/* page = page `number` of the bitmap of `count` >= 1 distinct indices below 2048. */
void wattle_ntru_make_page(wattle_u32 *page, const wattle_u16 *list, size_t count, size_t number);

/* Clear a bitmap of `pages` >= 1 pages unless the mask `keep` is set, and then set the bit of `index`.
 * Returns the mask: it was clear. An index of 2047 lies beyond every bitmap, and sets nothing. */
uint16_t wattle_ntru_test_and_set(wattle_u32 *bitmap, size_t pages, uint16_t index, uint16_t keep);

#endif
