/* The STM32L0's EEPROM. */
#include "board.h"

#ifdef WATTLE_BOARD_STM32_EEPROM
#include "mapped.h"

#define EEPROM_START 0x08080000u

#define FLASH_PECR   0x40022004u
#define FLASH_PEKEYR 0x4002200cu
#define FLASH_SR     0x40022018u

#define FIRST_KEY  0x89abcdefu
#define SECOND_KEY 0x02030405u
#define LOCKED     0x1u
#define FIXED_TIME 0x100u /* else the time of a write depends on the secrets, old and new */
#define BUSY       0x1u
#define ERRORS     0x32f00u

static void wait_until_ready(void)
{
    chip_settle();
    while (chip_read32(FLASH_SR) & BUSY) {
    }
}

/* By words, each of which takes as long as a byte would. Slots share none, so a cut harms no other. */
static int write_words(void *start, const uint8_t *data, size_t offset, size_t len)
{
    uint32_t settings = chip_read32(FLASH_PECR);

    wait_until_ready();
    if (settings & LOCKED) {
        uint32_t interrupts = chip_mask_interrupts();

        chip_write32(FLASH_PEKEYR, FIRST_KEY);
        chip_write32(FLASH_PEKEYR, SECOND_KEY);
        chip_restore_interrupts(interrupts);
    }
    if (chip_read32(FLASH_PECR) & LOCKED) {
        return 1;
    }
    chip_write32(FLASH_SR, ERRORS);
    chip_write32(FLASH_PECR, (settings & ~LOCKED) | FIXED_TIME);
    for (size_t at = offset & ~(size_t)3; at < offset + len; at += 4) {
        uint8_t word[4];

        for (size_t i = at; i < at + 4; i++) {
            word[i - at] = i - offset < len ? data[i - offset] : chip_read8((uintptr_t)start + i);
        }
        chip_write32((uintptr_t)start + at, word_at(word));
        wait_until_ready();
    }
    chip_write32(FLASH_PECR, settings & ~LOCKED); /* nothing else changes together with the lock */
    chip_write32(FLASH_PECR, settings);
    return (chip_read32(FLASH_SR) & ERRORS) != 0;
}

wattle_storage wattle_board_storage(void)
{
    uintptr_t start = EEPROM_START + WATTLE_BOARD_STM32_EEPROM - WATTLE_BOARD_STORAGE_BYTES;

    return (wattle_storage){mapped_read, write_words, NULL, (void *)start, WATTLE_BOARD_STORAGE_BYTES, 0, 0};
}

#endif
