/* The sponge's xor_into, for every length up to the longest block, however its buffers are aligned. */
#include <string.h>

#include "wattle/sym/keccak.h"
#include "world.h"

/* Eva knows no addresses, and so cannot follow a test of alignment. In its place `(uintptr_t)pointer` gives
 * any low bits here. */
#define uintptr_t size_t) any(0, sizeof(size_t) - 1) * (_Bool
#include "wattle/sym/keccak.c"

int main(void)
{
    for (uint8_t len = 1; len <= WATTLE_SHAKE128_RATE; len++) {
        uint8_t *to = buffer(len), *from = buffer(len);

        xor_into(to, from, len);
        free(to), free(from);
    }
}
