/* Callbacks that fail at a chosen call. They run on the target, so that trying every call stays quick. */
#include <string.h>

#include "wattle.h"

typedef struct {
    size_t calls;
    size_t fail_at;
    size_t done; /* bytes drawn or written */
    const uint8_t *data;
} faulty;

int faulty_fill(void *context, uint8_t *out, size_t len);
int faulty_read(void *context, uint8_t *out, size_t offset, size_t len);
int faulty_write(void *context, const uint8_t *data, size_t len);

static int fails(faulty *state)
{
    return state->calls++ == state->fail_at;
}

/* Even the call that fails leaves secrets at `out`. */
int faulty_fill(void *context, uint8_t *out, size_t len)
{
    faulty *state = context;

    memcpy(out, state->data + state->done, len);
    state->done += len;
    return fails(state);
}

int faulty_read(void *context, uint8_t *out, size_t offset, size_t len)
{
    faulty *state = context;

    if (fails(state)) {
        return -1;
    }
    memcpy(out, state->data + offset, len);
    return 0;
}

/* Any value but zero is a failure, even one whose low byte is zero. */
int faulty_write(void *context, const uint8_t *data, size_t len)
{
    faulty *state = context;

    (void)data;
    state->done += len;
    return fails(state) ? 0x100 : 0;
}
