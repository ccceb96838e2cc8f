/* An STM32 sketch's noise: the low bits of the ADC, which measures the internal reference and so needs no
 * pin, and the time that each conversion takes. How much of it an attacker cannot guess has not been
 * measured. */
#include "board.h"

#if defined(WATTLE_BOARD_STM32) && WATTLE_BOARD_HAS_NOISE
#include <Arduino.h>

#include "../core/callback.h"

#define SAMPLES_A_BYTE 8

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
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
#else /* the sketch was built without the ADC's driver */
    (void)heartbeat;
    (void)out;
#endif
    return len != 0;
}

#endif
