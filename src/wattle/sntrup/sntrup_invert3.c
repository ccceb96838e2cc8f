/* The inverse modulo 3, by division steps on bit-sliced polynomials. */
#include <string.h>

#include "sntrup_kernels.h"

WATTLE_INLINE sntrup_trits times(sntrup_trits a, sntrup_trits b)
{
    sntrup_bits nonzero = a.nonzero & b.nonzero;

    return (sntrup_trits){nonzero, (a.negative ^ b.negative) & nonzero};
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
    return (sntrup_trits){words[i / SNTRUP_BITS].nonzero >> i % SNTRUP_BITS,
                          words[i / SNTRUP_BITS].negative >> i % SNTRUP_BITS};
}

/* Set coefficient i, which was zero, to digit - 1. */
static void set_digit(sntrup_trits *words, uint16_t i, uint8_t digit)
{
    words[i / SNTRUP_BITS].nonzero |= (sntrup_bits)((sntrup_bits)(~digit & 1) << i % SNTRUP_BITS);
    words[i / SNTRUP_BITS].negative |=
        (sntrup_bits)((sntrup_bits)(~(digit | digit >> 1) & 1) << i % SNTRUP_BITS);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_invert3)
/* Scratch memory: p digits, padded to a word, then f, g, v and r with every polynomial reversed. Throughout,
 * v and r are what `a` must be multiplied by to give f and g. */
uint8_t WATTLE_TWIN(wattle_sntrup_invert3)(const sntrup_call *call, uint8_t *inverse, const uint8_t *a)
{
    const uint16_t p = call->set.p, words = p / SNTRUP_BITS + 1;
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
        for (uint16_t i = left < p ? left / SNTRUP_BITS + 1 : words; i-- != 0;) {
            sntrup_trits sum = sntrup_add(g[i], times(f[i], factor));
            f[i] = choose(swap, g[i], f[i]);
            g[i] = sntrup_straddle(sum, carry, 1);
            carry = sum;
        }
        carry = zero;
        for (uint16_t i = 0, end = done < p ? done / SNTRUP_BITS + 1 : words; i < end; i++) {
            sntrup_trits shifted = sntrup_straddle(carry, v[i], SNTRUP_BITS - 1);
            carry = v[i];
            v[i] = choose(swap, r[i], shifted);
            r[i] = sntrup_add(r[i], times(shifted, factor));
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
