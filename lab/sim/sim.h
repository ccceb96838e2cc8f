/* One interface over two simulators: simavr for AVR, and Unicorn with a model of each other core.
 *
 * The caller fills flash, RAM and registers, calls sim_run, and reads them back. lab/chip.py mirrors
 * the structs on this page, member for member.
 */
#ifndef SIM_H
#define SIM_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    SIM_RUNNING = 0,
    SIM_TRAP = 1,    /* pc is in the trap range; running again executes the instruction there */
    SIM_TIMEOUT = 2, /* cycles has reached cycle_limit */
    SIM_STACK = 3,   /* the stack has grown below stack_floor */
    SIM_FAULT = 4    /* see message */
} sim_stop;

/* What a profile knows of one instruction. All but its cycles count only where a call lands. */
typedef struct {
    uint64_t cycles;
    uint64_t calls;
    uint64_t cycles_with_callees;
    uint64_t stack;   /* the most below the return address, with callees */
    uint64_t changed; /* a bit for each register that a call left different */
} sim_site;

/* An FPU's s0 to s31 have the places from 16, and FPSCR follows them. */
enum { SIM_REGISTERS = 49, SIM_MOST_FRAMES = 64 };

typedef struct {
    uint32_t entry;
    uint32_t return_address;
    uint64_t start;
    uint32_t sp;
    uint32_t callers_lowest_sp;
    uint32_t registers[SIM_REGISTERS];
} sim_frame;

typedef struct sim {
    uint8_t *flash;
    uint8_t *ram; /* the byte at ram_start */
    uint32_t flash_size;
    uint32_t ram_start;
    uint32_t ram_size;

    uint32_t registers[SIM_REGISTERS];
    uint32_t pc; /* in bytes */
    uint32_t sp;

    uint32_t trap_start;
    uint32_t trap_size;
    uint32_t stack_floor; /* the lowest value that sp may take */
    uint32_t lowest_sp;
    uint32_t interrupts; /* wherever an interrupt could come, overwrite what it would push */
    uint32_t addresses;  /* trace the addresses of RAM too; not on AVR */
    uint32_t depth;      /* of frames */

    uint64_t cycles;
    uint64_t cycle_limit;
    uint64_t multiplies;
    uint64_t trace; /* digest of instruction addresses; beyond AVR, of flash reads and timed operands too */

    sim_site *profile; /* one for each two bytes up to the end of the traps, or NULL */
    uint32_t *path;    /* receives what the trace digests, or NULL */
    uint64_t path_cap;
    uint64_t path_len;

    char message[160];

    sim_stop (*run)(struct sim *);
    void (*fetch_registers)(struct sim *); /* into registers and sp */
    void (*close)(struct sim *);
    uint32_t frames_lowest_sp; /* since the innermost frame began */
    sim_frame frames[SIM_MOST_FRAMES];
} sim;

/* `core` is one of those in sim.c, a chip that simavr knows, or "avr-nomul". Returns NULL for any other. */
sim *sim_open(const char *core, uint32_t flash_size, uint32_t ram_size);
sim_stop sim_run(sim *s);
void sim_close(sim *s);

/* AVR only: a whole program with its peripherals and real interrupts. A run ends at cycle_limit,
 * or with SIM_TRAP once the chip sleeps with interrupts off. */
sim_stop sim_board_run(sim *s);
size_t sim_board_send(sim *s, const uint8_t *data, size_t len);
size_t sim_board_receive(sim *s, uint8_t *out, size_t cap);
void sim_board_analog(sim *s, int channel, uint32_t millivolts);
uint8_t *sim_board_eeprom(sim *s, uint32_t *size);
void sim_board_jitter(sim *s, uint32_t seed); /* of the watchdog's oscillator; 0 for none */
uint8_t sim_board_register(sim *s, uint16_t address);

#endif
