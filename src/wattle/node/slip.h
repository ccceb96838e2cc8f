/* Public header. */
/* Frames on a serial line. */
#ifndef WATTLE_SLIP_H
#define WATTLE_SLIP_H

#include "../core/base.h"

/* Write one frame, in SLIP, to `sink`, which points to the wattle_sink of your serial line. It also serves as
 * the first link's `frames` callback.
 *
 *     wattle_sink uart = {uart_write, NULL};
 *     config.frames = (wattle_sink){wattle_slip_write, &uart};
 */
WATTLE_API int wattle_slip_write(void *sink, const uint8_t *frame, size_t len);

/* Collects frames from a serial line, as wattle_slip_write sends them.
 *
 *     wattle_slip_reader reader = {frame, sizeof frame, 0, 0};
 */
typedef struct {
    uint8_t *frame;
    size_t cap;
    size_t len; /* private, as is `state`; both start as 0 */
    uint8_t state;
} wattle_slip_reader;

/* Take one byte. Returns the length of the frame that it completes, or 0. A frame that is too long or badly
 * escaped is dropped. */
WATTLE_API size_t wattle_slip_read(wattle_slip_reader *reader, uint8_t byte);

#endif
