/* The noise of an ATmega4809 and its kin: the low bits of the ADC, which measures the chip's temperature and
 * so needs no pin. How much of it an attacker cannot guess has not been measured on any chip. */
#include "board.h"

#ifdef WATTLE_BOARD_AVR0_NOISE
#include "../core/callback.h"

#define SAMPLES_A_BYTE 16

/* The sketch gets the ADC back as it was, and a conversion that was under way starts again. The reference
 * stays the sketch's, since another could short the AREF pin. */
static uint8_t sample(void)
{
    uint8_t interrupts = ADC0_INTCTRL, events = ADC0_EVCTRL, control = ADC0_CTRLA;
    uint8_t accumulation = ADC0_CTRLB, input = ADC0_MUXPOS, byte = 0;

    ADC0_INTCTRL = 0;
    ADC0_EVCTRL = 0;

    uint8_t converting = ADC0_COMMAND;

    ADC0_CTRLA = 0;
    ADC0_CTRLB = 0;
    ADC0_MUXPOS = ADC_MUXPOS_TEMPSENSE_gc;
    ADC0_CTRLA = ADC_ENABLE_bm;
    for (uint8_t i = 0; i < SAMPLES_A_BYTE; i++) {
        ADC0_COMMAND = ADC_STCONV_bm;
        while (ADC0_COMMAND & ADC_STCONV_bm) {
        }
        byte = (uint8_t)(byte << 1 | byte >> 7) ^ (uint8_t)ADC0_RES; /* which clears the result's flag */
    }
    ADC0_CTRLA = 0;
    ADC0_MUXPOS = input;
    ADC0_CTRLB = accumulation;
    ADC0_CTRLA = control;
    ADC0_COMMAND = converting;
    ADC0_EVCTRL = events;
    ADC0_INTCTRL = interrupts;
    return byte;
}

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    for (; len != 0; len--) {
        (void)wattle_heartbeat(heartbeat); /* which may use the ADC */
        *out++ = sample();
    }
    return 0;
}

#endif
