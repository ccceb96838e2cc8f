/* The cores that run on Unicorn. emulator.c drives it, and a model tells what each instruction is and costs.
 */
#ifndef SIM_EMULATOR_H
#define SIM_EMULATOR_H

#include <unicorn/unicorn.h>

#include "core.h"

/* An instruction's traits. */
enum {
    MOVES_SP = 1 << 0,    /* it may lower the stack pointer */
    MULTIPLIES = 1 << 1,  /* it counts in sim.multiplies */
    CONDITIONAL = 1 << 2, /* a branch that may not be taken */
    LOADS = 1 << 3,       /* one word or less */
    STORES = 1 << 4,      /* likewise */
    UNALIGNED = 1 << 5,   /* it may use any address */
    IF_THEN = 1 << 6,
    REFUSED = 1 << 7
};

typedef struct {
    uint8_t size;
    uint8_t cycles;
    uint8_t traits;
    uint8_t flow;      /* a sim_flow */
    uint16_t address;  /* a bit for each register that forms its address */
    uint16_t loaded;   /* and for the one that it loads */
    uint32_t revealed; /* and for those on whose values its time depends in silicon */
} instruction;

typedef struct emulator emulator;

typedef struct {
    const char *name;
    uc_arch architecture;
    uc_mode mode;
    int cpu;
    uint32_t interrupt_bytes;
    int sp; /* the stack pointer's place in sim.registers */

    /* Unicorn's name for a place in sim.registers, or 0 if the core has nothing there. */
    int (*register_id)(int number);
    /* An instruction by itself. It is asked once for each address. */
    instruction (*decode)(emulator *e, uint32_t pc);
    /* The cycles of `found` at `pc`, now that it follows `e->last`. May be NULL. */
    uint32_t (*pipeline)(emulator *e, uint32_t pc, const instruction *found);
    /* The cycles that `e->last` takes beyond its own, now that it leads to `next`. May be NULL. */
    uint32_t (*surcharge)(emulator *e, uint32_t next);
} model;

struct emulator {
    sim base;
    const model *model;
    uc_engine *unicorn;
    sim_stop stop;
    instruction *decoded; /* for each two bytes of flash; of size 0 until it has run */
    instruction last;     /* at base.pc; it is charged once the next one's address is known */
    uint32_t cycles;      /* of `last`, as it runs this time */
    uint32_t block_end;   /* of the latest IT block */
};

extern const model sim_cortex_m0, sim_cortex_m3, sim_cortex_m4, sim_cortex_m4_without_fpu, sim_rv32imc;

sim *sim_open_emulator(const model *core, uint32_t flash_size, uint32_t ram_size);

/* What all Cortex-M cores share: r0 to r14, and the 16-bit instructions' traits and flow. */
#define SIM_THUMB(core) .architecture = UC_ARCH_ARM, .mode = UC_MODE_THUMB, .cpu = (core), .sp = 13
int sim_thumb_register(int number);
instruction sim_thumb_narrow(uint16_t opcode);

#endif
