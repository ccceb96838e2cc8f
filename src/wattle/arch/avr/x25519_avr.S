/* Products modulo p = 2^255 - 19, and the ladder's step.
 *
 * With W = 2^128, Karatsuba's method takes three products of halves: L = a0 b0, H = a1 b1 and
 * M = (a0 - a1) (b1 - b0). Since W^2 = 38, it pays to reduce before they are put together:
 *
 *     a b = (1 + W) (L + W H) + W M
 *         = (1 + W) (U + W V) + W M                  where U = L0 + 38 H1 and V = L1 + H0
 *         = U + 38 (V + M1) + W (U + V + M0)
 */
#include "../kernel.inc"
#if WATTLE_AVR && !WATTLE_SMALL
#include "x25519_avr.inc"

    .set DIGIT, 2
    .set ZERO, 3
    .set HALF, 6                                /* r6 to r21: 16 bytes */

/* The frame, from Y. The second and third products are made with Y moved up by 32. */
    .set RESULT, 1                              /* four pointers; the last is the step's */
    .set OPERAND_A, 3
    .set OPERAND_B, 5
    .set LADDER, 7
    .set SIGN, 9                                /* 0xff if M is negative */
    .set U_TOP, 10                              /* byte 16 of U */
    .set V_TOP, 11
    .set CHOICE, 12                             /* the step's: from P2 to the point to double */
    .set LOW, 13                                /* L0, then U */
    .set HIGH, LOW + 16                         /* L1, then V */
    .set NEXT, LOW + 32                         /* H0, then M0 */
    .set DIFFERENCES, LOW + 64                  /* |a0 - a1| and |b0 - b1| */
    .set SQUARE_FRAME, NEXT + 15
    .set FRAME, DIFFERENCES + 31

/* Negate the listed bytes from register `first` on, if the mask is 0xff. */
.macro negate_if mask, first, bytes:vararg
    .irp i, \bytes
    eor     \first + \i, \mask
    .endr
    .irp i, \bytes
    chain   sub, \i, (\first + \i), \mask
    .endr
.endm

/* Add to `count` registers a number whose bytes above `low` are all `sign`. */
.macro add_signed first, count, low, sign
    add     \first, \low
    .irp i, SIXTEEN
    .if \i > 0 && \i < \count
    adc     \first + \i, \sign
    .endif
    .endr
.endm

#include "x25519_half_avr.inc"

/* HALF += the 16 bytes at Y + at, and the carry if `first` is 1. */
.macro add_half at, first=0
    .irp i, SIXTEEN
    ldd     r0, Y + \at + \i
    add_byte (\first + \i), (HALF + \i), r0
    .endr
.endm

.macro store_half_at_x
    .irp i, SIXTEEN
    st      X+, HALF + \i
    .endr
.endm

/* HALF = |a0 - a1| for the element at Z, and r22 = 0xff if a0 < a1. */
subroutine subtract_halves
    .irp i, SIXTEEN
    ldd     HALF + \i, Z + \i
    ldd     r0, Z + 16 + \i
    chain   sub, \i, (HALF + \i), r0
    .endr
    sbc     r22, r22
    negate_if r22, HALF, SIXTEEN
    ret
end_routine subtract_halves

/* The listed registers, from or to consecutive bytes. */
.macro load_low at, registers:vararg
    .set .Lat, LOW + \at
    .irp register, \registers
    ldd     \register, Y + .Lat
    .set .Lat, .Lat + 1
    .endr
.endm

.macro store_at_x registers:vararg
    .irp register, \registers
    st      X+, \register
    .endr
.endm

/* r25 and the 16 bytes at X = LOW + 38 HALF + r25. Advances X, and destroys HALF. */
subroutine add_38_halves
    ldi     r22, 38
    mov     DIGIT, r22
    load_low 0, r30, r31, r4
    add_three_products r30, r31, r4, HALF, 22, r25
    store_at_x r30, r31, r4
    load_low 3, r30, r31, r4
    add_three_products r30, r31, r4, (HALF + 3), 24, r23
    store_at_x r30, r31, r4
    load_low 6, r30, r31, r4, r5, r6
    add_five_products r30, r31, r4, r5, r6, (HALF + 6), 22, 8, r25
    store_at_x r30, r31, r4, r5, r6
    load_low 11, r30, r31, r4, r5, r6
    add_five_products r30, r31, r4, r5, r6, (HALF + 11), 24, 8, r23
    store_at_x r30, r31, r4, r5, r6
    ret
end_routine add_38_halves

.macro keep_l1
    .irp i, SIXTEEN
    std     Y + HIGH + \i, HALF + \i
    .endr
.endm

/* U and V from L and H, of which HALF holds H1. */
subroutine make_u_and_v
    .irp i, SIXTEEN
    ldd     r0, Y + HIGH + \i
    ldd     r1, Y + NEXT + \i
    add_byte \i, r0, r1
    std     Y + HIGH + \i, r0
    .endr
    ldi     r25, 0
    adc     r25, ZERO
    std     Y + V_TOP, r25
    movw    r26, r28
    adiw    r26, LOW
    clr     r25
    far_call add_38_halves
    std     Y + U_TOP, r25
    ret
end_routine make_u_and_v

/* The result from U, V and |M|, of which HALF holds the high half. A negative M is ~|M| + 1 - W^2.
 *
 * What the result's high half will have from bit 127 up belongs in its low half, which carries into the high
 * half. To need no second pass, that excess is estimated from the top bytes, 64 too low: what stays in the
 * top byte is then between 63 and 195, whatever the carries. */
subroutine put_together
    ldd     r4, Y + SIGN
    ldd     r22, Y + NEXT + 15                  /* r23:r22 = the estimate, in units of 2^120 */
    eor     r22, r4
    ldd     r23, Y + U_TOP
    ldd     r24, Y + V_TOP
    ldd     r0, Y + LOW + 15
    add     r22, r0
    adc     r23, r24
    ldd     r0, Y + HIGH + 15
    add     r22, r0
    adc     r23, ZERO
    addi16  22, -64

    .irp i, SIXTEEN                             /* r24:HALF = V + M1 + the excess from bit 128 up */
    eor     HALF + \i, r4
    .endr
    add_half HIGH
    adc     r24, r4
    sign_of r0, r23
    add_signed HALF, 16, r23, r0
    adc     r24, r0
    push    r24

    bst     r22, 7                              /* T = its bit 127, which is worth 19 */
    lsl     r22
    sbc     r25, r25
    andi    r25, 19
    load16  26, Y, RESULT
    far_call add_38_halves

    pop     r24                                 /* r23:r22 = the low half's carry, from -76 to 191 */
    ldi     r22, 38
    muls    r24, r22
    movw    r22, r0
    ldd     r0, Y + U_TOP
    add     r25, r0
    add     r22, r25
    adc     r23, ZERO

    ldd     r4, Y + SIGN
    .irp i, SIXTEEN
    ldd     HALF + \i, Y + NEXT + \i
    eor     HALF + \i, r4
    .endr
    lsr     r4
    add_half LOW, 1
    add_half HIGH
    add_signed HALF, 16, r22, r23
    clr     r0
    bld     r0, 7
    eor     HALF + 15, r0
    store_half_at_x
    ret
end_routine put_together

.macro next_product name
    adiw    r28, NEXT - LOW
    far_call \name
    sbiw    r28, NEXT - LOW
.endm

/* The element at r25:r24 = that at Z times that at X. Y is the frame; it and ZERO are kept. */
subroutine multiply
    store16 24, Y, RESULT
    store16 30, Y, OPERAND_A
    store16 26, Y, OPERAND_B
    far_call multiply_halves
    keep_l1
    adiw    r30, 16
    load16  26, Y, OPERAND_B
    adiw    r26, 16
    next_product multiply_halves
    far_call make_u_and_v

    point_at 26, DIFFERENCES
    load16  30, Y, OPERAND_A
    far_call subtract_halves
    store_half_at_x
    mov     r23, r22
    load16  30, Y, OPERAND_B
    far_call subtract_halves
    store_half_at_x
    eor     r22, r23
    com     r22
    std     Y + SIGN, r22
    sbiw    r26, 16
    movw    r30, r26
    sbiw    r30, 16
    next_product multiply_halves
    far_jump put_together
end_routine multiply

/* The element at r25:r24 = the square of that at Z, likewise. */
subroutine square
    store16 24, Y, RESULT
    store16 30, Y, OPERAND_A
    ldi     r24, 0xff
    std     Y + SIGN, r24
    far_call square_half
    keep_l1
    load16  30, Y, OPERAND_A
    adiw    r30, 16
    next_product square_half
    far_call make_u_and_v
    load16  30, Y, OPERAND_A
    far_call subtract_halves
    next_product square_loaded_half
    far_jump put_together
end_routine square

/* void wattle_x25519_multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 *
 * Does       r = a b modulo p.
 * Secret     the elements.
 * Registers  as named above; Y is the frame.
 * Stack      132 bytes, left unwiped.
 * Cycles     5,137.
 */
routine wattle_x25519_multiply
    enter_kernel
    reserve FRAME
    clr     ZERO
    movw    r30, r22
    movw    r26, r20
    far_call multiply
    release FRAME
    leave_kernel
end_routine wattle_x25519_multiply

/* void wattle_x25519_square(wattle_fe *r, const wattle_fe *a)
 *
 * Does       r = a^2 modulo p.
 * Secret     the elements.
 * Registers  as named above; Y is the frame.
 * Stack      84 bytes, left unwiped.
 * Cycles     3,474.
 */
routine wattle_x25519_square
    enter_kernel
    reserve SQUARE_FRAME
    clr     ZERO
    movw    r30, r22
    far_call square
    release SQUARE_FRAME
    leave_kernel
end_routine wattle_x25519_square

#if WATTLE_SECRET_INDEXING
    .set LEFT, 4                                /* eight bytes each of x, z and x + z */
    .set RIGHT, 12
    .set SUM, 20

/* The eight bytes from `first` = those op RIGHT op carried, and `carried` = what they pass on. */
.macro eight_bytes op, first, carried
    .irp i, EIGHT
    chain   \op, \i, (\first + \i), (RIGHT + \i)
    .endr
    mov     r0, \carried
    clr     \carried
    adc     \carried, ZERO
    chain   \op, 0, \first, r0
    .irp i, 1, 2, 3, 4, 5, 6, 7
    chain   \op, \i, (\first + \i), ZERO
    .endr
    adc     \carried, ZERO
.endm

/* (x, z) = (x + z, x - z), for two elements in a row at Z. Keeps Y and ZERO. */
subroutine add_and_subtract
    ldd     r20, Z + 31
    ldd     r21, Z + 63
    mov     r22, r20
    plan_fold add, r20, r21, r23
    plan_fold sub, r22, r21, r24
    save    20, 22
    mov     DIGIT, r23
    mov     r1, r24
    .irp at, 0, 8, 16, 24
    .irp i, EIGHT
    ldd     LEFT + \i, Z + \at + \i
    ldd     RIGHT + \i, Z + 32 + \at + \i
    .endr
    .irp i, 0, 2, 4, 6
    movw    SUM + \i, LEFT + \i
    .endr
    eight_bytes add, SUM, DIGIT
    eight_bytes sub, LEFT, r1
    .if \at == 24
    restore 0, 1
    eor     SUM + 7, r0
    eor     LEFT + 7, r1
    .endif
    .irp i, EIGHT
    std     Z + \at + \i, SUM + \i
    std     Z + 32 + \at + \i, LEFT + \i
    .endr
    .endr
    ret
end_routine add_and_subtract

    .set X2, X25519_AT_X2
    .set Z2, X25519_AT_Z2
    .set X3, X25519_AT_X3
    .set Z3, X25519_AT_Z3
    .set X1, X25519_AT_X1
    .set T0, X25519_AT_T0
    .set T1, X25519_AT_T1
    .if Z2 - X2 != 32 || Z3 - X3 != 32 || T1 - T0 != 32
    .error "add_and_subtract needs its elements in a row"
    .endif

/* Point pairs of registers at members of the ladder: `point 24, X2, 30, Z2`. */
.macro point pair, member, rest:vararg
    load16  \pair, Y, LADDER
    .ifnb \rest
    point_from \pair, \rest
    .endif
    advance \pair, \member
.endm

.macro point_from base, pair, member, rest:vararg
    movw    \pair, \base
    advance \pair, \member
    .ifnb \rest
    point_from \base, \rest
    .endif
.endm

.macro advance pair, member
    .if \member
    addi16  \pair, \member
    .endif
.endm

.macro step_butterfly x
    point   30, \x
    far_call add_and_subtract
.endm

.macro step_multiply r, a, b
    point   24, \r, 30, \a, 26, \b
    far_call multiply
.endm

/* With `chosen`, the operand is P3's member in place of P2's if the mask says so. */
.macro step_square r, a, chosen
    point   24, \r, 30, \a
    .ifnb \chosen
    ldd     r0, Y + CHOICE
    add     r30, r0
    adc     r31, ZERO
    .endif
    far_call square
.endm

/* void wattle_x25519_step(wattle_x25519 *s, uint8_t mask)
 *
 * Does       one step of the ladder, with one frame for all of its products.
 * Secret     the elements and the mask, which steers two addresses.
 * Registers  as named above; Y is the frame.
 * Stack      132 bytes, left unwiped.
 * Cycles     41,586.
 */
routine wattle_x25519_step
    enter_kernel
    reserve FRAME
    clr     ZERO
    store16 24, Y, LADDER
    andi    r22, X3 - X2
    std     Y + CHOICE, r22

    step_butterfly X2                           /* A, B */
    step_butterfly X3                           /* C, D */
    step_multiply T0, Z3, X2                    /* DA */
    step_multiply T1, X3, Z2                    /* CB */
    step_square X2, X2, chosen                  /* AA */
    step_square Z2, Z2, chosen                  /* BB */
    step_butterfly T0
    step_square X3, T0
    step_square Z3, T1
    step_multiply Z3, Z3, X1

    clr     r1
    point   24, T0, 22, X2, 20, Z2
    far_call wattle_x25519_subtract             /* E */
    step_multiply X2, X2, Z2
    clr     r1
    point   24, Z2, 22, T0
    far_call wattle_x25519_add_scaled
    step_multiply Z2, Z2, T0                    /* E (BB + 121666 E) */

    release FRAME
    leave_kernel
end_routine wattle_x25519_step
#endif

#endif
