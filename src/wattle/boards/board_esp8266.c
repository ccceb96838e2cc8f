/* The ESP8266's flash, noise and stack, under its Arduino core. */
#include "board.h"

#ifdef WATTLE_BOARD_ESP8266
#include <c_types.h>
#include <cont.h>
#include <esp8266_peri.h>
#include <spi_flash.h>
#include <string.h>

/* No sketch passes the first megabyte, and an update waits at the end of the room before the file system. So
 * the store begins the second megabyte, if the file system leaves all of that. */
#define MEGABYTE     0x100000u
#define STORE        MEGABYTE
#define FLASH_START  0x40200000u
#define SECTOR_BYTES 4096

extern uint32_t _FS_start; /* NOLINT: the linker's name */
extern void delayMicroseconds(unsigned us);

/* A chip that is smaller than the sketch was told wraps round, to the boot loader. The third byte of its id
 * is the logarithm of its size. */
static int chip_is_too_small(void)
{
    uint32_t size_bits = spi_flash_get_id() >> 16 & 0xff;

    return size_bits < 21 || size_bits > 24;
}

/* The SDK moves only whole words, from and to aligned ones. */
static int read_bytes(void *unused, uint8_t *out, size_t offset, size_t len)
{
    (void)unused;
    while (len != 0) {
        uint32_t word;
        size_t skip = offset % 4, take = len < 4 - skip ? len : 4 - skip;

        if (spi_flash_read((uint32_t)(STORE + offset - skip), &word, 4) != SPI_FLASH_RESULT_OK) {
            return 1;
        }
        memcpy(out, (const uint8_t *)&word + skip, take);
        out += take;
        offset += take;
        len -= take;
    }
    return 0;
}

static int write_words(void *unused, const uint8_t *data, size_t offset, size_t len)
{
    uint32_t words[WATTLE_STORAGE_SLOT_BYTES / 4];

    (void)unused;
    if (len > sizeof words || chip_is_too_small()) {
        return 1;
    }
    memcpy(words, data, len);
    int failed = spi_flash_write((uint32_t)(STORE + offset), words, (uint32_t)len) != SPI_FLASH_RESULT_OK;
    wattle_wipe(words, sizeof words);
    return failed;
}

static int erase_sector(void *unused, size_t offset)
{
    (void)unused;
    return chip_is_too_small() ||
           spi_flash_erase_sector((uint16_t)((STORE + offset) / SECTOR_BYTES)) != SPI_FLASH_RESULT_OK;
}

wattle_storage wattle_board_storage(void)
{
    size_t len = (uintptr_t)&_FS_start >= FLASH_START + STORE + MEGABYTE ? WATTLE_BOARD_STORAGE_BYTES : 0;

    return (wattle_storage){read_bytes, write_words, erase_sector, NULL, len, SECTOR_BYTES, 4};
}

/* Its makers do not describe this register, which is thought to be fed by the radio. */
int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    (void)heartbeat;
    for (; len != 0; len--) {
        delayMicroseconds(2);
        *out++ = (uint8_t)RANDOM_REG32;
    }
    return 0;
}

size_t wattle_board_stack_left(void)
{
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)g_pcont->stack;

    return left <= sizeof g_pcont->stack ? left : SIZE_MAX; /* else this is the system's stack */
}

#endif
