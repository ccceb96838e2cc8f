/* Where simavr's EEPROM and watchdog are too ideal. Every AVR that the lab knows has them at one address. */
#ifndef SIM_AVR_PERIPHERALS_H
#define SIM_AVR_PERIPHERALS_H

#include <simavr/avr_watchdog.h>
#include <simavr/sim_avr.h>

typedef struct {
    avr_cycle_count_t eeprom_ready; /* the cycle at which its last write ends */
    avr_watchdog_t *watchdog;
    uint32_t jitter; /* the state of a generator; 0 for none */
} sim_peripherals;

/* `state` starts as zeros, and outlives the chip's use. */
void sim_attach_peripherals(avr_t *avr, sim_peripherals *state);

#endif
