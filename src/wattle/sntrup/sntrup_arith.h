/* Products and remainders of secret numbers, without a branch or a division. */
#ifndef WATTLE_SNTRUP_ARITH_H
#define WATTLE_SNTRUP_ARITH_H

#include "../core/ct.h"

/* a * b. On AVR the compiler's routine is slow, and branches where there is no MUL. */
WATTLE_INLINE uint32_t sntrup_widen(uint16_t a, uint16_t b)
{
#if defined(__AVR_HAVE_MUL__)
    uint32_t product;
    __asm__("mul %A1, %A2\n\tmovw %A0, r0\n\t"
            "mul %B1, %B2\n\tmovw %C0, r0\n\t"
            "mul %A1, %B2\n\tadd %B0, r0\n\tadc %C0, r1\n\tclr r1\n\tadc %D0, r1\n\t"
            "mul %B1, %A2\n\tadd %B0, r0\n\tadc %C0, r1\n\tclr r1\n\tadc %D0, r1"
            : "=&r"(product)
            : "r"(a), "r"(b));
    return product;
#elif defined(__AVR__)
    uint32_t product = 0;
    for (uint8_t bit = 0; bit < 16; bit++, b <<= 1) {
        product = 2 * product + (a & wattle_ct_sign_mask(b));
    }
    return product;
#else
    return (uint32_t)a * b;
#endif
}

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
    return (uint16_t)(sntrup_widen(x, SNTRUP_ONE_THIRD) >> 16);
}

/* x modulo q, for x < 2^26 and reciprocal = floor(2^28 / q).
 * The quotient loses less than 2^10 / q + x / 2^28 < 1. */
WATTLE_INLINE uint16_t sntrup_reduce(uint32_t x, uint16_t q, uint16_t reciprocal)
{
    return sntrup_reduce_once((uint16_t)(x - ((x >> 10) * reciprocal >> 18) * q), q);
}

#endif
