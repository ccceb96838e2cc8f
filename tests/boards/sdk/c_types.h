/* Stands in for the ESP8266 SDK's header. */
#ifndef STAND_IN_C_TYPES_H
#define STAND_IN_C_TYPES_H

#include <stdint.h>

#endif
