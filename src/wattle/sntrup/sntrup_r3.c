/* Arithmetic modulo 3, bit-sliced: the inverse, and the product where a secret may index RAM. */
#include <string.h>

#include "sntrup_kernels.h"

#define BITS (8 * (unsigned)sizeof(sntrup_bits))

/* Boothby and Bradshaw's six operations. */
WATTLE_INLINE sntrup_trits add(sntrup_trits a, sntrup_trits b)
{
    sntrup_bits u = a.nonzero ^ b.negative, v = a.negative ^ b.nonzero;

    return (sntrup_trits){(u ^ a.negative) | (v ^ b.negative), u & v};
}

WATTLE_INLINE sntrup_trits times(sntrup_trits a, sntrup_trits b)
{
    sntrup_bits nonzero = a.nonzero & b.nonzero;

    return (sntrup_trits){nonzero, (a.negative ^ b.negative) & nonzero};
}

/* The word that starts `bits` into `low` and goes on in `high`. 0 < bits < BITS. */
WATTLE_INLINE sntrup_trits straddle(sntrup_trits low, sntrup_trits high, unsigned bits)
{
    return (sntrup_trits){(sntrup_bits)(low.nonzero >> bits | high.nonzero << (BITS - bits)),
                          (sntrup_bits)(low.negative >> bits | high.negative << (BITS - bits))};
}

/* The lowest coefficient of a word, in every position. */
WATTLE_INLINE sntrup_trits broadcast(sntrup_trits a)
{
    sntrup_bits nonzero = (sntrup_bits)(0 - (a.nonzero & 1)), negative = (sntrup_bits)(0 - (a.negative & 1));

    WATTLE_OPAQUE(nonzero);
    WATTLE_OPAQUE(negative);
    return (sntrup_trits){nonzero, negative};
}

WATTLE_INLINE sntrup_trits choose(sntrup_bits mask, sntrup_trits if_set, sntrup_trits if_clear)
{
    return (sntrup_trits){if_clear.nonzero ^ (mask & (if_set.nonzero ^ if_clear.nonzero)),
                          if_clear.negative ^ (mask & (if_set.negative ^ if_clear.negative))};
}

/* Coefficient i, in the lowest position. */
static sntrup_trits coefficient(const sntrup_trits *words, uint16_t i)
{
    return (sntrup_trits){words[i / BITS].nonzero >> i % BITS, words[i / BITS].negative >> i % BITS};
}

/* Set coefficient i, which was zero, to digit - 1. */
static void set_digit(sntrup_trits *words, uint16_t i, uint8_t digit)
{
    words[i / BITS].nonzero |= (sntrup_bits)((sntrup_bits)(~digit & 1) << i % BITS);
    words[i / BITS].negative |= (sntrup_bits)((sntrup_bits)(~(digit | digit >> 1) & 1) << i % BITS);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_invert3)
/* Scratch memory: p digits, padded to a word, then f, g, v and r with every polynomial reversed. Throughout,
 * v and r are what `a` must be multiplied by to give f and g. */
uint8_t WATTLE_TWIN(wattle_sntrup_invert3)(const sntrup_call *call, uint8_t *inverse, const uint8_t *a)
{
    const uint16_t p = call->set.p, words = p / BITS + 1;
    const sntrup_trits zero = {0, 0};
    wattle_u16 *digits = call->scratch;
    sntrup_trits *f = (sntrup_trits *)(void *)(digits + p + 3), *g = f + words, *v = g + words,
                 *r = v + words;
    uint16_t delta = 1;

    memset(f, 0, 4 * (size_t)words * sizeof *f);
    set_digit(f, 0, 2);
    set_digit(f, p - 1, 0);
    set_digit(f, p, 0);
    set_digit(r, 0, 2);
    wattle_sntrup_small_unpack(digits, a, p);
    for (uint16_t i = 0; i < p; i++) {
        set_digit(g, p - 1 - i, (uint8_t)digits[i]);
    }

    for (uint16_t done = 0, left = 2 * p - 1; left != 0; done++, left--) {
        /* g + factor * f has no constant term. */
        sntrup_trits factor = times(broadcast(f[0]), broadcast(g[0]));
        uint16_t swap16 = sntrup_divstep_swap(&delta, (uint16_t)(0 - (g[0].nonzero & 1)));
        sntrup_bits swap = (sntrup_bits)(0 - (sntrup_bits)(swap16 & 1));
        sntrup_trits carry = zero;

        WATTLE_OPAQUE(swap);
        factor.negative ^= factor.nonzero;
        /* Only `left` coefficients of f and g still matter, and v and r have only done + 1. */
        for (uint16_t i = left < p ? left / BITS + 1 : words; i-- != 0;) {
            sntrup_trits sum = add(g[i], times(f[i], factor));
            f[i] = choose(swap, g[i], f[i]);
            g[i] = straddle(sum, carry, 1);
            carry = sum;
        }
        carry = zero;
        for (uint16_t i = 0, end = done < p ? done / BITS + 1 : words; i < end; i++) {
            sntrup_trits shifted = straddle(carry, v[i], BITS - 1);
            carry = v[i];
            v[i] = choose(swap, r[i], shifted);
            r[i] = add(r[i], times(shifted, factor));
        }
    }

    for (uint16_t i = 0; i < p; i++) {
        sntrup_trits x = times(coefficient(v, p - 1 - i), f[0]);
        digits[i] = (uint16_t)(1 + (x.nonzero & 1) - 2 * (x.negative & 1));
    }
    wattle_sntrup_small_pack(inverse, digits, p);
    return (uint8_t)wattle_ct_equal(delta & 0x7fff, 0);
}
#endif

#if WATTLE_SECRET_INDEXING

#if WATTLE_NEEDS_TWIN(wattle_sntrup_add_rows)
void WATTLE_TWIN(wattle_sntrup_add_rows)(sntrup_trits *sum, const sntrup_trits *a, const sntrup_trits *b,
                                         uint8_t count)
{
    for (uint8_t i = 0; i < count; i++) {
        sum[i] = add(add(sum[i], a[i]), b[i]);
    }
}
#endif

/* Byte i of a small polynomial, with zero coefficients beyond the last. */
WATTLE_INLINE uint8_t padded_byte(const uint8_t *small, uint16_t i, uint16_t last)
{
    return i < last ? small[i] : i == last ? sntrup_last_byte(small[i]) : SNTRUP_FOUR_ZEROS;
}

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

static void slice(sntrup_trits *out, uint8_t words, const uint8_t *small, uint16_t last)
{
    for (uint16_t i = 0; words != 0; words--) {
        sntrup_trits word = {0, 0};
        for (uint8_t left = BITS / 4; left != 0; left--) {
            uint8_t digits = padded_byte(small, i++, last), nonzero = ~digits & 0x55;
            word = straddle(word, (sntrup_trits){gather(nonzero), gather(nonzero & ~(digits >> 1))}, 4);
        }
        *out++ = word;
    }
}

/* Reduce a product modulo x^p - x - 1, and write it as a small polynomial. */
static void fold(uint8_t *small, const sntrup_trits *product, uint16_t p)
{
    const sntrup_trits *top = product + p / BITS;
    sntrup_trits previous = {0, 0};

    for (uint16_t left = WATTLE_SNTRUP_SMALL_(p); left != 0; top++) {
        sntrup_trits high = straddle(top[0], top[1], p % BITS);
        sntrup_trits word = add(add(*product++, high), straddle(previous, high, BITS - 1));

        previous = high;
        for (uint8_t i = 0; i < BITS / 4 && left != 0; i++, left--) {
            *small++ =
                (uint8_t)(SNTRUP_FOUR_ZEROS + spread(word.nonzero & 15) - 2 * spread(word.negative & 15));
            word = straddle(word, word, 4);
        }
    }
    small[-1] &= 3;
}

/* A comb with windows of two coefficients. Row d0 + 3 d1 of the table is a * (d0 - 1 + (d1 - 1) x).
 *
 * Scratch memory: nine rows with a zero word on either side of each, then the product. */
void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b)
{
    const uint16_t p = call->set.p, last = p / 4;
    const uint8_t words = (uint8_t)(p / BITS + 1), stride = words + 1;
    sntrup_trits *table = (sntrup_trits *)call->scratch + 1, *product = table + 9 * stride;

    wattle_wipe(call->scratch, (11 * (size_t)stride + 1) * sizeof *table);
    slice(table + 5 * stride, words, a, last);
    for (sntrup_trits *at = table + 5 * stride, *end = at + words; at != end; at++) {
        at[2 * stride] = straddle(at[-1], at[0], BITS - 1);
        at[3 * stride] = add(at[2 * stride], at[0]);
        at[stride] = add(at[3 * stride], at[0]);
    }
    for (uint8_t row = 0; row < 4; row++) {
        const sntrup_trits *from = table + (8 - row) * stride;
        for (sntrup_trits *at = table + row * stride, *end = at + words; at != end; from++) {
            *at++ = (sntrup_trits){from->nonzero, from->negative ^ from->nonzero};
        }
    }

    for (uint8_t window = BITS / 2; window-- != 0;) {
        for (sntrup_trits *at = product + 2 * words; window != BITS / 2 - 1 && at-- != product;) {
            *at = straddle(at[-1], *at, BITS - 2);
        }
        for (uint8_t word = 0; word < words; word += 2) {
            const sntrup_trits *rows[2];
            for (uint8_t k = 0; k < 2; k++) {
                uint8_t digits = padded_byte(b, (uint16_t)((word + k) * (BITS / 4) + window / 2), last);
                digits = window % 2 == 0 ? digits & 15 : digits >> 4;
                rows[k] = table + wattle_ct_scale((uint8_t)(digits - (digits >> 2)), stride);
            }
            wattle_sntrup_add_rows(product + word, rows[0], rows[1] - 1, stride);
        }
    }
    fold(a, product, p);
}

#endif
