/* The sparse product. ntru_sparse.h has the contracts. Windows are secret; only counts steer branches. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SECRET_INDEXING

#define MOST_PAIRS 15 /* NTRU_MOST_PAIRS */
#define TERM_BYTES 26 /* of one add_window */

/* The frame of wattle_ntru_gather. */
#define OFFSET      0  /* of the current block within each window, in bytes */
#define END         4  /* the offset at which to stop */
#define RESULT      8
#define MINUS_ENTRY 12
#define PLUS_ENTRY  16
#define FRAME       20
#define ADD         (FRAME + 36) /* the fifth argument, above what save_all pushed */

/* Add a block of the window at [r0, #at] to the sums. 23 cycles. */
.macro add_window at
    ldr     r1, [r0, #\at]
    ldr     r2, [sp, #OFFSET]
    adds    r1, r2
    add_block
.endm

.macro add_block
    ldm     r1!, {r2-r5}
    add     r8, r2
    add     r9, r3
    add     r10, r4
    add     r11, r5
    ldm     r1!, {r2-r5}
    add     r12, r2
    add     lr, r3
    adds    r6, r4
    adds    r7, r5
.endm

/* Add the windows of one sign, last first. A jump into the row skips the pairs that are not there. */
.macro add_windows first, entry, done
    ldr     r1, [sp, #\entry]
    bx      r1
    .set at, \first + 8 * MOST_PAIRS
    .rept MOST_PAIRS
    .set at, at - 8
    add_window at
    .endr
\done:
.endm

.macro subtract_from bias, sum
    mov     r2, \sum
    subs    r2, \bias, r2
    mov     \sum, r2
.endm

/* void wattle_ntru_gather(u16 *result, u16 *const *windows, uint8_t pairs, uint8_t count, uint8_t add)
 *
 * Sixteen sums stay in eight registers. The negative terms are summed first and taken from 2^15, which
 * leaves each half-word room for the positive ones and the old result: 2^15 + 16 * 2047 < 2^16.
 *
 * Registers  r8-r12, lr, r6, r7  the sums     r0  windows     r1  a window     r2-r5  its words
 * Stack      56 bytes.
 * Cycles     about 55, and for each block of 16, 46 a pair and 90 (105 to add).
 */
routine wattle_ntru_gather
    save_all
    sub     sp, #FRAME
    str     r0, [sp, #RESULT]
    movs    r0, r1
    lsls    r3, #1
    str     r3, [sp, #END]
    movs    r1, #TERM_BYTES
    muls    r2, r1
    ldr     r1, =.Lminus_done + 1
    subs    r1, r2
    str     r1, [sp, #MINUS_ENTRY]
    ldr     r1, =.Lplus_done + 1
    subs    r1, r2
    str     r1, [sp, #PLUS_ENTRY]
    movs    r1, #0
.Lblock:
    str     r1, [sp, #OFFSET]
    movs    r6, #0
    .irp sum, r7, r8, r9, r10, r11, r12, lr
    mov     \sum, r6
    .endr
    add_windows 4, MINUS_ENTRY, .Lminus_done
    ldr     r1, =0x80008000
    .irp sum, r8, r9, r10, r11, r12, lr
    subtract_from r1, \sum
    .endr
    subs    r6, r1, r6
    subs    r7, r1, r7
    add_windows 0, PLUS_ENTRY, .Lplus_done

    ldr     r1, [sp, #RESULT]
    ldr     r2, [sp, #ADD]
    lsls    r2, #24
    beq     1f
    add_block
    subs    r1, #32
1:  ldr     r5, =0x07ff07ff
    mov     r2, r8
    mov     r3, r9
    mov     r4, r10
    .irp sum, r2, r3, r4, r6, r7
    ands    \sum, r5
    .endr
    stm     r1!, {r2-r4}
    mov     r2, r11
    mov     r3, r12
    mov     r4, lr
    .irp sum, r2, r3, r4
    ands    \sum, r5
    .endr
    stm     r1!, {r2-r4, r6, r7}
    str     r1, [sp, #RESULT]

    ldr     r1, [sp, #OFFSET]
    ldr     r2, [sp, #END]
    adds    r1, #32
    cmp     r1, r2
    bhs     2f
    b       .Lblock
2:  add     sp, #FRAME
    restore_all_and_return
end_routine wattle_ntru_gather

/* Add or subtract the six terms at the window [r8, #at] + r10. 35 cycles. */
.macro update_window at, operation
    mov     r0, r8
    ldr     r0, [r0, #\at]
    add     r0, r10
    .irp term, 2, 3, 4, 5, 6, 7
    ldrh    r1, [r0, #2 * (\term - 2)]
    \operation r1, r1, r\term
    strh    r1, [r0, #2 * (\term - 2)]
    .endr
.endm

/* void wattle_ntru_scatter(const u16 *run, u16 *const *windows, uint8_t pairs, uint8_t count)
 *
 * Registers  r2-r7  the terms     r8  the next pair     r9  the list's end     r10  the block's offset
 *            r11  the offset at which to stop           r12  run               lr  windows
 * Stack      36 bytes.
 * Cycles     about 40, and for each block of 6, 74 a pair and 20.
 */
routine wattle_ntru_scatter
    save_all
    mov     r12, r0
    mov     lr, r1
    lsls    r2, #3
    adds    r2, r1
    mov     r9, r2
    lsls    r3, #1
    mov     r11, r3
    movs    r0, #0
1:  mov     r10, r0
    add     r0, r12
    .irp term, 2, 3, 4, 5, 6, 7
    ldrh    r\term, [r0, #2 * (\term - 2)]
    .endr
    mov     r8, lr
2:  update_window 0, adds
    update_window 4, subs
    movs    r0, #8
    add     r8, r0
    cmp     r8, r9
    bne     2b
    movs    r0, #12
    add     r0, r10
    cmp     r0, r11
    blo     1b
    restore_all_and_return
end_routine wattle_ntru_scatter

/* Add r2, the step less the period, and the period r4 again if that falls short of poly. Clobbers r7. */
.macro advance window
    adds    \window, r2
    subs    r7, \window, r3
    asrs    r7, #31
    ands    r7, r4
    adds    \window, r7
.endm

/* void wattle_ntru_advance(u16 **windows, uint8_t pairs, uint8_t step, u16 *poly, uint16_t period)
 *
 * Stack      20 bytes.
 * Cycles     21 a pair, and 18.
 */
routine wattle_ntru_advance
    push    {r4-r7, lr}
    ldr     r4, [sp, #20]
    lsls    r4, #1
    lsls    r2, #1
    subs    r2, r4
1:  ldr     r5, [r0]
    ldr     r6, [r0, #4]
    advance r5
    advance r6
    stm     r0!, {r5, r6}
    subs    r1, #1
    bne     1b
    pop     {r4-r7, pc}
end_routine wattle_ntru_advance

/* word = the half-word `before` and then its own first; `after` = its second. */
.macro slide word, before, after
    lsrs    \after, \word, #16
    lsls    \word, #16
    orrs    \word, \before
.endm

/* void wattle_ntru_repeat(u16 *poly, uint16_t n, uint16_t count)
 *
 * The copy lies at an odd index, so each of its words is the halves of two.
 *
 * Needs      count odd, and at least 7.
 * Stack      20 bytes.
 * Cycles     3.25 a coefficient, and about 40.
 */
routine wattle_ntru_repeat
    push    {r4-r7, lr}
    lsls    r1, #1
    adds    r1, r0
    lsls    r2, #1
    adds    r2, r1
    mov     lr, r2                  /* the end */
    subs    r2, #16
    mov     r12, r2
    subs    r1, #2
    ldrh    r2, [r1]
1:  ldm     r0!, {r4-r7}
    slide   r4, r2, r3
    slide   r5, r3, r2
    slide   r6, r2, r3
    slide   r7, r3, r2
    stm     r1!, {r4-r7}
    cmp     r1, r12
    bls     1b
    b       3f
2:  ldm     r0!, {r4}
    slide   r4, r2, r3
    movs    r2, r3
    stm     r1!, {r4}
3:  cmp     r1, lr
    blo     2b
    pop     {r4-r7, pc}
end_routine wattle_ntru_repeat

#endif
