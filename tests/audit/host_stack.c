/* Make a call on the host, and show what it left below the stack pointer. */
#include <string.h>

#include "wattle.h"

#define DEPTH 16384

/* Every argument of a scheme is a word, and none has more than ten. */
typedef uintptr_t word;
typedef int operation(word, word, word, word, word, word, word, word, word, word);

int call_and_copy_stack(uint8_t *copy, operation *call, const word *a);

static __attribute__((noinline)) void take_stack(uint8_t *copy)
{
    uint8_t below[DEPTH];

    __asm__ volatile("" : : "r"(below) : "memory");
    memcpy(copy, below, DEPTH);
    wattle_wipe(below, DEPTH);
}

int call_and_copy_stack(uint8_t *copy, operation *call, const word *a)
{
    take_stack(copy);
    int result = call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
    take_stack(copy);
    return result;
}
