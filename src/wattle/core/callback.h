/* Calling the user's callbacks. Each helper returns WATTLE_OK or the error that its failure stands for. */
#ifndef WATTLE_CALLBACK_H
#define WATTLE_CALLBACK_H

#include "compiler.h"

WATTLE_INLINE int wattle_draw(const wattle_rng *rng, uint8_t *out, size_t len)
{
    return rng->fill(rng->ctx, out, len) == 0 ? WATTLE_OK : WATTLE_ERR_RNG;
}

WATTLE_INLINE int wattle_read(const wattle_source *source, uint8_t *out, size_t offset, size_t len)
{
    return source->read(source->ctx, out, offset, len) == 0 ? WATTLE_OK : WATTLE_ERR_IO;
}

WATTLE_INLINE int wattle_write(const wattle_sink *sink, const uint8_t *data, size_t len)
{
    return sink->write(sink->ctx, data, len) == 0 ? WATTLE_OK : WATTLE_ERR_IO;
}

/* An empty write. Its pointer is valid, so that a sink may hand it to memcpy. */
WATTLE_INLINE int wattle_heartbeat(const wattle_sink *sink)
{
    return wattle_write(sink, (const uint8_t *)sink, 0);
}

/* Return from the calling function if `call` fails. */
#define WATTLE_TRY(call)                                                                                     \
    do {                                                                                                     \
        int try_result = (call);                                                                             \
        if (try_result != WATTLE_OK) {                                                                       \
            return try_result;                                                                               \
        }                                                                                                    \
    } while (0)

#endif
