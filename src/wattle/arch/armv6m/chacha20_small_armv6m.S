/* The small build's ChaCha20: the quarter round is a subroutine, and the state lies in the output. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SMALL
#include "../../sym/sym_offsets.h"
#include "sym_armv6m.inc"

.macro quarter a, b, c, d
    ldr     r0, [r7, #4 * \a]
    ldr     r1, [r7, #4 * \b]
    ldr     r2, [r7, #4 * \c]
    ldr     r3, [r7, #4 * \d]
    bl      .Lquarter
    str     r0, [r7, #4 * \a]
    str     r1, [r7, #4 * \b]
    str     r2, [r7, #4 * \c]
    str     r3, [r7, #4 * \d]
.endm

.macro step x, y, z, rotation
    adds    \x, \y
    eors    \z, \x
    movs    r4, #32 - \rotation
    rors    \z, r4
.endm

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream, worked out in `out` itself; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  r0-r3 a quarter round's words; r5 counts double rounds, r6 is the cipher, and r7 out.
 * Stack      24 bytes, none of them secret.
 * Cycles     4,060.
 */
routine wattle_chacha20_block
    push    {r4-r7, lr}
    movs    r6, r0
    movs    r7, r1
    movs    r5, #0
    bl      .Ladd_input
    movs    r5, #10
1:  quarter 0, 4, 8, 12
    quarter 1, 5, 9, 13
    quarter 2, 6, 10, 14
    quarter 3, 7, 11, 15
    quarter 0, 5, 10, 15
    quarter 1, 6, 11, 12
    quarter 2, 7, 8, 13
    quarter 3, 4, 9, 14
    subs    r5, #1
    bne     1b
    mvns    r5, r5
    bl      .Ladd_input
    ldr     r0, [r6, #CHACHA20_AT_COUNTER]
    adds    r0, #1
    str     r0, [r6, #CHACHA20_AT_COUNTER]
    pop     {r4-r7, pc}

.Lquarter:
    step    r0, r1, r3, 16
    step    r2, r3, r1, 12
    step    r0, r1, r3, 8
    step    r2, r3, r1, 7
    bx      lr

/* out = the cipher's input + (out & r5). */
.Ladd_input:
    push    {lr}
    movs    r0, r7
    adr     r1, sigma
    bl      .Ladd_row
    ldr     r1, [r6, #CHACHA20_AT_KEY]
    bl      .Ladd_row
    bl      .Ladd_row
    adds    r1, r6, #CHACHA20_AT_COUNTER /* the nonce follows it */
    bl      .Ladd_row
    pop     {pc}

/* The same for four words from r1, at any alignment, to r0; both advance. */
.Ladd_row:
    movs    r4, #4
1:  load_unaligned r2, r3, r1, 0
    ldr     r3, [r0]
    ands    r3, r5
    adds    r2, r3
    stm     r0!, {r2}
    adds    r1, #4
    subs    r4, #1
    bne     1b
    bx      lr

    .balign 4
sigma:
    .ascii  "expand 32-byte k"
end_routine wattle_chacha20_block

#endif
