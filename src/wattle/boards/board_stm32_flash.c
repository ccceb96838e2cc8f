/* The flash of the STM32L4 and G0, whose controllers differ in little. */
#include "board.h"

#ifdef WATTLE_BOARD_STM32_FLASH
#include "mapped.h"

#define FLASH_START 0x08000000u
#define PAGE_BYTES  2048
#define UNIT_BYTES  8

#define FLASH_KILOBYTES 0x1fff75e0u
#define FLASH_ACR       0x40022000u
#define FLASH_KEYR      0x40022008u
#define FLASH_SR        0x40022010u
#define FLASH_CR        0x40022014u
#define FLASH_ECCR      0x40022018u
#define FLASH_OPTR      0x40022020u
#define SCB_VTOR        0xe000ed08u
#define SCB_AIRCR       0xe000ed0cu

#define FIRST_KEY    0x45670123u
#define SECOND_KEY   0xcdef89abu
#define PROGRAM      0x1u
#define ERASE_PAGE   0x2u
#define PAGE_SHIFT   3 /* with two banks of 256 pages, the bank's bit follows the page's */
#define START        0x10000u
#define LOCKED       0x80000000u
#define ERRORS       0xc3fau
#define DOUBLE_ERROR 0x80000000u
#define BOOT_BANK_2  0x100000u
#define RESET        0x05fa0004u

#ifdef WATTLE_BOARD_STM32G0
#define BUSY        0x50000u /* BSY1 and CFGBSY */
#define OPERATION   0x1fffu  /* the bits of FLASH_CR that choose one */
#define CACHE_ON    0x200u
#define CACHE_RESET 0x800u
#else
#define BUSY        0x10000u
#define OPERATION   0xfffu
#define CACHE_ON    0x400u /* the one for data */
#define CACHE_RESET 0x1000u
#endif

/* Reading a unit whose write was cut can raise an NMI, at which a core's own handler hangs, on every boot. So
 * reads run under a vector table of their own, with interrupts masked. Its handler lets the read go on: what
 * that gives, the journal's checksum judges. Any other fault in those microseconds resets the chip. */

static void on_other_fault(void)
{
    chip_write32(SCB_AIRCR, RESET);
    for (;;) {
    }
}

static void on_nmi(void)
{
    uint32_t errors = chip_read32(FLASH_ECCR);

    if (!(errors & DOUBLE_ERROR)) {
        on_other_fault();
    }
    chip_write32(FLASH_ECCR, errors); /* a one clears its flag */
    (void)chip_read32(FLASH_ECCR);    /* so that the line has dropped before the return */
}

static void (*const vectors[])(void) __attribute__((aligned(256))) = {NULL, NULL, on_nmi, on_other_fault};

static int read_guarded(void *start, uint8_t *out, size_t offset, size_t len)
{
    uint32_t interrupts = chip_mask_interrupts(), table = chip_read32(SCB_VTOR);

    chip_write32(SCB_VTOR, (uint32_t)(uintptr_t)vectors);
    chip_settle();
    (void)mapped_read(start, out, offset, len);
    (void)chip_read32(FLASH_ECCR); /* time for the last byte's NMI to arrive */
    chip_settle();
    chip_write32(SCB_VTOR, table);
    chip_settle();
    chip_restore_interrupts(interrupts);
    return 0;
}

static void wait_until_ready(void)
{
    chip_settle();
    while (chip_read32(FLASH_SR) & BUSY) {
    }
}

/* Write one unit or, without data, erase a page. The sketch gets the lock and the cache back as they were. */
static int change(uintptr_t address, const uint8_t *data)
{
    wait_until_ready();

    uint32_t before = chip_read32(FLASH_CR) & ~OPERATION, idle = before & ~LOCKED;
    uint32_t cache = chip_read32(FLASH_ACR);

    if (before & LOCKED) {
        chip_write32(FLASH_KEYR, FIRST_KEY);
        chip_write32(FLASH_KEYR, SECOND_KEY);
    }
    if (chip_read32(FLASH_CR) & LOCKED) {
        return 1;
    }
    chip_write32(FLASH_ACR, cache & ~CACHE_ON);
    chip_write32(FLASH_SR, ERRORS); /* an old one would stop this operation */
    if (data != NULL) {
        uint32_t low = word_at(data), high = word_at(data + 4), interrupts = chip_mask_interrupts();

        chip_write32(FLASH_CR, idle | PROGRAM);
        chip_write32(address, low);
        chip_settle();
        chip_write32(address + 4, high);
        chip_restore_interrupts(interrupts);
    } else {
        uint32_t erase = idle | ERASE_PAGE | (uint32_t)((address - FLASH_START) / PAGE_BYTES) << PAGE_SHIFT;

        chip_write32(FLASH_CR, erase);
        chip_write32(FLASH_CR, erase | START);
    }
    wait_until_ready();

    uint32_t errors = chip_read32(FLASH_SR) & ERRORS;

    chip_write32(FLASH_SR, errors);
    chip_write32(FLASH_CR, before);
    chip_write32(FLASH_ACR, (cache & ~CACHE_ON) | CACHE_RESET);
    chip_write32(FLASH_ACR, cache & ~CACHE_ON);
    chip_write32(FLASH_ACR, cache);
    return errors != 0;
}

static int write_units(void *start, const uint8_t *data, size_t offset, size_t len)
{
    for (size_t done = 0; done < len; done += UNIT_BYTES) {
        if (change((uintptr_t)start + offset + done, data + done)) {
            return 1;
        }
    }
    return 0;
}

static int erase_page(void *start, size_t offset)
{
    return change((uintptr_t)start + offset, NULL);
}

/* The last page is the core's EEPROM. FLASH_START where a page's number does not follow from its address. */
static uintptr_t limit(void)
{
    uintptr_t kilobytes = chip_read16(FLASH_KILOBYTES);
#ifdef WATTLE_BOARD_STM32G0
    int known = kilobytes <= 128;
#elif WATTLE_BOARD_STM32L4_BANKS == 1
    int known = kilobytes <= 512;
#else
    int known = kilobytes == 1024 && !(chip_read32(FLASH_OPTR) & BOOT_BANK_2);
#endif

    return known ? FLASH_START + kilobytes * 1024 - PAGE_BYTES : FLASH_START;
}

wattle_storage wattle_board_flash(uintptr_t address, size_t len)
{
    size_t room = address >= FLASH_START ? mapped_room(address, len, PAGE_BYTES, limit()) : 0;

    return (wattle_storage){read_guarded, write_units, erase_page, (void *)address,
                            room,         PAGE_BYTES,  UNIT_BYTES};
}

wattle_storage wattle_board_storage(void)
{
    return wattle_board_flash(limit() - WATTLE_BOARD_STORAGE_BYTES, WATTLE_BOARD_STORAGE_BYTES);
}

#endif
