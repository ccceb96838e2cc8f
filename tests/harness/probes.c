/* Functions whose results show whether the lab passes arguments and serves callbacks as a compiler would. */
#include "wattle/core/callback.h"
#include "wattle/core/io.h"

typedef struct {
    uint8_t small;
    uint32_t large;
    const uint8_t *pointer;
    uint16_t middle;
} mixed;

uint16_t counter = 500;

uint32_t weigh(uint8_t a, uint64_t b, int c, uint32_t d, size_t e, uint8_t f, uint32_t g, const mixed *h)
{
    return a + (uint32_t)(b >> 32) + 2 * (uint32_t)b + 3 * (uint32_t)c + 5 * d + 7 * e + 11u * f + 13 * g +
           h->small + h->large + *h->pointer + h->middle + counter;
}

int relay(const wattle_rng *rng, const wattle_source *source, const wattle_sink *sink)
{
    uint8_t bytes[6];

    WATTLE_TRY(wattle_draw(rng, bytes, 3));
    WATTLE_TRY(wattle_read(source, bytes + 3, source->len - 3, 3));
    WATTLE_TRY(wattle_heartbeat(sink));
    return wattle_write(sink, bytes, sizeof bytes);
}

size_t call_with_six(size_t (*callback)(size_t, size_t, size_t, size_t, size_t, size_t))
{
    return callback(1, 2, 3, 4, 5, 600) + 1;
}

WATTLE_NOINLINE void inner(uint8_t *data)
{
    wattle_wipe(data, 40);
    data[0] = 1;
}

void outer(uint8_t *data)
{
    inner(data);
    inner(data);
    data[1] = 2;
}
