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

#define SP             _SFR_MEM16(0x003d)
#define ADC0_CTRLA     _SFR_MEM8(0x0600)
#define ADC0_CTRLB     _SFR_MEM8(0x0601)
#define ADC0_MUXPOS    _SFR_MEM8(0x0606)
#define ADC0_COMMAND   _SFR_MEM8(0x0608)
#define ADC0_EVCTRL    _SFR_MEM8(0x0609)
#define ADC0_INTCTRL   _SFR_MEM8(0x060a)
#define ADC0_RES       _SFR_MEM16(0x0610)
#define NVMCTRL_STATUS _SFR_MEM8(0x1002)

#define ADC_ENABLE_bm     0x01
#define ADC_SAMPCAP_bm    0x40
#define ADC_STCONV_bm     0x01
#define NVMCTRL_EEBUSY_bm 0x02

enum { ADC_MUXPOS_TEMPSENSE_gc = 0x1e };
#endif

#endif
