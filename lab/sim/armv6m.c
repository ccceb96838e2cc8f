/* The Cortex-M0. Cycles follow Arm's table for the fast multiplier, without flash wait states. */
#include "emulator.h"

enum { SP = 13, LR = 14, PC = 15 };

static instruction narrow(unsigned cycles, unsigned traits, sim_flow flow)
{
    return (instruction){.size = 2, .cycles = (uint8_t)cycles, .traits = (uint8_t)traits, .flow = flow};
}

static instruction on_high_registers(uint16_t opcode)
{
    unsigned destination = (opcode >> 4 & 8) | (opcode & 7);

    if ((opcode & 0x0300) == 0x0300) {
        return narrow(1, 0, opcode & 0x80 ? SIM_FLOW_CALL : SIM_FLOW_RETURN); /* BLX, BX */
    }
    if ((opcode & 0x0300) == 0x0100) {
        return narrow(1, 0, SIM_FLOW_PLAIN); /* CMP */
    }
    return narrow(1, destination == SP ? MOVES_SP : 0, destination == PC ? SIM_FLOW_RETURN : SIM_FLOW_PLAIN);
}

static instruction miscellaneous(uint16_t opcode)
{
    unsigned listed = (unsigned)__builtin_popcount(opcode & 0x1ff);

    if ((opcode & 0xfe00) == 0xb400) {
        return narrow(1 + listed, MOVES_SP, SIM_FLOW_PLAIN); /* PUSH */
    }
    if ((opcode & 0xfe00) == 0xbc00) {
        return narrow(1 + listed, 0, opcode & 0x100 ? SIM_FLOW_RETURN : SIM_FLOW_PLAIN); /* POP */
    }
    if ((opcode & 0xff00) == 0xbf00 && (opcode & 0xf) != 0) {
        return narrow(1, IF_THEN, SIM_FLOW_PLAIN);
    }
    return narrow(1, (opcode & 0xff00) == 0xb000 ? MOVES_SP : 0, SIM_FLOW_PLAIN);
}

/* With the cycles that every Cortex-M of the lab starts from, before any change of flow. */
instruction sim_thumb_narrow(uint16_t opcode)
{
    if (opcode < 0x4400) {
        return narrow(1, 0, SIM_FLOW_PLAIN);
    }
    if (opcode < 0x4800) {
        return on_high_registers(opcode);
    }
    if (opcode < 0xa000) {
        int loads = (opcode & 0xf000) == 0x5000 ? (opcode >> 9 & 7) >= 3 : opcode & 0x800;
        return narrow(2, loads ? LOADS : STORES, SIM_FLOW_PLAIN);
    }
    if ((opcode & 0xf000) == 0xb000) {
        return miscellaneous(opcode);
    }
    if ((opcode & 0xf000) == 0xc000) {
        return narrow(1 + (unsigned)__builtin_popcount(opcode & 0xff), 0, SIM_FLOW_PLAIN); /* LDM, STM */
    }
    if ((opcode & 0xf000) == 0xd000) {
        return narrow(1, opcode < 0xde00 ? CONDITIONAL : REFUSED, SIM_FLOW_PLAIN);
    }
    return narrow(1, 0, SIM_FLOW_PLAIN); /* ADR, ADD from SP, B */
}

int sim_thumb_register(int number)
{
    return number < SP    ? UC_ARM_REG_R0 + number
           : number == SP ? UC_ARM_REG_SP
           : number == LR ? UC_ARM_REG_LR
                          : 0;
}

/* ARMv6-M's 32-bit instructions are BL, MSR, MRS and the barriers. All take 4 cycles. */
static instruction wide(uint16_t first, uint16_t second)
{
    if ((first & 0xf800) == 0xf000 && (second & 0xd000) == 0xd000) {
        return (instruction){.size = 4, .cycles = 4, .flow = SIM_FLOW_CALL};
    }
    if ((second & 0xd000) == 0x8000 && ((first & 0xfff0) == 0xf380 || first == 0xf3ef || first == 0xf3bf)) {
        return (instruction){.size = 4, .cycles = 4, .traits = MOVES_SP}; /* MSR may */
    }
    return (instruction){.traits = REFUSED};
}

static instruction decode(emulator *e, uint32_t pc)
{
    uint16_t opcode = sim_halfword(&e->base, pc);
    instruction found;

    if (opcode >= 0xe800) {
        return wide(opcode, sim_halfword(&e->base, pc + 2));
    }
    found = sim_thumb_narrow(opcode);
    if (found.flow != SIM_FLOW_PLAIN || opcode >= 0xe000) {
        found.cycles += 2;
    }
    if ((opcode & 0xffc0) == 0x4340) {
        found.traits |= MULTIPLIES;
    }
    /* CBZ, CBNZ and IT, which Unicorn accepts although ARMv6-M lacks them */
    if ((opcode & 0xf500) == 0xb100 || (found.traits & IF_THEN)) {
        found.traits |= REFUSED;
    }
    return found;
}

static uint32_t taken_branch(emulator *e, uint32_t next)
{
    return (e->last.traits & CONDITIONAL) && next != e->base.pc + 2 ? 2 : 0;
}

const model sim_cortex_m0 = {
    .name = "ARMv6-M",
    SIM_THUMB(UC_CPU_ARM_CORTEX_M0),
    .interrupt_bytes = 32,
    .register_id = sim_thumb_register,
    .decode = decode,
    .surcharge = taken_branch,
};
