/* The Cortex-M4, in cycles:
 *
 *   ALU with any shift, every multiply and DSP instruction, a skipped instruction   1
 *   SDIV, UDIV (2 to 12 on silicon)                                                 7
 *   load (also VLDR)                                                                2
 *   store with an immediate offset (also VSTR) / with a register offset             1 / 2
 *     either, straight after a load whose result is not part of its address,
 *     unless it is a 32-bit instruction that straddles two words                    1 less
 *   a load or store of a halfword or word that is not aligned                       1 more; 2 for a word at
 *                                                                                   an odd address
 *   LDRD, STRD, and VLDR or VSTR of two words                                       3
 *   LDM, STM, PUSH, POP, VLDM, VSTM of N words                                      1 + N
 *   VMOV of one word / of two                                                       1 / 2
 *   IT after a 16-bit instruction / otherwise                                       0 / 1
 *   branch not taken                                                                1
 *   any change of flow (B, BL, BX, CBZ, POP with PC)                                2 more
 *     to a 32-bit instruction that straddles two words                              1 more
 *
 * Not modelled: flash wait states, bus contention, the fetch queue, floating-point arithmetic.
 *
 * The Cortex-M3 is charged by the same table, which flatters its multiplier. It is here for what it refuses,
 * and for its long multiplies, which end early on small factors: those factors go into the trace.
 */
#include "emulator.h"

enum { SP = 13, PC = 15, NO_REGISTER = 16, FIRST_FPU_REGISTER = 16, FPSCR = 48 };

/* An exception pushes 8 words, 18 more for the FPU, and one to align them. */
enum { FRAME_BYTES = 4 * 9, FPU_FRAME_BYTES = 4 * 27 };

static uint32_t size_at(const sim *s, uint32_t pc)
{
    return sim_halfword(s, pc) >= 0xe800 ? 4 : 2;
}

static int straddles(const sim *s, uint32_t pc)
{
    return (pc & 2) && size_at(s, pc) == 4;
}

/* A single load or store. */
static instruction transfer(instruction found, int loads, unsigned rt, unsigned rn, unsigned rm)
{
    found.cycles = loads || rm != NO_REGISTER ? 2 : 1;
    found.traits |= loads ? LOADS : STORES;
    found.address = (uint16_t)(1U << rn | 1U << rm);
    found.loaded = (uint16_t)(loads ? 1U << rt : 0);
    return found;
}

static instruction narrow(uint16_t opcode)
{
    instruction found = sim_thumb_narrow(opcode);
    int loads = found.traits & LOADS;

    if (!(found.traits & (LOADS | STORES))) {
        return found;
    }
    found.traits |= UNALIGNED;
    if (opcode < 0x5000 || opcode >= 0x9000) {
        return transfer(found, loads, opcode >> 8 & 7, opcode < 0x5000 ? PC : SP, NO_REGISTER);
    }
    return transfer(found, loads, opcode & 7, opcode >> 3 & 7,
                    opcode < 0x6000 ? opcode >> 6 & 7 : NO_REGISTER);
}

static instruction for_the_fpu(instruction found, uint16_t first, uint16_t second)
{
    if ((first & 0xffe0) == 0xec40) {
        found.cycles = 2; /* VMOV of two words */
    } else if ((first & 0xff20) == 0xed00 && !(second & 0x100)) {
        return transfer(found, first & 0x10, NO_REGISTER, first & 15, NO_REGISTER); /* VLDR, VSTR */
    } else if ((first & 0xff20) == 0xed00) {
        found.cycles = 3; /* the same, of two words */
    } else if ((first & 0xfe00) == 0xec00) {
        found.cycles = (uint8_t)(1 + (second & 0xff)); /* VLDM, VSTM */
    }
    return found;
}

/* Unicorn's Cortex-M3 refuses only some of these. */
static int needs_dsp(uint16_t first, uint16_t second)
{
    unsigned operation = first >> 4 & 7;

    switch (first & 0xff80) {
    case 0xea80: /* PKHBT, PKHTB */
        return (first & 0x60) == 0x40;
    case 0xf300: /* SSAT16 */
    case 0xf380: /* USAT16 */
        return operation == 2 && !(second & 0xf0c0);
    case 0xfa00: /* extensions that add, or that work on two halves */
        return (second & 0x80) && ((first & 15) != PC || (operation & 6) == 2);
    case 0xfa80: /* all but REV, RBIT and CLZ */
        return !(second & 0x80) || !(operation & 1);
    case 0xfb00: /* all but MUL, MLA and MLS */
        return operation != 0;
    case 0xfb80: /* all but the four plain long multiplies, and division */
        return operation >= 4 && (second & 0xf0);
    default:
        return 0;
    }
}

static instruction wide(const model *core, uint16_t first, uint16_t second)
{
    unsigned rn = first & 15;
    unsigned rm = second & 15;
    int loads = first & 0x10;
    instruction found = {
        .size = 4, .cycles = 1, .traits = rn == SP || (second >> 8 & 15) == SP ? MOVES_SP : 0};

    if (core == &sim_cortex_m3 && needs_dsp(first, second)) {
        found.traits |= REFUSED;
    }
    if ((first & 0xec00) == 0xec00) {
        found.traits |= core == &sim_cortex_m4 ? 0 : REFUSED;
        return for_the_fpu(found, first, second);
    }
    if ((first & 0xfe00) == 0xf800) {
        int indexed = !(first & 0x80) && !(second & 0xfc0) && rn != PC;
        found.traits |= UNALIGNED;
        found.flow = loads && second >> 12 == PC ? SIM_FLOW_RETURN : SIM_FLOW_PLAIN;
        return transfer(found, loads, second >> 12, rn, indexed ? rm : NO_REGISTER);
    }
    if ((first & 0xfe40) == 0xe800) { /* LDM, STM */
        found.cycles = (uint8_t)(1 + __builtin_popcount(second));
        found.flow = second >> PC ? SIM_FLOW_RETURN : SIM_FLOW_PLAIN;
    } else if ((first & 0xfe40) == 0xe840) {
        found.cycles = first & 0x120 ? 3 : 2; /* LDRD, STRD; table branches */
    } else if ((first & 0xffd0) == 0xfb90) {  /* SDIV, UDIV */
        found.cycles = 7;
        found.revealed = 1U << rn | 1U << rm;
    } else if ((first & 0xff80) == 0xfb80) { /* long multiplies */
        found.traits |= MULTIPLIES;
        found.revealed = core == &sim_cortex_m3 ? 1U << rn | 1U << rm : 0;
    } else if ((first & 0xf800) == 0xf000 && (second & 0xd000) == 0xd000) {
        found.flow = SIM_FLOW_CALL;
    }
    return found;
}

static instruction decode(emulator *e, uint32_t pc)
{
    uint16_t first = sim_halfword(&e->base, pc);

    return first < 0xe800 ? narrow(first) : wide(e->model, first, sim_halfword(&e->base, pc + 2));
}

static uint32_t pipeline(emulator *e, uint32_t pc, const instruction *found)
{
    const sim *s = &e->base;

    if (found->traits & IF_THEN) {
        e->block_end = pc + 2;
        for (int left = 4 - __builtin_ctz(sim_halfword(s, pc)); left > 0; left--) {
            e->block_end += size_at(s, e->block_end);
        }
        return e->last.size != 2;
    }
    int overlaps = (found->traits & (LOADS | STORES)) && (e->last.traits & LOADS) &&
                   !(e->last.loaded & found->address) && !straddles(s, pc);
    return found->cycles - (uint32_t)overlaps;
}

/* Unicorn does not report what an IT block skips. Arithmetic takes one cycle whether skipped or not, so it
 * goes into the trace either way. `last` becomes what the next instruction follows. */
static uint32_t skips_and_jumps(emulator *e, uint32_t next)
{
    sim *s = &e->base;
    uint32_t pc = s->pc + e->last.size;
    uint32_t cycles = 0;
    int jumps = e->last.flow != SIM_FLOW_PLAIN;

    for (; pc < next && next <= e->block_end; pc += e->last.size, cycles++) {
        instruction skipped = decode(e, pc);
        if (skipped.cycles == 1 && !(skipped.traits & STORES)) {
            sim_trace(s, pc);
        }
        e->last = (instruction){.size = skipped.size};
    }
    if (pc != next || jumps) {
        cycles += 2 + (uint32_t)straddles(s, next);
        e->last = (instruction){.size = 4};
        e->block_end = 0;
    }
    return cycles;
}

static int register_with_fpu(int number)
{
    if (number >= FIRST_FPU_REGISTER && number < FPSCR) {
        return UC_ARM_REG_S0 + number - FIRST_FPU_REGISTER;
    }
    return number == FPSCR ? UC_ARM_REG_FPSCR : sim_thumb_register(number);
}

const model sim_cortex_m3 = {
    .name = "the Cortex-M3",
    SIM_THUMB(UC_CPU_ARM_CORTEX_M3),
    .interrupt_bytes = FRAME_BYTES,
    .register_id = sim_thumb_register,
    .decode = decode,
    .pipeline = pipeline,
    .surcharge = skips_and_jumps,
};

const model sim_cortex_m4 = {
    .name = "the Cortex-M4",
    SIM_THUMB(UC_CPU_ARM_CORTEX_M4),
    .interrupt_bytes = FPU_FRAME_BYTES,
    .register_id = register_with_fpu,
    .decode = decode,
    .pipeline = pipeline,
    .surcharge = skips_and_jumps,
};

const model sim_cortex_m4_without_fpu = {
    .name = "a Cortex-M4 without an FPU",
    SIM_THUMB(UC_CPU_ARM_CORTEX_M4),
    .interrupt_bytes = FRAME_BYTES,
    .register_id = sim_thumb_register,
    .decode = decode,
    .pipeline = pipeline,
    .surcharge = skips_and_jumps,
};
