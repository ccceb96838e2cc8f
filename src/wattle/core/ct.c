#include "ct.h"

uint8_t wattle_ct_differ(const uint8_t *a, const uint8_t *b, size_t len)
{
    uint8_t difference = 0;
    size_t i = 0;

#if !WATTLE_8_BIT
    uint32_t wide = 0;

    if (((uintptr_t)a | (uintptr_t)b) % 4 == 0) {
        for (; len - i >= 16; i += 16) {
            const wattle_u32 *x = (const wattle_u32 *)(a + i), *y = (const wattle_u32 *)(b + i);

            wide |= (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]);
        }
    }
    wide |= wide >> 16;
    difference = (uint8_t)(wide | wide >> 8);
#endif
    for (; i < len; i++) {
        difference |= a[i] ^ b[i];
    }
    return wattle_ct_nonzero8(difference);
}

void wattle_ct_copy_if(uint8_t mask, uint8_t *to, const uint8_t *from, size_t len)
{
    WATTLE_OPAQUE(mask);
    for (size_t i = 0; i < len; i++) {
        to[i] ^= mask & (to[i] ^ from[i]);
    }
}
