/* The classic AVRs, and those with an NVM controller such as the ATmega4809. board.h explains the macros. */
#ifndef WATTLE_BOARD_AVR_H
#define WATTLE_BOARD_AVR_H

#include <avr/io.h>

/* Where the EEPROM is mapped into memory, E2END is an address. */
#if defined(EEPROM_SIZE) && defined(EEPROM_START)
#define WATTLE_BOARD_EEPROM_BYTES EEPROM_SIZE
#elif defined(E2END) && E2END > 0
#define WATTLE_BOARD_EEPROM_BYTES (E2END + 1)
#endif

/* A node takes up to the first 1,024 bytes, so that one image fits an Uno and a Mega. */
#if defined(WATTLE_BOARD_EEPROM_BYTES) && WATTLE_BOARD_EEPROM_BYTES >= 256
#define WATTLE_BOARD_STORAGE_BYTES (WATTLE_BOARD_EEPROM_BYTES < 1024 ? WATTLE_BOARD_EEPROM_BYTES : 1024)
#endif

#if defined(WDTCSR) && defined(WDIE) && defined(ADCSRA) && defined(REFS1)
#define WATTLE_BOARD_AVR_CLASSIC_NOISE
#define WATTLE_BOARD_HAS_NOISE 1
#elif defined(ADC0_MUXPOS) && defined(ADC_SAMPCAP_bm) /* the ADC of the 0-series and the 1-series */
#define WATTLE_BOARD_AVR0_NOISE
#define WATTLE_BOARD_HAS_NOISE 1
#endif

#if defined(RAMSTART) && defined(RAMEND)
#define WATTLE_BOARD_RAM_BYTES (RAMEND - RAMSTART + 1UL)
#endif

#define WATTLE_BOARD_KNOWS_STACK 1
#define WATTLE_BOARD_FEED()      __asm__ volatile("wdr")

#endif
