/* Words of 32 and 64 bits. */
#ifndef WATTLE_WORD_H
#define WATTLE_WORD_H

#include "../core/ct.h"

/* Unroll the next loop, on hosts only. */
#if SIZE_MAX > UINT32_MAX && (__GNUC__ >= 8 || __clang_major__ >= 14)
#define WATTLE_PRAGMA(text) _Pragma(#text)
#define WATTLE_UNROLL(n)    WATTLE_PRAGMA(GCC unroll n)
#else
#define WATTLE_UNROLL(n)
#endif

/* Whether a word may be read or written at this address. */
WATTLE_INLINE int wattle_word_aligned(const void *address)
{
    return WATTLE_WORK_ALIGN == 1 || (uintptr_t)address % 4 == 0;
}

/* Rotations by a public 0 < n < 32. */
WATTLE_INLINE uint32_t wattle_rotl32(uint32_t x, unsigned n)
{
    return x << n | x >> (32 - n);
}

WATTLE_INLINE uint32_t wattle_rotr32(uint32_t x, unsigned n)
{
    return x >> n | x << (32 - n);
}

/* a + b modulo 2^64, for secrets. A compiler for a 32-bit processor without a carry flag, such as Xtensa,
 * would find the carry by a branch. */
WATTLE_INLINE uint64_t wattle_add64(uint64_t a, uint64_t b)
{
#if SIZE_MAX == UINT32_MAX && WATTLE_CARRY_MAY_BRANCH
    uint32_t a_low = (uint32_t)a, b_low = (uint32_t)b, low = a_low + b_low;
    uint32_t carries = (a_low & b_low) | ((a_low | b_low) & ~low);

    WATTLE_OPAQUE(carries);
    return (uint64_t)((uint32_t)(a >> 32) + (uint32_t)(b >> 32) + (carries >> 31)) << 32 | low;
#else
    return a + b;
#endif
}

#endif
