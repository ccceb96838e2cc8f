/* The product modulo 3 where a secret may index RAM: the comb of sntrup_comb.c, on bit-sliced words.
 *
 * A table holds a few words of the first operand times all 81 patterns of four coefficients, and each byte of
 * the second operand is such a pattern. A word spans several of those bytes, so they are stored in lanes, by
 * their place in it. Each lane has its own sums, which are shifted into place at the end.
 *
 * Scratch memory: the table; its block; the first operand, after a zero word and padded to whole rows; the
 * lanes of sums; the lanes of patterns.
 */
#include "sntrup_kernels.h"

#if SNTRUP_USES_COMB

#define LANES (SNTRUP_BITS / 4)

WATTLE_STATIC_ASSERT(trits_are_laid_out_for_assembly,
                     sizeof(sntrup_row3) == SNTRUP_ROW_BYTES && offsetof(sntrup_trits, nonzero) == 0);

#if WATTLE_NEEDS_TWIN(wattle_sntrup_tabulate3)
void WATTLE_TWIN(wattle_sntrup_tabulate3)(sntrup_row3 *table, const sntrup_trits *block)
{
    const int row = SNTRUP_ROW_WORDS;

    for (int column = 0; column < row; column++) {
        sntrup_trits *up = (sntrup_trits *)table + SNTRUP_ZERO_PATTERN * row + column, *down = up;

        *up = (sntrup_trits){0, 0};
        for (uint8_t k = 0; k < 4; k++) {
            const sntrup_trits term = *block++;

            for (const sntrup_trits *from = down, *end = up; from <= end; from += row) {
                sntrup_trits sum = sntrup_add(*from, term);
                up += row, down -= row;
                up->nonzero = down->nonzero = sum.nonzero;
                up->negative = sum.negative;
                down->negative = sum.negative ^ sum.nonzero;
            }
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_add_rows3)
void WATTLE_TWIN(wattle_sntrup_add_rows3)(sntrup_trits *sums, const uint8_t *patterns, uint8_t steps,
                                          const void *table)
{
    for (; steps != 0; steps--, sums++) {
        const sntrup_trits *row = (const sntrup_trits *)table + *patterns++ * SNTRUP_ROW_WORDS;

        for (uint8_t g = 0; g < SNTRUP_ROW_WORDS; g++) {
            sums[g] = sntrup_add(sums[g], row[g]);
        }
    }
}
#endif

/* Bits 0, 2, 4 and 6 of a byte as a nibble, and back. */
static uint8_t gather(uint8_t x)
{
    x = (x | x >> 1) & 0x33;
    return (x | x >> 2) & 0x0f;
}

static uint8_t spread(uint8_t x)
{
    x = (x | x << 2) & 0x33;
    return (x | x << 1) & 0x55;
}

static WATTLE_NOINLINE void slice(sntrup_trits *out, uint8_t words, const uint8_t *small, uint16_t last)
{
    for (uint16_t i = 0; words != 0; words--) {
        sntrup_trits word = {0, 0};
        for (uint8_t left = LANES; left != 0; left--) {
            uint8_t digits = sntrup_padded_byte(small, i++, last), nonzero = ~digits & 0x55;
            word =
                sntrup_straddle(word, (sntrup_trits){gather(nonzero), gather(nonzero & ~(digits >> 1))}, 4);
        }
        *out++ = word;
    }
}

/* Reduce a product modulo x^p - x - 1, and write it as a small polynomial. */
static WATTLE_NOINLINE void fold(uint8_t *small, const sntrup_trits *product, uint16_t p)
{
    const sntrup_trits *top = product + p / SNTRUP_BITS;
    sntrup_trits previous = {0, 0};

    for (uint16_t left = WATTLE_SNTRUP_SMALL_(p); left != 0; top++) {
        sntrup_trits high = sntrup_straddle(top[0], top[1], p % SNTRUP_BITS);
        sntrup_trits word =
            sntrup_add(sntrup_add(*product++, high), sntrup_straddle(previous, high, SNTRUP_BITS - 1));

        previous = high;
        for (uint8_t i = 0; i < LANES && left != 0; i++, left--) {
            *small++ =
                (uint8_t)(SNTRUP_FOUR_ZEROS + spread(word.nonzero & 15) - 2 * spread(word.negative & 15));
            word = sntrup_straddle(word, word, 4);
        }
    }
    small[-1] &= 3;
}

/* Read each byte's four digits in base 3, in place of base 4. */
static WATTLE_NOINLINE void make_patterns(uint8_t *patterns, uint8_t words, const uint8_t *small,
                                          uint16_t last)
{
    for (uint8_t lane = 0; lane < LANES; lane++) {
        for (uint16_t i = lane; i < words * LANES; i += LANES) {
            uint8_t pairs = sntrup_padded_byte(small, i, last);

            pairs -= pairs >> 2 & 0x33;
            *patterns++ = (uint8_t)(pairs - wattle_ct_scale(pairs >> 4, 16 - 9));
        }
    }
}

/* block[4g + k] = word g of x^k a, where a[-1] holds the coefficients below. */
static WATTLE_NOINLINE void make_block(sntrup_trits *block, const sntrup_trits *a)
{
    for (const sntrup_trits *end = a + SNTRUP_ROW_WORDS; a != end; a++) {
        sntrup_trits below = a[-1], word = a[0];

        for (uint8_t k = 0; k < 4; k++) {
            *block++ = word;
            word = sntrup_straddle(below, word, SNTRUP_BITS - 1);
            below = sntrup_straddle(below, below, SNTRUP_BITS - 1);
        }
    }
}

/* Add x^4 times each lane to the one before it, which leaves the product in the first. */
static WATTLE_NOINLINE void merge_lanes(sntrup_trits *sums, uint16_t stride)
{
    const sntrup_trits *from = sums + LANES * stride;

    for (sntrup_trits *to = sums + (LANES - 1) * stride; to != sums;) {
        to--, from--;
        /* Below a lane lies the last word of another, which is zero. */
        *to = sntrup_add(*to, sntrup_straddle(from[-1], from[0], SNTRUP_BITS - 4));
    }
}

/* In its own frame, for the same reason as wattle_sntrup_invert. */
WATTLE_NOINLINE void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b)
{
    const uint16_t p = call->set.p;
    const uint8_t words = (uint8_t)(p / SNTRUP_BITS + 1);
    const uint8_t padded = (uint8_t)WATTLE_SNTRUP_ROUND_UP_(words, SNTRUP_ROW_WORDS);
    const uint16_t stride = (uint16_t)(padded + words + 1);
    sntrup_row3 *table = call->scratch;
    sntrup_trits *block = (sntrup_trits *)(table + SNTRUP_PATTERNS);
    sntrup_trits *sliced = block + 4 * SNTRUP_ROW_WORDS + 1, *sums = sliced + padded;
    uint8_t *patterns = (uint8_t *)(sums + LANES * stride);

    wattle_wipe(block, (size_t)(patterns - (uint8_t *)block));
    slice(sliced, words, a, p / 4);
    make_patterns(patterns, words, b, p / 4);
    for (uint8_t at = 0; at < words; at += SNTRUP_ROW_WORDS) {
        make_block(block, sliced + at);
        wattle_sntrup_tabulate3(table, block);
        for (uint8_t lane = 0; lane < LANES; lane++) {
            wattle_sntrup_add_rows3(sums + lane * stride + at, patterns + lane * words, words, table);
        }
    }
    merge_lanes(sums, stride);
    fold(a, sums, p);
}

#endif
