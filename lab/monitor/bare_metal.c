/* The monitor on a Cortex-M under qemu-system-arm or rp2040js, through semihosting. */
#include <string.h>

#include "monitor.h"

enum { SYS_OPEN = 1, SYS_WRITE = 5, SYS_READ = 6, SYS_EXIT = 0x18, MODE_WRITE = 4 };
enum { INPUT, OUTPUT, ERROR };

extern uint8_t lab_data_load[], lab_data_start[], lab_data_end[], lab_arena[], lab_stack_top[];

static uintptr_t streams[3];

static uintptr_t semihost(uintptr_t operation, uintptr_t first, uintptr_t second, uintptr_t third)
{
    const uintptr_t block[3] = {first, second, third};
    register uintptr_t r0 __asm__("r0") = operation;
    register const uintptr_t *r1 __asm__("r1") = block;

    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static void transfer(uintptr_t operation, int stream, uintptr_t address, size_t len)
{
    while (len != 0) {
        size_t left = semihost(operation, streams[stream], address, len);
        if (left >= len) {
            semihost(SYS_EXIT, 0, 0, 0);
        }
        address += len - left;
        len = left;
    }
}

void monitor_receive(uint8_t *out, size_t len)
{
    transfer(SYS_READ, INPUT, (uintptr_t)out, len);
}

void monitor_send(const uint8_t *data, size_t len)
{
    transfer(SYS_WRITE, OUTPUT, (uintptr_t)data, len);
}

static void on_fault(void)
{
    static const char message[] = "hard fault\n";

    transfer(SYS_WRITE, ERROR, (uintptr_t)message, sizeof message - 1);
    semihost(SYS_EXIT, 0, 0, 0);
}

static void on_reset(void)
{
#ifdef __ARM_FP
    *(volatile uint32_t *)0xe000ed88 = 0xf00000; /* CPACR: turn the FPU on */
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    memcpy(lab_data_start, lab_data_load, (uintptr_t)lab_data_end - (uintptr_t)lab_data_start);
    memset(lab_data_end, 0, (uintptr_t)lab_arena - (uintptr_t)lab_data_end);
    /* ":tt" is standard input, output or error as it is opened to read, write or append. */
    for (uintptr_t stream = INPUT; stream <= ERROR; stream++) {
        streams[stream] = semihost(SYS_OPEN, (uintptr_t) ":tt", stream * MODE_WRITE, 3);
    }
    monitor_serve();
}

static const struct {
    uint8_t *stack;
    void (*handlers[3])(void);
} vectors __attribute__((section(".vectors"), used)) = {lab_stack_top, {on_reset, on_fault, on_fault}};
