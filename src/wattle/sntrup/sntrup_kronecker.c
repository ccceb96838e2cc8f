/* The product modulo 3 that goes with sntrup_toom.c. No address depends on a secret.
 *
 * By Kronecker's substitution: with a coefficient in each byte, the integer product of two words is that of
 * their polynomials, and twelve such products add up to at most 192 in a byte. Above that stands one level of
 * Karatsuba's method. For operands a + b X and c + d X, the product is
 *
 *     (1 + X) (a c + b d X) + (b - a) (c - d) X.
 *
 * Scratch memory: both operands, then their product.
 */
#include "../core/bytes.h"
#include "sntrup_ring.h"
#include "sntrup_toom.h"

#if SNTRUP_USES_TOOM

#define ONES UINT32_C(0x01010101)

/* Take each byte to at most 30, as 16 is 1 modulo 3. */
WATTLE_INLINE uint32_t shrink(uint32_t x)
{
    return (x & 15 * ONES) + (x >> 4 & 15 * ONES);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_multiply_words)
/* Without a long multiply, which some processors end early. */
void WATTLE_TWIN(wattle_sntrup_multiply_words)(wattle_u32 *sums, const wattle_u32 *a, const wattle_u32 *b,
                                               uint16_t words)
{
    for (const wattle_u32 *b_end = b + words; b != b_end;) {
        for (size_t i = 0; i < words + 12u; i++) {
            sums[i] = shrink(sums[i]);
        }
        for (const wattle_u32 *twelfth = b + 12; b != twelfth; b++, sums++) {
            const uint32_t y = *b;
            uint32_t above = 0;

            for (size_t i = 0; i < words; i++) {
                const uint32_t x = a[i];

                sums[i] += x * y + above;
                above = (x >> 8) * (y >> 24) + ((x >> 16) * (y >> 8 & 0xffff) >> 8);
            }
            sums[words] += above;
        }
    }
}
#endif

WATTLE_INLINE uint32_t spread_byte(uint32_t x)
{
    x |= x << 12;
    return (x | x << 6) & 3 * ONES;
}

/* The negative of a small polynomial, which only exchanges the digits 0 and 1. The last four bytes come last.
 */
static void spread(wattle_u32 *out, const uint8_t *small, size_t len)
{
    for (size_t at = 0, next = 0; next < len; at = next < len - 4 ? next : len - 4) {
        uint32_t x = wattle_load32_le(small + at);

        x ^= ~x >> 1 & 0x55 * ONES;
        out[at] = spread_byte(x & 0xff);
        out[at + 1] = spread_byte(x >> 8 & 0xff);
        out[at + 2] = spread_byte(x >> 16 & 0xff);
        out[at + 3] = spread_byte(x >> 24);
        next = at + 4;
    }
    out[len - 1] &= 3; /* p is 1 modulo 4 */
}

WATTLE_INLINE uint32_t subtract(uint32_t x, uint32_t y)
{
    x += 3 * ONES - y;
    return (x + ((x + ONES) >> 2 & ONES)) & 3 * ONES;
}

/* Reduce a product modulo x^p - x - 1, and write it as a small polynomial of `len` bytes. */
static void pack_remainder(uint8_t *small, const wattle_u32 *product, size_t len)
{
    uint32_t top = shrink(product[len - 1]) >> 8 << 8; /* from x^p on */

    for (const uint8_t *end = small + len; small != end; product++) {
        const uint32_t next = shrink(product[len]);
        const uint32_t sum = shrink(shrink(*product) + top + (top >> 8 | next << 24) + ONES);

        /* A byte below 20, times 86 / 256, has its digit in the top two bits of its fraction. */
        *small++ = (uint8_t)((sum * 86 >> 6 & 3 * ONES) * 0x01041040 >> 24);
        top = next;
    }
    small[-1] &= 3;
}

/* In its own frame, for the same reason as wattle_sntrup_invert. */
WATTLE_NOINLINE void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b)
{
    const size_t len = sntrup_small_bytes(&call->set);
    const uint16_t half = (uint16_t)(SNTRUP_BLOCKS / 8 * call->set.toom->m);
    wattle_u32 *x = call->scratch, *y = x + 2 * half, *product = y + 2 * half;

    wattle_wipe(x + len, (2 * half - len) * sizeof *x);
    wattle_wipe(y + len, (6 * half - len) * sizeof *y);
    spread(x, a, len);
    spread(y, b, len);
    wattle_sntrup_multiply_words(product, x, y, half);
    wattle_sntrup_multiply_words(product + half, x + half, y + half, half);
    for (size_t i = 0; i < half; i++) {
        wattle_u32 *at = product + i;
        const uint32_t middle = shrink(at[half]), top = shrink(at[2 * half]);

        at[half] = shrink(*at) + middle;
        at[2 * half] = middle + top;
        at[3 * half] = top;
        x[i] = subtract(x[half + i], x[i]);
        y[i] = subtract(y[i], y[half + i]);
    }
    wattle_sntrup_multiply_words(product + half, x, y, half);
    pack_remainder(a, product, len);
}

#endif
