#include "avr_peripherals.h"

#include <string.h>

#include <simavr/sim_time.h>

enum { EECR = 0x3f, EEPE = 1 << 1, EEMPE = 1 << 2, EEPROM_WRITE_US = 3300 };
enum { WDTCSR = 0x60, WDIE = 1 << 6, WDIF = 1 << 7, MOST_JITTER_CYCLES = 127 };

/* simavr writes a byte of EEPROM at once. These two keep the busy bit set for the real time. */
static void on_eeprom_command(avr_t *avr, avr_io_addr_t address, uint8_t value, void *context)
{
    sim_peripherals *state = context;

    (void)address;
    if ((value & (EEPE | EEMPE)) == (EEPE | EEMPE)) {
        state->eeprom_ready = avr->cycle + avr_usec_to_cycles(avr, EEPROM_WRITE_US);
    }
}

static uint8_t on_eeprom_status(avr_t *avr, avr_io_addr_t address, void *context)
{
    const sim_peripherals *state = context;

    return (uint8_t)((avr->data[address] & ~EEPE) | (avr->cycle < state->eeprom_ready ? EEPE : 0));
}

/* This runs after simavr's own. Writing 1 clears the interrupt's flag, and the oscillator may jitter. */
static void on_watchdog_command(avr_t *avr, avr_io_addr_t address, uint8_t value, void *context)
{
    sim_peripherals *state = context;

    if (value & WDIF) {
        avr->data[address] &= (uint8_t)~WDIF; /* first, or simavr would take it for served, and clear WDIE */
        avr_clear_interrupt(avr, &state->watchdog->watchdog);
    }
    if ((value & WDIE) && state->jitter != 0) {
        state->jitter = state->jitter * 69069u + 1;
        state->watchdog->cycle_count += state->jitter >> 24 & MOST_JITTER_CYCLES;
    }
}

void sim_attach_peripherals(avr_t *avr, sim_peripherals *state)
{
    for (avr_io_t *io = avr->io_port; io != NULL; io = io->next) {
        if (strcmp(io->kind, "watchdog") == 0) {
            state->watchdog = (avr_watchdog_t *)io;
        }
    }
    avr_register_io_write(avr, EECR, on_eeprom_command, state);
    avr_register_io_read(avr, EECR, on_eeprom_status, state);
    avr_register_io_write(avr, WDTCSR, on_watchdog_command, state);
}
