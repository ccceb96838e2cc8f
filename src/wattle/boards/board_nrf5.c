/* The nRF51's and nRF52's flash controller and random generator. */
#include "board.h"

#ifdef WATTLE_BOARD_NRF5
#include "mapped.h"

#define FICR_CODEPAGESIZE   0x10000010u
#define FICR_CODESIZE       0x10000014u
#define UICR_BOOTLOADERADDR 0x10001014u /* all ones without a boot loader */

#define NVMC_READY     0x4001e400u
#define NVMC_CONFIG    0x4001e504u
#define NVMC_ERASEPAGE 0x4001e508u

#define RNG_START  0x4000d000u
#define RNG_STOP   0x4000d004u
#define RNG_VALRDY 0x4000d100u
#define RNG_CONFIG 0x4000d504u
#define RNG_VALUE  0x4000d508u

enum { READ_ONLY, MAY_WRITE, MAY_ERASE };
enum { CORRECT_BIAS = 1 };

/* A running SoftDevice owns both peripherals, and faults on any access to them. */
#if defined(SOFTDEVICE_PRESENT) || defined(S110) || defined(S130) || defined(S132)
#include <nrf_sdm.h>

static int softdevice_runs(void)
{
    uint8_t enabled = 1;

    return sd_softdevice_is_enabled(&enabled) != 0 || enabled;
}
#else
#define softdevice_runs() 0
#endif

static void wait_until_ready(void)
{
    chip_settle();
    while (!(chip_read32(NVMC_READY) & 1)) {
    }
}

static void allow(uint32_t mode)
{
    wait_until_ready();
    chip_write32(NVMC_CONFIG, mode);
    wait_until_ready();
}

static int write_words(void *start, const uint8_t *data, size_t offset, size_t len)
{
    if (softdevice_runs()) {
        return 1;
    }
    allow(MAY_WRITE);
    for (size_t done = 0; done < len; done += 4) {
        chip_write32((uintptr_t)start + offset + done, word_at(data + done));
        wait_until_ready();
    }
    allow(READ_ONLY);
    return 0;
}

static int erase_page(void *start, size_t offset)
{
    if (softdevice_runs()) {
        return 1;
    }
    allow(MAY_ERASE);
    chip_write32(NVMC_ERASEPAGE, (uint32_t)((uintptr_t)start + offset));
    allow(READ_ONLY);
    return 0;
}

#ifdef ARDUINO_NRF52_ADAFRUIT
extern const char __flash_arduino_end[]; /* NOLINT: InternalFS follows, and then the boot loader */

static uintptr_t limit(void)
{
    return (uintptr_t)__flash_arduino_end;
}
#else
/* The application's last page is left to Bluetooth libraries, for their bonds. */
static uintptr_t limit(void)
{
    uint32_t page = chip_read32(FICR_CODEPAGESIZE), end = page * chip_read32(FICR_CODESIZE);
    uint32_t loader = chip_read32(UICR_BOOTLOADERADDR);

    end = loader < end ? loader : end;
    return end > page ? end - page : 0;
}
#endif

wattle_storage wattle_board_flash(uintptr_t address, size_t len)
{
    size_t page = chip_read32(FICR_CODEPAGESIZE), room = mapped_room(address, len, page, limit());

    return (wattle_storage){mapped_read, write_words, erase_page, (void *)address, room, page, 4};
}

wattle_storage wattle_board_storage(void)
{
    return wattle_board_flash(limit() - WATTLE_BOARD_STORAGE_BYTES, WATTLE_BOARD_STORAGE_BYTES);
}

int wattle_board_random(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    if (softdevice_runs()) {
        return 1;
    }
    chip_write32(RNG_CONFIG, CORRECT_BIAS);
    chip_write32(RNG_VALRDY, 0);
    chip_write32(RNG_START, 1);
    for (; len != 0 && chip_await(RNG_VALRDY, 1, 1); len--) {
        *out++ = (uint8_t)chip_read32(RNG_VALUE);
        chip_write32(RNG_VALRDY, 0); /* after the reading, so that no byte is taken twice */
    }
    chip_write32(RNG_STOP, 1);
    return len != 0;
}

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    return wattle_board_random(heartbeat, out, len);
}

#endif
