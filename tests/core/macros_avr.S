/* Each routine applies one macro of ntt_avr.inc to 4,096 values in place. The products take a table's entry. */
#include "wattle/arch/kernel.inc"
#define t0 2
#define t1 3
#define t2 4
#define zero 5
#define qh 6
#include "wattle/arch/avr/ntt_avr.inc"

.macro over_array name, q, reducing
    routine \name\q
    save    2, 3, 4, 5, 6
    movw    r26, r24
    clr     zero
    ldi     r18, \q >> 8
    mov     qh, r18
    .if \reducing
    ldi     r22, RECIPROCAL(\q)
    .else
    movw    r30, r22
    load_twiddle 20, 22
    .endif
    movw    r30, r26
    ldi     r24, 0
    ldi     r25, 16
1:  ld      r18, X+
    ld      r19, X+
    .if \reducing
    reduce  18, 22, 23
    .else
    multiply 18, 20, 22
    movw    r18, r0
    .endif
    st      Z+, r18
    st      Z+, r19
    sbiw    r24, 1
    brne    1b
    clr     r1
    restore 2, 3, 4, 5, 6
    ret
    end_routine \name\q
.endm

    .irp q, 3329, 7681, 12289
    over_array reduce, \q, 1
    over_array multiply, \q, 0
    .endr
