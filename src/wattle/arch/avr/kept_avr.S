/* The small build's one copy of the code that saves and restores registers: see enter_kernel in avr.inc. Both
 * are entered by a jump, and are part of the kernel that jumps. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL

    .section .text.wattle_enter_kernel, "ax", @progbits
    .global wattle_enter_kernel, wattle_leave_kernel
wattle_enter_kernel:
    save_kept
    ijmp

wattle_leave_kernel:
    clr     r1
    restore_kept
    ret

#endif
