/* Public header. */
/* What the chip itself offers. Each family of chips has a header here that defines the macros below, and
 * source files that guard themselves. All other chips get the defaults.
 *
 * WATTLE_BOARD_RAM_BYTES      the size of its RAM, or 0 if that is not known.
 * WATTLE_BOARD_EEPROM_BYTES   the size of its EEPROM, or 0. With one, it has the wattle_eeprom_ calls.
 * WATTLE_BOARD_STORAGE_BYTES  the size of a node's storage, or 0 if the application must bring its own.
 * WATTLE_BOARD_HAS_NOISE      1 if it has wattle_board_noise.
 * WATTLE_BOARD_HAS_GENERATOR  1 if it has wattle_board_random.
 * WATTLE_BOARD_KNOWS_STACK    1 if it has wattle_board_stack_left.
 * WATTLE_BOARD_EXTRA_STACK    how much more stack a call, its drivers and an interrupt may take than on AVR.
 * WATTLE_BOARD_FEED()         resets its watchdog.
 */
#ifndef WATTLE_BOARD_H
#define WATTLE_BOARD_H

#include "../storage/storage.h"

#ifdef __AVR_DEVICE_NAME__
#include "board_avr.h"
#else
#include "families.h"
#endif

#ifndef WATTLE_BOARD_EEPROM_BYTES
#define WATTLE_BOARD_EEPROM_BYTES 0
#endif
#ifndef WATTLE_BOARD_RAM_BYTES
#define WATTLE_BOARD_RAM_BYTES 0
#endif
#ifndef WATTLE_BOARD_STORAGE_BYTES
#define WATTLE_BOARD_STORAGE_BYTES 0
#endif
#ifndef WATTLE_BOARD_HAS_NOISE
#define WATTLE_BOARD_HAS_NOISE 0
#endif
#ifndef WATTLE_BOARD_HAS_GENERATOR
#define WATTLE_BOARD_HAS_GENERATOR 0
#endif
#ifndef WATTLE_BOARD_EXTRA_STACK
#define WATTLE_BOARD_EXTRA_STACK 0
#endif
#ifndef WATTLE_BOARD_KNOWS_STACK
#define WATTLE_BOARD_KNOWS_STACK 0
#endif
#ifndef WATTLE_BOARD_FEED
#define WATTLE_BOARD_FEED() ((void)0)
#endif

/* Write one byte. It feeds the watchdog, and returns when it is durable. */
WATTLE_EXTERN void wattle_eeprom_put(size_t address, uint8_t byte);

/* A store's callbacks, whose context is its address in the EEPROM. */
WATTLE_EXTERN int wattle_eeprom_read(void *start, uint8_t *out, size_t offset, size_t len);
WATTLE_EXTERN int wattle_eeprom_write(void *start, const uint8_t *data, size_t offset, size_t len);

#if WATTLE_BOARD_EEPROM_BYTES
static inline int wattle_eeprom_holds(size_t address, size_t len)
{
    return address <= WATTLE_BOARD_EEPROM_BYTES && len <= WATTLE_BOARD_EEPROM_BYTES - address;
}

/* Its length is 0 if it would pass the EEPROM's end. */
static inline wattle_storage wattle_eeprom_storage(size_t address, size_t len)
{
    wattle_storage storage; /* not a constant list, which on AVR would take RAM */

    storage.read = wattle_eeprom_read;
    storage.write = wattle_eeprom_write;
    storage.erase = NULL;
    storage.ctx = (void *)address;
    storage.len = wattle_eeprom_holds(address, len) ? len : 0;
    storage.page_bytes = storage.unit_bytes = 0;
    return storage;
}
#endif

/* A node's storage on a chip without an EEPROM. With one, it is the EEPROM's first bytes.
 * Its length is 0 if it would overlap the program, or what else the flash is known to hold. */
WATTLE_EXTERN wattle_storage wattle_board_storage(void);

/* A wattle_rng's callback, whose context is a wattle_sink for heartbeats. It will do for a renewal, and never
 * for a join or a key. */
WATTLE_EXTERN int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len);

/* A wattle_rng's callback, fit for a join or a key. It fails unless the generator is a true one just now. */
WATTLE_EXTERN int wattle_board_random(void *unused, uint8_t *out, size_t len);

/* The bytes by which the stack can still grow, or a huge number if that cannot be told. */
WATTLE_EXTERN size_t wattle_board_stack_left(void);

#endif
