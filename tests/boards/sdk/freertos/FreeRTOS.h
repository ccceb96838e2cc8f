/* Stands in for ESP-IDF's header. */
#ifndef STAND_IN_FREERTOS_FREERTOS_H
#define STAND_IN_FREERTOS_FREERTOS_H

#include <stdint.h>

typedef void *TaskHandle_t;

#endif
