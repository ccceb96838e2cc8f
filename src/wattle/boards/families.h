/* The 32-bit chips that have an adapter. board.h explains the macros, and docs/reference/boards.md each
 * choice.
 *
 * A chip's name does not say who else uses its flash. So a sketch gets an adapter only on the cores named
 * here, and a system with a flash map of its own gets none.
 */
#ifndef WATTLE_FAMILIES_H
#define WATTLE_FAMILIES_H

#if defined(ARDUINO_ARCH_MBED) || defined(__MBED__) || defined(__ZEPHYR__)

#elif (defined(NRF51) || defined(NRF52) || defined(NRF52832_XXAA) || defined(NRF52833_XXAA) ||               \
       defined(NRF52840_XXAA)) &&                                                                            \
    (!defined(ARDUINO) || defined(ARDUINO_ARCH_NRF5) || defined(ARDUINO_NRF52_ADAFRUIT))
#define WATTLE_BOARD_NRF5
#ifdef NRF51
#define WATTLE_BOARD_STORAGE_BYTES 2048
#else
#define WATTLE_BOARD_STORAGE_BYTES 8192
#endif
#define WATTLE_BOARD_HAS_NOISE     1
#define WATTLE_BOARD_HAS_GENERATOR 1

#elif (defined(__SAMD21E17A__) || defined(__SAMD21E18A__) || defined(__SAMD21G17A__) ||                      \
       defined(__SAMD21G18A__) || defined(__SAMD21J17A__) || defined(__SAMD21J18A__)) &&                     \
    (!defined(ARDUINO) || defined(ARDUINO_ARCH_SAMD))
#define WATTLE_BOARD_SAMD21
#define WATTLE_BOARD_STORAGE_BYTES 4096
#define WATTLE_BOARD_HAS_NOISE     1

#elif defined(PICO_RP2040) && PICO_RP2040 && (defined(ARDUINO_ARCH_RP2040) || defined(LIB_PICO_FLASH))
#define WATTLE_BOARD_RP2040
#define WATTLE_BOARD_STORAGE_BYTES 8192
#define WATTLE_BOARD_HAS_NOISE     1

#elif defined(ARDUINO_ARCH_ESP8266) && !(defined(FLASH_MAP_SUPPORT) && FLASH_MAP_SUPPORT)
#define WATTLE_BOARD_ESP8266
#define WATTLE_BOARD_STORAGE_BYTES 8192
#define WATTLE_BOARD_HAS_NOISE     1
#define WATTLE_BOARD_KNOWS_STACK   1
#define WATTLE_BOARD_EXTRA_STACK   1024

#elif defined(ESP_PLATFORM) && defined(__has_include)
/* These come with ESP-IDF 4.4 and later, to a component that requires them. */
#if __has_include(<esp_random.h>) && __has_include(<nvs.h>) && __has_include(<esp_partition.h>) &&           \
    __has_include(<bootloader_random.h>)
#include <sdkconfig.h>
#define WATTLE_BOARD_ESP32
#define WATTLE_BOARD_STORAGE_BYTES 384
#define WATTLE_BOARD_HAS_NOISE     1
#define WATTLE_BOARD_KNOWS_STACK   1
#define WATTLE_BOARD_EXTRA_STACK   2560
#if defined(CONFIG_IDF_TARGET_ESP32) || defined(CONFIG_IDF_TARGET_ESP32C3) /* others have further radios */
#define WATTLE_BOARD_HAS_GENERATOR 1
#endif

/* In place of NVS: the first 8 KB of the partition with that label, of type `data` and subtype `undefined`,
 * and not encrypted. Without such a partition every access fails. `label` must outlive the storage. */
WATTLE_EXTERN wattle_storage wattle_board_partition(const char *label);
#endif

#elif defined(ARDUINO_UNOR4_MINIMA) || defined(ARDUINO_UNOR4_WIFI)
#define WATTLE_BOARD_RA4M1
#define WATTLE_BOARD_STORAGE_BYTES 2048
#define WATTLE_BOARD_HAS_NOISE     1
#define WATTLE_BOARD_HAS_GENERATOR 1

#elif !defined(ARDUINO) || defined(ARDUINO_ARCH_STM32)
#include "board_stm32.h"
#endif

/* These cores let the stack grow down to the heap, but for Adafruit's nRF52, whose sketch is a task. */
#if defined(ARDUINO) && (defined(WATTLE_BOARD_NRF5) || defined(WATTLE_BOARD_SAMD21) ||                       \
                         defined(WATTLE_BOARD_STM32) || defined(WATTLE_BOARD_RA4M1))
#define WATTLE_BOARD_CORTEX_STACK
#endif

#if defined(WATTLE_BOARD_CORTEX_STACK) || (defined(ARDUINO) && defined(WATTLE_BOARD_RP2040))
#define WATTLE_BOARD_KNOWS_STACK 1
#define WATTLE_BOARD_EXTRA_STACK 1024
#endif

#if defined(WATTLE_BOARD_NRF5) || defined(WATTLE_BOARD_SAMD21) || defined(WATTLE_BOARD_RP2040) ||            \
    defined(WATTLE_BOARD_STM32_FLASH)
/* Storage in other pages of the chip's flash than wattle_board_storage's. Its length is 0 unless they are
 * whole pages, after the program and before whatever the core or a boot loader keeps at the flash's end. */
WATTLE_EXTERN wattle_storage wattle_board_flash(uintptr_t address, size_t len);
#endif

#endif
