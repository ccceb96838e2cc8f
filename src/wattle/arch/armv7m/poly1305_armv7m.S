/* Poly1305 in words of 32 bits, for cores whose long multiplies take constant time.
 *
 * Clamping leaves each word of r below 2^28, and r[1] to r[3] multiples of 4. So r[j] 2^128 is congruent to
 * s[j] = 5 r[j] / 4 < 2^29, and the product is five rows, which wrap around:
 *
 *     h[4] (0,    s[1], s[2], s[3], r[0])
 *     h[3] (s[1], s[2], s[3], r[0])
 *     h[2] (s[2], s[3], r[0], r[1])
 *     h[1] (s[3], r[0], r[1], r[2])
 *     h[0] (r[0], r[1], r[2], r[3])
 */
#include "../kernel.inc"
#if WATTLE_ARMV7EM
#include "../../sym/sym_offsets.h"
#include "words_armv7m.inc"

h0 .req r0
h1 .req r1
h2 .req r2
h3 .req r3
h4 .req r4                          /* and the product's fifth word */
k0 .req r5                          /* r[0] */
k1 .req r6                          /* r[j], or s[j] until its last row */
k2 .req r7
k3 .req r8
t0 .req r9                          /* the product */
t1 .req r10
t2 .req r11
t3 .req r12

    .set AT_R, -4                   /* the frame: r[1] to r[3], then the arguments, with the data's end */
    .set AT_MAC, 12
    .set AT_DATA, 16
    .set AT_END, 20
    .set FRAME_BYTES, 24

/* The product += h times a row. `carry` is free. */
.macro add_row h, carry, x0, x1, x2, x3
    mov.w   \carry, #0
    umaal   t0, \carry, \h, \x0
    finish_row \h, \carry, \x1, \x2, \x3
.endm

.macro finish_row h, carry, x1, x2, x3
    umaal   t1, \carry, \h, \x1
    umaal   t2, \carry, \h, \x2
    umaal   t3, \carry, \h, \x3
    add.w   h4, h4, \carry
.endm

/* void wattle_poly1305_blocks(wattle_poly1305 *mac, const uint8_t *data, size_t count)
 *
 * Does       h = (h + block + 2^128) r modulo 2^130 - 5, for each block.
 * Needs      count >= 1; h < 5 * 2^128, which it keeps.
 * Secret     mac and data.
 * Registers  as named above; lr is the data's address between blocks.
 * Stack      60 bytes, wiped.
 * Cycles     53 + 61 count, and up to 8 more a block if the data is not word-aligned.
 */
routine wattle_poly1305_blocks
    add     r2, r1, r2, lsl #4
    push    {r0-r2, r4-r11, lr}
    mov.w   lr, r1
    load_words r0, POLY1305_AT_R, k0, k1, k2, k3
    add.w   r0, r0, #POLY1305_AT_H
    push.w  {k1, k2, k3}
    ldm.w   r0, {h0, h1, h2, h3, h4}

1:  load_words lr, 4, t1, t2, t3
    ldr.w   t0, [lr], #16
    str.w   lr, [sp, #AT_DATA]
    adds.w  h0, h0, t0
    adcs.w  h1, h1, t1
    adcs.w  h2, h2, t2
    adcs.w  h3, h3, t3
    adc     h4, h4, #1              /* at most 6, so that its row has no carries */
    .irp k, k1, k2, k3
    add.w   \k, \k, \k, lsr #2
    .endr
    mul     t1, h4, k1
    mul     t2, h4, k2
    mul     t3, h4, k3
    mul     h4, h4, k0
    umull   t0, lr, h3, k1
    finish_row h3, lr, k2, k3, k0
    ldr.w   k1, [sp, #AT_R + 4]
    add_row h2, h3, k2, k3, k0, k1
    ldr.w   k2, [sp, #AT_R + 8]
    add_row h1, h3, k3, k0, k1, k2
    ldr.w   k3, [sp, #AT_R + 12]
    add_row h0, h3, k0, k1, k2, k3

    bic     h0, h4, #3              /* the bits from 130 up come back five times */
    add.w   h0, h0, h4, lsr #2      /* h4 <= 11 * 2^28, so 5/4 of it fits a word */
    and     h4, h4, #3
    adds.w  h0, h0, t0
    ldr.w   t0, [sp, #AT_END]
    ldr.w   lr, [sp, #AT_DATA]
    adcs    h1, t1, #0
    adcs    h2, t2, #0
    adcs    h3, t3, #0
    adc     h4, h4, #0
    cmp.w   lr, t0
    bne.w   1b

    ldr     lr, [sp, #AT_MAC]
    store_words lr, POLY1305_AT_H, h0, h1, h2, h3, h4
    movs    r0, #0
    store_words sp, AT_R+4, r0, r0, r0
    add     sp, #FRAME_BYTES
    pop     {r4-r11, pc}
end_routine wattle_poly1305_blocks

#endif
