/* An AVR's EEPROM and stack. */
#include "board.h"

#ifdef WATTLE_BOARD_AVR_H

extern char __heap_start;                    /* NOLINT: the linker's name */
extern char *__brkval __attribute__((weak)); /* NOLINT: the heap's end; weak, so as not to link malloc */

size_t wattle_board_stack_left(void)
{
    size_t floor = (size_t)(&__brkval != NULL && __brkval != NULL ? __brkval : &__heap_start);

    /* A stack below the heap is an RTOS task's, whose bounds are not known here. This then wraps. */
    return SP - floor;
}

#if WATTLE_BOARD_EEPROM_BYTES
#include <avr/eeprom.h>

void wattle_eeprom_put(size_t address, uint8_t byte)
{
    WATTLE_BOARD_FEED();
    eeprom_write_byte((uint8_t *)address, byte); /* not _update_, whose time would depend on a secret */
#ifdef NVMCTRL_EEBUSY_bm                         /* here Arduino's eeprom_busy_wait does not compile */
    while (NVMCTRL_STATUS & NVMCTRL_EEBUSY_bm) {
    }
#else
    eeprom_busy_wait();
#endif
}

int wattle_eeprom_read(void *start, uint8_t *out, size_t offset, size_t len)
{
    eeprom_read_block(out, (uint8_t *)start + offset, len);
    return 0;
}

int wattle_eeprom_write(void *start, const uint8_t *data, size_t offset, size_t len)
{
    for (offset += (size_t)start; len != 0; len--) {
        wattle_eeprom_put(offset++, *data++);
    }
    return 0;
}
#endif

#endif
