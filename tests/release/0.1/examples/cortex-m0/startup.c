/* The vector table, and what runs before main. The symbols come from firmware.ld. */
#include <stdint.h>
#include <string.h>

extern uint8_t stack_top[], data_in_flash[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);
void on_reset(void);

static void halt(void)
{
    for (;;) {
        __asm__ volatile("wfi");
    }
}

void on_reset(void)
{
    memcpy(data_start, data_in_flash, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    main();
    halt();
}

/* Add the chip's interrupts after these when you enable one. */
static const struct {
    uint8_t *stack;
    void (*reset)(void);
    void (*nmi)(void);
    void (*hard_fault)(void);
} vectors __attribute__((section(".vectors"), used)) = {stack_top, on_reset, halt, halt};
