/* The sparse product. ntru_sparse.h has the contract. Windows are secret; only counts steer branches. */
#include "../kernel.inc"
#if WATTLE_ARMV7EM && WATTLE_SECRET_INDEXING && !WATTLE_SMALL
#include "../../ntru/ntru_offsets.h"
#include "armv7m.inc"

/* The frame starts with the pairs of windows, plus before minus. */
    .set RESULT, 8 * NTRU_MOST_PAIRS
    .set OPERAND, RESULT + 4
    .set BYTES, RESULT + 8          /* of a polynomial */
    .set LIST_END, RESULT + 12
    .set ENTRY, RESULT + 16         /* into the row of add_pair */
    .set KEPT, RESULT + 20          /* minus `add` */
    .set RUN_END, RESULT + 24       /* an offset within a polynomial, in bytes */
    .set FRAME, RESULT + 32
    .set ARGUMENTS, FRAME + 36

    .set PAIR_BYTES, 80             /* of add_pair's code */

/* Two words of the windows r1 and r2. UMAAL by -1 adds one and subtracts the other in a single cycle. */
.macro load_two_words at
    ldr.w   r10, [r1, #\at]
    ldr.w   r11, [r2, #\at]
    ldr.w   r12, [r1, #\at + 4]
    ldr.w   lr, [r2, #\at + 4]
.endm

.macro add_two_words first, second
    umaal   \first, r10, r11, r3
    umaal   \second, r12, lr, r3
.endm

/* Add the block at offset r0 of the pair in r1 and r2, and load the pair at `next`. 25 cycles. */
.macro add_pair next
    add     r1, r0
    add     r2, r0
    load_two_words 0
    add_two_words r4, r5
    load_two_words 8
    add_two_words r6, r7
    load_two_words 16
    .if \next >= 0
    ldr     r1, [sp, #\next]
    ldr     r2, [sp, #\next + 4]
    .endif
    add_two_words r8, r9
.endm

/* window = where operand * x^index starts: at N - index, or N further if that is odd. */
.macro window_of index
    subs    \index, r2, \index
    and     r12, \index, #1
    mla     \index, r12, r2, \index
    add     \index, r1, \index, lsl #1
.endm

/* Move a window back by the period r3 if it lies beyond r2. */
.macro wrap window
    subs    r7, r2, \window
    and     r7, r3, r7, asr #31
    subs    \window, r7
.endm

/* void wattle_ntru_gather(u16 *result, u16 *operand, uint16_t n, const u16 *indices, uint8_t d,
 *                         uint8_t pairs, uint8_t add)
 *
 * Twelve sums stay in six registers. Each starts from 2^15, so that none ends outside its half-word:
 * 15 * 2047 < 2^15, and 2^15 + 16 * 2047 < 2^16.
 *
 * Registers  r4-r9  the sums    r0  the block's offset    r1, r2  a pair of windows    r3  -1
 * Stack      188 bytes, wiped.
 * Cycles     for each block of 12, 25 a pair and about 50; 16 a pair for each run.
 */
routine wattle_ntru_gather
    push    {r4-r11, lr}
    sub     sp, #FRAME
    add     r4, sp, #ARGUMENTS
    ldm     r4, {r4-r6}
    lsl     r7, r2, #1
    add     r8, sp, r5, lsl #3
    adr     r9, .Lpairs_done + 4 + 1    /* the last pair loads no other */
    mov     r10, #PAIR_BYTES
    mls     r9, r5, r10, r9
    rsb     r10, r6, #0
    add     r6, sp, #RESULT
    stm     r6, {r0, r1, r7-r10}
    mov     r0, sp
1:  ldrh    r6, [r3, r4, lsl #1]
    ldrh    r5, [r3], #2
    window_of r5
    window_of r6
    stm     r0!, {r5, r6}
    cmp     r0, r8
    bne     1b
    movs    r0, #0
    b       .Lrun

.Lwrap:
    ldrd    r2, r3, [sp, #OPERAND]
    ldr     r6, [sp, #LIST_END]
    lsls    r3, #1
    add     r2, r3
    subs    r2, r0
    mov     r1, sp
1:  ldm     r1, {r4, r5}
    wrap    r4
    wrap    r5
    stm     r1!, {r4, r5}
    cmp     r1, r6
    bne     1b
.Lrun:
    ldr     r2, [sp, #BYTES]
    add     r1, r0, #2 * NTRU_GATHER_RUN
    cmp     r1, r2
    it      hs
    movhs   r1, r2
    str     r1, [sp, #RUN_END]
    mov     r3, #-1
    ldr     r1, [sp, #RESULT]
    add     r1, r0
    .balign 4

.Lblock:
    ldr.w   r2, [sp, #LIST_END]
    ldr.w   r10, [sp, #KEPT]
    ldr.w   r11, [sp, #ENTRY]
    .irp k, 4, 5, 6, 7, 8, 9
    ldr     r\k, [r1, #4 * (\k - 4)]
    .endr
    ldr     r1, [r2, #-8]
    ldr     r2, [r2, #-4]
    mov     r12, #0x80008000
    .irp sum, r4, r5, r6, r7, r8, r9
    mls     \sum, \sum, r10, r12
    .endr
    bx      r11
    .balign 4
    .set pair, NTRU_MOST_PAIRS
    .rept NTRU_MOST_PAIRS
    .set pair, pair - 1
    add_pair (8 * pair - 8)
    .endr
.Lpairs_done:
    ldr     r1, [sp, #RESULT]
    ldr     r2, [sp, #RUN_END]
    add     r1, r0
    .irp sum, r4, r5, r6, r7, r8, r9
    bic     \sum, \sum, #0xf800f800
    .endr
    stm     r1!, {r4-r9}
    adds    r0, #24
    cmp     r0, r2
    blo     .Lblock
    ldr     r1, [sp, #BYTES]
    cmp     r0, r1
    blo     .Lwrap
    wipe_stack_words (FRAME / 4)
    pop     {r4-r11, pc}
end_routine wattle_ntru_gather

#endif
