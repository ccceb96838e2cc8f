#include "ntru_binary.h"

#include "../core/ct.h"

#define TOP (NTRU_LIMB_BITS - 1)

WATTLE_INLINE wattle_limb low_bit_mask(wattle_limb x)
{
    wattle_limb mask;

    x &= 1;
    WATTLE_OPAQUE(x);
    mask = 0 - x;
    WATTLE_OPAQUE(mask);
    return mask;
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_slice)
void WATTLE_TWIN(wattle_ntru_slice)(wattle_limb *out, const wattle_u16 *poly, uint16_t n, uint16_t bit)
{
    wattle_limb limb = 0;

    wattle_wipe(out, NTRU_LIMBS(n) * sizeof *out);
    for (const wattle_u16 *at = poly + n; at != poly;) {
        limb = limb << 1 | (uint16_t)(0u - (*--at & bit)) >> 15;
        if (--n % NTRU_LIMB_BITS == 0) {
            out[n / NTRU_LIMB_BITS] = limb;
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_spread)
void WATTLE_TWIN(wattle_ntru_spread)(wattle_u16 *poly, const wattle_limb *bits, uint16_t n, uint16_t value)
{
    wattle_limb limb = 0;

    for (uint16_t i = 0; i < n; i++, limb >>= 1) {
        if (i % NTRU_LIMB_BITS == 0) {
            limb = *bits++;
        }
        poly[i] = value & (uint16_t)low_bit_mask(limb);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_divsteps)
/* Bernstein and Yang's division steps ("Fast constant-time gcd computation and modular inversion"). They
 * work on reversed polynomials. Leaving out both reversals costs only the factor x^2. Returns delta. */
uint16_t WATTLE_TWIN(wattle_ntru_divsteps)(wattle_limb *f, wattle_limb *g, wattle_limb *v, wattle_limb *r,
                                           uint16_t n)
{
    uint16_t delta = 1;

    for (uint16_t done = 0, left = (uint16_t)(2 * n - 1); left != 0; done++, left--) {
        wattle_limb odd = low_bit_mask(g[0]), swap = odd & low_bit_mask((uint16_t)(0u - delta) >> 15);
        /* Higher bits of f and g cannot reach bit 0 any more, and those of v and r are still zero. */
        size_t falling = (left < n ? left : n) / NTRU_LIMB_BITS + 1;
        size_t rising = (done < n ? done : n) / NTRU_LIMB_BITS + 1;
        wattle_limb carry = 0;

        delta = (uint16_t)((delta ^ swap) - swap + 1);
        for (wattle_limb *fi = f + falling, *gi = g + falling; gi != g;) {
            wattle_limb old_f = *--fi, sum = *--gi ^ (old_f & odd);

            *fi = old_f ^ (sum & swap);
            *gi = sum >> 1 | carry;
            carry = sum << TOP;
        }
        carry = 0;
        for (wattle_limb *vi = v, *ri = r; vi != v + rising; vi++, ri++) {
            wattle_limb raised = *vi << 1 | carry, sum = *ri ^ (raised & odd);

            carry = *vi >> TOP;
            *vi = raised ^ (sum & swap);
            *ri = sum;
        }
    }
    return delta;
}
#endif

uint8_t wattle_ntru_invert(wattle_limb *inverse, wattle_limb *room, uint16_t n)
{
    const size_t limbs = NTRU_LIMBS(n);
    wattle_limb *g = room, *f = g + limbs, *r = f + limbs, *v = inverse;

    wattle_wipe(f, 2 * limbs * sizeof *f);
    wattle_wipe(v, limbs * sizeof *v);
    r[0] = f[0] = 1;
    f[n / NTRU_LIMB_BITS] = (wattle_limb)1 << n % NTRU_LIMB_BITS;

    uint16_t delta = wattle_ntru_divsteps(f, g, v, r, n);
    for (size_t i = n / NTRU_LIMB_BITS, keep = n % NTRU_LIMB_BITS; i < limbs; i++, keep = 0) {
        v[i] &= ((wattle_limb)1 << keep) - 1;
    }
    return (uint8_t)wattle_ct_equal(delta & 0x7fff, 0);
}

/* Bits of a multiplier taken at once: as an index into the multiples of b, or as a mask. */
#define WINDOW (WATTLE_SECRET_INDEXING ? 4u : 1u)

static void shift_up(wattle_limb *out, const wattle_limb *in, size_t limbs)
{
    wattle_limb carry = 0;

    for (const wattle_limb *end = in + limbs; in != end;) {
        wattle_limb limb = *in++;

        *out++ = limb << WINDOW | carry;
        carry = limb >> (NTRU_LIMB_BITS - WINDOW);
    }
}

#if WATTLE_SECRET_INDEXING
/* table[k] = k * b for each polynomial k below x^4. */
static void tabulate(wattle_limb *table, const wattle_limb *b, size_t limbs)
{
    wattle_limb *out = table + limbs;

    wattle_wipe(table, limbs * sizeof *table);
    for (uint8_t k = 1; k < 16; k++) {
        const wattle_limb *half = table + (k / 2) * limbs;
        wattle_limb carry = 0, odd = 0 - (wattle_limb)(k & 1);

        for (size_t i = 0; i < limbs; i++) {
            *out++ = (half[i] << 1 | carry) ^ (b[i] & odd);
            carry = half[i] >> TOP;
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_carryless)
/* product = a * b, in twice their limbs. It may spoil a. */
void WATTLE_TWIN(wattle_ntru_carryless)(wattle_limb *product, wattle_limb *a, const wattle_limb *b,
                                        wattle_limb *room, size_t limbs)
{
#if WATTLE_SECRET_INDEXING
    tabulate(room, b, limbs);
#else
    (void)room;
#endif
    wattle_wipe(product, 2 * limbs * sizeof *product);
    /* The comb method: the top window of every limb of a, then the next. */
    for (uint8_t pass = 0; pass < NTRU_LIMB_BITS / WINDOW; pass++) {
        shift_up(product, product, 2 * limbs);
        for (size_t j = 0; j < limbs; j++) {
            wattle_limb digit = a[j] >> (NTRU_LIMB_BITS - WINDOW);
#if WATTLE_SECRET_INDEXING
            const wattle_limb *row = room + wattle_ct_scale((uint16_t)digit, (uint16_t)limbs);
            const wattle_limb mask = ~(wattle_limb)0;
#else
            const wattle_limb *row = b, mask = low_bit_mask(digit);
#endif
            a[j] <<= WINDOW;
            for (wattle_limb *out = product + j, *end = out + limbs; out != end; out++) {
                *out ^= *row++ & mask;
            }
        }
    }
}
#endif

void wattle_ntru_binary_product(wattle_limb *a, const wattle_limb *b, wattle_limb *room, uint16_t n)
{
    const size_t limbs = NTRU_LIMBS(n), whole = n / NTRU_LIMB_BITS, odd_bits = n % NTRU_LIMB_BITS;
    wattle_limb *product = a + limbs;

    wattle_ntru_carryless(product, a, b, room, limbs);
    /* x^N = 1. N is odd, so neither shift is by a whole limb. */
    for (size_t i = 0; i <= whole; i++) {
        a[i] = product[i] ^ product[whole + i] >> odd_bits ^
               product[whole + i + 1] << (NTRU_LIMB_BITS - odd_bits);
    }
    a[whole] &= ((wattle_limb)1 << odd_bits) - 1;
}
