/* The division step of Streamlined NTRU Prime. sntrup_kernels.h has the contract. */
#include "../kernel.inc"
#if WATTLE_ARMV7EM
#include "../../sntrup/sntrup_offsets.h"
#include "armv7m.inc"

/* The top half of `pair` becomes its inner product with the factors, over 2^16. Montgomery's reduction
 * gives a number between -q / 2 and 5q / 4, and r6 adds q. 3 cycles. */
.macro combine pair
    smlad   \pair, \pair, r4, r6
    smulbt  lr, \pair, r5
    smlabb  \pair, lr, r5, \pair
.endm

/* Two coefficients. 12 cycles. */
.macro eliminate_two x, y, at
    pkhbt   r11, \x, \y, lsl #16
    pkhtb   lr, \y, \x, asr #16
    sel     \x, \y, \x
    smlad   \y, lr, r4, r6
    smulbt  lr, \y, r5
    smlabb  \y, lr, r5, \y
    combine r11
    pkhtb   \y, \y, r11, asr #16
    str     \x, [r0, #\at]
    str     \y, [r1, #\at]
.endm

/* void wattle_sntrup_eliminate(u16 *x_out, u16 *y_out, const u16 *x, const u16 *y, uint16_t count,
 *                              const sntrup_divstep *step)
 *
 * Secret     the coefficients, the factors and the swap, which steer no branch and no address.
 * Registers  r0-r3  walk the rows    r4  both factors    r5  q, and -1 / q above it    r6  2^16 q
 *            r12  the count    the GE flags  the swap
 * Stack      36 bytes.
 * Cycles     about 10 a coefficient; rows that are not word-aligned take 1 more.
 */
routine wattle_sntrup_eliminate
    push    {r4-r11, lr}
    ldrd    r12, r7, [sp, #36]
    ldr     r4, [r7, #SNTRUP_AT_STEP_X_FACTOR]
    ldr     r5, [r7, #SNTRUP_AT_STEP_Q]
    ldrsh   r7, [r7, #SNTRUP_AT_STEP_SWAP]
    lsls    r6, r5, #16
    uadd16  r7, r7, r7
    b       2f
    .balign 4
1:  ldr.w   r9, [r2, #4]
    ldr.w   r10, [r3, #4]
    ldr.w   r7, [r2], #8
    ldr.w   r8, [r3], #8
    eliminate_two r7, r8, 0
    eliminate_two r9, r10, 4
    adds    r0, #8
    adds    r1, #8
2:  subs    r12, #4
    bpl     1b
    adds    r12, #4
    beq     4f
3:  ldrh    r7, [r2], #2
    ldrh    r8, [r3], #2
    pkhbt   r11, r7, r8, lsl #16
    sel     r7, r8, r7
    combine r11
    lsr     r11, #16
    strh    r7, [r0], #2
    strh    r11, [r1], #2
    subs    r12, #1
    bne     3b
4:  uadd16  r12, r12, r12           /* no secret stays in the flags */
    pop     {r4-r11, pc}
end_routine wattle_sntrup_eliminate

#endif
