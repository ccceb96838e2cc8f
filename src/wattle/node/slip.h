/* Frames on a serial line. */
#ifndef WATTLE_SLIP_H
#define WATTLE_SLIP_H

#include "../core/base.h"

/* A ready-made `frames` callback for a serial line. It passes each frame, in SLIP, to another sink:
 *
 *     wattle_sink uart = {uart_write, NULL};
 *     config.frames = (wattle_sink){wattle_slip_write, &uart};
 */
WATTLE_API int wattle_slip_write(void *sink, const uint8_t *frame, size_t len);

#endif
