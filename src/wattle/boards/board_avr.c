/* An AVR's EEPROM and stack. */
#include "board.h"

#ifdef WATTLE_BOARD_AVR_H

extern char __heap_start;                    /* NOLINT: the linker's name */
extern char *__brkval __attribute__((weak)); /* NOLINT: the heap's end; weak, so as not to link malloc */

size_t wattle_board_stack_left(void)
{
    size_t floor = (size_t)(&__brkval != NULL && __brkval != NULL ? __brkval : &__heap_start);
    size_t top = SP;

    /* A stack below the heap is an RTOS task's, whose bounds are not known here. */
    return top < floor ? SIZE_MAX : top - floor;
}

#if WATTLE_BOARD_EEPROM_BYTES
#include <avr/eeprom.h>

int wattle_eeprom_read(void *start, uint8_t *out, size_t offset, size_t len)
{
    for (const uint8_t *from = (uint8_t *)start + offset; len != 0; len--) {
        *out++ = eeprom_read_byte(from++);
    }
    return 0;
}

int wattle_eeprom_write(void *start, const uint8_t *data, size_t offset, size_t len)
{
    for (uint8_t *to = (uint8_t *)start + offset; len != 0; len--) {
        WATTLE_BOARD_FEED();
        eeprom_write_byte(to++, *data++); /* not _update_, whose time would depend on a secret */
#ifdef NVMCTRL_EEBUSY_bm                  /* here Arduino's eeprom_busy_wait does not compile */
        while (NVMCTRL.STATUS & NVMCTRL_EEBUSY_bm) {
        }
#else
        eeprom_busy_wait();
#endif
    }
    return 0;
}
#endif

#endif
