/* What all cores share: opening, faults, the trace and the profile. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "sim.h"

enum { SIM_INTERRUPT_FILL = 0x5c };

/* What marks a step of the trace that is not an instruction's address. */
#define SIM_ACCESS  UINT32_C(0x40000000)
#define SIM_OPERAND UINT32_C(0x80000000)

typedef enum { SIM_FLOW_PLAIN, SIM_FLOW_CALL, SIM_FLOW_RETURN } sim_flow;

sim *sim_open_avr(const char *core, uint32_t flash_size, uint32_t ram_size);

__attribute__((format(printf, 2, 3))) sim_stop sim_fault(sim *s, const char *format, ...);

/* Charge the instruction of `size` bytes at `pc`, which has just ended and leads to `next`. */
void sim_profile(sim *s, uint32_t pc, uint32_t size, uint32_t next, uint32_t cycles, sim_flow flow);

/* Overwrite `bytes` below `address`, as far as the stack may reach. */
void sim_interrupt(sim *s, uint32_t address, uint32_t bytes);

static inline void sim_trace(sim *s, uint32_t address)
{
    s->trace = ((s->trace << 23 | s->trace >> 41) ^ address) * UINT64_C(0x9e3779b97f4a7c15);
    if (s->path != NULL && s->path_len < s->path_cap) {
        s->path[s->path_len++] = address;
    }
}

static inline uint16_t sim_halfword(const sim *s, uint32_t address)
{
    return (uint16_t)(s->flash[address] | s->flash[address + 1] << 8);
}

static inline sim_stop sim_note_stack(sim *s, uint32_t sp)
{
    if (sp < s->frames_lowest_sp) {
        s->frames_lowest_sp = sp;
    }
    if (sp < s->lowest_sp) {
        s->lowest_sp = sp;
        if (sp < s->stack_floor) {
            return SIM_STACK;
        }
    }
    return SIM_RUNNING;
}

#endif
