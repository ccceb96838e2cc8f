/* Between the monitor and its transport: hosted.c under an operating system, bare_metal.c without one. */
#ifndef MONITOR_H
#define MONITOR_H

#include <stddef.h>
#include <stdint.h>

/* Obey commands until one says to return from a callback, and give its value. */
uintptr_t monitor_serve(void);

/* Both end the program when the other side has gone. What was sent is flushed before any wait. */
void monitor_receive(uint8_t *out, size_t len);
void monitor_send(const uint8_t *data, size_t len);

#endif
