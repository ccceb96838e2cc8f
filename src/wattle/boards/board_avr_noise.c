/* A classic AVR's noise: its watchdog's oscillator timed against its main clock, and its analog inputs.
 * How much of it an attacker cannot guess has not been measured on any chip. */
#include "board.h"

#ifdef WATTLE_BOARD_AVR_CLASSIC_NOISE
#include <avr/interrupt.h>

#include "../core/callback.h"

#define ADC_REFERENCE (_BV(REFS1) | _BV(REFS0))
#define ADC_SLOWEST   (_BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0))

/* Interrupts must be off: the second store has to follow within four cycles. */
static void set_watchdog(uint8_t mode)
{
    __asm__ volatile("wdr\n\tsts %0, %1\n\tsts %0, %2\n\twdr"
                     :
                     : "n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(_BV(WDCE) | _BV(WDE))), "r"(mode)
                     : "memory");
}

/* Count through one shortest period of the watchdog, some 16 ms, while the ADC converts an input. Interrupts
 * are off meanwhile, so that the watchdog needs no handler. The sketch gets both back as they were.
 * Returns 1 if the watchdog is fused on, or never fires. */
static uint8_t sample(uint8_t *out, uint8_t input)
{
    uint8_t interrupts = SREG;
    uint16_t count = 1;

    cli();
    uint8_t watchdog = WDTCSR, converter = ADCSRA, selection = ADMUX;
    ADMUX = (selection & ADC_REFERENCE) | input; /* another reference could short the AREF pin */
    ADCSRA = _BV(ADEN) | _BV(ADSC) | ADC_SLOWEST;
    MCUSR &= (uint8_t)~_BV(WDRF); /* which would hold WDE set */
    set_watchdog(_BV(WDIF) | _BV(WDIE));
    uint8_t failed = WDTCSR & _BV(WDE);
    while (!failed && !(WDTCSR & _BV(WDIF))) {
        failed = ++count == 0;
    }
    *out = (uint8_t)(count ^ ADC << 4); /* the noise of both lies in their lowest bits */
    set_watchdog(watchdog | _BV(WDIF));
    ADMUX = selection;
    ADCSRA = converter | _BV(ADIF);
    SREG = interrupts;
    return failed;
}

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    for (; len != 0; len--) {
        (void)wattle_heartbeat(heartbeat);
        if (sample(out++, len % 4)) {
            return 1;
        }
    }
    return 0;
}

#endif
