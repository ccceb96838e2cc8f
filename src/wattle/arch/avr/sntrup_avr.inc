/* What the kernels of Streamlined NTRU Prime share. A 16-bit value is named by the number of its even
 * register. sntrup_kernels.h and sntrup_codec.h say what each kernel does. */
#include "../../sntrup/sntrup_offsets.h"

#define X_ 26
#define Y_ 28
#define Z_ 30

#define ROW      SNTRUP_ROW_BYTES
#define ZERO_ROW (40 * ROW)

/* a += b if the carry is set. Clobbers r0 and r1. 6 cycles. */
.macro add_if_carry a, b
    sbc     r0, r0
    sbc     r1, r1
    and     r0, \b
    and     r1, \b + 1
    add16   \a, 0
.endm

/* Z = the row of the table at r19:r18 that the pattern in r0 selects. r22 holds ROW. 5 cycles. */
.macro select_row
    mul     r0, r22
    movw    Z_, r0
    add16   Z_, 18
.endm

/* r19 = 3 r19, and go round again until it is 81. Clobbers r18. */
.macro next_coefficient label
    mov     r18, r19
    add     r19, r18
    add     r19, r18
    cpi     r19, 81
    breq    .Ldone\@
    rjmp    \label
.Ldone\@:
.endm

/* The body of a routine that fills the table at r25:r24 from the block at r23:r22, outwards from its zero
 * row. Coefficient k of each group, added to the rows so far, gives as many rows above them, and their
 * negatives give those below. The three macros do the arithmetic:
 *
 *     take term           makes a term of the coefficient in r1:r0
 *     extend term, at     loads the entry at Z + at into r25:r24, and adds the term
 *     negate              leaves the negative of r25:r24 in r1:r0
 *
 * Z is the row read, and Y and X the rows written, upwards and downwards. r19 is 3^k, and r18 counts rows.
 */
#if WATTLE_SMALL
/* A column at a time. r3:r2 is its term, r17:r16 is where it meets the zero row, and r4 counts columns. */
.macro grow_table take, extend, negate
    enter_kernel
    movw    r16, r24
    addi16  16, ZERO_ROW
    ldi     r18, 8
    mov     r4, r18
1:  movw    X_, r16
    movw    Y_, r16
    clr     r1
    st      Y, r1
    std     Y + 1, r1
    ldi     r19, 1
2:  movw    Z_, r22
    ld      r0, Z+
    ld      r1, Z+
    movw    r22, Z_
    \take   2
    movw    Z_, X_
    mov     r18, r19
3:  \extend 2, 0
    adiw    Z_, ROW
    adiw    Y_, ROW
    store16 24, Y, 0
    \negate
    sbiw    X_, ROW - 2
    st      -X, r1
    st      -X, r0
    dec     r18
    brne    3b
    next_coefficient 2b
    addi16  16, 2
    dec     r4
    brne    1b
    leave_kernel
.endm
#else
/* A row at a time. r2-r17 are the terms of its eight columns. */
.macro grow_table take, extend, negate
    enter_kernel
    addi16  24, ZERO_ROW
    movw    X_, r24
    movw    Y_, r24
    .rept ROW
    st      Y+, r1
    .endr
    ldi     r19, 1
1:  movw    Z_, r22
    .irp group, 0, 1, 2, 3, 4, 5, 6, 7
    load16  0, Z, (8 * \group)
    \take   (2 + 2 * \group)
    .endr
    addi16  22, 2
    movw    Z_, X_
    mov     r18, r19
2:  .irp group, 7, 6, 5, 4, 3, 2, 1, 0
    \extend (2 + 2 * \group), (2 * \group)
    store16 24, Y, (2 * \group)
    \negate
    st      -X, r1
    st      -X, r0
    .endr
    adiw    Z_, ROW
    adiw    Y_, ROW
    repeat_from 2b, r18
    next_coefficient 1b
    leave_kernel
.endm
#endif

/* Begin to add rows. Seven sums under way are in r2-r15. */
.macro begin_rows
    enter_kernel
    movw    X_, r22
    movw    Y_, r24
    ldi     r22, ROW
    clr     r0
    .irp sum, 2, 4, 6, 8, 10, 12, 14
    movw    \sum, r0
    .endr
.endm
