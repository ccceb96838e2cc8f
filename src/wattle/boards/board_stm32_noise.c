/* An STM32's noise: its generator, if it has one that works just now. Else a sketch takes the low bits of the
 * ADC, which measures the internal reference and so needs no pin, and the time that each conversion takes.
 * How much of that an attacker cannot guess has not been measured. */
#include "board.h"

#if defined(WATTLE_BOARD_STM32) && WATTLE_BOARD_HAS_NOISE
#ifdef ARDUINO
#include <Arduino.h>
#endif

#include "../core/callback.h"

#define SAMPLES_A_BYTE 8

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
#if WATTLE_BOARD_HAS_GENERATOR
    if (wattle_board_random(NULL, out, len) == 0) {
        return 0;
    }
#endif
#ifdef AVREF
    for (; len != 0; len--) {
        uint8_t byte = 0;

        (void)wattle_heartbeat(heartbeat);
        for (int i = 0; i < SAMPLES_A_BYTE; i++) {
            byte = (uint8_t)(byte << 1 | byte >> 7) ^ (uint8_t)analogRead(AVREF);
            byte ^= (uint8_t)micros();
        }
        *out++ = byte;
    }
#else /* there is no driver for the ADC */
    (void)heartbeat;
    (void)out;
#endif
    return len != 0;
}

#endif
