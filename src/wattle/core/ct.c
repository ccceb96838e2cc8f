#include "ct.h"

uint8_t wattle_ct_differ(const uint8_t *a, const uint8_t *b, size_t len)
{
    uint8_t difference = 0;

    for (size_t i = 0; i < len; i++) {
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
