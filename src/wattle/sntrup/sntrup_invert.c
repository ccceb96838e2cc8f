/* The inverse modulo q, by division steps on reversed polynomials.
 *
 * Scratch memory: a spare word, then the rows v, r, f and g, each padded with zeros. v and r are what the
 * input must be multiplied by to give f and g; they are stored back to front, so that every shift is
 * downwards and the result comes out in order.
 */
#include <string.h>

#include "sntrup_kernels.h"

WATTLE_STATIC_ASSERT(step_is_laid_out_for_assembly,
                     offsetof(sntrup_divstep, swap) == SNTRUP_AT_STEP_SWAP &&
                         offsetof(sntrup_divstep, x_factor) == SNTRUP_AT_STEP_X_FACTOR &&
                         offsetof(sntrup_divstep, y_factor) == SNTRUP_AT_STEP_X_FACTOR + 2 &&
                         offsetof(sntrup_divstep, q) == SNTRUP_AT_STEP_Q &&
                         offsetof(sntrup_divstep, minus_q_inverse) == SNTRUP_AT_STEP_MINUS_Q_INVERSE);

#if WATTLE_NO_MULTIPLIER
/* x if `bits` is odd, else 0. */
WATTLE_INLINE uint16_t if_odd(uint16_t bits, uint16_t x)
{
    uint8_t mask = wattle_ct_nonzero8(bits & 1);

    return x & (uint16_t)((uint16_t)mask << 8 | mask);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_eliminate)
/* Without a multiplier: Montgomery's method a bit at a time, for y_factor = 1. The sum stays below 5q. */
void WATTLE_TWIN(wattle_sntrup_eliminate)(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x,
                                          const wattle_u16 *y, uint16_t count, const sntrup_divstep *step)
{
    const uint16_t factor = step->x_factor, q = step->q, swap = step->swap;

    while (count-- != 0) {
        uint16_t bits = *x++, sum = *y++;

        *x_out++ = bits ^ ((bits ^ sum) & swap);
        for (uint8_t left = 16; left != 0; left--, bits >>= 1) {
            sum += if_odd(bits, factor);
            sum = (sum + if_odd(sum, q)) >> 1;
        }
        *y_out++ = sum;
    }
}
#endif
#else
/* Coefficients taken at once, so that compilers can use vectors. */
#define RUN (WATTLE_SECRET_INDEXING ? 1 : 8)

#if WATTLE_NEEDS_TWIN(wattle_sntrup_eliminate)
void WATTLE_TWIN(wattle_sntrup_eliminate)(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x,
                                          const wattle_u16 *y, uint16_t count, const sntrup_divstep *step)
{
    const sntrup_multiplier s = sntrup_multiplier_of(step->x_factor, step),
                            t = sntrup_multiplier_of(step->y_factor, step);
    const uint16_t q = step->q, swap = step->swap;

    for (size_t i = 0; i < count; i += RUN) {
        uint16_t a[RUN], b[RUN];

        memcpy(a, x + i, sizeof a);
        memcpy(b, y + i, sizeof b);
        for (int k = 0; k < RUN; k++) {
            uint16_t quotient = (uint16_t)(wattle_ct_widen(a[k], s.ratio) >> 16) +
                                (uint16_t)(wattle_ct_widen(b[k], t.ratio) >> 16);
            uint16_t sum = (uint16_t)(wattle_ct_widen(a[k], s.scalar) + wattle_ct_widen(b[k], t.scalar));

            a[k] ^= (a[k] ^ b[k]) & swap;
            b[k] = (uint16_t)(sum - wattle_ct_scale(quotient, q));
        }
        memcpy(x_out + i, a, sizeof a);
        memcpy(y_out + i, b, sizeof b);
    }
}
#endif
#endif

/* x modulo q, for x < 3q. */
static uint16_t canonical(uint16_t x, uint16_t q)
{
    return sntrup_reduce_once(sntrup_reduce_once(x, 2 * q), q);
}

/* a * b / 2^16 modulo q, below q, for a < 3q and b < q. */
static uint16_t product(const wattle_sntrup_set *set, uint16_t a, uint16_t b)
{
    uint32_t x = wattle_ct_widen(a, b);
    uint16_t multiple = wattle_ct_scale((uint16_t)x, set->minus_q_inverse);

    return sntrup_reduce_once((uint16_t)((x + wattle_ct_widen(multiple, set->q)) >> 16), set->q);
}

/* 2^16 / x modulo q, by Fermat's theorem. q - 2 has 13 bits in every set. */
static uint16_t scalar_inverse(const wattle_sntrup_set *set, uint16_t x)
{
    uint16_t power = x;

    for (uint16_t bit = 1 << 11; bit != 0; bit >>= 1) {
        power = product(set, power, power);
        if ((set->q - 2) & bit) {
            power = product(set, power, x);
        }
    }
    return product(set, power, 1);
}

/* In its own frame, which the later steps overwrite: link-time inlining would leave its spills in the
 * caller's. */
WATTLE_NOINLINE void wattle_sntrup_invert(const sntrup_call *call, const uint8_t *small)
{
    const wattle_sntrup_set *set = &call->set;
    const uint16_t p = set->p, q = set->q, row = WATTLE_SNTRUP_ROW_(p);
    wattle_u16 *values = call->scratch, *v = values + 1, *r = v + row, *f = r + row, *g = f + row;
    sntrup_divstep step = {0, 0, 0, q, set->minus_q_inverse};
    uint16_t delta = 1;

    memset(v, 0, 4 * (size_t)row * sizeof *v);
    r[p] = f[0] = 1;
    f[p - 1] = f[p] = q - 1;
    wattle_sntrup_small_unpack(v, small, p);
    for (uint16_t i = 0; i < p; i++) {
        g[p - 1 - i] = (uint16_t)(q - 1 + v[i]);
        v[i] = 0;
    }

    for (uint16_t done = 0, left = 2 * p - 1; left != 0; done++, left--) {
        uint16_t f0 = canonical(f[0], q), g0 = canonical(g[0], q);
        uint16_t lowest = done < p ? p - done : 1;

        step.swap = sntrup_divstep_swap(&delta, wattle_ct_less(0, g0));
#if WATTLE_SECRET_INDEXING
        /* On the small chips one scalar inverse costs far less than a second product for each coefficient. */
        step.x_factor = product(set, g0, scalar_inverse(set, q - f0));
        step.y_factor = 1;
#else
        step.x_factor = g0;
        step.y_factor = q - f0;
#endif

        /* Only `left` coefficients of f and g still matter, and v and r have only done + 1. The zero just
         * beyond each row takes part, and is shifted in. */
        wattle_sntrup_eliminate(f, g - 1, f, g, left < p + 2 ? left : p + 2, &step);
        wattle_sntrup_eliminate(v + lowest - 1, r + lowest, v + lowest, r + lowest, p + 2 - lowest, &step);
    }
    wattle_wipe(&step, sizeof step);

    uint16_t scale = scalar_inverse(set, canonical(wattle_ct_scale(canonical(f[0], q), 3), q));
    for (uint16_t i = 0; i < p; i++) {
        values[i] = sntrup_reduce_once(product(set, v[i], scale) + q / 2, q);
    }
}
