/* Constant-time helpers. A mask is all ones or all zeros; every argument may be secret. */
#ifndef WATTLE_CT_H
#define WATTLE_CT_H

#include "compiler.h"

/* Hide a variable's value from the optimiser, which would otherwise turn masks back into branches. */
#if defined(__clang__) && defined(__AVR__)
#define WATTLE_OPAQUE(x) __asm__("" : "+m"(x)) /* it has no register operand of more than 16 bits */
#elif defined(__GNUC__)
#define WATTLE_OPAQUE(x) __asm__("" : "+r"(x))
#else
#define WATTLE_OPAQUE(x) ((void)0)
#endif

/* Declare that bytes derived from secrets are now public. It only speaks to the valgrind check. */
#ifdef WATTLE_VALGRIND
#include <valgrind/memcheck.h>
#define WATTLE_DECLASSIFY(data, len) ((void)VALGRIND_MAKE_MEM_DEFINED(data, len))
#else
#define WATTLE_DECLASSIFY(data, len) ((void)0)
#endif

/* Mask: bit 15 of x is set. */
WATTLE_INLINE uint16_t wattle_ct_sign_mask(uint16_t x)
{
    uint16_t mask;
#ifdef __AVR__
    __asm__("lsl %B0\n\tsbc %A0, %A0\n\tmov %B0, %A0" : "=r"(mask) : "0"(x));
#else
    WATTLE_OPAQUE(x);
    mask = (uint16_t)(0u - (x >> 15));
    WATTLE_OPAQUE(mask);
#endif
    return mask;
}

/* Mask: a < b. Both are below 2^15. */
WATTLE_INLINE uint16_t wattle_ct_less(uint16_t a, uint16_t b)
{
    return wattle_ct_sign_mask((uint16_t)(a - b));
}

/* Mask: a == b. Both are below 2^15. */
WATTLE_INLINE uint16_t wattle_ct_equal(uint16_t a, uint16_t b)
{
    return wattle_ct_less(a ^ b, 1);
}

/* Mask: a < b. */
WATTLE_INLINE uint8_t wattle_ct_less8(uint8_t a, uint8_t b)
{
#ifdef __AVR__
    uint8_t mask;
    __asm__("cp %1, %2\n\tsbc %0, %0" : "=r"(mask) : "r"(a), "r"(b));
    return mask;
#else
    return (uint8_t)wattle_ct_less(a, b);
#endif
}

/* Mask: x != 0. */
WATTLE_INLINE uint8_t wattle_ct_nonzero8(uint8_t x)
{
    return wattle_ct_less8(0, x);
}

/* x * k modulo 2^16, for a public k. Without MUL, the compiler's own routine would branch on x. */
WATTLE_INLINE uint16_t wattle_ct_scale(uint16_t x, uint16_t k)
{
#if WATTLE_NO_MULTIPLIER
    uint16_t product = 0;

    for (; k != 0; k >>= 1, x <<= 1) {
        WATTLE_OPAQUE(x);
        product += (k & 1) ? x : 0;
    }
    return product;
#else
    return (uint16_t)((unsigned)x * k);
#endif
}

/* a * b. On AVR the compiler's routine is slow, and branches where there is no MUL. */
WATTLE_INLINE uint32_t wattle_ct_widen(uint16_t a, uint16_t b)
{
#if defined(__AVR_HAVE_MUL__) && !defined(__clang__)
    uint32_t product;
    __asm__("mul %A1, %A2\n\tmovw %A0, r0\n\t"
            "mul %B1, %B2\n\tmovw %C0, r0\n\t"
            "mul %A1, %B2\n\tadd %B0, r0\n\tadc %C0, r1\n\tclr r1\n\tadc %D0, r1\n\t"
            "mul %B1, %A2\n\tadd %B0, r0\n\tadc %C0, r1\n\tclr r1\n\tadc %D0, r1"
            : "=&r"(product)
            : "r"(a), "r"(b));
    return product;
#elif WATTLE_NO_MULTIPLIER
    uint32_t product = 0;
    for (uint8_t bit = 0; bit < 16; bit++, b <<= 1) {
        product = 2 * product + (a & wattle_ct_sign_mask(b));
    }
    return product;
#else
    return (uint32_t)a * b;
#endif
}

/* a + b modulo 2^16, plus `wrap` if that carries. */
WATTLE_INLINE uint16_t wattle_ct_add_wrapping(uint16_t a, uint16_t b, uint16_t wrap)
{
    uint16_t carry;
#ifdef __AVR__
    __asm__("add %A0, %A2\n\tadc %B0, %B2\n\tsbc %A1, %A1\n\tmov %B1, %A1" : "+r"(a), "=r"(carry) : "r"(b));
#else
    carry = wattle_ct_sign_mask((uint16_t)(((uint32_t)a + b) >> 1));
    a = (uint16_t)(a + b);
#endif
    return (uint16_t)(a + (wrap & carry));
}

/* Mask: the two byte strings differ. */
uint8_t wattle_ct_differ(const uint8_t *a, const uint8_t *b, size_t len);

/* Copy `from` over `to` if the mask is set. */
void wattle_ct_copy_if(uint8_t mask, uint8_t *to, const uint8_t *from, size_t len);

#endif
