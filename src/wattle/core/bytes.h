/* Integers in byte strings of any alignment. */
#ifndef WATTLE_BYTES_H
#define WATTLE_BYTES_H

#include "compiler.h"

/*@ requires \valid_read(in + (0 .. 3));
    assigns \nothing; */
WATTLE_INLINE uint32_t wattle_load32_le(const uint8_t *in)
{
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

WATTLE_INLINE uint32_t wattle_load32_be(const uint8_t *in)
{
    return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

/*@ requires \valid(out + (0 .. 3));
    assigns out[0 .. 3]; */
WATTLE_INLINE void wattle_store32_le(uint8_t *out, uint32_t x)
{
    out[0] = (uint8_t)x;
    out[1] = (uint8_t)(x >> 8);
    out[2] = (uint8_t)(x >> 16);
    out[3] = (uint8_t)(x >> 24);
}

WATTLE_INLINE void wattle_store32_be(uint8_t *out, uint32_t x)
{
    out[0] = (uint8_t)(x >> 24);
    out[1] = (uint8_t)(x >> 16);
    out[2] = (uint8_t)(x >> 8);
    out[3] = (uint8_t)x;
}

WATTLE_INLINE uint64_t wattle_load64_le(const uint8_t *in)
{
    return wattle_load32_le(in) | (uint64_t)wattle_load32_le(in + 4) << 32;
}

WATTLE_INLINE uint64_t wattle_load64_be(const uint8_t *in)
{
    return (uint64_t)wattle_load32_be(in) << 32 | wattle_load32_be(in + 4);
}

WATTLE_INLINE void wattle_store64_le(uint8_t *out, uint64_t x)
{
    wattle_store32_le(out, (uint32_t)x);
    wattle_store32_le(out + 4, (uint32_t)(x >> 32));
}

WATTLE_INLINE void wattle_store64_be(uint8_t *out, uint64_t x)
{
    wattle_store32_be(out, (uint32_t)(x >> 32));
    wattle_store32_be(out + 4, (uint32_t)x);
}

#endif
