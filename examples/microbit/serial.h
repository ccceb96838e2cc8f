/* The micro:bit's serial line to its USB bridge, at 115,200 baud, and a clock for waiting on it. */
#ifndef SERIAL_H
#define SERIAL_H

#include <stddef.h>
#include <stdint.h>

void serial_start(void);

/* A wattle_sink's callback. */
int serial_write(void *unused, const uint8_t *data, size_t len);

/* A byte that has arrived, or -1. */
int serial_read(void);

uint32_t microseconds(void);

#endif
