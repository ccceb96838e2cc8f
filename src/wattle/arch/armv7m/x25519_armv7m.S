/* X25519's field and ladder, for cores whose long multiplies take constant time. */
#include "../kernel.inc"
#if WATTLE_ARMV7EM
#include "../armv6m/x25519_armv6m.inc"
#include "words_armv7m.inc"
#include "x25519_field_armv7m.inc"

/* Save registers, and make the frame that multiply and square need, with `base` = r0. */
.macro enter
    push.w  {r0, r4-r11, lr}
    sub.w   sp, sp, #AT_BASE
    mov.w   base, r0
.endm

.macro leave
    add.w   sp, sp, #FRAME_BYTES
    pop.w   {r4-r11, pc}
.endm

/* For a kernel without a frame: the accumulator = [first], `base` = second, and r0 waits on the stack. */
.macro begin_with first, second
    push.w  {r0, r4-r11, lr}
    mov.w   base, \second
    ldm.w   \first, {r0-r7}
.endm

.macro store_and_return
    ldr.w   base, [sp], #4
    stm.w   base, {r0-r7}
    pop.w   {r4-r11, pc}
.endm

/* The GE flags must not keep a secret. */
.macro forget_choice
    usub8   r0, r0, r0
.endm

/* void wattle_x25519_add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_add_scaled(wattle_fe *r, const wattle_fe *a)
 * void wattle_x25519_copy_if(wattle_fe *r, const wattle_fe *a, uint8_t mask)
 *
 * Does       as x25519_field.h says.
 * Secret     the elements and the mask.
 * Stack      40 bytes, none of them secret.
 * Cycles     70, 76, 71 and 62.
 */
routine wattle_x25519_add
    begin_with r1, r2
    add_multiple 1, 0
    store_and_return
end_routine wattle_x25519_add

routine wattle_x25519_subtract
    begin_with r1, r2
    subtract 0
    store_and_return
end_routine wattle_x25519_subtract

routine wattle_x25519_add_scaled
    begin_with r0, r1
    add_multiple 121666, 0
    store_and_return
end_routine wattle_x25519_add_scaled

routine wattle_x25519_copy_if
    set_choice r2
    push.w  {r4-r11, lr}
    mov.w   base, r0
    ldm.w   r1, {r0-r7}
    choose  0
    stm.w   base, {r0-r7}
    forget_choice
    pop.w   {r4-r11, pc}
end_routine wattle_x25519_copy_if

/* void wattle_x25519_multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_square(wattle_fe *r, const wattle_fe *a)
 *
 * Does       r = a b, or a^2.
 * Secret     the elements.
 * Stack      92 bytes, which the ladder wipes.
 * Cycles     193 and 144.
 */
routine wattle_x25519_multiply
    enter
    mov.w   factor, r2
    ldm.w   r1, {r0-r7}
    bl      multiply
    stm.w   base, {r0-r7}
    leave
end_routine wattle_x25519_multiply

routine wattle_x25519_square
    enter
    ldm.w   r1, {r0-r7}
    bl      square
    stm.w   base, {r0-r7}
    leave
end_routine wattle_x25519_square

.macro multiply_by at
    add.w   factor, base, #\at
    bl      multiply
.endm

#if !WATTLE_SMALL
/* void wattle_x25519_step(wattle_x25519 *s, uint8_t mask)
 *
 * Does       one step of the ladder, ordered so that most results are the next operation's accumulator.
 * Secret     the state and the mask.
 * Stack      92 bytes, which the ladder wipes.
 * Cycles     1,621.
 */
routine wattle_x25519_step
    enter
    set_choice r1
    load    X2
    add_multiple 1, Z2
    store   T0                      /* A */
    load    X2
    subtract Z2
    store   Z2                      /* B */
    load    X3
    add_multiple 1, Z3
    store   T1                      /* C */
    multiply_by Z2
    store   X2                      /* CB */
    load    X3
    subtract Z3
    store   Z3                      /* D */
    choose  Z2
    bl      square
    store   Z2                      /* BB */

    load    Z3
    multiply_by T0
    store   X3                      /* DA */
    subtract X2
    bl      square
    multiply_by X1
    store   Z3
    load    X3
    add_multiple 1, X2
    bl      square
    store   X3

    load    T1
    choose  T0
    bl      square
    store   T0                      /* AA */
    subtract Z2
    store   T1                      /* E */
    load    Z2
    multiply_by T0
    store   X2
    load    Z2
    add_multiple 121666, T1
    multiply_by T1
    store   Z2
    forget_choice
    leave
end_routine wattle_x25519_step
#endif

/* uint8_t wattle_x25519_divide(wattle_x25519 *s, uint8_t stage)
 *
 * Does       one of 13 stages of x2 = x2 / z2, and returns how many remain.
 * Secret     the state.
 * Stack      104 bytes, which the ladder wipes.
 * Cycles     30,025 in all, and at most 10,919 a stage.
 */
    .set AT_STAGE, FRAME_BYTES
    .set AT_SQUARINGS, FRAME_BYTES + 4
    .set AT_REMAINING, FRAME_BYTES + 8

routine wattle_x25519_divide
    rsb     r3, r1, #LAST_STAGE
    adr.w   r2, 3f
    mov.w   r12, #STAGE_BYTES
    mla     r1, r1, r12, r2
    push.w  {r0-r11, lr}
    sub.w   sp, sp, #AT_BASE
    mov.w   base, r0
    ldrb.w  r8, [r1, #STAGE_SQUARINGS]
    ldrb.w  r9, [r1, #STAGE_FROM]
    add.w   r9, r9, base
    ldm.w   r9, {r0-r7}
    b.w     2f
1:  str.w   r8, [sp, #AT_SQUARINGS]
    bl      square
    ldr.w   r8, [sp, #AT_SQUARINGS]
2:  subs.w  r8, r8, #1
    bpl.w   1b
    ldr     r8, [sp, #AT_STAGE]
    ldrb    factor, [r8, #STAGE_FACTOR]
    add.w   factor, factor, base
    bl      multiply
    ldr     r8, [sp, #AT_STAGE]
    ldrb    r8, [r8, #STAGE_TO]
    add     r8, base
    stm     r8, {r0-r7}
    add     sp, #AT_REMAINING
    pop     {r0, r4-r11, pc}
3:  division_stages
end_routine wattle_x25519_divide

#endif
