/* Stands in for the Pico SDK's header. */
#ifndef STAND_IN_PICO_FLASH_H
#define STAND_IN_PICO_FLASH_H

#include <stdint.h>

int flash_safe_execute(void (*work)(void *), void *argument, uint32_t timeout_ms);

#endif
