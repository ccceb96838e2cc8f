/* All that this firmware needs from its chip. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_start(void);
void board_write(const uint8_t *data, size_t len);

/* Bytes from a true random generator. */
void board_random(uint8_t *out, size_t len);

#endif
