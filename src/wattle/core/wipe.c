#include <string.h>

#include "compiler.h"

#if WATTLE_NEEDS_TWIN(wattle_wipe)
void WATTLE_TWIN(wattle_wipe)(void *data, size_t len)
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
