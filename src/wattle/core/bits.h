/* Fields of 8 to 15 bits in a byte string, most significant bit first. Values may be secret. */
#ifndef WATTLE_BITS_H
#define WATTLE_BITS_H

#include "compiler.h"

/* Field number `position`. Reads no byte beyond the field's last. */
WATTLE_INLINE uint16_t wattle_bits_get(const uint8_t *bytes, uint8_t width, uint16_t position)
{
    uint16_t start = (uint16_t)(position * width);
    int8_t missing = (int8_t)(width + (start & 7) - 8);
    const uint8_t *in = bytes + (start >> 3);
    uint32_t field = *in;

    for (; missing > 0; missing -= 8) {
        field = field << 8 | *++in;
    }
    return (uint16_t)(field >> -missing) & (uint16_t)((1u << width) - 1);
}

/* Write `count` fields, each below 2^width, and fill the last byte with zeros. */
WATTLE_INLINE void wattle_bits_pack(uint8_t *out, uint8_t width, const wattle_u16 *values, uint16_t count)
{
    uint32_t pending = 0;
    uint8_t held = 0;

    while (count-- != 0) {
        pending = pending << width | *values++;
        for (held += width; held >= 8; held -= 8) {
            *out++ = (uint8_t)(pending >> (held - 8));
        }
    }
    if (held != 0) {
        *out = (uint8_t)(pending << (8 - held));
    }
}

#endif
