/* A model of a chip, behind an adapter's own source. It is included first, and takes the place of chip.h.
 * Each file of models/ turns its chip's registers or SDK into the calls of `cells` below. */
#ifndef MODEL_H
#define MODEL_H
#define WATTLE_CHIP_H

#include "tests/storage/medium.h"
#include "wattle/boards/board.h"
#include "wattle/core/compiler.h"

#define chip_read8(address)          ((uint8_t)bus_read(address, 1))
#define chip_read16(address)         ((uint16_t)bus_read(address, 2))
#define chip_read32(address)         bus_read(address, 4)
#define chip_write8(address, value)  bus_write(address, 1, value)
#define chip_write16(address, value) bus_write(address, 2, value)
#define chip_write32(address, value) bus_write(address, 4, value)
#define chip_settle()                ((void)0)
#define chip_restore_interrupts(was) (masked = (was))
#define chip_program_end()           program_end

extern uint32_t masked;
extern uintptr_t program_end;
uint32_t chip_mask_interrupts(void);

/* Only some chips have these, and a model is also compiled for none. */
wattle_storage wattle_board_flash(uintptr_t address, size_t len);
wattle_storage wattle_board_partition(const char *label);

/* What a model supplies. */
extern const geometry shape;
extern const uintptr_t store_address; /* where docs/reference/boards.md says that the store is */
uint32_t bus_read(uintptr_t address, unsigned bytes);
void bus_write(uintptr_t address, unsigned bytes, uint32_t value);
wattle_storage chip_boot(void); /* reset the registers, and make the storage */
int chip_is_at_rest(void);      /* locked, idle, and set as the sketch had it */
void chip_check(void);          /* its refusals, and its noise */

/* The store's cells. To touch any others fails the test, and at a power cut these do not return.
 * Each gives 0 on success. A read fails only on a unit that faults, and a write on one that was torn. */
extern medium cells;
int is_in_store(uintptr_t address);
int cells_read(uintptr_t address, void *out, size_t len);
int cells_write(uintptr_t address, const void *data, size_t len);
int cells_erase(uintptr_t address);
uint8_t cells_byte(uintptr_t address); /* for a chip that notices no fault */

/* Whether a source of noise succeeds, fills just what it is asked to, and varies. */
int gives_noise(int (*fill)(void *, uint8_t *, size_t));

/* Check the refusals that every wattle_board_flash shares. The default store must end at the limit. */
void check_placement(wattle_storage (*place)(uintptr_t, size_t));

#define UNMODELLED() broken(__FILE__, __LINE__, "an access that the chip does not allow")

#endif
