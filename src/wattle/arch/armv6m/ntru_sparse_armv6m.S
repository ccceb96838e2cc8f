/* The sparse product. ntru_sparse.h has the contracts. Windows are secret; only counts steer branches. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SECRET_INDEXING
#include "../../ntru/ntru_offsets.h"
#include "sym_armv6m.inc"

#if !WATTLE_ARMV7EM || WATTLE_SMALL
/* The frame of wattle_ntru_gather. It starts with the pairs of windows, plus before minus. To add, the result
 * is one more plus window. */
    .set RESULT, 8 * NTRU_MOST_PAIRS + 4
    .set MINUS_ENTRY, RESULT + 4
    .set PLUS_ENTRY, RESULT + 8
    .set RUN_END, RESULT + 12       /* offsets within a polynomial, in bytes */
    .set END, RESULT + 16
    .set OPERAND_END, RESULT + 20
    .set LIST_END, RESULT + 24
    .set NEXT, RESULT + 28
    .set FRAME, RESULT + 32
    .set ARGUMENTS, FRAME + 36      /* from the fifth on, above what save_all pushed */

    .set TERM_BYTES, 24             /* of the code that adds one window */

/* Add the block at offset r0 of the window r1 to the sums. 19 cycles. */
.macro add_block
    adds    r1, r0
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

#if WATTLE_SMALL
/* Add every other window, from the one that `entry` names down to, but without, the frame's first. */
.macro add_windows first, entry, done
    ldr     r2, [sp, #\entry]
    b       2f
1:  str     r2, [sp, #NEXT]
    ldr     r1, [r2]
    add_block
    ldr     r2, [sp, #NEXT]
    subs    r2, #8
2:  cmp     r2, sp
    bhi     1b
.endm

/* Make add_windows add r4 windows. Clobbers r5 and r6. */
.macro set_entry first, entry, done
    lsls    r5, r4, #3
    add     r5, sp
    subs    r5, #8 - \first
    str     r5, [sp, #\entry]
.endm
#else
/* Add every other window, last first, down to the one at `first`. A jump into the row skips those that are
 * not there. */
.macro add_windows first, entry, done
    ldr     r1, [sp, #\entry]
    mov     pc, r1
    .set at, \first + 8 * NTRU_MOST_PAIRS
    .rept NTRU_MOST_PAIRS
    .set at, at - 8
    ldr     r1, [sp, #at]
    add_block
    .endr
\done:
.endm

.macro set_entry first, entry, done
    movs    r5, #TERM_BYTES
    muls    r5, r4
    ldr     r6, =\done + 1
    subs    r6, r5
    str     r6, [sp, #\entry]
.endm
#endif

.macro subtract_from word, sum
    mov     r5, \sum
    subs    \word, r5
    mov     \sum, \word
.endm

/* Store where operand * x^index starts: at N - index, or N further if that is odd. r1 is the operand, and r2
 * is N. Clobbers r6 and r7. */
.macro store_window index
    subs    r6, r2, \index
    lsls    r7, r6, #31
    asrs    r7, #31
    ands    r7, r2
    adds    r6, r7
    lsls    r6, #1
    adds    r6, r1
    stm     r0!, {r6}
.endm

/* Move a window back by the period r3 if it lies beyond r2. Clobbers r7. */
.macro wrap window
    cmp     r2, \window
    sbcs    r7, r7
    ands    r7, r3
    subs    \window, r7
.endm

/* void wattle_ntru_gather(u16 *result, u16 *operand, uint16_t n, const u16 *indices, uint8_t d,
 *                         uint8_t pairs, uint8_t add)
 *
 * Sixteen sums stay in eight registers. The negative terms are summed first and taken from 2^15, which
 * leaves each half-word room for the positive ones and the old result: 2^15 + 16 * 2047 < 2^16.
 *
 * Registers  r8-r12, lr, r6, r7  the sums     r0  the block's offset     r1  a window     r2-r5  its words
 * Stack      192 bytes, wiped.
 * Cycles     for each block of 16, 42 a pair (small: 60) and about 70 (90 to add); 20 a pair for each run.
 */
routine wattle_ntru_gather
    save_all
    sub     sp, #FRAME
    str     r0, [sp, #RESULT]
    lsls    r4, r2, #1
    str     r4, [sp, #END]
    lsls    r4, #1
    adds    r4, r1
    str     r4, [sp, #OPERAND_END]
    ldr     r4, [sp, #ARGUMENTS + 4]
    set_entry 4, MINUS_ENTRY, .Lminus_done
    lsls    r5, r4, #3
    add     r5, sp
    str     r5, [sp, #LIST_END]
    str     r0, [r5]
    mov     r12, r5
    ldr     r5, [sp, #ARGUMENTS + 8]
    adds    r4, r5
    subs    r4, #1
    set_entry 8, PLUS_ENTRY, .Lplus_done
    ldr     r4, [sp, #ARGUMENTS]
    lsls    r4, #1
    mov     r0, sp
1:  ldrh    r5, [r3]
    store_window r5
    ldrh    r5, [r3, r4]
    store_window r5
    adds    r3, #2
    cmp     r0, r12
    bne     1b
    movs    r0, #0
    b       .Lrun
    .ltorg

.Lwrap:
    ldr     r2, [sp, #OPERAND_END]
    subs    r2, r0
    lsls    r3, r1, #1
    ldr     r6, [sp, #LIST_END]
    mov     r1, sp
1:  ldr     r4, [r1]
    ldr     r5, [r1, #4]
    wrap    r4
    wrap    r5
    stm     r1!, {r4, r5}
    cmp     r1, r6
    bne     1b
.Lrun:
    movs    r1, #2 * NTRU_GATHER_RUN
    adds    r1, r0
    ldr     r2, [sp, #END]
    cmp     r1, r2
    blo     1f
    movs    r1, r2
1:  str     r1, [sp, #RUN_END]

.Lblock:
    ldr     r6, =0x7fff8000            /* -0x80008000 */
    .irp sum, r7, r8, r9, r10, r11, r12, lr
    mov     \sum, r6
    .endr
    add_windows 4, MINUS_ENTRY, .Lminus_done
    ldr     r1, [sp]                /* the first plus window, less the sums */
    adds    r1, r0
    ldm     r1!, {r2-r4}
    subtract_from r2, r8
    subtract_from r3, r9
    subtract_from r4, r10
    ldm     r1!, {r2-r4}
    subtract_from r2, r11
    subtract_from r3, r12
    subtract_from r4, lr
    ldm     r1!, {r2, r3}
    subs    r6, r2, r6
    subs    r7, r3, r7
    add_windows 8, PLUS_ENTRY, .Lplus_done

    ldr     r1, [sp, #RESULT]
    adds    r1, r0
    ldr     r5, =0x07ff07ff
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

    adds    r0, #32
    ldr     r1, [sp, #RUN_END]
    cmp     r0, r1
    bhs     1f
    b       .Lblock
1:  ldr     r1, [sp, #END]
    cmp     r0, r1
    bhs     2f
    b       .Lwrap
2:  wipe_frame_and_return (FRAME / 4)
end_routine wattle_ntru_gather
#endif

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
