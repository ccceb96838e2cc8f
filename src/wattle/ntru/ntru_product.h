/* Ring products: the secret in call->list times a packed polynomial. */
#ifndef WATTLE_NTRU_PRODUCT_H
#define WATTLE_NTRU_PRODUCT_H

#include "ntru_call.h"

/* call->poly = the product, trimmed. The packed polynomial starts at `offset`
 * in `source`, which is read in an order that does not depend on the secret. */
typedef void wattle_ntru_product(wattle_ntru_call *call, const wattle_source *source, uint8_t offset);

/* The fast way. */
wattle_ntru_product wattle_ntru_multiply;

/* Whether that leaves the packed polynomial unpacked in call->spare. */
WATTLE_INLINE int wattle_ntru_keeps_operand(const wattle_ntru_call *call)
{
    return WATTLE_NTRU_COPIES_ == 1 || !WATTLE_NTRU_IN_STAGES_(wattle_ntru_product_form(&call->set));
}

/* Without call->spare, at about half the speed. Only where a secret may index RAM. */
wattle_ntru_product wattle_ntru_multiply_in_place;

/* Unpack coefficients at .. at + count - 1, where `at` is a multiple of 8 and the end at most N. Writes up to
 * the next multiple of 8. */
void wattle_ntru_load(wattle_ntru_call *call, wattle_u16 *out, const wattle_source *source, uint8_t offset,
                      uint16_t at, uint16_t count);

/* Zero the coefficients from N up to a multiple of 16, so that kernels can take whole groups. */
void wattle_ntru_trim(const wattle_ntru_call *call, wattle_u16 *poly);

/* Pack call->poly, which is trimmed and is destroyed. `out` may be its start. */
void wattle_ntru_store(const wattle_ntru_call *call, uint8_t *out);

#endif
