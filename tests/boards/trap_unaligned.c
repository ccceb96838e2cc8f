/* From now on, any unaligned access of a Cortex-M3 or larger is a fault. */
#include <stdint.h>
#include <string.h>

#define SCB_CCR     (*(volatile uint32_t *)0xe000ed14)
#define UNALIGN_TRP 0x8u

void trap_unaligned(void);

void trap_unaligned(void)
{
    SCB_CCR |= UNALIGN_TRP;
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}

/* newlib's, for this processor, would spring the trap itself. */
void *memcpy(void *restrict out, const void *restrict in, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        ((volatile uint8_t *)out)[i] = ((const uint8_t *)in)[i];
    }
    return out;
}
