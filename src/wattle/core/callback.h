/* Calling the user's callbacks. Each helper returns WATTLE_OK or the error that its failure stands for. A
 * structure that is NULL, or whose function is, counts as one that fails. */
#ifndef WATTLE_CALLBACK_H
#define WATTLE_CALLBACK_H

#include "compiler.h"
#include "io.h"

int wattle_draw(const wattle_rng *rng, uint8_t *out, size_t len);
int wattle_read(const wattle_source *source, uint8_t *out, size_t offset, size_t len);
int wattle_write(const wattle_sink *sink, const uint8_t *data, size_t len);

/* An empty write. Its pointer is valid, so that a sink may hand it to memcpy. */
WATTLE_INLINE int wattle_heartbeat(const wattle_sink *sink)
{
    return wattle_write(sink, (const uint8_t *)sink, 0);
}

/* The same, unless `sink` is NULL. */
WATTLE_INLINE int wattle_optional_heartbeat(const wattle_sink *sink)
{
    return sink == NULL ? WATTLE_OK : wattle_heartbeat(sink);
}

/* WATTLE_OK if the source has `len` bytes; else WATTLE_ERR_SIZE, or WATTLE_ERR_IO for NULL. */
WATTLE_INLINE int wattle_check_length(const wattle_source *source, size_t len)
{
    return source == NULL ? WATTLE_ERR_IO : source->len == len ? WATTLE_OK : WATTLE_ERR_SIZE;
}

/* The bytes of a source that a pointer can reach, which need no copying; else NULL. The small build does
 * without. */
WATTLE_INLINE const uint8_t *wattle_in_memory(const wattle_source *source)
{
    if (WATTLE_SMALL) {
        return NULL;
    }
    if (source->read == wattle_ram_read || (!WATTLE_SEPARATE_FLASH && source->read == wattle_flash_read)) {
        return source->ctx;
    }
    return NULL;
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
