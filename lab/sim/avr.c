/* AVR on simavr 1.6, with its traps closed: the skip bug, the torn SP, and accesses beyond memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_adc.h>
#include <simavr/avr_eeprom.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

#include "avr_peripherals.h"
#include "core.h"

/* simavr reports an access beyond memory and then makes it, so both memories span their address space. */
enum { INTERRUPT_BYTES = 32 };
enum { DATA_SPACE = 1 << 16, FLASH_SPACE = 1 << 24, RECEIVED_CAP = 1 << 16 };

typedef enum { PLAIN, STORE, SKIP, MULTIPLY, OUT_SPH, OUT_SPL, CALL_SHORT, CALL_LONG, RETURN } kind;

typedef struct {
    sim base;
    avr_t *avr;
    int has_mul;
    int sp_torn; /* SPH is written and SPL is not yet */
    int uart_ready;
    sim_peripherals peripherals;
    size_t received_len;
    uint8_t received[RECEIVED_CAP];
} chip;

static uint8_t kinds[1 << 16];
static __thread sim *running;

static kind classify(uint16_t opcode)
{
    /* ST with or without a step, but not STS or PUSH; STD */
    if (((opcode & 0xfe00) == 0x9200 && (opcode + 1) % 16 > 1) || (opcode & 0xd200) == 0x8200) {
        return STORE;
    }
    /* CPSE; SBRC and SBRS; SBIC and SBIS */
    if ((opcode & 0xfc00) == 0x1000 || (opcode & 0xfc08) == 0xfc00 || (opcode & 0xfd00) == 0x9900) {
        return SKIP;
    }
    /* MUL; MULS, MULSU and the fractional ones */
    if ((opcode & 0xfc00) == 0x9c00 || (opcode & 0xfe00) == 0x0200) {
        return MULTIPLY;
    }
    /* RCALL; ICALL and EICALL */
    if ((opcode & 0xf000) == 0xd000 || (opcode & 0xffef) == 0x9509) {
        return CALL_SHORT;
    }
    if ((opcode & 0xfe0e) == 0x940e) {
        return CALL_LONG;
    }
    if ((opcode & 0xfe0f) == 0xbe0e) {
        return OUT_SPH;
    }
    if ((opcode & 0xfe0f) == 0xbe0d) {
        return OUT_SPL;
    }
    return opcode == 0x9508 ? RETURN : PLAIN;
}

static void on_log(avr_t *avr, const int level, const char *format, va_list arguments)
{
    if (avr != NULL && running != NULL && level == LOG_ERROR && running->message[0] == '\0') {
        (void)vsnprintf(running->message, sizeof running->message, format, arguments);
    }
}

static uint32_t stack_pointer(const avr_t *avr)
{
    return avr->data[R_SPL] | (uint32_t)avr->data[R_SPH] << 8;
}

static void fetch_registers(sim *s)
{
    const avr_t *avr = ((chip *)s)->avr;

    for (int i = 0; i < 32; i++) {
        s->registers[i] = avr->data[i];
    }
    s->sp = stack_pointer(avr);
}

/* simavr takes ADIW and SBIW with a low nibble of 12 to 15 for two words long when it skips them. */
static uint32_t mend_skip(chip *c, uint32_t pc, uint32_t next)
{
    if (next == pc + 6 && (sim_halfword(&c->base, pc + 2) & 0xfe0c) == 0x960c) {
        c->avr->cycle--;
        return pc + 4;
    }
    return next;
}

/* The registers lie at address 0, so a store through a null pointer would go unnoticed. */
static int stores_through_null(const avr_t *avr, uint16_t opcode)
{
    int pointer = (opcode & 0x100c) == 0x100c ? R_XL : opcode & 8 ? R_YL : R_ZL;

    return avr->data[pointer + 1] == 0 && avr->data[pointer] < 32;
}

static inline __attribute__((always_inline)) sim_stop step(chip *c)
{
    sim *s = &c->base;
    avr_t *avr = c->avr;
    uint32_t pc = avr->pc;
    kind what = kinds[sim_halfword(s, pc)];
    uint64_t before = avr->cycle;
    uint32_t next;

    if (what == STORE && stores_through_null(avr, sim_halfword(s, pc))) {
        return sim_fault(s, "store through a null pointer");
    }
    sim_trace(s, pc);
    avr->run_cycle_count = 0; /* one instruction only */
    next = avr_run_one(avr);
    if (what > STORE) {
        if (what == SKIP) {
            next = mend_skip(c, pc, next);
        } else if (what == OUT_SPH || what == OUT_SPL) {
            c->sp_torn = what == OUT_SPH;
        } else if (what == MULTIPLY) {
            s->multiplies++;
            if (!c->has_mul) {
                return sim_fault(s, "this chip has no multiplier");
            }
        }
    }
    if (s->message[0] != '\0' || next >= s->flash_size) {
        return s->message[0] != '\0' ? SIM_FAULT : sim_fault(s, "jump beyond flash, to 0x%x", next);
    }
    avr->pc = next;
    s->cycles += avr->cycle - before;
    if (s->profile != NULL) {
        sim_flow flow = what == CALL_SHORT || what == CALL_LONG ? SIM_FLOW_CALL : SIM_FLOW_PLAIN;
        sim_profile(s, pc, what == CALL_LONG ? 4 : 2, next, (uint32_t)(avr->cycle - before),
                    what == RETURN ? SIM_FLOW_RETURN : flow);
    }
    return c->sp_torn ? SIM_RUNNING : sim_note_stack(s, stack_pointer(avr));
}

/* One function call: no peripheral runs. */
static sim_stop run(sim *s)
{
    chip *c = (chip *)s;
    avr_t *avr = c->avr;
    sim_stop stop;

    running = s;
    for (int i = 0; i < 32; i++) {
        avr->data[i] = (uint8_t)s->registers[i];
    }
    _avr_sp_set(avr, (uint16_t)s->sp);
    avr->pc = s->pc;
    avr->state = cpu_Running;
    avr->sreg[S_I] = 1;
    c->sp_torn = 0;
    do {
        int was_enabled = avr->sreg[S_I];
        stop = step(c);
        /* One more instruction always runs after interrupts are enabled. */
        if (s->interrupts && was_enabled && avr->sreg[S_I]) {
            if (c->sp_torn) {
                stop = sim_fault(s, "an interrupt could come between the two halves of SP");
            }
            sim_interrupt(s, stack_pointer(avr) + 1, INTERRUPT_BYTES);
        }
        if (stop == SIM_RUNNING && avr->pc - s->trap_start < s->trap_size) {
            stop = SIM_TRAP;
        } else if (stop == SIM_RUNNING && s->cycles >= s->cycle_limit) {
            stop = SIM_TIMEOUT;
        }
    } while (stop == SIM_RUNNING);
    if (stop == SIM_TRAP && !avr->sreg[S_I]) {
        stop = sim_fault(s, "interrupts were left disabled");
    }
    fetch_registers(s);
    s->pc = avr->pc;
    running = NULL;
    return stop;
}

sim_stop sim_board_run(sim *s)
{
    chip *c = (chip *)s;
    avr_t *avr = c->avr;
    sim_stop stop = SIM_RUNNING;

    running = s;
    while (stop == SIM_RUNNING && avr->cycle < s->cycle_limit && c->received_len < RECEIVED_CAP) {
        avr_cycle_count_t until_timer = 0;
        if (avr->state == cpu_Running) {
            stop = step(c);
        }
        if (avr->state != cpu_Running ||
            (avr->cycle_timers.timer && avr->cycle_timers.timer->when <= avr->cycle)) {
            until_timer = avr_cycle_timer_process(avr);
        }
        if (avr->run != avr_callback_run_raw) {
            stop = sim_fault(s, "the watchdog reset the chip");
        } else if (avr->state == cpu_Sleeping) {
            if (!avr->sreg[S_I]) {
                stop = SIM_TRAP; /* asleep for good */
            }
            avr->cycle += 1 + until_timer;
        }
        if (avr->interrupt_state) {
            avr_service_interrupts(avr);
        }
    }
    s->cycles = avr->cycle;
    s->pc = avr->pc;
    running = NULL;
    return stop == SIM_RUNNING ? SIM_TIMEOUT : stop;
}

static avr_irq_t *uart_line(const chip *c, int which)
{
    return avr_io_getirq(c->avr, AVR_IOCTL_UART_GETIRQ('0'), which);
}

static void on_uart(avr_irq_t *line, uint32_t value, void *context)
{
    chip *c = context;

    if (line->irq != UART_IRQ_OUTPUT) {
        c->uart_ready = line->irq == UART_IRQ_OUT_XON || value == 0;
    } else if (c->received_len < RECEIVED_CAP) {
        c->received[c->received_len++] = (uint8_t)value;
    }
}

size_t sim_board_send(sim *s, const uint8_t *data, size_t len)
{
    chip *c = (chip *)s;
    size_t sent = 0;

    while (sent < len && c->uart_ready) {
        avr_raise_irq(uart_line(c, UART_IRQ_INPUT), data[sent++]);
    }
    return sent;
}

size_t sim_board_receive(sim *s, uint8_t *out, size_t cap)
{
    chip *c = (chip *)s;
    size_t len = c->received_len < cap ? c->received_len : cap;

    memcpy(out, c->received, len);
    c->received_len -= len;
    memmove(c->received, c->received + len, c->received_len);
    return len;
}

void sim_board_analog(sim *s, int channel, uint32_t millivolts)
{
    avr_raise_irq(avr_io_getirq(((chip *)s)->avr, AVR_IOCTL_ADC_GETIRQ, channel), millivolts);
}

uint8_t *sim_board_eeprom(sim *s, uint32_t *size)
{
    avr_t *avr = ((chip *)s)->avr;
    avr_eeprom_desc_t whole = {.ee = NULL, .offset = 0, .size = avr->e2end + 1};

    (void)avr_ioctl(avr, AVR_IOCTL_EEPROM_GET, &whole);
    *size = whole.size;
    return whole.ee;
}

void sim_board_jitter(sim *s, uint32_t seed)
{
    ((chip *)s)->peripherals.jitter = seed;
}

uint8_t sim_board_register(sim *s, uint16_t address)
{
    return ((chip *)s)->avr->data[address];
}

static void close_chip(sim *s)
{
    chip *c = (chip *)s;

    avr_terminate(c->avr);
    free(c->avr);
    free(c);
}

static uint8_t *widen(uint8_t *memory, size_t len, size_t space)
{
    uint8_t *wide = calloc(space + 8, 1);

    if (wide == NULL) {
        abort();
    }
    memcpy(wide, memory, len);
    free(memory);
    return wide;
}

sim *sim_open_avr(const char *core, uint32_t flash_size, uint32_t ram_size)
{
    int has_mul = strcmp(core, "avr-nomul") != 0;
    uint32_t no_console_and_no_waiting = 0;
    chip *c;
    avr_t *avr;

    avr_global_logger_set(on_log);
    avr = avr_make_mcu_by_name(has_mul ? core : "atmega1284");
    c = avr == NULL ? NULL : calloc(1, sizeof *c);
    if (c == NULL) {
        free(avr);
        return NULL;
    }
    if (kinds[0x9508] != RETURN) {
        for (uint32_t opcode = 0; opcode <= 0xffff; opcode++) {
            kinds[opcode] = (uint8_t)classify((uint16_t)opcode);
        }
    }
    c->base.ram_start = avr->flashend > 0x1ffff ? 0x200 : 0x100;
    avr->ramend = (uint16_t)(c->base.ram_start + ram_size - 1);
    avr_init(avr);
    avr->frequency = 16000000;
    avr->vcc = avr->avcc = avr->aref = 5000;
    avr->log = LOG_ERROR;
    avr->data = widen(avr->data, avr->ramend + 1u, DATA_SPACE);
    avr->flash = widen(avr->flash, avr->flashend + 1u, FLASH_SPACE);
    c->avr = avr;
    c->has_mul = has_mul;
    (void)avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console_and_no_waiting);
    for (int line = UART_IRQ_OUTPUT; line <= UART_IRQ_OUT_XOFF; line++) {
        avr_irq_register_notify(uart_line(c, line), on_uart, c);
    }
    sim_attach_peripherals(avr, &c->peripherals);
    c->base.flash = avr->flash;
    c->base.flash_size = flash_size;
    c->base.ram = avr->data + c->base.ram_start;
    c->base.ram_size = ram_size;
    c->base.run = run;
    c->base.fetch_registers = fetch_registers;
    c->base.close = close_chip;
    return &c->base;
}
