/* The C library of the RV32 targets, whose compiler comes without one. Like those of the chips' SDKs, it
 * works by words where it can. */
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *to, const void *from, size_t len);
void *memmove(void *to, const void *from, size_t len);
void *memset(void *to, int value, size_t len);
int memcmp(const void *one, const void *other, size_t len);

/* Upwards, which memmove relies on. */
void *memcpy(void *to, const void *from, size_t len)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    const uint8_t *end = in + len;

    if (((uintptr_t)out | (uintptr_t)in) % sizeof(word) == 0) {
        for (const uint8_t *last = end - len % sizeof(word); in != last; in += 4, out += 4) {
            *(word *)(void *)out = *(const word *)(const void *)in;
        }
    }
    while (in != end) {
        *out++ = *in++;
    }
    return to;
}

void *memmove(void *to, const void *from, size_t len)
{
    if ((uintptr_t)to - (uintptr_t)from >= len) {
        return memcpy(to, from, len);
    }
    while (len-- != 0) {
        ((uint8_t *)to)[len] = ((const uint8_t *)from)[len];
    }
    return to;
}

void *memset(void *to, int value, size_t len)
{
    uint8_t *out = to;
    const uint8_t *end = out + len;

    if ((uintptr_t)out % sizeof(word) == 0) {
        for (const uint8_t *last = end - len % sizeof(word); out != last; out += 4) {
            *(word *)(void *)out = (uint8_t)value * UINT32_C(0x01010101);
        }
    }
    while (out != end) {
        *out++ = (uint8_t)value;
    }
    return to;
}

int memcmp(const void *one, const void *other, size_t len)
{
    for (const uint8_t *a = one, *b = other; len != 0; len--, a++, b++) {
        if (*a != *b) {
            return *a - *b;
        }
    }
    return 0;
}
