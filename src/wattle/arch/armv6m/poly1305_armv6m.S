/* Poly1305 for ARMv6-M, in words of 32 bits.
 *
 * Clamping leaves each word of r below 2^28, and r[1] to r[3] multiples of 4. So r[j] 2^128 is congruent to
 * s[j] = 5 r[j] / 4 < 2^29, and column k of the product is the sum over i of h[i] table[k + 4 - i], with
 * table = 0, s[1], s[2], s[3], r[0], r[1], r[2], r[3]. What is left, h[4] r[0], makes a fifth column.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M
#include "../../sym/sym_offsets.h"
#include "sym_armv6m.inc"

    .set AT_S, POLY1305_AT_S
    .set AT_H, POLY1305_AT_H

    .set AT_TABLE, 0                /* the frame */
    .set AT_HALVES, 4 * 8           /* the halves of h[0] to h[3], a word each */
    .set FRAME_WORDS, 17

mac     .req r8
data    .req r9
blocks  .req r10
top     .req r11                    /* h[4] */
column  .req r12                    /* where the column's word goes */
last    .req lr                     /* the end of the walk over the table */

/* Add h[i] times its table entry to r2:r1 + 2^16 r3, where r0 is table + 4k. r3 takes only the products
 * below 2^29, so it cannot overflow. 20 cycles. */
.macro add_product i
    ldr     r4, [sp, #AT_HALVES + 8 * \i]
    ldrh    r5, [r0, #4 * (4 - \i)]
    ldrh    r6, [r0, #4 * (4 - \i) + 2]
    movs    r7, r4
    muls    r7, r6
    adds    r3, r7
    muls    r4, r5
    ldr     r7, [sp, #AT_HALVES + 8 * \i + 4]
    muls    r6, r7
    adds    r1, r4
    adcs    r2, r6
    muls    r5, r7
    add_shifted r5
.endm

/* r2:r1 += 2^16 x. Destroys x and r7. */
.macro add_shifted x
    lsls    r7, \x, #16
    lsrs    \x, #16
    adds    r1, r7
    adcs    r2, \x
.endm

#if !WATTLE_ARMV7EM
/* void wattle_poly1305_blocks(wattle_poly1305 *mac, const uint8_t *data, size_t count)
 *
 * Does       h = (h + block + 2^128) r modulo 2^130 - 5, for each block.
 * Needs      count >= 1; h < 5 * 2^128, which it keeps.
 * Secret     mac and data. The data's alignment steers a branch.
 * Registers  as named above.
 * Stack      104 bytes, wiped.
 * Cycles     90 + 486 count, and 51 more a block if the data is not word-aligned.
 *            A block has 69 MULS.
 */
routine wattle_poly1305_blocks
    save_all
    sub     sp, #4 * FRAME_WORDS
    mov     mac, r0
    mov     data, r1
    mov     blocks, r2
    ldm     r0!, {r4-r7}
    movs    r0, #0
    lsrs    r1, r5, #2
    lsrs    r2, r6, #2
    lsrs    r3, r7, #2
    adds    r1, r5
    adds    r2, r6
    adds    r3, r7
    add     sp, #4 * 8
    push    {r0-r7}
    add     r0, sp, #AT_TABLE + 4 * 4
    mov     last, r0

next_block:
    mov     r0, data
    lsls    r1, r0, #30
    bne     1f
    ldm     r0!, {r4-r7}
    b       2f
1:  load_unaligned r4, r1, r0, 0
    load_unaligned r5, r1, r0, 4
    load_unaligned r6, r1, r0, 8
    load_unaligned r7, r1, r0, 12
    adds    r0, #16
2:  mov     data, r0
    mov     r0, mac
    adds    r0, #AT_H
    mov     column, r0
    ldm     r0!, {r1, r2}
    adds    r4, r1
    adcs    r5, r2
    ldm     r0!, {r1-r3}
    adcs    r6, r1
    adcs    r7, r2
    movs    r1, #1
    adcs    r3, r1
    mov     top, r3                 /* at most 6 */
    add     r0, sp, #AT_HALVES
    .irp word, r4, r5, r6, r7
    uxth    r1, \word
    lsrs    r2, \word, #16
    stm     r0!, {r1, r2}
    .endr

    mov     r0, sp
    movs    r2, #0                  /* the carry into a column, below 2^31 */
1:  ldr     r1, [r0]
    mov     r3, top
    muls    r1, r3                  /* below 6 * 5/4 * 2^28 < 2^31 */
    adds    r1, r2
    movs    r2, #0
    movs    r3, #0
    .irp i, 0, 1, 2, 3
    add_product \i
    .endr
    add_shifted r3
    mov     r3, column
    stm     r3!, {r1}
    mov     column, r3
    adds    r0, #4
    cmp     r0, last
    bne     1b

    ldr     r1, [r0]                /* the fifth column; its bits from 2 up come back five times */
    mov     r3, top
    muls    r1, r3
    adds    r2, r1                  /* below 2^30 + 6 * 2^28, so 5/4 of it fits a word */
    lsrs    r1, r2, #2
    lsls    r3, r1, #2
    subs    r7, r2, r3
    adds    r1, r3
    mov     r0, mac
    adds    r0, #AT_H
    ldm     r0!, {r3-r6}
    subs    r0, #16
    movs    r2, #0
    adds    r3, r1
    adcs    r4, r2
    adcs    r5, r2
    adcs    r6, r2
    adcs    r7, r2
    stm     r0!, {r3-r7}

    mov     r0, blocks
    subs    r0, #1
    mov     blocks, r0
    beq     2f
    b       next_block
2:  wipe_frame_and_return FRAME_WORDS
end_routine wattle_poly1305_blocks
#endif

/* void wattle_poly1305_finish(wattle_poly1305 *mac)
 *
 * Does       s = the tag. h >= p just if h + 5 reaches 2^130; modulo 2^128, to subtract p is to add 5.
 * Secret     mac.
 * Stack      20 bytes, none of them secret.
 * Cycles     54.
 */
routine wattle_poly1305_finish
    push    {r4-r7, lr}
    adds    r0, #AT_H
    ldm     r0!, {r3-r7}
    subs    r0, #AT_H + 20 - AT_S
    movs    r2, #0
    adds    r1, r3, #5
    .irp word, r4, r5, r6
    mov     r1, \word
    adcs    r1, r2
    .endr
    adcs    r7, r2
    lsrs    r7, #2
    lsls    r1, r7, #2
    adds    r7, r1
    adds    r3, r7
    adcs    r4, r2
    adcs    r5, r2
    adcs    r6, r2
    mov     r7, r0
    ldm     r7!, {r1, r2}
    adds    r3, r1
    adcs    r4, r2
    ldm     r7!, {r1, r2}
    adcs    r5, r1
    adcs    r6, r2
    stm     r0!, {r3-r6}
    pop     {r4-r7, pc}
end_routine wattle_poly1305_finish

#endif
