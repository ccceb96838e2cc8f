/* The C twins of the kernels in ntru_sparse.h. */
#include "ntru_sparse.h"

#include "../core/ct.h"

#if WATTLE_SECRET_INDEXING
#if WATTLE_NEEDS_TWIN(wattle_ntru_repeat)
void WATTLE_TWIN(wattle_ntru_repeat)(wattle_u16 *poly, uint16_t n, uint16_t count)
{
    for (uint16_t i = 0; i < count; i++) {
        poly[n + i] = poly[i];
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_gather)
/* Where operand * x^index starts: an even offset if there are two copies to choose from. */
WATTLE_INLINE uint16_t rotation_start(uint16_t n, uint16_t index)
{
    uint16_t start = (uint16_t)(n - index);

    if (WATTLE_NTRU_COPIES_ == 2) {
        start = (uint16_t)(start + (n & wattle_ct_sign_mask((uint16_t)(start << 15))));
    }
    return start;
}

static void gather_run(wattle_u16 *result, wattle_u16 *const *windows, uint8_t pairs, uint8_t count,
                       uint8_t add)
{
    wattle_u16 *const *end = windows + 2 * pairs;

    for (uint8_t k = 0; k < count; k += 4, result += 4) {
        unsigned s0 = 0, s1 = 0, s2 = 0, s3 = 0;

        if (add) {
            s0 = result[0];
            s1 = result[1];
            s2 = result[2];
            s3 = result[3];
        }
        for (wattle_u16 *const *window = windows; window != end; window += 2) {
            const wattle_u16 *plus = window[0] + k, *minus = window[1] + k;

            s0 += (unsigned)plus[0] - minus[0];
            s1 += (unsigned)plus[1] - minus[1];
            s2 += (unsigned)plus[2] - minus[2];
            s3 += (unsigned)plus[3] - minus[3];
        }
        result[0] = s0 & NTRU_Q_MASK;
        result[1] = s1 & NTRU_Q_MASK;
        result[2] = s2 & NTRU_Q_MASK;
        result[3] = s3 & NTRU_Q_MASK;
    }
}

void WATTLE_TWIN(wattle_ntru_gather)(wattle_u16 *result, wattle_u16 *operand, uint16_t n,
                                     const wattle_u16 *indices, uint8_t d, uint8_t pairs, uint8_t add)
{
    wattle_u16 *windows[2 * NTRU_MOST_PAIRS], **window = windows;
    uint16_t left = n;

    for (uint8_t i = 0; i < pairs; i++) {
        *window++ = operand + rotation_start(n, indices[i]);
        *window++ = operand + rotation_start(n, indices[d + i]);
    }
    for (; left > NTRU_GATHER_RUN; left -= NTRU_GATHER_RUN, result += NTRU_GATHER_RUN) {
        gather_run(result, windows, pairs, NTRU_GATHER_RUN, add);
        wattle_ntru_advance(windows, pairs, NTRU_GATHER_RUN, operand, (uint16_t)(WATTLE_NTRU_COPIES_ * n));
    }
    gather_run(result, windows, pairs, (uint8_t)left, add);
    wattle_wipe((void *)windows, sizeof windows);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_scatter)
void WATTLE_TWIN(wattle_ntru_scatter)(const wattle_u16 *run, wattle_u16 *const *windows, uint8_t pairs,
                                      uint8_t count)
{
    for (; pairs != 0; pairs--, windows += 2) {
        wattle_u16 *plus = windows[0], *minus = windows[1];

        for (uint8_t k = 0; k < count; k++) {
            uint16_t term = run[k];

            plus[k] = (uint16_t)(plus[k] + term);
            minus[k] = (uint16_t)(minus[k] - term);
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_advance)
void WATTLE_TWIN(wattle_ntru_advance)(wattle_u16 **windows, uint8_t pairs, uint8_t step, wattle_u16 *poly,
                                      uint16_t period)
{
    for (wattle_u16 **end = windows + 2 * pairs; windows != end; windows++) {
        uint16_t wrapped = (uint16_t)(*windows - poly + step - period);

        *windows = poly + (uint16_t)(wrapped + (period & wattle_ct_sign_mask(wrapped)));
    }
}
#endif
#endif
