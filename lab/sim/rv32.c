/* RV32IMC. Every instruction counts as one, so what the lab calls cycles are instructions here. Unaligned
 * access and the other extensions are refused, and the operands of a division go into the trace. */
#include "emulator.h"

enum { RA = 1, SP = 2, T0 = 5, REGISTERS = 32 };

enum {
    LOAD = 0x03,
    FENCE = 0x0f,
    IMMEDIATE = 0x13,
    AUIPC = 0x17,
    STORE = 0x23,
    ARITHMETIC = 0x33,
    LUI = 0x37,
    BRANCH = 0x63,
    JALR = 0x67,
    JAL = 0x6f
};

static int is_link(unsigned number)
{
    return number == RA || number == T0;
}

static sim_flow jump(unsigned rd, unsigned rs1)
{
    return is_link(rd) ? SIM_FLOW_CALL : is_link(rs1) ? SIM_FLOW_RETURN : SIM_FLOW_PLAIN;
}

static instruction compressed(uint16_t opcode)
{
    unsigned quadrant = opcode & 3;
    unsigned operation = opcode >> 13;
    unsigned rd = opcode >> 7 & 31;
    instruction found = {.size = 2, .cycles = 1, .traits = rd == SP ? MOVES_SP : 0};

    if (quadrant != 1 && (operation & 1)) {
        found.traits = REFUSED; /* floating point */
    } else if (quadrant == 1 && operation == 1) {
        found.flow = SIM_FLOW_CALL; /* C.JAL */
    } else if ((opcode & 0xe07f) == 0x8002) {
        found.flow = jump(opcode & 0x1000 ? RA : 0, rd); /* C.JALR, C.JR */
    }
    return found;
}

static instruction full(uint32_t opcode)
{
    unsigned rd = opcode >> 7 & 31;
    unsigned rs1 = opcode >> 15 & 31;
    unsigned rs2 = opcode >> 20 & 31;
    instruction found = {.size = 4, .cycles = 1, .traits = rd == SP ? MOVES_SP : 0};

    switch (opcode & 0x7f) {
    case ARITHMETIC:
        if (opcode >> 25 == 1 && (opcode & 0x4000)) {
            found.revealed = (UINT32_C(1) << rs1 | UINT32_C(1) << rs2) & ~UINT32_C(1);
        } else if (opcode >> 25 == 1) {
            found.traits |= MULTIPLIES;
        }
        break;
    case JAL:
        found.flow = jump(rd, 0);
        break;
    case JALR:
        found.flow = jump(rd, rs1);
        break;
    case LOAD:
    case STORE:
    case BRANCH:
    case IMMEDIATE:
    case LUI:
    case AUIPC:
    case FENCE:
        break;
    default:
        found.traits = REFUSED;
    }
    return found;
}

static instruction decode(emulator *e, uint32_t pc)
{
    uint16_t first = sim_halfword(&e->base, pc);

    return (first & 3) != 3 ? compressed(first)
                            : full(first | (uint32_t)sim_halfword(&e->base, pc + 2) << 16);
}

static int register_id(int number)
{
    return number > 0 && number < REGISTERS ? UC_RISCV_REG_X0 + number : 0;
}

const model sim_rv32imc = {
    .name = "RV32IMC",
    .architecture = UC_ARCH_RISCV,
    .mode = UC_MODE_RISCV32,
    .cpu = UC_CPU_RISCV32_SIFIVE_E31,
    .sp = SP,
    .interrupt_bytes = 4 * REGISTERS, /* a handler saves them on the interrupted stack */
    .register_id = register_id,
    .decode = decode,
};
