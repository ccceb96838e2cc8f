/* The small build's sums and products modulo p = 2^255 - 19. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "x25519_avr.inc"

/* void wattle_x25519_add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 *
 * Does       r = a + b, or a - b = ~(~a + b), modulo p. Both are r = mask ^ ((mask ^ a) + factor b), and so
 *            is a product's reduction. The top bytes tell in advance how many times p to take off, so that
 *            one pass is enough: what stays in the top byte is at most 127 and a carry of 39.
 * Secret     the elements.
 * Registers  r18 is the factor, r19 the mask, r23:r22 what is carried, and r24 counts. T is the excess's
 *            lowest bit. X walks r, Y walks a, and Z walks b.
 * Stack      2 bytes, none of them secret.
 * Cycles     647 and 649.
 */
routine wattle_x25519_subtract
    ldi     r19, 0xff
    rjmp    1f
    .global wattle_x25519_add
    .type wattle_x25519_add, @function
wattle_x25519_add:
    clr     r19
1:  ldi     r18, 1
add_multiple:
    save    28, 29
    movw    r26, r24
    movw    r28, r22
    movw    r30, r20
    clr     r25

    ldd     r20, Y + 31                         /* the excess, in units of 2^255, is worth 19 each */
    eor     r20, r19
    ldd     r0, Z + 31
    mul     r0, r18
    add     r0, r20
    adc     r1, r25
    bst     r0, 7
    shift_left 1, r0, r1
    ldi     r20, 19
    mul     r1, r20
    movw    r22, r0

    ldi     r24, 32
1:  ld      r0, Z+
    mul     r0, r18
    add16   0, 22
    ld      r20, Y+
    eor     r20, r19
    add     r20, r0
    adc     r1, r25
    eor     r20, r19
    st      X+, r20
    mov     r22, r1
    clr     r23
    dec     r24
    brne    1b

    bld     r24, 7
    eor     r20, r24
    st      -X, r20
    clr     r1
    restore 28, 29
    ret
end_routine wattle_x25519_subtract
    .size wattle_x25519_add, . - wattle_x25519_add

    .set FACTOR, 2                              /* r2 to r9: eight bytes of b */
    .set WINDOW, 10                             /* r10 to r17: eight bytes of the product */
    .set MIDDLE, 18                             /* three pairs */
    .set TOP, 20
    .set SPARE, 30
    .set EARLIER, 22                            /* a byte of the sum of the earlier strips */
    .set DIGIT, 23                              /* a byte of a */
    .set ZERO, 24
    .set COUNT, 25                              /* pairs of rows in its high half, and strips in its low */

/* The first five products of the row whose lowest byte is w, which they finish. */
.macro begin_row w
    ld      DIGIT, X+
    ld      EARLIER, Y
    add_five_products \w, (\w + 1), (\w + 2), (\w + 3), (\w + 4), FACTOR, MIDDLE, SPARE, EARLIER
    st      Y+, \w
.endm

/* void wattle_x25519_multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_square(wattle_fe *r, const wattle_fe *a)
 *
 * Does       r = a b or a^2, modulo p. Each eight bytes of b add a strip to the product, a row for each
 *            byte of a.
 * Secret     the elements.
 * Registers  as named above; X walks a, Y walks the product, and Z walks b.
 * Stack      86 bytes, left unwiped.
 * Cycles     7,543 and 7,544.
 */
routine wattle_x25519_square
    movw    r20, r22
    .global wattle_x25519_multiply
    .type wattle_x25519_multiply, @function
wattle_x25519_multiply:
    enter_kernel
    reserve 32                                  /* the product's high half, and below it the low half */
    ldi     r18, 32
1:  push    r1
    dec     r18
    brne    1b
    sbiw    r28, 31
    save    24, 25
    movw    r26, r22
    movw    r30, r20
    clr     ZERO
    ldi     COUNT, 16 * 15 + 3

next_strip:
    .irp i, EIGHT
    ld      FACTOR + \i, Z+
    .endr
    save    30, 31
    mul     ZERO, ZERO
    .irp i, 0, 2, 4, 6
    movw    WINDOW + \i, r0
    .endr
next_rows:
    begin_row WINDOW
    add_three_products (WINDOW + 5), (WINDOW + 6), (WINDOW + 7), (FACTOR + 5), TOP, (MIDDLE + 1)
    begin_row (WINDOW + 1)
    add_three_products (WINDOW + 6), (WINDOW + 7), SPARE, (FACTOR + 5), SPARE, (MIDDLE + 1), (TOP + 1)
    .irp i, 0, 2, 4
    movw    WINDOW + \i, WINDOW + \i + 2
    .endr
    movw    WINDOW + 6, SPARE
    subi    COUNT, 16
    brcs    1f
    rjmp    next_rows
1:  restore 30, 31
    .irp i, EIGHT
    std     Y + \i, WINDOW + \i
    .endr
    sbiw    r26, 32
    sbiw    r28, 24
    dec     COUNT
    sbrs    COUNT, 2
    rjmp    next_strip

    restore 24, 25
    movw    r20, r28
    sbiw    r28, 32
    movw    r22, r28
    ldi     r18, 38
    clr     r19
    far_call add_multiple
    release 63
    leave_kernel
end_routine wattle_x25519_square
    .size wattle_x25519_multiply, . - wattle_x25519_multiply

#endif
