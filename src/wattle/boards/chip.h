/* All that the adapters ask of a Cortex-M and the linker. tests/boards puts models in its place. */
#ifndef WATTLE_CHIP_H
#define WATTLE_CHIP_H

#include "../core/compiler.h"

#define chip_read8(address)          (*(const volatile uint8_t *)(address))
#define chip_read16(address)         (*(const volatile uint16_t *)(address))
#define chip_read32(address)         (*(const volatile uint32_t *)(address))
#define chip_write8(address, value)  (*(volatile uint8_t *)(address) = (value))
#define chip_write16(address, value) (*(volatile uint16_t *)(address) = (value))
#define chip_write32(address, value) (*(volatile uint32_t *)(address) = (value))

/* Every access before this has had its effect. */
WATTLE_INLINE void chip_settle(void)
{
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}

WATTLE_INLINE uint32_t chip_mask_interrupts(void)
{
    uint32_t before;

    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(before) : : "memory");
    return before;
}

WATTLE_INLINE void chip_restore_interrupts(uint32_t before)
{
    __asm__ volatile("msr primask, %0" : : "r"(before) : "memory");
}

/* The names of Arm's linker scripts, of ST's and of the Pico SDK's. NOLINTBEGIN */
extern const char __etext[] __attribute__((weak)), __data_start__[] __attribute__((weak)),
    __data_end__[] __attribute__((weak));
extern const char _sidata[] __attribute__((weak)), _sdata[] __attribute__((weak)),
    _edata[] __attribute__((weak));
extern const char __flash_binary_end[] __attribute__((weak));
/* NOLINTEND */

/* Where the program and its variables' first values end in flash; UINTPTR_MAX if the linker does not say. */
WATTLE_INLINE uintptr_t chip_program_end(void)
{
    if (__flash_binary_end != NULL) {
        return (uintptr_t)__flash_binary_end;
    }
    if (_sidata != NULL && _sdata != NULL && _edata != NULL) {
        return (uintptr_t)_sidata + ((uintptr_t)_edata - (uintptr_t)_sdata);
    }
    if (__etext != NULL && __data_start__ != NULL && __data_end__ != NULL) {
        return (uintptr_t)__etext + ((uintptr_t)__data_end__ - (uintptr_t)__data_start__);
    }
    return UINTPTR_MAX;
}

#endif
