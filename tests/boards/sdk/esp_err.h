/* Stands in for ESP-IDF's header. */
#ifndef STAND_IN_ESP_ERR_H
#define STAND_IN_ESP_ERR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int esp_err_t;

enum { ESP_FAIL = -1, ESP_OK };

#endif
