/* Generate a key on the host, and show what that left below the stack pointer. */
#include <string.h>

#include "wattle.h"

#define DEPTH 16384

int keygen_and_copy_stack(uint8_t *copy, uint8_t *keys, const uint8_t *random, uint8_t *work);

static int fill(void *next, uint8_t *out, size_t len)
{
    memcpy(out, *(const uint8_t **)next, len);
    *(const uint8_t **)next += len;
    return 0;
}

static __attribute__((noinline)) void take_stack(uint8_t *copy)
{
    uint8_t below[DEPTH];

    __asm__ volatile("" : : "r"(below) : "memory");
    memcpy(copy, below, DEPTH);
    wattle_wipe(below, DEPTH);
}

int keygen_and_copy_stack(uint8_t *copy, uint8_t *keys, const uint8_t *random, uint8_t *work)
{
    const wattle_rng rng = {fill, (void *)&random};

    take_stack(copy);
    int result =
        wattle_sntrup_keygen(&wattle_sntrup1277, keys, WATTLE_SNTRUP1277_PUBLIC_KEY_BYTES,
                             keys + WATTLE_SNTRUP1277_PUBLIC_KEY_BYTES, WATTLE_SNTRUP1277_PRIVATE_KEY_BYTES,
                             &rng, work, WATTLE_SNTRUP1277_KEYGEN_WORK);
    take_stack(copy);
    return result;
}
