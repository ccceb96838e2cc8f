/* What the kernels of X25519 share. xwing/x25519_field.h and x25519.h say what each of them does.
 *
 * MUL sets the carry, so a carry chain must end before the next product, or that product must wait in a pair
 * of registers. Either takes one cycle, which with the product's two and its two additions makes five.
 * The kernel names the registers DIGIT and ZERO.
 */
#include "../../xwing/x25519_offsets.h"

#define EIGHT   0, 1, 2, 3, 4, 5, 6, 7
#define SIXTEEN EIGHT, 8, 9, 10, 11, 12, 13, 14, 15

/* pair = DIGIT factor. 3 cycles. */
.macro product pair, factor
    mul     DIGIT, \factor
    movw    \pair, r0
.endm

/* Begin a chain that adds r0 to w1, and `carried`, if there is one, to w0. */
.macro begin_odd_chain w0, w1, carried
    .ifnb \carried
    add     \w0, \carried
    adc     \w1, r0
    .else
    add     \w1, r0
    .endif
.endm

/* (top + 1, w2, w1, w0) = (w2, w1, w0) + DIGIT (b + 2, b + 1, b) + carried, which always fits. `top` is a
 * pair. It may be w2 itself, if that byte arrives in `old_w2`. 15 cycles, or 14 with nothing carried. */
.macro add_three_products w0, w1, w2, b, top, carried, old_w2
    product \top, (\b + 2)
    mul     DIGIT, \b
    add     \w0, r0
    adc     \w1, r1
    .ifnb \old_w2
    adc     \w2, \old_w2
    .else
    adc     \w2, \top
    .endif
    adc     \top + 1, ZERO
    mul     DIGIT, \b + 1
    begin_odd_chain \w0, \w1, \carried
    adc     \w2, r1
    adc     \top + 1, ZERO
.endm

/* The same for five bytes, with a spare pair. 25 cycles, or 24. */
.macro add_five_products w0, w1, w2, w3, w4, b, top, spare, carried
    product \top, (\b + 4)
    product \spare, (\b + 2)
    mul     DIGIT, \b
    add     \w0, r0
    adc     \w1, r1
    adc     \w2, \spare
    adc     \w3, \spare + 1
    adc     \w4, \top
    adc     \top + 1, ZERO
    product \spare, (\b + 3)
    mul     DIGIT, \b + 1
    begin_odd_chain \w0, \w1, \carried
    adc     \w2, r1
    adc     \w3, \spare
    adc     \w4, \spare + 1
    adc     \top + 1, ZERO
.endm

/* Byte i of an addition or a subtraction; op is add or sub. */
.macro chain op, i, to, from
    .ifc \op, add
    add_byte \i, \to, \from
    .elseif \i == 0
    sub     \to, \from
    .else
    sbc     \to, \from
    .endif
.endm

/* to = 0xff if `from` is negative, and 0 if not. 3 cycles. */
.macro sign_of to, from
    mov     \to, \from
    lsl     \to
    sbc     \to, \to
.endm

/* A sum or a difference in one pass: the top bytes a and b tell in advance how many times p to take off a
 * sum, or to add to a difference. A sum's top byte then lies in 0 to 129, and a difference's in 126 to 255.
 *
 * Leaves in `carried` 19 times that number, to go into the lowest byte by the same `op`, and in a the mask to
 * flip the result's top byte with. a and `carried` are in r16-r31. Clobbers r0 and r1. */
.macro plan_fold op, a, b, carried
    .ifc \op, sub
    com     \a
    .endif
    add     \a, \b
    sbc     \carried, \carried
    andi    \carried, 38
    sign_of r0, \a
    andi    \a, 0x80
    mov     r1, \carried
    ldi     \carried, 19
    and     \carried, r0
    add     \carried, r1
.endm

.macro point_at pointer, at
    movw    \pointer, r28
    addi16  \pointer, \at
.endm

/* Reserve `bytes` of stack, from Y + 1 up, and release them unwiped. Both clobber r0. */
.macro reserve bytes
    in      r28, SPL
    in      r29, SPH
    addi16  28, -(\bytes)
    set_sp  r28, r29
.endm

.macro release bytes
    addi16  28, \bytes
    set_sp  r28, r29
.endm

/* A routine of one file, outside the C convention. */
.macro subroutine name
    .section .text.wattle_x25519.\name, "ax", @progbits
    .type \name, @function
\name:
.endm
