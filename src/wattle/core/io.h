/* Public header. */
/* Ready-made callbacks for sources, sinks and generators. */
#ifndef WATTLE_IO_H
#define WATTLE_IO_H

#include "base.h"

/* A source over bytes in RAM: `wattle_source pk = {wattle_ram_read, key, sizeof key};` */
WATTLE_API int wattle_ram_read(const void *data, uint8_t *out, size_t offset, size_t len);

/* The same for a constant declared with WATTLE_FLASH. Only on AVR does it differ from wattle_ram_read. */
WATTLE_API int wattle_flash_read(const void *data, uint8_t *out, size_t offset, size_t len);

typedef struct {
    uint8_t *data;
    size_t cap; /* room at data */
    size_t len; /* bytes written so far */
} wattle_buffer;

/* A sink that appends to a wattle_buffer: `wattle_sink sink = {wattle_buffer_write, &buffer};`
 * A write that does not fit fails, and stores nothing. */
WATTLE_API int wattle_buffer_write(void *buffer, const uint8_t *data, size_t len);

#if defined(__linux__) || defined(__APPLE__) || defined(__FreeBSD__) || defined(__OpenBSD__) ||              \
    defined(_WIN32)
#define WATTLE_HAS_SYSTEM_RNG 1

/* The operating system's generator, on Linux, macOS, Windows and the BSDs, where
 * WATTLE_HAS_SYSTEM_RNG is 1:
 * `wattle_rng rng = {wattle_system_fill, NULL};` */
WATTLE_API int wattle_system_fill(void *unused, uint8_t *out, size_t len);

#else
#define WATTLE_HAS_SYSTEM_RNG 0
#endif

#endif
