/* Stands in for the Pico SDK's header. */
#ifndef STAND_IN_HARDWARE_FLASH_H
#define STAND_IN_HARDWARE_FLASH_H

#include <stddef.h>
#include <stdint.h>

void flash_range_erase(uint32_t offset, size_t len);
void flash_range_program(uint32_t offset, const uint8_t *data, size_t len);

#endif
