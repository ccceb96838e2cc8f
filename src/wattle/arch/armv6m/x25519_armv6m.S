/* X25519's field and ladder without a long multiply: for the Cortex-M0, and for the Cortex-M3, whose long
 * multiplies end early. An element is eight words. The helpers take the addresses of the result and the
 * operands in r0-r2.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7EM
#include "x25519_armv6m.inc"
#include "x25519_product_armv6m.inc"

/* r8-r11, r4-r7 and the carry flag = [r1] + or - [r2], by the instructions given. r12 = r0. */
.macro join_elements first, next
    mov     r12, r0
    ldm     r1!, {r4-r7}
    ldm     r2!, {r0, r3}
    \first  r4, r0
    \next   r5, r3
    ldm     r2!, {r0, r3}
    \next   r6, r0
    \next   r7, r3
    move_4  r8, r9, r10, r11, r4, r5, r6, r7
    ldm     r1!, {r4-r7}
    ldm     r2, {r0-r3}
    \next   r4, r0
    \next   r5, r1
    \next   r6, r2
    \next   r7, r3
.endm

/* [r12] = r8-r11, r4-r7 + or - 19 r0, and return. */
.macro fold_and_return first, next
    movs    r1, #19
    muls    r1, r0
    movs    r2, #0
    mov     r3, r12
    mov     r0, r8
    \first  r0, r1
    mov     r1, r9
    \next   r1, r2
    stm     r3!, {r0, r1}
    mov     r0, r10
    mov     r1, r11
    .irp word, r0, r1, r4, r5, r6, r7
    \next   \word, r2
    .endr
    stm     r3!, {r0, r1, r4-r7}
    bx      lr
.endm

/* The bits from 255 up come back 19 times. */
helper add, x25519_sum
    join_elements adds, adcs
    movs    r0, #0
    adcs    r0, r0
    adds    r7, r7
    adcs    r0, r0
    lsrs    r7, #1
    fold_and_return adds, adcs
end_routine add

/* With q = the difference's bits from 255 up, from -2 to 1: set bit 255, and take 19 (1 - q) away. */
helper subtract, x25519_difference
    join_elements subs, sbcs
    sbcs    r0, r0
    adds    r7, r7
    adcs    r0, r0
    movs    r1, #1
    orrs    r7, r1
    rors    r7, r1
    subs    r0, r1, r0
    fold_and_return subs, sbcs
end_routine subtract

/* r2:r3 = r2 + the word at r0 + 121666 times the word at r1, with r7 = 121666 - 2^16 and r2 < 2^23. */
.macro add_scaled_word at
    ldrh    r4, [r1, #\at]
    ldrh    r5, [r1, #\at + 2]
    product r3, r4, r7
    adds    r3, r2
    product r2, r5, r7
    adds    r2, r4
    lsls    r4, r2, #16
    lsrs    r2, #16
    adds    r3, r4
    adcs    r2, r5
    ldr     r4, [r0, #\at]
    adds    r3, r4
    add_carry r2
.endm

/* Word 7 comes first: its bits from 31 up enter word 0, times 19. */
helper add_scaled, x25519_scaled_sum
    ldr     r7, =121666 - 0x10000
    movs    r2, #0
    add_scaled_word 28
    adds    r6, r3, r3
    adcs    r2, r2
    lsrs    r6, #1
    movs    r3, #19
    muls    r2, r3
    movs    r3, #28
    adds    r3, r0
    mov     r12, r3
1:  add_scaled_word 0
    stm     r0!, {r3}
    adds    r1, #4
    cmp     r0, r12
    bne     1b
    adds    r6, r2
    str     r6, [r0]
    bx      lr
end_routine add_scaled

/* r2 is the mask, of one byte. */
helper copy_if, x25519_choice
    sxtb    r2, r2
    movs    r3, r0
    .rept 4
    ldm     r3!, {r4, r5}
    ldm     r1!, {r6, r7}
    eors    r6, r4
    eors    r7, r5
    ands    r6, r2
    ands    r7, r2
    eors    r4, r6
    eors    r5, r7
    stm     r0!, {r4, r5}
    .endr
    bx      lr
end_routine copy_if

.macro offer name
routine wattle_x25519_\name
    save_all
    bl      \name
    restore_all_and_return
end_routine wattle_x25519_\name
.endm

/* void wattle_x25519_add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_add_scaled(wattle_fe *r, const wattle_fe *a)
 * void wattle_x25519_copy_if(wattle_fe *r, const wattle_fe *a, uint8_t mask)
 *
 * Does       as x25519_field.h says.
 * Secret     the elements and the mask.
 * Stack      36 bytes, none of them secret.
 * Cycles     104, 106, 252 and 101.
 */
    offer   add
    offer   subtract
    offer   add_scaled
    offer   copy_if

/* void wattle_x25519_multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_square(wattle_fe *r, const wattle_fe *a)
 *
 * Does       r = a b, or a^2.
 * Secret     the elements.
 * Stack      188 bytes, which the ladder wipes.
 * Cycles     1,286 and 881.
 */
    offer   multiply
    offer   square

/* Call a helper on members of the state, whose address is at sp. */
.macro on_members name, r, a, b
    ldr     r3, [sp]
    point   r0, \r
    point   r1, \a
    .ifc \name, copy_if
    ldr     r2, [sp, #4]
    .endif
    .ifnb \b
    point   r2, \b
    .endif
    bl      \name
.endm

.macro point register, member
    movs    \register, r3
    .if \member
    adds    \register, #\member
    .endif
.endm

#if !WATTLE_SMALL
/* void wattle_x25519_step(wattle_x25519 *s, uint8_t mask)
 *
 * Does       one step of the ladder, as its twin does.
 * Secret     the state and the mask.
 * Stack      192 bytes, which the ladder wipes.
 * Cycles     10,708.
 */
routine wattle_x25519_step
    save_all
    push    {r0, r1}
    on_members add,      T0, X2, Z2 /* A */
    on_members subtract, Z2, X2, Z2 /* B */
    on_members add,      X2, X3, Z3 /* C */
    on_members subtract, Z3, X3, Z3 /* D */
    on_members multiply, X3, Z3, T0 /* DA */
    on_members multiply, T1, X2, Z2 /* CB */
    on_members copy_if,  T0, X2
    on_members copy_if,  Z2, Z3
    on_members subtract, Z3, X3, T1
    on_members add,      X3, X3, T1
    on_members square,   X3, X3
    on_members square,   Z3, Z3
    on_members multiply, Z3, Z3, X1
    on_members square,   T0, T0     /* AA */
    on_members square,   Z2, Z2     /* BB */
    on_members multiply, X2, T0, Z2
    on_members subtract, T0, T0, Z2 /* E */
    on_members add_scaled, Z2, T0
    on_members multiply, Z2, Z2, T0
    add     sp, #8
    restore_all_and_return
end_routine wattle_x25519_step
#endif

/* uint8_t wattle_x25519_divide(wattle_x25519 *s, uint8_t stage)
 *
 * Does       one of 13 stages of x2 = x2 / z2, and returns how many remain. Squares go to t1.
 * Secret     the state.
 * Stack      204 bytes, which the ladder wipes.
 * Cycles     236,414 in all, and at most 87,624 a stage.
 */
routine wattle_x25519_divide
    save_all
    movs    r7, #LAST_STAGE
    subs    r7, r1
    movs    r2, #STAGE_BYTES
    muls    r2, r1
    adr     r3, 3f
    adds    r2, r3
    ldrb    r1, [r2, #STAGE_FROM]
    adds    r1, r0
    ldrb    r3, [r2, #STAGE_SQUARINGS]
    push    {r0, r2, r3, r7}
    b       2f
1:  str     r3, [sp, #8]
    bl      square
    ldr     r1, [sp]
    adds    r1, #T1
2:  ldr     r0, [sp]
    adds    r0, #T1
    ldr     r3, [sp, #8]
    subs    r3, #1
    bpl     1b
    pop     {r3-r5}
    ldrb    r0, [r4, #STAGE_TO]
    ldrb    r2, [r4, #STAGE_FACTOR]
    adds    r0, r3
    adds    r2, r3
    bl      multiply
    pop     {r0}
    restore_all_and_return
    .balign 4
3:  division_stages
end_routine wattle_x25519_divide

#endif
