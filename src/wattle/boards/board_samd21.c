/* The SAMD21's flash controller, and its noise. */
#include "board.h"

#ifdef WATTLE_BOARD_SAMD21
#include "../core/callback.h"
#include "mapped.h"

#define ROW_BYTES  256
#define PAGE_BYTES 64

#define NVM_CTRLA   0x41004000u
#define NVM_CTRLB   0x41004004u
#define NVM_PARAM   0x41004008u /* its low half counts the pages */
#define NVM_INTFLAG 0x41004014u
#define NVM_STATUS  0x41004018u
#define NVM_ADDR    0x4100401cu /* in units of 16 bits */

#define MANUAL_WRITE 0x80u
#define CACHE_OFF    0x40000u
#define READY        0x01u
#define ERRORS       0x1cu /* PROGE, LOCKE and NVME */

/* With their key. */
enum { ERASE_ROW = 0xa502, WRITE_PAGE = 0xa504, CLEAR_BUFFER = 0xa544, FLUSH_CACHE = 0xa546 };

static void wait_until_ready(void)
{
    while (!(chip_read8(NVM_INTFLAG) & READY)) {
    }
}

static int command(uint16_t code, uintptr_t address)
{
    wait_until_ready();
    chip_write16(NVM_STATUS, ERRORS);
    chip_write32(NVM_ADDR, (uint32_t)(address / 2));
    chip_write16(NVM_CTRLA, code);
    wait_until_ready();
    return (chip_read16(NVM_STATUS) & ERRORS) != 0;
}

/* Write one page or, without data, erase a row. The sketch gets the controller's settings back. */
static int change(uintptr_t address, const uint8_t *data)
{
    uint32_t settings = chip_read32(NVM_CTRLB);

    chip_write32(NVM_CTRLB, settings | MANUAL_WRITE | CACHE_OFF);
    if (data != NULL) {
        (void)command(CLEAR_BUFFER, address);
        for (size_t at = 0; at < PAGE_BYTES; at += 4) {
            chip_write32(address + at, word_at(data + at));
        }
    }
    int failed = command(data != NULL ? WRITE_PAGE : ERASE_ROW, address);
    (void)command(FLUSH_CACHE, address);
    chip_write32(NVM_CTRLB, settings);
    return failed;
}

static int write_pages(void *start, const uint8_t *data, size_t offset, size_t len)
{
    for (size_t done = 0; done < len; done += PAGE_BYTES) {
        if (change((uintptr_t)start + offset + done, data + done)) {
            return 1;
        }
    }
    return 0;
}

static int erase_row(void *start, size_t offset)
{
    return change((uintptr_t)start + offset, NULL);
}

static uintptr_t limit(void)
{
    return (uintptr_t)(chip_read32(NVM_PARAM) & 0xffff) * PAGE_BYTES;
}

wattle_storage wattle_board_flash(uintptr_t address, size_t len)
{
    size_t room = mapped_room(address, len, ROW_BYTES, limit());

    return (wattle_storage){mapped_read, write_pages, erase_row, (void *)address,
                            room,        ROW_BYTES,   PAGE_BYTES};
}

wattle_storage wattle_board_storage(void)
{
    return wattle_board_flash(limit() - WATTLE_BOARD_STORAGE_BYTES, WATTLE_BOARD_STORAGE_BYTES);
}

/* Noise: the low bits of the ADC, which measures the core's own supply and so needs no pin. How much of it an
 * attacker cannot guess has not been measured. */

#define GCLK_CLKCTRL 0x40000c02u
#define PM_APBCMASK  0x40000420u

#define ADC_CTRLA     0x42004000u
#define ADC_CTRLB     0x42004004u
#define ADC_SWTRIG    0x4200400cu
#define ADC_INPUTCTRL 0x42004010u
#define ADC_INTFLAG   0x42004018u
#define ADC_STATUS    0x42004019u
#define ADC_RESULT    0x4200401au

#define ADC_CLOCK_ID   0x1eu
#define ADC_ON_THE_BUS 0x10000u
#define CLOCK_ENABLED  0x4000u
#define ENABLE         0x02u
#define START          0x02u
#define RESULT_READY   0x01u
#define SYNC_BUSY      0x80u
#define PRESCALER      0x0700u /* the rest as zeros: one conversion of 12 bits */
#define CORE_SUPPLY    0x181au /* against the internal ground, with a gain of 1 */
#define SAMPLES_A_BYTE 8

static void synchronize(void)
{
    while (chip_read8(ADC_STATUS) & SYNC_BUSY) {
    }
}

static void set_converter(uint16_t mode, uint32_t input, uint8_t control)
{
    synchronize();
    chip_write8(ADC_CTRLA, 0);
    synchronize();
    chip_write16(ADC_CTRLB, mode);
    synchronize();
    chip_write32(ADC_INPUTCTRL, input);
    synchronize();
    chip_write8(ADC_CTRLA, control);
    synchronize();
}

static uint8_t sample(void)
{
    chip_write8(ADC_INTFLAG, RESULT_READY);
    chip_write8(ADC_SWTRIG, START);
    while (!(chip_read8(ADC_INTFLAG) & RESULT_READY)) {
    }
    synchronize();
    return (uint8_t)chip_read16(ADC_RESULT);
}

/* It fails unless the ADC has its clocks, which every Arduino core gives it. */
int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    chip_write8(GCLK_CLKCTRL, ADC_CLOCK_ID); /* a byte only chooses which clock is read */
    if (!(chip_read16(GCLK_CLKCTRL) & CLOCK_ENABLED) || !(chip_read32(PM_APBCMASK) & ADC_ON_THE_BUS)) {
        return 1;
    }
    for (; len != 0; len--) {
        (void)wattle_heartbeat(heartbeat); /* which may use the ADC */

        uint8_t control = chip_read8(ADC_CTRLA), byte = 0;
        uint16_t mode = chip_read16(ADC_CTRLB);
        uint32_t input = chip_read32(ADC_INPUTCTRL);

        set_converter(mode & PRESCALER, CORE_SUPPLY, ENABLE);
        for (int i = 0; i < SAMPLES_A_BYTE; i++) {
            byte = (uint8_t)(byte << 1 | byte >> 7) ^ sample();
        }
        set_converter(mode, input, control);
        *out++ = byte;
    }
    return 0;
}

#endif
