/* The STM32s that have an adapter. Left out are those whose banks can be arranged in more ways than it knows,
 * since the wrong page number would erase the program, and the L01x and L02x, whose RAM is too small. */
#ifndef WATTLE_BOARD_STM32_H
#define WATTLE_BOARD_STM32_H

/* The L0 has an EEPROM, of which a node takes the end. This is its size. */
#if defined(STM32L031xx) || defined(STM32L041xx)
#define WATTLE_BOARD_STM32_EEPROM  1024
#define WATTLE_BOARD_STORAGE_BYTES 512
#elif defined(STM32L051xx) || defined(STM32L052xx) || defined(STM32L053xx) || defined(STM32L062xx) ||        \
    defined(STM32L063xx)
#define WATTLE_BOARD_STM32_EEPROM  2048
#define WATTLE_BOARD_STORAGE_BYTES 1024
#elif defined(STM32L071xx) || defined(STM32L072xx) || defined(STM32L073xx) || defined(STM32L081xx) ||        \
    defined(STM32L082xx) || defined(STM32L083xx)
#define WATTLE_BOARD_STM32_EEPROM  6144
#define WATTLE_BOARD_STORAGE_BYTES 1024

#elif defined(STM32G030xx) || defined(STM32G031xx) || defined(STM32G041xx) || defined(STM32G050xx) ||        \
    defined(STM32G051xx) || defined(STM32G061xx) || defined(STM32G070xx) || defined(STM32G071xx) ||          \
    defined(STM32G081xx)
#define WATTLE_BOARD_STM32G0
#elif defined(STM32L412xx) || defined(STM32L422xx) || defined(STM32L431xx) || defined(STM32L432xx) ||        \
    defined(STM32L433xx) || defined(STM32L442xx) || defined(STM32L443xx) || defined(STM32L451xx) ||          \
    defined(STM32L452xx) || defined(STM32L462xx)
#define WATTLE_BOARD_STM32L4_BANKS 1
#elif defined(STM32L471xx) || defined(STM32L475xx) || defined(STM32L476xx) || defined(STM32L485xx) ||        \
    defined(STM32L486xx) || defined(STM32L496xx) || defined(STM32L4A6xx)
#define WATTLE_BOARD_STM32L4_BANKS 2
#endif

#if defined(WATTLE_BOARD_STM32G0) || defined(WATTLE_BOARD_STM32L4_BANKS)
#define WATTLE_BOARD_STM32_FLASH
#define WATTLE_BOARD_STORAGE_BYTES 4096
#endif

#if defined(STM32L052xx) || defined(STM32L053xx) || defined(STM32L062xx) || defined(STM32L063xx) ||          \
    defined(STM32L072xx) || defined(STM32L073xx) || defined(STM32L082xx) || defined(STM32L083xx) ||          \
    defined(STM32G041xx) || defined(STM32G061xx) || defined(STM32G081xx) ||                                  \
    defined(WATTLE_BOARD_STM32L4_BANKS)
#define WATTLE_BOARD_HAS_GENERATOR 1
#endif

#if defined(STM32L471xx) || defined(STM32L475xx) || defined(STM32L476xx) || defined(STM32L485xx) ||          \
    defined(STM32L486xx)
#define WATTLE_BOARD_STM32_WITHOUT_HSI48
#endif

#ifdef WATTLE_BOARD_STORAGE_BYTES
#define WATTLE_BOARD_STM32
#if defined(ARDUINO) || defined(WATTLE_BOARD_HAS_GENERATOR)
#define WATTLE_BOARD_HAS_NOISE 1
#endif
#endif

#endif
