#include <string.h>

#include "base.h"

#if !WATTLE_AVR && !WATTLE_ARMV6M
void wattle_wipe(void *data, size_t len)
{
#ifdef __GNUC__
    if (len != 0) {
        memset(data, 0, len);
    }
    __asm__ volatile("" : : "r"(data) : "memory");
#else
    for (volatile uint8_t *at = data; len != 0; len--) {
        *at++ = 0;
    }
#endif
}
#endif
