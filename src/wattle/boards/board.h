/* What the chip itself offers. Each family of chips has a header here that defines the macros below, and
 * source files that guard themselves. All other chips get the defaults.
 *
 * WATTLE_BOARD_EEPROM_BYTES  the size of its EEPROM, or 0. With one, it has wattle_eeprom_read and _write.
 * WATTLE_BOARD_KNOWS_STACK   1 if it has wattle_board_stack_left.
 * WATTLE_BOARD_FEED()        resets its watchdog.
 */
#ifndef WATTLE_BOARD_H
#define WATTLE_BOARD_H

#include "../core/base.h"

#ifdef __AVR_DEVICE_NAME__
#include "board_avr.h"
#endif

#ifndef WATTLE_BOARD_EEPROM_BYTES
#define WATTLE_BOARD_EEPROM_BYTES 0
#endif
#ifndef WATTLE_BOARD_KNOWS_STACK
#define WATTLE_BOARD_KNOWS_STACK 0
#endif
#ifndef WATTLE_BOARD_FEED
#define WATTLE_BOARD_FEED() ((void)0)
#endif

/* A store's callbacks, whose context is its address in the EEPROM. They feed the watchdog. */
WATTLE_EXTERN int wattle_eeprom_read(void *start, uint8_t *out, size_t offset, size_t len);
WATTLE_EXTERN int wattle_eeprom_write(void *start, const uint8_t *data, size_t offset, size_t len);

/* The bytes by which the stack can still grow, or SIZE_MAX if that cannot be told. */
WATTLE_EXTERN size_t wattle_board_stack_left(void);

#endif
