#include "callback.h"

int wattle_draw(const wattle_rng *rng, uint8_t *out, size_t len)
{
    if (rng == NULL || rng->fill == NULL || rng->fill(rng->ctx, out, len) != 0) {
        return WATTLE_ERR_RNG;
    }
    return WATTLE_OK;
}

int wattle_read(const wattle_source *source, uint8_t *out, size_t offset, size_t len)
{
    if (source == NULL || source->read == NULL || source->read(source->ctx, out, offset, len) != 0) {
        return WATTLE_ERR_IO;
    }
    return WATTLE_OK;
}

int wattle_write(const wattle_sink *sink, const uint8_t *data, size_t len)
{
    if (sink == NULL || sink->write == NULL || sink->write(sink->ctx, data, len) != 0) {
        return WATTLE_ERR_IO;
    }
    return WATTLE_OK;
}
