/* The ring product in a single buffer.
 *
 * The other polynomial passes by in public order, and each run of it is added wherever the secret's
 * indices point. Product form needs P2 times a polynomial that already fills the buffer, and gets its room
 * from the five bits that a 16-bit word has to spare. Modulo 2^11, the bits of a coefficient from k upwards
 * affect only the product's bits from k upwards. So the word can hold the product, moved up by five, above
 * the five-bit digit being multiplied and the digits still to come:
 *
 *     pass 1   PPPPP ddddd ......      P product, d this pass's digit, . waiting
 *     pass 2   PPPPPPPPPP ddddd .
 *     pass 3   PPPPPPPPPPP 0000 d
 */
#include "ntru_product.h"
#include "ntru_sparse.h"

#if WATTLE_SECRET_INDEXING

#define RUN        WATTLE_NTRU_SCATTER_RUN_
#define SPARE_BITS 5

#if WATTLE_NEEDS_TWIN(wattle_ntru_take_digits)
void WATTLE_TWIN(wattle_ntru_take_digits)(wattle_u16 *run, wattle_u16 *poly, uint8_t count, uint16_t digit)
{
    for (const wattle_u16 *end = run + count; run != end; poly++) {
        *run++ = (uint16_t)((*poly & digit) << SPARE_BITS);
        *poly &= (uint16_t)~digit;
    }
}
#endif

/* What a pass multiplies: a packed polynomial, or without one, the bits `digit` of call->poly, which go. */
typedef struct {
    const wattle_source *source;
    uint8_t offset;
    uint16_t digit;
} operand;

/* call->poly += factor * from. The RUN coefficients after the first N are zero before and after. */
static void scatter_product(wattle_ntru_call *call, const wattle_u16 *factor, uint8_t d, const operand *from)
{
    const uint16_t n = call->set.n;
    wattle_u16 *poly = call->poly;
    struct {
        wattle_u32 run[RUN / 2];
        wattle_u16 *windows[2 * NTRU_MOST_PAIRS];
    } local;
    wattle_u16 *run = (wattle_u16 *)local.run;

    for (uint8_t left = d, pairs; left != 0; left -= pairs) {
        wattle_u16 **window = local.windows;

        pairs = left < NTRU_MOST_PAIRS ? left : NTRU_MOST_PAIRS;
        for (uint8_t i = 0; i < pairs; i++, factor++) {
            *window++ = poly + factor[0];
            *window++ = poly + factor[d];
        }
        for (uint16_t at = 0; at < n; at += RUN) {
            uint8_t count = (uint8_t)(at + RUN > n ? (unsigned)(n - at) : RUN);

            if (from->source != NULL) {
                wattle_ntru_load(call, run, from->source, from->offset, at, count);
            } else {
                wattle_ntru_take_digits(run, poly + at, count, from->digit);
            }
            wattle_wipe(run + count, 2 * (RUN - count));
            wattle_ntru_scatter(run, local.windows, pairs, count);
            wattle_ntru_advance(local.windows, pairs, RUN, poly, n);
            wattle_ntru_heartbeat(call);
        }
    }
    for (const wattle_u16 *end = poly + RUN; poly != end; poly++) {
        *poly = (uint16_t)(*poly + poly[n]);
        poly[n] = 0;
    }
    wattle_wipe(&local, sizeof local);
}

void wattle_ntru_multiply_in_place(wattle_ntru_call *call, const wattle_source *source, uint8_t offset)
{
    const uint8_t *d = call->set.d;
    const wattle_u16 *factor = call->list, *end = call->poly + call->set.n;
    const operand packed = {source, offset, 0};

    wattle_wipe(call->poly, 2 * (call->set.n + RUN));
    scatter_product(call, factor, d[0], &packed);
    if (!wattle_ntru_product_form(&call->set)) {
        return;
    }
    factor += 2 * d[0];
    for (wattle_u16 *at = call->poly; at != end; at++) {
        *at &= NTRU_Q_MASK;
    }
    for (operand own = {NULL, 0, 0x1f << 6}; own.digit != 0; own.digit >>= SPARE_BITS) {
        scatter_product(call, factor, d[1], &own);
    }
    for (wattle_u16 *at = call->poly; at != end; at++) {
        *at >>= SPARE_BITS;
    }
    scatter_product(call, factor + 2 * d[1], d[2], &packed);
}

#endif
