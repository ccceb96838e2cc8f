/* Macros for all ARMv6-M kernels.
 *
 * Arguments arrive in r0-r3, then on the stack. A kernel may clobber r0-r3, r12 and the flags, and keeps
 * r4-r11. Interrupts may stay on. Stated cycles are the Cortex-M0's, without flash wait states.
 */
#if WATTLE_UNKNOWN_ARM
    .arch   armv6s-m
    .object_arch armv4t             /* so that it links beside any processor's code */
#define BINDING .weak
#else
#define BINDING .global
#endif
    .syntax unified
    .thumb

/* Each routine has its own section, so that the linker can drop it. */
.macro routine name
    .section .text.\name, "ax", %progbits
    .balign 4
    BINDING \name
    .type \name, %function
    .thumb_func
\name:
.endm

.macro end_routine name
    .ltorg
    .size \name, . - \name
.endm

/* Push r4-r11 and lr: 36 bytes, 15 cycles. Keeps r0-r3. */
.macro save_all
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {r4-r7}
.endm

/* Undo save_all and return: 17 cycles. Keeps r0-r3. */
.macro restore_all_and_return
    pop     {r4-r7}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}
.endm
