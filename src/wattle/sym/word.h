/* 32-bit words. */
#ifndef WATTLE_WORD_H
#define WATTLE_WORD_H

#include "../core/compiler.h"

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

#endif
