/* The kernels of Streamlined NTRU Prime. sntrup_kernels.h says what each does. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SECRET_INDEXING
#include "../../sntrup/sntrup_offsets.h"

#if !WATTLE_ARMV7EM || WATTLE_SMALL || WATTLE_UNKNOWN_ARM /* where C may use the combs */
/* term = coefficient k of groups 2 * pair and 2 * pair + 1, from the block at r5. */
.macro load_terms term, pair
    ldrh    r6, [r5, #16 * \pair]
    ldrh    r7, [r5, #16 * \pair + 8]
    lsls    r7, #16
    orrs    r6, r7
    mov     \term, r6
.endm

/* Two entries and their negatives. 15 cycles. */
.macro extend term, pair
    ldm     r5!, {r6}
    add     r6, \term
    mov     r7, r12
    adds    r7, r6
    lsrs    r7, #15
    ands    r7, r4
    muls    r7, r2
    subs    r6, r7
    stm     r0!, {r6}
    mov     r7, lr
    subs    r7, r6
    str     r7, [r1, #4 * \pair]
.endm

/* void wattle_sntrup_tabulate(sntrup_row *table, const wattle_u16 *block, uint16_t q)
 *
 * Does       grows the table outwards from its zero row. Coefficient k of each group, added to the rows so
 *            far, gives as many rows above them, and their negatives give those below.
 * Secret     the block.
 * Registers  r5  the row read    r0, r1  the rows written, upwards and downwards    r3  where r5 stops
 *            r2  q               r8-r11  coefficient k of each group
 *            r4, r12, lr         1, 2^15 - q and q, in both halves
 * Stack      44 bytes.
 * Cycles     about 2,900.
 */
routine wattle_sntrup_tabulate
    save_all
    movs    r3, r1
    adds    r3, #8
    push    {r1, r3}                    /* coefficient k, and where k ends */
    ldr     r4, =0x00010001
    movs    r3, r2
    muls    r3, r4
    mov     lr, r3
    lsls    r5, r4, #15
    subs    r5, r3
    mov     r12, r5
    movs    r1, #40                     /* the zero row, of 81 with 16 bytes each */
    lsls    r1, #4
    adds    r0, r1
    movs    r1, r0
    movs    r6, #0
    movs    r7, #0
    stm     r0!, {r6, r7}
    stm     r0!, {r6, r7}
    ldr     r5, [sp]
1:  load_terms r8, 0
    load_terms r9, 1
    load_terms r10, 2
    load_terms r11, 3
    adds    r5, #2
    str     r5, [sp]
    movs    r5, r1
    movs    r3, r0
2:  subs    r1, #16
    extend  r8, 0
    extend  r9, 1
    extend  r10, 2
    extend  r11, 3
    cmp     r5, r3
    bne     2b
    ldr     r5, [sp]
    ldr     r6, [sp, #4]
    cmp     r5, r6
    bne     1b
    add     sp, #8
    restore_all_and_return
end_routine wattle_sntrup_tabulate

/* Add the row of a pattern to three words of sums under way, oldest first. The oldest is then complete, in
 * r7, and its register starts a new one. 13 cycles. */
.macro add_row offset, oldest, middle, newest
    ldrb    r7, [r1, #\offset]
    lsls    r7, #4
    add     r7, r12
    ldm     r7, {r4-r7}
    add     r7, \oldest
    add     \middle, r6
    add     \newest, r5
    mov     \oldest, r4
.endm

/* Steps j + 1 and j. A word holds two neighbouring sums, so odd and even steps pair them differently and
 * have three words each. What an even step completes is handed to the odd ones. 42 cycles. */
.macro two_steps j, odd0, odd1, odd2, even0, even1, even2
    add_row (\j), \even0, \even1, \even2
    lsrs    r6, r7, #16
    lsls    r7, #16
    add     \odd0, r6
    add     \odd1, r7
    add_row (\j + 1), \odd0, \odd1, \odd2
    ldr     r4, [r0, #4 * \j]
    ldr     r5, [r0, #4 * \j + 4]
    uxth    r6, r7
    lsrs    r7, #16
    adds    r4, r6
    adds    r5, r7
    str     r4, [r0, #4 * \j + 32]
    str     r5, [r0, #4 * \j + 36]
.endm

/* void wattle_sntrup_add_rows(sntrup_sum *sums, const uint8_t *patterns, uint16_t steps, const void *table,
 *                             uint16_t wrap)
 *
 * Needs      steps a positive multiple of 6. Sums have 32 bits here, so wrap is not used.
 * Secret     sums, patterns and the table. Patterns index the table, which is in RAM.
 * Registers  r0  walks the sums    r1  walks the patterns, down to lr    r12  table    r4-r7  a row
 *            r2, r3, r8-r11  sums under way
 * Stack      36 bytes.
 * Cycles     132 for 6 steps, and 45.
 */
routine wattle_sntrup_add_rows
    save_all
    mov     r12, r3
    mov     lr, r1
    adds    r1, r2
    lsls    r2, #2
    adds    r0, r2
    movs    r2, #0
    .irp sum, r3, r8, r9, r10, r11
    mov     \sum, r2
    .endr
1:  subs    r0, #24
    subs    r1, #6
    two_steps 4, r2, r3, r8, r9, r10, r11
    two_steps 2, r3, r8, r2, r10, r11, r9
    two_steps 0, r8, r2, r3, r11, r9, r10
    cmp     r1, lr
    bne     1b
    restore_all_and_return
end_routine wattle_sntrup_add_rows

/* Add r3:r2, which it destroys, to 32 coefficients modulo 3. The sum's `nonzero` bits end in the register of
 * the `negative` ones, and the other way round. 6 cycles. */
.macro add_trits nonzero, negative
    eors    \nonzero, r3
    eors    r2, \negative
    eors    \negative, \nonzero
    eors    r3, r2
    ands    \nonzero, r2
    orrs    \negative, r3
.endm

/* void wattle_sntrup_add_rows3(sntrup_trits *sums, const uint8_t *patterns, uint8_t steps, const void *table)
 *
 * Secret     sums, patterns and the table. Patterns index the table, which is in RAM.
 * Registers  r0  walks the sums    r1  walks the patterns, up to lr    r12  table    r4-r7  a row
 *            r3:r2  the second word of the row before
 * Stack      20 bytes.
 * Cycles     35 a step, and 35.
 */
routine wattle_sntrup_add_rows3
    push    {r4-r7, lr}
    mov     r12, r3
    adds    r2, r1
    mov     lr, r2
    movs    r2, #0
    movs    r3, #0
1:  ldrb    r7, [r1]
    adds    r1, #1
    lsls    r7, #4
    add     r7, r12
    ldm     r7, {r4-r7}
    add_trits r4, r5
    ldr     r2, [r0]
    ldr     r3, [r0, #4]
    add_trits r5, r4
    stm     r0!, {r4, r5}
    movs    r2, r6
    movs    r3, r7
    cmp     r1, lr
    bne     1b
    ldr     r5, [r0]
    ldr     r4, [r0, #4]
    add_trits r5, r4
    stm     r0!, {r4, r5}
    pop     {r4-r7, pc}
end_routine wattle_sntrup_add_rows3
#endif

/* void wattle_sntrup_distribute(sntrup_node *nodes, wattle_u16 *tails, uint16_t first, uint16_t count,
 *                               uint8_t bit)
 *
 * Needs      count >= 1; digits of 8 bits.
 * Secret     the words and the links, which index RAM.
 * Registers  r0  nodes    r1  tails    r2  a link    r3  nodes left    r4  from a link to its digit
 * Stack      16 bytes.
 * Cycles     15 a node.
 */
routine wattle_sntrup_distribute
    push    {r4-r6, lr}
    ldr     r4, [sp, #16]
    lsrs    r4, #3
    adds    r4, #SNTRUP_AT_NODE_WORD
    adds    r4, r0
1:  ldrb    r5, [r4, r2]
    lsls    r5, #1
    ldrh    r6, [r1, r5]
    strh    r2, [r1, r5]
    strh    r2, [r0, r6]
    ldrh    r2, [r0, r2]
    subs    r3, #1
    bne     1b
    pop     {r4-r6, pc}
end_routine wattle_sntrup_distribute

#if !WATTLE_ARMV7EM
/* The loop, for x and y at those offsets from their outputs. 24 cycles a coefficient. */
.macro eliminate_all x_offset, y_offset
1:  ldrh    r6, [r0, #\x_offset]
    ldrh    r7, [r0, r2]
    strh    r7, [r0]
    ldrh    r7, [r1, #\y_offset]
    muls    r6, r3
    adds    r6, r7
    movs    r7, r6
    muls    r7, r5
    uxth    r7, r7
    muls    r7, r4
    adds    r6, r7
    lsrs    r6, #16
    strh    r6, [r1]
    adds    r0, #2
    adds    r1, #2
    cmp     r0, r12
    bne     1b
    pop     {r4-r7, pc}
.endm

/* void wattle_sntrup_eliminate(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x, const wattle_u16 *y,
 *                              uint16_t count, const sntrup_divstep *step)
 *
 * Needs      y_factor = 1.
 * Secret     the coefficients, the factor, and the swap, which chooses an address in RAM.
 * Registers  r0  walks x_out, up to r12    r1  walks y_out    r2  from x_out to the row that it copies
 *            r3  the factor    r4  q    r5  -1/q modulo 2^16
 * Stack      20 bytes.
 * Cycles     24 a coefficient, and about 35.
 */
routine wattle_sntrup_eliminate
    push    {r4-r7, lr}
    ldr     r4, [sp, #20]
    ldr     r7, [sp, #24]
    lsls    r4, #1
    adds    r4, r0
    mov     r12, r4
    subs    r3, r2
    subs    r6, r2, r0
    ldrh    r2, [r7, #SNTRUP_AT_STEP_SWAP]
    sxth    r2, r2
    ands    r2, r3
    adds    r2, r6
    ldrh    r3, [r7, #SNTRUP_AT_STEP_X_FACTOR]
    ldrh    r4, [r7, #SNTRUP_AT_STEP_Q]
    ldrh    r5, [r7, #SNTRUP_AT_STEP_MINUS_Q_INVERSE]
    cmp     r6, #0
    bne     2f
    eliminate_all 0, 2
2:  eliminate_all 2, 0
end_routine wattle_sntrup_eliminate
#endif

#endif
