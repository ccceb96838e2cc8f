/* NTRU's product without secret indexing. ntru_expanded.h has the contracts. Only counts steer branches and
 * addresses. */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7M
#include "armv7m.inc"

/* `select` = a bit for each word from number `first` on, set for the one that holds `index`. index = its bit
 * in that word. A shift by a negative amount gives 0. `one` holds 1. 4 cycles. */
.macro locate index, select, first, one
    rsb     \select, \first, \index, lsr #5
    lsl     \select, \one, \select
    and     \index, \index, #31
    lsl     \index, \one, \index
.endm

/* void wattle_ntru_make_page(u32 *page, const u16 *list, size_t count, size_t number)
 *
 * Registers  r4-r11  the page    r1  walks the list, up to r2    r12  a bit    lr  selects its word
 * Stack      40 bytes.
 * Cycles     27 an index, and 42.
 */
routine wattle_ntru_make_page
    push    {r0, r4-r11, lr}
    add     r2, r1, r2, lsl #1
    lsls    r3, #3
    .irp word, r4, r5, r6, r7, r8, r9, r10, r11
    mov     \word, #0
    .endr
    .balign 4
1:  ldrh    r12, [r1], #2
    mov.w   r0, #1
    locate  r12, lr, r3, r0
    .irp k, 4, 5, 6, 7, 8, 9, 10, 11
    ubfx    r0, lr, #\k - 4, #1
    mla     r\k, r0, r12, r\k
    .endr
    cmp     r1, r2
    bne     1b
    pop     {r0}
    stm     r0, {r4-r11}
    pop     {r4-r11, pc}
end_routine wattle_ntru_make_page

/* uint16_t wattle_ntru_test_and_set(u32 *bitmap, size_t pages, uint16_t index, uint16_t keep)
 *
 * Registers  r4-r7  half a page    r8  its first word's number, up to r1    r9  selects a word
 *            r10  the bit    r12  the old word
 * Stack      32 bytes.
 * Cycles     78 a page, and 30.
 */
routine wattle_ntru_test_and_set
    push    {r4-r10, lr}
    lsls    r1, #3
    sxth    r3, r3
    mov     r8, #0
    mov     r12, #0
1:  mov     r10, r2
    movs    r4, #1
    locate  r10, r9, r8, r4
    .irp half, 0, 4
    ldm     r0, {r4-r7}
    .irp k, 4, 5, 6, 7
    ubfx    lr, r9, #\half + \k - 4, #1
    ands    r\k, r3
    mla     r12, r\k, lr, r12
    mul     lr, lr, r10
    orr     r\k, lr
    .endr
    stm     r0!, {r4-r7}
    .endr
    add     r8, #8
    cmp     r8, r1
    bne     1b
    and     r0, r12, r10
    subs    r0, #1
    asrs    r0, #31
    uxth    r0, r0
    pop     {r4-r10, pc}
end_routine wattle_ntru_test_and_set

#endif
#if WATTLE_OFFERS_ARMV7EM

/* Two terms of each of six sums. The pair of weights comes into `new` and serves the even sums. The odd ones
 * take its first and the weight before, which replace the last pair in `old`. 10 cycles. */
.macro two_terms at, new, old, row0, row1, row2
    ldr.w   \row2, [r1, #\at + 8]
    ldr.w   \new, [r2, #\at]
    pkhbt   \old, \new, \old
    smlad   r4, \row0, \new, r4
    smladx  r5, \row0, \old, r5
    smlad   r6, \row1, \new, r6
    smladx  r7, \row1, \old, r7
    smlad   r8, \row2, \new, r8
    smladx  r9, \row2, \old, r9
.endm

.macro six_terms at, new, old
    two_terms \at, \new, \old, r10, r11, r12
    two_terms (\at + 4), \old, \new, r11, r12, r10
    two_terms (\at + 8), \new, \old, r12, r10, r11
.endm

/* void wattle_ntru_hankel6(u16 *result, const u16 *row, const u16 *weights, size_t size)
 *
 * Registers  r4-r9  six sums    r1  walks the row, with three words in r10-r12
 *            r2  walks the weights, up to r0, with two in r3 and lr
 * Stack      52 bytes.
 * Cycles     for each six results, 5.5 size and about 38.
 */
    .set RESULT, 0                  /* the frame */
    .set WEIGHTS, 4
    .set BYTES, 8                   /* of the weights */
    .set RESULT_END, 12

routine wattle_ntru_hankel6
    push    {r4-r11, lr}
    lsls    r3, #1
    adds    r4, r0, r3
    push    {r0, r2-r4}
    mov     lr, r0
    adds    r0, r2, r3
    .balign 4
1:  ldr.w   r4, [lr]
    ldr.w   r6, [lr, #4]
    ldr.w   r8, [lr, #8]
    ldr.w   r10, [r1]
    ldr.w   r11, [r1, #4]
    ldr.w   r3, [sp, #BYTES]
    str.w   lr, [sp, #RESULT]
    sub.w   r2, r0, r3
    lsrs    r5, r4, #16
    lsrs    r7, r6, #16
    lsr.w   r9, r8, #16
    mov.w   lr, #0
    ands    r3, #4                  /* an odd number of sixes starts halfway through the loop */
    beq.w   2f
    subs    r1, #12
    subs    r2, #12
    b.w     3f
2:  six_terms 0, r3, lr
3:  six_terms 12, lr, r3
    adds    r1, #24
    adds    r2, #24
    cmp     r2, r0
    bne     2b
    ldr.w   r12, [r1, #8]           /* the last weight of the odd sums */
    ldr.w   r2, [sp, #RESULT]
    ldr.w   r3, [sp, #BYTES]
    smlabt  r5, r10, lr, r5
    smlabt  r7, r11, lr, r7
    smlabt  r9, r12, lr, r9
    pkhbt   r4, r4, r5, lsl #16
    pkhbt   r6, r6, r7, lsl #16
    pkhbt   r8, r8, r9, lsl #16
    ldr     r5, [sp, #RESULT_END]
    str     r4, [r2]
    str     r6, [r2, #4]
    str     r8, [r2, #8]
    add     lr, r2, #12
    subs    r1, r3
    adds    r1, #12
    cmp     lr, r5
    bne     1b
    add     sp, #16
    pop     {r4-r11, pc}
end_routine wattle_ntru_hankel6

/* Six coefficients. */
.macro combine_six operation, at
    ldr     r4, [r1, #\at]
    ldr     r5, [r2, #\at]
    ldr     r6, [r1, #\at + 4]
    ldr     r7, [r2, #\at + 4]
    ldr.w   r12, [r1, #\at + 8]
    ldr.w   lr, [r2, #\at + 8]
    \operation r4, r4, r5
    \operation r6, r6, r7
    \operation r5, r12, lr
    str     r4, [r0, #\at]
    str     r6, [r0, #\at + 4]
    str.w   r5, [r0, #\at + 8]
.endm

.macro combine operation
    push    {r4-r7, lr}
    subs    r3, #24
    bmi     2f
    .balign 4
1:  .irp at, 0, 12, 24, 36
    combine_six \operation, \at
    .endr
    adds    r0, #48
    adds    r1, #48
    adds    r2, #48
    subs    r3, #24
    bpl     1b
2:  adds    r3, #24
    beq     4f
    .balign 4
3:  combine_six \operation, 0
    adds    r0, #12
    adds    r1, #12
    adds    r2, #12
    subs    r3, #6
    bne     3b
4:  pop     {r4-r7, pc}
.endm

/* void wattle_ntru_sum6(u16 *out, const u16 *a, const u16 *b, size_t count)
 * void wattle_ntru_difference6(u16 *out, const u16 *a, const u16 *b, size_t count)
 *
 * Stack      20 bytes.
 * Cycles     2.5 a coefficient, and 22.
 */
routine wattle_ntru_sum6
    combine uadd16
end_routine wattle_ntru_sum6

routine wattle_ntru_difference6
    combine usub16
end_routine wattle_ntru_difference6

#endif
