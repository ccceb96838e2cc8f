/* Each routine applies one macro of ntt_armv6m.inc to 1,024 words in place. The products take a fraction. */
#include "wattle/arch/kernel.inc"
#include "wattle/arch/armv6m/ntt_armv6m.inc"

.macro over_array name, q, reducing
    routine \name\q
    push    {r4, lr}
    ldr     r2, =\q
    ldr     r3, =4096
    adds    r3, r0
1:  ldr     r4, [r0]
    .if \reducing
    reduce  r4, \q, r2, r1
    .else
    multiply r4, r1, r2
    .endif
    stm     r0!, {r4}
    cmp     r0, r3
    bne     1b
    pop     {r4, pc}
    end_routine \name\q
.endm

    .irp q, 3329, 7681, 12289
    over_array reduce, \q, 1
    over_array multiply, \q, 0
    .endr
