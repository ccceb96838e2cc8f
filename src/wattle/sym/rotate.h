/* Rotating a word by a public 0 < n < 32. */
#ifndef WATTLE_ROTATE_H
#define WATTLE_ROTATE_H

#include "../core/compiler.h"

WATTLE_INLINE uint32_t wattle_rotl32(uint32_t x, unsigned n)
{
    return x << n | x >> (32 - n);
}

WATTLE_INLINE uint32_t wattle_rotr32(uint32_t x, unsigned n)
{
    return x >> n | x << (32 - n);
}

#endif
