/* Cortex-M0 on Unicorn. Cycles follow Arm's table for the fast multiplier, without flash wait states. */
#include <stdlib.h>

#include <unicorn/unicorn.h>

#include "core.h"

enum { RAM_START = 0x20000000, REGISTERS = 15, SP = 13, FLASH_READ = 0x40000000 };

typedef enum {
    PLAIN,
    MULTIPLY,
    CONDITIONAL,
    MOVES_SP,
    CALL_REGISTER,
    CALL_LONG,
    RETURN,
    WIDE, /* the first half of a 32-bit instruction */
    REFUSED
} kind;

typedef struct {
    uint8_t cycles;
    uint8_t kind;
} cost;

typedef struct {
    sim base;
    uc_engine *unicorn;
    sim_stop stop;
    int started;
    cost last; /* of the instruction at base.pc, which is charged once the next one's address is known */
} chip;

static cost costs[1 << 16];

static cost high_register_cost(uint16_t opcode)
{
    unsigned destination = (opcode >> 4 & 8) | (opcode & 7);

    if ((opcode & 0x0300) == 0x0300) {
        return (cost){3, opcode & 0x80 ? CALL_REGISTER : RETURN}; /* BLX, BX */
    }
    if ((opcode & 0x0300) == 0x0100) {
        return (cost){1, PLAIN}; /* CMP */
    }
    if (destination == 15) {
        return (cost){3, RETURN};
    }
    return (cost){1, destination == SP ? MOVES_SP : PLAIN};
}

static cost miscellaneous_cost(uint16_t opcode)
{
    uint8_t listed = (uint8_t)__builtin_popcount(opcode & 0xff);

    if ((opcode & 0xfe00) == 0xb400) {
        return (cost){(uint8_t)(1 + listed + (opcode >> 8 & 1)), MOVES_SP}; /* PUSH */
    }
    if ((opcode & 0xfe00) == 0xbc00) {
        return opcode & 0x100 ? (cost){(uint8_t)(4 + listed), RETURN} : (cost){(uint8_t)(1 + listed), PLAIN};
    }
    /* CBZ, CBNZ and IT, which Unicorn accepts although ARMv6-M lacks them */
    if ((opcode & 0xf500) == 0xb100 || ((opcode & 0xff00) == 0xbf00 && (opcode & 0xf) != 0)) {
        return (cost){0, REFUSED};
    }
    return (cost){1, (opcode & 0xff00) == 0xb000 ? MOVES_SP : PLAIN};
}

static cost cost_of(uint16_t opcode)
{
    if (opcode < 0x4400) {
        return (cost){1, (opcode & 0xffc0) == 0x4340 ? MULTIPLY : PLAIN};
    }
    if (opcode < 0x4800) {
        return high_register_cost(opcode);
    }
    if (opcode < 0xa000) {
        return (cost){2, PLAIN}; /* loads and stores */
    }
    if (opcode < 0xb000) {
        return (cost){1, PLAIN}; /* ADR, and ADD from SP */
    }
    if (opcode < 0xc000) {
        return miscellaneous_cost(opcode);
    }
    if (opcode < 0xd000) {
        return (cost){(uint8_t)(1 + __builtin_popcount(opcode & 0xff)), PLAIN}; /* LDM, STM */
    }
    if (opcode < 0xe000) {
        return (cost){1, opcode < 0xde00 ? CONDITIONAL : REFUSED};
    }
    return opcode < 0xe800 ? (cost){3, PLAIN} : (cost){4, WIDE};
}

/* ARMv6-M's 32-bit instructions are BL, MSR, MRS and the barriers. All take 4 cycles. */
static kind wide_kind(uint16_t first, uint16_t second)
{
    if ((first & 0xf800) == 0xf000 && (second & 0xd000) == 0xd000) {
        return CALL_LONG;
    }
    if ((second & 0xd000) == 0x8000 && ((first & 0xfff0) == 0xf380 || first == 0xf3ef || first == 0xf3bf)) {
        return MOVES_SP; /* MSR may */
    }
    return REFUSED;
}

static uint32_t stack_pointer(const chip *c)
{
    uint32_t sp = 0;

    uc_reg_read(c->unicorn, UC_ARM_REG_SP, &sp);
    return sp;
}

static sim_stop retire(chip *c, uint32_t next)
{
    sim *s = &c->base;
    kind what = c->last.kind;
    uint32_t cycles = c->last.cycles + (what == CONDITIONAL && next != s->pc + 2 ? 2 : 0);
    sim_stop stop = what == MOVES_SP ? sim_note_stack(s, stack_pointer(c)) : SIM_RUNNING;

    s->cycles += cycles;
    s->multiplies += what == MULTIPLY;
    if (s->profile != NULL) {
        sim_flow flow = what == CALL_REGISTER || what == CALL_LONG ? SIM_FLOW_CALL : SIM_FLOW_PLAIN;
        sim_profile(s, s->pc, what == CALL_LONG ? 4 : 2, next, cycles,
                    what == RETURN ? SIM_FLOW_RETURN : flow);
    }
    if (s->interrupts) {
        sim_interrupt(s, stack_pointer(c));
    }
    if (stop == SIM_RUNNING && next - s->trap_start < s->trap_size) {
        return SIM_TRAP;
    }
    return stop == SIM_RUNNING && s->cycles >= s->cycle_limit ? SIM_TIMEOUT : stop;
}

static void on_instruction(uc_engine *unicorn, uint64_t address, uint32_t size, void *context)
{
    chip *c = context;
    sim *s = &c->base;
    uint32_t pc = (uint32_t)address;

    (void)size;
    if (c->stop != SIM_RUNNING) {
        return;
    }
    if (c->started) {
        c->stop = retire(c, pc);
    }
    c->started = 1;
    s->pc = pc;
    if (c->stop == SIM_RUNNING) {
        uint16_t opcode = sim_halfword(s, pc);
        c->last = costs[opcode];
        if (c->last.kind == WIDE) {
            c->last.kind = wide_kind(opcode, sim_halfword(s, pc + 2));
        }
        if (c->last.kind == REFUSED) {
            c->stop = sim_fault(s, "ARMv6-M has no instruction 0x%04x", opcode);
        }
        sim_trace(s, pc);
    }
    if (c->stop != SIM_RUNNING) {
        uc_emu_stop(unicorn);
    }
}

static void on_flash_read(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size, int64_t value,
                          void *context)
{
    (void)unicorn, (void)type, (void)size, (void)value;
    sim_trace(context, (uint32_t)address | FLASH_READ);
}

static int register_id(int number)
{
    return number < SP ? UC_ARM_REG_R0 + number : number == SP ? UC_ARM_REG_SP : UC_ARM_REG_LR;
}

static void fetch_registers(sim *s)
{
    for (int i = 0; i < REGISTERS; i++) {
        uc_reg_read(((chip *)s)->unicorn, register_id(i), &s->registers[i]);
    }
    s->sp = s->registers[SP];
}

static sim_stop run(sim *s)
{
    chip *c = (chip *)s;
    uc_err error;

    s->registers[SP] = s->sp;
    for (int i = 0; i < REGISTERS; i++) {
        uc_reg_write(c->unicorn, register_id(i), &s->registers[i]);
    }
    c->started = 0;
    c->stop = SIM_RUNNING;
    error = uc_emu_start(c->unicorn, s->pc | 1, 0, 0, 0);
    fetch_registers(s);
    if (c->stop != SIM_RUNNING) {
        return c->stop;
    }
    if (error == UC_ERR_EXCEPTION) {
        return sim_fault(s, "hard fault, as from an unaligned access");
    }
    return sim_fault(s, "%s", error == UC_ERR_OK ? "the core stopped" : uc_strerror(error));
}

static void close_chip(sim *s)
{
    chip *c = (chip *)s;

    if (c->unicorn != NULL) {
        uc_close(c->unicorn);
    }
    free(s->flash);
    free(s->ram);
    free(c);
}

/* Unicorn is strict about alignment only with this CPU model and without UC_MODE_MCLASS. It takes hooks
 * as data pointers, which POSIX allows and ISO C does not. */
static int start_unicorn(chip *c)
{
    sim *s = &c->base;
    uint64_t flash_end = s->flash_size - 1;
    uc_hook hook;

    return uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &c->unicorn) == UC_ERR_OK &&
           uc_ctl_set_cpu_model(c->unicorn, UC_CPU_ARM_CORTEX_M0) == UC_ERR_OK &&
           uc_ctl_exits_enable(c->unicorn) == UC_ERR_OK &&
           uc_mem_map_ptr(c->unicorn, 0, s->flash_size, UC_PROT_READ | UC_PROT_EXEC, s->flash) == UC_ERR_OK &&
           uc_mem_map_ptr(c->unicorn, RAM_START, s->ram_size, UC_PROT_READ | UC_PROT_WRITE, s->ram) ==
               UC_ERR_OK &&
           uc_hook_add(c->unicorn, &hook, UC_HOOK_CODE, __extension__(void *) on_instruction, c, 0,
                       flash_end) == UC_ERR_OK &&
           uc_hook_add(c->unicorn, &hook, UC_HOOK_MEM_READ, __extension__(void *) on_flash_read, c, 0,
                       flash_end) == UC_ERR_OK;
}

sim *sim_open_m0(uint32_t flash_size, uint32_t ram_size)
{
    chip *c = calloc(1, sizeof *c);

    if (c == NULL) {
        return NULL;
    }
    if (costs[0].cycles == 0) {
        for (uint32_t opcode = 0; opcode <= 0xffff; opcode++) {
            costs[opcode] = cost_of((uint16_t)opcode);
        }
    }
    c->base.flash = calloc(flash_size + 2, 1);
    c->base.flash_size = flash_size;
    c->base.ram = calloc(ram_size, 1);
    c->base.ram_start = RAM_START;
    c->base.ram_size = ram_size;
    c->base.run = run;
    c->base.fetch_registers = fetch_registers;
    c->base.close = close_chip;
    if (c->base.flash == NULL || c->base.ram == NULL || !start_unicorn(c)) {
        close_chip(&c->base);
        return NULL;
    }
    return &c->base;
}
