/* Stands in for the ESP8266 core's header. */
#ifndef STAND_IN_ESP8266_PERI_H
#define STAND_IN_ESP8266_PERI_H

#include <stdint.h>

uint32_t read_random_register(void);

#define RANDOM_REG32 read_random_register()

#endif
