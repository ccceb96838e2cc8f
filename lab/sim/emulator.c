/* Runs a core on Unicorn, with flash at 0 and RAM at 0x20000000, and keeps the accounts. */
#include <stdlib.h>

#include "emulator.h"

enum { RAM_START = 0x20000000 };

static uint32_t read_register(const emulator *e, int number)
{
    uint64_t value = 0;

    uc_reg_read(e->unicorn, e->model->register_id(number), &value);
    return (uint32_t)value;
}

static void halt(emulator *e, sim_stop why)
{
    e->stop = why;
    uc_emu_stop(e->unicorn);
}

static sim_stop retire(emulator *e, uint32_t next)
{
    sim *s = &e->base;
    const instruction done = e->last;
    uint32_t cycles = e->cycles + (e->model->surcharge != NULL ? e->model->surcharge(e, next) : 0);
    sim_stop stop = done.traits & MOVES_SP ? sim_note_stack(s, read_register(e, e->model->sp)) : SIM_RUNNING;

    s->cycles += cycles;
    s->multiplies += (done.traits & MULTIPLIES) != 0;
    if (s->profile != NULL) {
        sim_profile(s, s->pc, done.size, next, cycles, done.flow);
    }
    if (s->interrupts) {
        sim_interrupt(s, read_register(e, e->model->sp), e->model->interrupt_bytes);
    }
    if (stop == SIM_RUNNING && next - s->trap_start < s->trap_size) {
        return SIM_TRAP;
    }
    return stop == SIM_RUNNING && s->cycles >= s->cycle_limit ? SIM_TIMEOUT : stop;
}

static sim_stop begin(emulator *e, uint32_t pc)
{
    sim *s = &e->base;
    instruction *found = &e->decoded[pc / 2];

    if (found->size == 0) {
        *found = e->model->decode(e, pc);
    }
    e->cycles = e->model->pipeline != NULL ? e->model->pipeline(e, pc, found) : found->cycles;
    e->last = *found;
    if (e->last.traits & REFUSED) {
        return sim_fault(s, "%s has no instruction 0x%04x", e->model->name, sim_halfword(s, pc));
    }
    sim_trace(s, pc);
    for (uint32_t left = e->last.revealed; left != 0; left &= left - 1) {
        uint32_t value = read_register(e, __builtin_ctz(left));
        sim_trace(s, SIM_OPERAND | value >> 16);
        sim_trace(s, SIM_OPERAND | (value & 0xffff));
    }
    return SIM_RUNNING;
}

static void on_instruction(uc_engine *unicorn, uint64_t address, uint32_t size, void *context)
{
    emulator *e = context;
    sim_stop stop;

    (void)unicorn, (void)size;
    if (e->stop != SIM_RUNNING) {
        return; /* Unicorn finishes an IT block before it stops */
    }
    stop = e->last.size != 0 ? retire(e, (uint32_t)address) : SIM_RUNNING;
    e->base.pc = (uint32_t)address;
    if (stop == SIM_RUNNING) {
        stop = begin(e, e->base.pc);
    }
    if (stop != SIM_RUNNING) {
        halt(e, stop);
    }
}

static void on_access(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *context)
{
    emulator *e = context;
    uint32_t misplaced = (uint32_t)address & (uint32_t)(size - 1) & 3;

    (void)unicorn, (void)type, (void)value;
    if (address < RAM_START || e->base.addresses) {
        sim_trace(&e->base, SIM_ACCESS | (uint32_t)address);
    }
    if (misplaced != 0 && (e->last.traits & UNALIGNED)) {
        e->cycles += size == 4 && (misplaced & 1) ? 2 : 1; /* a cycle for each further aligned piece */
    } else if (misplaced != 0 && e->stop == SIM_RUNNING) {
        halt(e, sim_fault(&e->base, "unaligned access to 0x%x", (unsigned)address));
    }
}

static void fetch_registers(sim *s)
{
    const emulator *e = (emulator *)s;

    for (int i = 0; i < SIM_REGISTERS; i++) {
        if (e->model->register_id(i) != 0) {
            s->registers[i] = read_register(e, i);
        }
    }
    s->sp = s->registers[e->model->sp];
}

static sim_stop run(sim *s)
{
    emulator *e = (emulator *)s;
    uc_err error;

    s->registers[e->model->sp] = s->sp;
    for (int i = 0; i < SIM_REGISTERS; i++) {
        uint64_t value = s->registers[i];
        if (e->model->register_id(i) != 0) {
            uc_reg_write(e->unicorn, e->model->register_id(i), &value);
        }
    }
    e->last = (instruction){0};
    e->block_end = 0;
    e->stop = SIM_RUNNING;
    error = uc_emu_start(e->unicorn, s->pc | (e->model->mode == UC_MODE_THUMB), 0, 0, 0);
    fetch_registers(s);
    if (e->stop != SIM_RUNNING) {
        return e->stop;
    }
    if (error == UC_ERR_INSN_INVALID) {
        return sim_fault(s, "%s has no instruction 0x%04x", e->model->name, sim_halfword(s, s->pc));
    }
    if (error == UC_ERR_EXCEPTION) {
        return sim_fault(s, "hard fault, as from an unaligned access");
    }
    return sim_fault(s, "%s", error == UC_ERR_OK ? "the core stopped" : uc_strerror(error));
}

static void close_emulator(sim *s)
{
    emulator *e = (emulator *)s;

    if (e->unicorn != NULL) {
        uc_close(e->unicorn);
    }
    free(e->decoded);
    free(s->flash);
    free(s->ram);
    free(e);
}

/* Unicorn takes hooks as data pointers, which POSIX allows and ISO C does not. */
static int start_unicorn(emulator *e)
{
    sim *s = &e->base;
    uc_hook hook;

    return uc_open(e->model->architecture, e->model->mode, &e->unicorn) == UC_ERR_OK &&
           uc_ctl_set_cpu_model(e->unicorn, e->model->cpu) == UC_ERR_OK &&
           uc_ctl_exits_enable(e->unicorn) == UC_ERR_OK &&
           uc_mem_map_ptr(e->unicorn, 0, s->flash_size, UC_PROT_READ | UC_PROT_EXEC, s->flash) == UC_ERR_OK &&
           uc_mem_map_ptr(e->unicorn, RAM_START, s->ram_size, UC_PROT_READ | UC_PROT_WRITE, s->ram) ==
               UC_ERR_OK &&
           uc_hook_add(e->unicorn, &hook, UC_HOOK_CODE, __extension__(void *) on_instruction, e, 0,
                       s->flash_size - 1) == UC_ERR_OK &&
           uc_hook_add(e->unicorn, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE,
                       __extension__(void *) on_access, e, 0, UINT32_MAX) == UC_ERR_OK;
}

sim *sim_open_emulator(const model *core, uint32_t flash_size, uint32_t ram_size)
{
    emulator *e = calloc(1, sizeof *e);

    if (e == NULL) {
        return NULL;
    }
    e->model = core;
    e->decoded = calloc(flash_size / 2, sizeof *e->decoded);
    e->base.flash = calloc(flash_size + 2, 1);
    e->base.flash_size = flash_size;
    e->base.ram = calloc(ram_size, 1);
    e->base.ram_start = RAM_START;
    e->base.ram_size = ram_size;
    e->base.run = run;
    e->base.fetch_registers = fetch_registers;
    e->base.close = close_emulator;
    if (e->decoded == NULL || e->base.flash == NULL || e->base.ram == NULL || !start_unicorn(e)) {
        close_emulator(&e->base);
        return NULL;
    }
    return &e->base;
}
