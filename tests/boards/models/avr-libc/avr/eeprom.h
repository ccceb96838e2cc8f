/* Stands in for avr-libc's. As in Arduino's for the ATmega4809, there is no eeprom_busy_wait. */
#include <stddef.h>
#include <stdint.h>

void eeprom_read_block(void *out, const void *address, size_t len);
void eeprom_write_byte(uint8_t *address, uint8_t value);
