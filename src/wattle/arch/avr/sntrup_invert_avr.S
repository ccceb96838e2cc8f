/* The kernel of Streamlined NTRU Prime's inverse modulo q. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "sntrup_avr.inc"

/* r22:r21:r20 += a * b, at byte `place`. 5 or 4 cycles. */
.macro add_product24 a, b, place
    mul     \a, \b
    add16   (20 + \place), 0
    .if \place == 0
    adc     r22, r17
    .endif
.endm

/* The loop, for x at Y + offset. 58 cycles a coefficient. */
.macro eliminate_all offset
1:  load16  18, Y, \offset
    ld      r20, Z+
    ld      r21, Z+
    movw    r0, r20
    .irp byte, 0, 1
    eor     \byte, 18 + \byte
    and     \byte, r9
    eor     \byte, 18 + \byte
    st      Y+, \byte
    .endr
    clr     r22
    add_product24 r18, r10, 0
    add_product24 r18, r11, 1
    add_product24 r19, r12, 0
    add_product24 r19, r13, 1
    mul     r20, r23                    /* the multiple of q that clears the low byte */
    mov     r18, r0
    add_product24 r18, r14, 0
    add_product24 r18, r15, 1
    st      X+, r21
    st      X+, r22
    sbiw    r24, 1
    brne    1b
.endm

/* void wattle_sntrup_eliminate(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x, const wattle_u16 *y,
 *                              uint16_t count, const sntrup_divstep *step)
 *
 * Does       multiplies each byte of x by its own factor, so that a Montgomery step of one byte suffices:
 *            y_out < (3 + 255 + 92 + 255) q / 256.
 * Needs      y_factor = 1.
 * Secret     the coefficients, the swap and the factor.
 * Registers  r11:r10  the factor    r13:r12  256 times that    r15:r14  q    r23  -1/q modulo 256
 *            r9  the swap    r17  zero    r19:r18  x[i]    r22:r21:r20  the sum    r25:r24  the count
 *            Y   walks x and x_out    Z  walks y    X  walks y_out
 * Stack      10 bytes.
 * Cycles     58 a coefficient, and about 170.
 */
routine wattle_sntrup_eliminate
    save    9, 10, 11, 12, 13, 14, 15, 17, 28, 29
    movw    Y_, r24
    movw    X_, r22
    movw    Z_, r14
    ldd     r9, Z + SNTRUP_AT_STEP_SWAP
    load16  10, Z, SNTRUP_AT_STEP_X_FACTOR
    load16  14, Z, SNTRUP_AT_STEP_Q
    ldd     r23, Z + SNTRUP_AT_STEP_MINUS_Q_INVERSE
    movw    Z_, r18
    movw    r24, r16
    movw    r12, r10
    ldi     r17, 8
1:  add16   12, 12
    sub16   12, 14
    add_if_carry 12, 14
    dec     r17
    brne    1b
    cp      r20, Y_
    brne    2f
    eliminate_all 0
    rjmp    3f
2:  eliminate_all 2
3:  clr     r1
    restore 9, 10, 11, 12, 13, 14, 15, 17, 28, 29
    ret
end_routine wattle_sntrup_eliminate

#endif
