/* Products modulo p = 2^255 - 19, by one level of Karatsuba's method.
 *
 * With B = 2^128, a = a0 + a1 B and b likewise, let L = a0 b0, H = a1 b1 and M = |a1 - a0| |b1 - b0|, each in
 * two halves, and T = L1 + H0. Then a b = L0 + U B + V B^2 + H1 B^3, where U = T + L0 -+ M0 and
 * V = T + H1 -+ M1. And B^2 = 38.
 */
#include "x25519_halves_armv6m.inc"

    .set AT_A, 4                    /* in the frame that multiply and square begin with */
    .set AT_B, 8
    .set AT_MINUS, 12               /* all ones if M is to be subtracted */

    .set HOLDS_H, 32                /* bytes on the stack above that frame: H1, H0 */
    .set HOLDS_T, HOLDS_H + 36      /* T's carry + 2, T, L0, H1, H0 */

/* r4-r7 = half n of the operand whose address is at sp + at. */
.macro load_half at, n
    ldr     r4, [sp, #\at]
    .if \n
    adds    r4, #16
    .endif
    ldm     r4, {r4-r7}
.endm

/* r4-r7 = |a1 - a0|, and r0 = all ones if a1 < a0, for the operand whose address is at sp + at. */
.macro load_difference at
    ldr     r0, [sp, #\at]
    ldm     r0, {r0-r7}
    subs    r4, r0
    sbcs    r5, r1
    sbcs    r6, r2
    sbcs    r7, r3
    sbcs    r0, r0
    flip    r0, r4, r5, r6, r7
    subs    r4, r0
    .irp word, r5, r6, r7
    sbcs    \word, r0
    .endr
.endm

.macro flip mask, words:vararg
    .irp word, \words
    eors    \word, \mask
    .endr
.endm

.macro move_4 to0, to1, to2, to3, from0, from1, from2, from3
    mov     \to0, \from0
    mov     \to1, \from1
    mov     \to2, \from2
    mov     \to3, \from3
.endm

/* r4-r7 += the four words at sp + at, beginning with `add`; r0 = the carry - 1, and r3 = the last word. */
.macro add_stacked add, at
    add     r0, sp, #\at
    ldm     r0, {r0-r3}
    \add    r4, r0
    adcs    r5, r1
    adcs    r6, r2
    adcs    r7, r3
    sbcs    r0, r0
.endm

/* Push T and its carry, once L1 is in r4-r7. The 3 repays this carry's -1 and that of two later ones. */
.macro push_t
    add_stacked adds, 32
    adds    r0, #3
    push    {r0, r4-r7}
.endm

/* Multiply r4-r7 by the pieces on the stack, and leave the low half in their place. */
.macro multiply_words
#if WATTLE_SMALL
    bl      multiply_words_once
    add     sp, #16
#else
    cut_into_registers
    sub     sp, #12
    multiply_pieces 12
    add     sp, #12 + 16
#endif
.endm

#if WATTLE_SMALL
helper multiply_words_once, x25519_product
    push    {r0-r2, lr}
    cut_into_registers
    multiply_pieces 16
    add     sp, #12
    pop     {pc}
end_routine multiply_words_once
#endif

k38     .req r0
owed    .req r2                     /* minus the carry into the next word */
carry_u .req r12
carry_v .req lr

/* x = 38 x + low - owed modulo 2^32, and owed = minus the carry, which is below 2^16. The upper halves alone
 * give the sum's bits from 16 up, at most 40 too low; x's own upper half then tells how much. If `low` is
 * `owed`, nothing is owed before. Clobbers r1 and `low`. 10 cycles. */
.macro add_38_times x, low
    lsrs    r1, \x, #16
    muls    r1, k38
    muls    \x, k38
    adds    \x, \low
    .ifnc \low, owed
    subs    \x, owed
    .endif
    lsrs    \low, #16
    adds    r1, \low
    lsrs    owed, \x, #16
    subs    owed, r1
    asrs    owed, #16
.endm

/* The end of multiply and square, with M1 in r4-r7, M0 on the stack, and r1 = all ones to subtract M. */
.macro combine
    .set AT_T, 0
    .set AT_L0, 16
    .set AT_H1, 32
    .set AT_FRAME, 64
    flip    r1, r4, r5, r6, r7
    move_4  r8, r9, r10, r11, r4, r5, r6, r7
    pop     {r4-r7}
    flip    r1, r4, r5, r6, r7
    pop     {r0}
    mov     carry_u, r0
    adds    r0, r1                  /* -M = ~M + 1 - B^2 */
    mov     carry_v, r0
    lsrs    r1, #1
    add_stacked adcs, AT_T
    add     carry_u, r0
    add_stacked adds, AT_L0
    add     carry_u, r0
    move_4  r0, r1, r2, r3, r8, r9, r10, r11
    move_4  r8, r9, r10, r11, r4, r5, r6, r7    /* U */
    mov     r4, sp
    ldm     r4, {r4-r7}
    adds    r4, r0
    adcs    r5, r1
    adcs    r6, r2
    adcs    r7, r3
    sbcs    r0, r0
    add     carry_v, r0
    add_stacked adds, AT_H1                     /* V */
    add     carry_v, r0

    movs    k38, #38                /* word 7 first: its bits from 31 up enter word 0, times 19 */
    mov     owed, r11
    add_38_times r3, owed
    mov     r1, carry_u
    subs    owed, r1
    adds    owed, owed
    asrs    r1, r3, #31
    adds    owed, r1
    movs    r1, #19
    muls    owed, r1
    lsls    r3, #1
    lsrs    r3, #1
    mov     r11, r3

    .set at, AT_L0
    .irp word, r4, r5, r6, r7
    ldr     r3, [sp, #at]
    add_38_times \word, r3
    .set at, at + 4
    .endr
    ldr     r3, [sp, #AT_FRAME]
    stm     r3!, {r4-r7}
    mov     r12, r3

    mov     r1, carry_v             /* -1 only if the carry from word 3 covers it */
    muls    r1, k38
    subs    owed, r1
    add     r4, sp, #AT_H1
    ldm     r4, {r4-r6}
    mov     r3, r8
    add_38_times r4, r3
    mov     r3, r9
    add_38_times r5, r3
    mov     r3, r10
    add_38_times r6, r3
    mov     r7, r11
    subs    r7, owed
    mov     r3, r12
    stm     r3!, {r4-r7}
    add     sp, #AT_FRAME + 16
    pop     {pc}
.endm

/* [r0] = [r1] [r2]. It shares a section with the square, which ends in the same code. */
#if WATTLE_SMALL
helper square, x25519_product
    movs    r2, r1                  /* and on into multiply */
end_routine square
#endif
helper multiply, x25519_product
    push    {r0-r3, lr}
    adds    r2, #16
    ldm     r2!, {r4-r7}
    cut_onto_stack
    load_half 32+AT_A, 1
    multiply_words
    push    {r4-r7}

    load_half HOLDS_H+AT_B, 0
    cut_onto_stack
    load_half 32+HOLDS_H+AT_A, 0
    multiply_words
    push_t

    load_difference HOLDS_T+AT_B
    mov     r8, r0
    cut_onto_stack
    load_difference 32+HOLDS_T+AT_A
    mov     r1, r8
    eors    r0, r1
    mvns    r0, r0
    str     r0, [sp, #32 + HOLDS_T + AT_MINUS]
    multiply_words
    ldr     r1, [sp, #16 + HOLDS_T + AT_MINUS]
.Lcombine:
    combine
end_routine multiply

#if !WATTLE_SMALL
/* [r0] = [r1]^2. */
helper square, x25519_product
    push    {r0-r3, lr}
    adds    r1, #16
    ldm     r1!, {r4-r7}
    square_words
    push    {r4-r7}
    load_half HOLDS_H+AT_A, 0
    square_words
    push_t
    load_difference HOLDS_T+AT_A
    square_words
    movs    r1, #0
    mvns    r1, r1
    b       .Lcombine
end_routine square
#endif
