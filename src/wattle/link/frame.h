/* The layout of frames, as docs/reference/first-link.md gives it. */
#ifndef WATTLE_FRAME_H
#define WATTLE_FRAME_H

#include "../core/compiler.h"
#include "link.h"

#define LINK_VERSION 1

/* A frame's first byte. */
enum { FRAME_READING = 0x11, FRAME_FRAGMENT = 0x12, FRAME_STATUS = 0x1c, FRAME_IDENTITY = 0x1d };

#define LINK_ID_BYTES      3
#define LINK_ADDRESS_BYTES 6                   /* id and session, from a frame's second byte */
#define LINK_COUNTER_LIMIT UINT32_C(0x1000000) /* ids, sessions and sequence numbers have three bytes */

#define READING_SEQUENCE     7
#define READING_HEADER_BYTES 10

#define FRAGMENT_NUMBER        7
#define FRAGMENT_HEADER_BYTES  8
#define FRAGMENT_MAC_BYTES     4
#define FRAGMENT_MAC_KEY_BYTES 16

WATTLE_INLINE uint32_t wattle_load24_be(const uint8_t *in)
{
    return (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
}

WATTLE_INLINE void wattle_store24_be(uint8_t *out, uint32_t x)
{
    out[0] = (uint8_t)(x >> 16);
    out[1] = (uint8_t)(x >> 8);
    out[2] = (uint8_t)x;
}

#endif
