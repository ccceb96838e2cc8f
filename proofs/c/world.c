#include "world.h"

#include <string.h>

void reads(const void *data, size_t len)
{
    //@ assert readable: \valid_read((const char *)data + (0 .. len - 1));
    //@ assert set: \initialized((const char *)data + (0 .. len - 1));
}

/* Eva forgets that the bytes are equal, so each may then have any value. */
void scrambles(void *data, size_t len)
{
    memset(data, (int)any(0, UINT8_MAX), len);
}

void within(int32_t x, int32_t least, int32_t most)
{
    //@ assert in_range: least <= x <= most;
}

void *buffer(size_t len)
{
    void *data = malloc(len);

    if (len != 0) {
        scrambles(data, len);
    }
    return data;
}

int16_t *coefficients(size_t count, int16_t reach)
{
    int16_t *numbers = malloc(count * sizeof *numbers);

    //@ loop unroll count;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int16_t)any32(-reach, reach);
    }
    return numbers;
}

/* A callback that fails need not have filled its buffer. */
static int fills(uint8_t *out, size_t len)
{
    if (any_int()) {
        return 1;
    }
    scrambles(out, len);
    return any_int();
}

int any_fill(void *ctx, uint8_t *out, size_t len)
{
    return fills(out, len);
}

int any_write(void *ctx, const uint8_t *data, size_t len)
{
    reads(data, len);
    return any_int();
}

int any_read(const void *ctx, uint8_t *out, size_t offset, size_t len)
{
    reads((const uint8_t *)ctx + offset, len);
    scrambles(out, len);
    return any_int();
}

int storage_read(void *ctx, uint8_t *out, size_t offset, size_t len)
{
    return fills(out, len);
}

int storage_write(void *ctx, const uint8_t *data, size_t offset, size_t len)
{
    reads(data, len);
    return any_int();
}

int storage_erase(void *ctx, size_t offset)
{
    return any_int();
}

/* The library's own is memset and a barrier in assembly. */
void wattle_wipe(void *data, size_t len)
{
    if (len != 0) {
        memset(data, 0, len);
    }
}
