/* The RP2040's flash, through the Pico SDK, and its noise. */
#include "board_rp2040.h"

#ifdef WATTLE_BOARD_RP2040
#include <hardware/flash.h>

#include "mapped.h"

#define FLASH_START  0x10000000u
#define SECTOR_BYTES 4096
#define PAGE_BYTES   256

#define ROSC_STATUS    0x40060018u
#define ROSC_RANDOMBIT 0x4006001cu
#define ROSC_ENABLED   0x1000u

#ifdef ARDUINO
extern const char _FS_start[]; /* NOLINT: the file system, if any, and then the core's EEPROM sector */
#define LIMIT ((uintptr_t)_FS_start)
#else
#include <pico/flash.h>

/* The last two sectors are where the SDK keeps Bluetooth's bonds. */
#define LIMIT       (FLASH_START + PICO_FLASH_SIZE_BYTES - 2 * SECTOR_BYTES)
#define PATIENCE_MS 1000

int wattle_rp2040_alone(void (*work)(void *), void *argument)
{
    return flash_safe_execute(work, argument, PATIENCE_MS);
}
#endif

typedef struct {
    uintptr_t address;
    const uint8_t *data; /* in RAM; NULL to erase */
    size_t len;
} flash_change;

static void apply(void *argument)
{
    const flash_change *change = argument;
    uint32_t offset = (uint32_t)(change->address - FLASH_START);

    if (change->data != NULL) {
        flash_range_program(offset, change->data, change->len);
    } else {
        flash_range_erase(offset, change->len);
    }
}

static int write_pages(void *start, const uint8_t *data, size_t offset, size_t len)
{
    return wattle_rp2040_alone(apply, &(flash_change){(uintptr_t)start + offset, data, len});
}

static int erase_sector(void *start, size_t offset)
{
    return write_pages(start, NULL, offset, SECTOR_BYTES);
}

wattle_storage wattle_board_flash(uintptr_t address, size_t len)
{
    size_t room = mapped_room(address, len, SECTOR_BYTES, LIMIT);

    return (wattle_storage){mapped_read, write_pages,  erase_sector, (void *)address,
                            room,        SECTOR_BYTES, PAGE_BYTES};
}

wattle_storage wattle_board_storage(void)
{
    return wattle_board_flash(LIMIT - WATTLE_BOARD_STORAGE_BYTES, WATTLE_BOARD_STORAGE_BYTES);
}

/* The ring oscillator's bit, which its makers do not hold fit for keys. Each bit here is the parity of 256
 * readings; how much of that an attacker cannot guess has not been measured. */
int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    (void)heartbeat;
    if (!(chip_read32(ROSC_STATUS) & ROSC_ENABLED)) {
        return 1;
    }
    for (; len != 0; len--) {
        uint8_t byte = 0;

        for (unsigned i = 0; i < 8 * 256; i++) {
            byte ^= (uint8_t)((chip_read32(ROSC_RANDOMBIT) & 1) << i / 256);
        }
        *out++ = byte;
    }
    return 0;
}

#endif
