/* The Ring-LWE paper's arithmetic on AVR. As there, corrections are branches: none of it is constant time. */
#include "wattle/arch/kernel.inc"

#define ZERO r14
#define QH   r15

/* r21:r20:r19:r18 = r17:r16 times r3:r2, column by column. 18 cycles. */
.macro schoolbook
    mul     r16, r2
    movw    r18, r0
    clr     r20
    clr     r21
    mul     r16, r3
    add     r19, r0
    adc     r20, r1
    middle  r17, r2
    mul     r17, r3
    add     r20, r0
    adc     r21, r1
.endm

/* The same with the two outer products moved into place. 16 cycles. */
.macro move_and_add
    mul     r16, r2
    movw    r18, r0
    mul     r17, r3
    movw    r20, r0
    middle  r17, r2
    middle  r16, r3
.endm

.macro middle a, b
    mul     \a, \b
    add     r19, r0
    adc     r20, r1
    adc     r21, ZERO
.endm

/* r21:r20 += r21:r20 >> count. */
.macro add_shifted count
    movw    r22, r20
    shift_right \count, r23, r22
    add     r20, r22
    adc     r21, r23
.endm

/* r19:r18 = z - tq, for z in r21:r20:r19:r18 and the estimate t of ring_lwe_census.c. */
.macro sams2 q
    movw    r22, r20
    mov     r24, r19
    shift_right 1, r23, r22, r24
    .if \q == 7681
    movw    r20, r22                /* z >> 17 */
    shift_right 4, r23, r22, r24    /* r22:r24 = z >> 13, so r22 = z >> 21 */
    add     r20, r24
    adc     r21, r22
    add     r20, r22
    adc     r21, ZERO
    .else
    shift_right 4, r23, r22, r24
    mov     r20, r24
    mov     r21, r22
    add_shifted 2
    add_shifted 4
    add     r20, r21
    adc     r21, ZERO
    shift_right 1, r21, r20
    subi    r20, 1
    sbci    r21, 0
    .endif
    sub     r18, r20
    sbc     r19, r21
    mul     r20, QH
    sub     r19, r0
.endm

/* In a transform that counts, r13:r12 goes up by one. */
.macro count_correction
    .if counting
    sec
    adc     r12, ZERO
    adc     r13, ZERO
    .endif
.endm

/* Subtract q until the value is below it or, lazily, below the next power of two. */
.macro correct low, high, q, lazy
.Ltest\@:
    .if \lazy
    cpi     \high, ((\q >> 13) + 1) << 5
    .else
    cpi     \low, 1
    cpc     \high, QH
    .endif
    brcs    .Ldone\@
    subi    \low, lo8(\q)
    sbci    \high, hi8(\q)
    count_correction
    rjmp    .Ltest\@
.Ldone\@:
.endm

.macro enter q
    save_kept
    clr     ZERO
    ldi     r16, \q >> 8
    mov     QH, r16
.endm

.macro leave
    clr     r1
    restore_kept
    ret
.endm

/* uint16_t name(uint16_t a, uint16_t w): a w mod q, or with `corrected` = 0 what SAMS2 leaves of it. */
.macro multiply name, q, corrected
routine \name
    save    2, 3, 14, 15, 16, 17
    .set counting, 0
    clr     ZERO
    ldi     r16, \q >> 8
    mov     QH, r16
    movw    r16, r24
    movw    r2, r22
    move_and_add
    sams2   \q
    .if \corrected
    correct r18, r19, \q, 0
    .endif
    movw    r24, r18
    clr     r1
    restore 2, 3, 14, 15, 16, 17
    ret
end_routine \name
.endm

/* uint16_t name(uint16_t a[n], const uint16_t *twiddles): the transform of ntt.h, from and to 0 <= a[i] < q.
 * The twiddles are in flash, from entry 1. If it counts, it returns how often it added or subtracted q.
 *
 * Registers  X and Y walk a block's halves, r9:r8 ends the first; r5:r4 their distance; r7:r6 and r11:r10 the
 *            ends of a; Z walks the twiddles, r3:r2 holds one.
 */
.macro transform name, q, n, product, lazy, counts
routine \name
    enter   \q
    .set counting, \counts
    clr     r12
    clr     r13
    movw    r6, r24
    movw    r30, r22
    subi    r25, hi8(-2 * \n)
    movw    r10, r24
    ldi     r24, lo8(\n)
    ldi     r25, hi8(\n)
    movw    r4, r24
1:  movw    r28, r6
2:  movw    r26, r28
    add     r28, r4
    adc     r29, r5
    movw    r8, r28
    lpm     r2, Z+
    lpm     r3, Z+
3:  ld      r16, Y
    ldd     r17, Y + 1
    \product
    sams2   \q
    correct r18, r19, \q, \lazy
    ld      r20, X+
    ld      r21, X
    sbiw    r26, 1
    movw    r22, r20
    add     r20, r18
    adc     r21, r19
    correct r20, r21, \q, \lazy
    st      X+, r20
    st      X+, r21
    sub     r22, r18
    sbc     r23, r19
4:  brpl    5f
    count_correction
    subi    r22, lo8(-\q)
    sbci    r23, hi8(-\q)
    rjmp    4b
5:  st      Y+, r22
    st      Y+, r23
    again_unless r26, r27, r8, r9, 3b
    again_unless r28, r29, r10, r11, 2b
    shift_right 1, r5, r4
    sbrs    r4, 0
    rjmp    1b

    .if \lazy
    movw    r28, r6
6:  ld      r18, Y
    ldd     r19, Y + 1
    correct r18, r19, \q, 0
    st      Y+, r18
    st      Y+, r19
    again_unless r28, r29, r10, r11, 6b
    .endif
    movw    r24, r12
    leave
end_routine \name
.endm

.macro again_unless low, high, end_low, end_high, label
    cp      \low, \end_low
    cpc     \high, \end_high
    breq    .Lequal\@
    rjmp    \label
.Lequal\@:
.endm

.macro prime q, n
    multiply study_sams2_\q, \q, 0
    multiply study_multiply_\q, \q, 1
    transform study_schoolbook_\q, \q, \n, schoolbook, 0, 0
    transform study_move_and_add_\q, \q, \n, move_and_add, 0, 0
    transform study_lazy_\q, \q, \n, move_and_add, 1, 0
    transform study_move_and_add_counted_\q, \q, \n, move_and_add, 0, 1
    transform study_lazy_counted_\q, \q, \n, move_and_add, 1, 1
.endm

    prime   7681, 256
    prime   12289, 512
