#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "emulator.h"

sim *sim_open(const char *core, uint32_t flash_size, uint32_t ram_size)
{
    static const struct {
        const char *name;
        const model *model;
    } emulated[] = {
        {"cortex-m0", &sim_cortex_m0}, {"cortex-m3", &sim_cortex_m3},
        {"cortex-m4", &sim_cortex_m4}, {"cortex-m4-nofpu", &sim_cortex_m4_without_fpu},
        {"rv32imc", &sim_rv32imc},
    };

    for (size_t i = 0; i < sizeof emulated / sizeof *emulated; i++) {
        if (strcmp(core, emulated[i].name) == 0) {
            return sim_open_emulator(emulated[i].model, flash_size, ram_size);
        }
    }
    return sim_open_avr(core, flash_size, ram_size);
}

sim_stop sim_run(sim *s)
{
    s->message[0] = '\0';
    return s->run(s);
}

void sim_close(sim *s)
{
    s->close(s);
}

sim_stop sim_fault(sim *s, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(s->message, sizeof s->message, format, arguments);
    va_end(arguments);
    return SIM_FAULT;
}

static void enter_frame(sim *s, uint32_t entry, uint32_t return_address)
{
    sim_frame *frame = &s->frames[s->depth++];

    s->fetch_registers(s);
    *frame = (sim_frame){entry, return_address, s->cycles, s->sp, s->frames_lowest_sp, {0}};
    memcpy(frame->registers, s->registers, sizeof frame->registers);
    s->frames_lowest_sp = s->sp;
}

static void credit(sim *s, const sim_frame *frame, uint32_t lowest_sp)
{
    sim_site *site = &s->profile[frame->entry / 2];

    site->calls++;
    site->cycles_with_callees += s->cycles - frame->start;
    if (frame->sp - lowest_sp > site->stack) {
        site->stack = frame->sp - lowest_sp;
    }
    s->fetch_registers(s);
    for (int i = 0; i < SIM_REGISTERS; i++) {
        site->changed |= (uint64_t)(s->registers[i] != frame->registers[i]) << i;
    }
}

/* Frames above the one that returns were calls used as long jumps; they get no credit. */
static void leave_frame(sim *s, uint32_t return_address)
{
    uint32_t lowest_sp = s->frames_lowest_sp;

    for (uint32_t depth = s->depth; depth-- > 0;) {
        const sim_frame *frame = &s->frames[depth];
        uint32_t with_caller = frame->callers_lowest_sp < lowest_sp ? frame->callers_lowest_sp : lowest_sp;
        if (frame->return_address == return_address) {
            credit(s, frame, lowest_sp);
            s->frames_lowest_sp = with_caller;
            s->depth = depth;
            return;
        }
        lowest_sp = with_caller;
    }
}

static int in_code(const sim *s, uint32_t address)
{
    return address < s->trap_start + s->trap_size;
}

void sim_profile(sim *s, uint32_t pc, uint32_t size, uint32_t next, uint32_t cycles, sim_flow flow)
{
    if (!in_code(s, pc)) {
        return;
    }
    s->profile[pc / 2].cycles += cycles;
    if (flow == SIM_FLOW_RETURN) {
        leave_frame(s, next);
    } else if (flow == SIM_FLOW_CALL && next != pc + size && in_code(s, next) && s->depth < SIM_MOST_FRAMES) {
        /* A call of the next instruction is avr-gcc's way to reserve stack. */
        enter_frame(s, next, pc + size);
    }
}

void sim_interrupt(sim *s, uint32_t address, uint32_t bytes)
{
    if (address >= s->stack_floor + 1 + bytes && address <= s->ram_start + s->ram_size) {
        memset(s->ram + (address - s->ram_start) - bytes, SIM_INTERRUPT_FILL, bytes);
    }
}
