/* On a PC, each use of an AVR's register first calls the model. */
#include <stdint.h>

volatile void *chip_register(unsigned address);

#define _SFR_MEM8(address)  (*(volatile uint8_t *)chip_register(address))
#define _SFR_MEM16(address) (*(volatile uint16_t *)chip_register(address))

__asm__(".macro wdr\n.endm");
