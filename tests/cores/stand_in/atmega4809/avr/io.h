/* Stands in for the ATmega4809's device header, which Debian 12's avr-libc lacks. As in the real one, E2END
 * is an address, and there is no NVM_STATUS, EECR or WDTCSR. */
#ifndef STAND_IN_AVR_IO_H
#define STAND_IN_AVR_IO_H

#define FLASHEND     0xbfff
#define RAMSTART     0x2800
#define RAMEND       0x3fff
#define EEPROM_START 0x1400
#define EEPROM_SIZE  256
#define E2END        (EEPROM_START + EEPROM_SIZE - 1)

#ifndef __ASSEMBLER__
#include <avr/sfr_defs.h>
#include <stdint.h>

typedef struct {
    volatile uint8_t CTRLA, CTRLB, STATUS;
} NVMCTRL_t;

#define NVMCTRL           (*(NVMCTRL_t *)0x1000)
#define NVMCTRL_EEBUSY_bm 0x02
#define SP                (*(volatile uint16_t *)0x3d)
#endif

#endif
