/* Products and remainders of secret numbers, without a branch or a division. */
#ifndef WATTLE_SNTRUP_ARITH_H
#define WATTLE_SNTRUP_ARITH_H

#include "../core/ct.h"

/* x modulo m, for x < 2m < 2^16. */
WATTLE_INLINE uint16_t sntrup_reduce_once(uint16_t x, uint16_t m)
{
    x = (uint16_t)(x - m);
    return (uint16_t)(x + (m & wattle_ct_sign_mask(x)));
}

/* Over 2^16, this exceeds 1/3 by 1 / (3 * 2^15). */
#define SNTRUP_ONE_THIRD 21846

/* floor(x / 3), for x < 2^15. */
WATTLE_INLINE uint16_t sntrup_third(uint16_t x)
{
    return (uint16_t)(wattle_ct_widen(x, SNTRUP_ONE_THIRD) >> 16);
}

/* x modulo q, for x < 2^26 and reciprocal = floor(2^28 / q).
 * The quotient loses less than 2^10 / q + x / 2^28 < 1. */
WATTLE_INLINE uint16_t sntrup_reduce(uint32_t x, uint16_t q, uint16_t reciprocal)
{
    return sntrup_reduce_once((uint16_t)(x - ((x >> 10) * reciprocal >> 18) * q), q);
}

#endif
