/* Arithmetic modulo p = 2^255 - 19 on an *accumulator*: an element in r0-r7, the lowest word first.
 *
 * UMAAL low, high, x, y gives high:low = x y + low + high, which cannot overflow, and leaves the flags alone.
 *
 * The other operand is at an offset from `base`, which survives. r8-r10, r12 and lr are scratch.
 */
base    .req r11
factor  .req r12                    /* the address of multiply's other operand */

    .set AT_LOW, 0                  /* the frame, which a kernel makes for its helpers: */
    .set AT_UPPER, 4 * 7            /* after a product's low words, the accumulator's upper half */
    .set AT_WORD_11, 4 * 11
    .set AT_RETURN, 4 * 12
    .set AT_BASE, 4 * 13
    .set FRAME_BYTES, 4 * 14

.macro load at
    load_words base, \at, r0, r1, r2, r3, r4, r5, r6, r7
.endm

.macro store at
    store_words base, \at, r0, r1, r2, r3, r4, r5, r6, r7
.endm

/* For each triple: carry:sum = x y + sum + carry. */
.macro column sum, carry, x, y, rest:vararg
    umaal   \sum, \carry, \x, \y
    .ifnb \rest
    column  \sum, \rest
    .endif
.endm

/* For each pair: carry:sum = x y + sum + carry. */
.macro row carry, y, sum, x, rest:vararg
    umaal   \sum, \carry, \x, \y
    .ifnb \rest
    row     \carry, \y, \rest
    .endif
.endm

/* accumulator += k [at]. Word 7 comes first: its bits from 31 up enter word 0, times 19. */
.macro add_multiple k, at
    load_words base, \at, r8, r9
    ldr.w   r10, [base, #\at + 28]
    movw    lr, #\k & 0xffff
    .if \k >> 16
    movt    lr, #\k >> 16
    .endif
    mov.w   r12, #0
    umlal   r7, r12, r10, lr
    adds.w  r7, r7, r7
    adc.w   r12, r12, r12
    mov.w   r10, #19
    mul     r12, r12, r10
    row     r12, lr, r0, r8, r1, r9
    load_words base, \at+8, r8, r9, r10
    row     r12, lr, r2, r8, r3, r9, r4, r10
    load_words base, \at+20, r8, r9
    row     r12, lr, r5, r8, r6, r9
    add.w   r7, r12, r7, lsr #1
.endm

/* accumulator -= [at]. With q = the difference's bits from 255 up, from -2 to 1: set bit 255, and take
 * 19 (1 - q) away. */
.macro subtract at
    load_words base, \at, r8, r9, r10, r12
    subs.w  r0, r0, r8
    sbcs.w  r1, r1, r9
    sbcs.w  r2, r2, r10
    sbcs.w  r3, r3, r12
    load_words base, \at+16, r8, r9, r10, r12
    sbcs.w  r4, r4, r8
    sbcs.w  r5, r5, r9
    sbcs.w  r6, r6, r10
    sbcs.w  r7, r7, r12
    mov.w   r9, #19
    bic.w   r8, r9, r7, asr #31
    sbc.w   r10, r10, r10
    mls     r8, r10, r9, r8
    mls     r8, r10, r9, r8
    orr.w   r7, r7, #1 << 31
    subs.w  r0, r0, r8
    .irp word, r1, r2, r3, r4, r5, r6, r7
    sbcs    \word, \word, #0
    .endr
.endm

/* Set the GE flags for `choose` from a mask of one byte, which is destroyed. */
.macro set_choice mask
    sbfx    \mask, \mask, #0, #8
    uadd8   \mask, \mask, \mask
.endm

/* Keep the accumulator if the mask was 0xff, and otherwise take [at]. */
.macro choose at
    choose_4 \at, r0, r1, r2, r3
    choose_4 \at+16, r4, r5, r6, r7
.endm

.macro choose_4 at, x0, x1, x2, x3
    load_words base, \at, r8, r9, r10, r12
    sel     \x0, \x0, r8
    sel     \x1, \x1, r9
    sel     \x2, \x2, r10
    sel     \x3, \x3, r12
.endm

/* The end of a product whose words 0 to 6 are in the frame, 7 in lr, 8 in r11, 9 to 11 in r4-r6, and 12 to 14
 * in r8-r10. 2^256 = 38, and word 7 comes first, as in add_multiple. */
.macro reduce_and_return word_15
    mov.w   r7, #38
    mov.w   r0, #0
    umlal   lr, r0, \word_15, r7
    adds.w  lr, lr, lr
    adc.w   r0, r0, r0
    mov.w   r12, #19
    mul     r12, r12, r0
    load_words sp, AT_LOW, r0, r1, r2, r3
    row     r12, r7, r0, r11, r1, r4, r2, r5, r3, r6
    load_words sp, AT_LOW+16, r4, r5, r6
    ldr.w   base, [sp, #AT_BASE]
    row     r12, r7, r4, r8, r5, r9, r6, r10
    add.w   r7, r12, lr, lsr #1
    ldr.w   pc, [sp, #AT_RETURN]
.endm

/* Fetch word n of the factor, and put away word n - 1 of the product. */
.macro next_column n, word
    ldr.w   \word, [factor, #4 * \n]
    str.w   lr, [sp, #AT_LOW + 4 * (\n - 1)]
    .if \n >= 4
    mov.w   lr, #0
    .endif
.endm

/* carry:x3:x2:x1:x0 = x3:x2:x1:x0 + carry + r7 times r0-r3. */
.macro upper_row x0, x1, x2, x3, carry
    row     \carry, r7, \x0, r0, \x1, r1, \x2, r2, \x3, r3
.endm

/* Fetch word n of the factor, and put away the product's word in `done`, whose register starts a new carry. */
.macro next_row n, done, at
    ldr.w   r7, [factor, #4 * \n]
    str.w   \done, [sp, #\at]
    mov.w   \done, #0
.endm

/* accumulator *= [factor]. */
helper multiply, x25519_product
    store_words sp, AT_UPPER, r4, r5, r6, r7

    /* The lower half, by columns: r4-r7 slide over the factor, and each of r0-r3 has a carry in r8-r11. */
    ldr.w   r4, [factor]
    str.w   lr, [sp, #AT_RETURN]
    umull   lr, r8, r0, r4
    next_column 1, r5
    umull   lr, r9, r1, r4
    column  lr, r8, r0, r5
    next_column 2, r6
    umull   lr, r10, r2, r4
    column  lr, r8, r0, r6,  r9, r1, r5
    next_column 3, r7
    umull   lr, r11, r3, r4
    column  lr, r8, r0, r7,  r9, r1, r6,  r10, r2, r5
    next_column 4, r4
    column  lr, r8, r0, r4,  r9, r1, r7,  r10, r2, r6,  r11, r3, r5
    next_column 5, r5
    column  lr, r8, r0, r5,  r9, r1, r4,  r10, r2, r7,  r11, r3, r6
    next_column 6, r6
    column  lr, r8, r0, r6,  r9, r1, r5,  r10, r2, r4,  r11, r3, r7
    next_column 7, r7
    column  lr, r8, r0, r7,  r9, r1, r6,  r10, r2, r5,  r11, r3, r4
    column  r8,              r9, r1, r7,  r10, r2, r6,  r11, r3, r5
    column  r9,                           r10, r2, r7,  r11, r3, r6
    column  r10,                                        r11, r3, r7

    /* The upper half, by rows, which need fewer registers. Words 8 to 11 enter as the last rows' carries. */
    load_words sp, AT_UPPER, r0, r1, r2, r3
    load_words sp, AT_LOW+16, r4, r5, r6
    next_row 0, r11, AT_WORD_11
    upper_row r4, r5, r6, lr, r11
    next_row 1, r4, AT_LOW+16
    upper_row r5, r6, lr, r11, r4
    next_row 2, r5, AT_LOW+20
    upper_row r6, lr, r11, r4, r5
    next_row 3, r6, AT_LOW+24
    upper_row lr, r11, r4, r5, r6
    ldr.w   r7, [factor, #4 * 4]
    upper_row r11, r4, r5, r6, r8
    ldr.w   r7, [factor, #4 * 5]
    upper_row r4, r5, r6, r8, r9
    ldr.w   r7, [factor, #4 * 6]
    upper_row r5, r6, r8, r9, r10
    ldr.w   r7, [factor, #4 * 7]
    ldr.w   r12, [sp, #AT_WORD_11]
    upper_row r6, r8, r9, r10, r12
    reduce_and_return r12
end_routine multiply

/* Double a word of the accumulator once its square is in. The bit that leaves it is owed a product with the
 * next word, which goes into `owed`. */
.macro double word, next, owed, add=adcs
    and.w   \owed, \next, \word, asr #31
    \add\().w \word, \word, \word
.endm

/* Put away word n of the square, and clear a register for the next column. */
.macro put_column n, sum, cleared
    str.w   \sum, [sp, #AT_LOW + 4 * \n]
    mov.w   \cleared, #0
.endm

/* accumulator *= accumulator, by columns. Word j meets the words below it when they are already doubled, so
 * each pair is multiplied once. */
helper square, x25519_square_words
    str.w   lr, [sp, #AT_RETURN]
    umull   lr, r10, r0, r0
    put_column 0, lr, lr
    double  r0, r1, r11, adds
    column  lr,  r10, r0, r1
    put_column 1, lr, r12
    column  r11, r10, r0, r2,  r12, r1, r1
    put_column 2, r11, lr
    double  r1, r2, r11
    column  lr,  r10, r0, r3,  r12, r1, r2
    put_column 3, lr, r8
    column  r11, r10, r0, r4,  r12, r1, r3,  r8, r2, r2
    put_column 4, r11, lr
    double  r2, r3, r11
    column  lr,  r10, r0, r5,  r12, r1, r4,  r8, r2, r3
    put_column 5, lr, r9
    column  r11, r10, r0, r6,  r12, r1, r5,  r8, r2, r4,  r9, r3, r3
    put_column 6, r11, lr
    double  r3, r4, r11
    column  lr,  r10, r0, r7,  r12, r1, r6,  r8, r2, r5,  r9, r3, r4
    column  r11, r10, r1, r7,  r12, r2, r6,  r8, r3, r5,  r9, r4, r4
    double  r4, r5, r0
    column  r10,               r12, r2, r7,  r8, r3, r6,  r9, r4, r5
    column  r0,                r12, r3, r7,  r8, r4, r6,  r9, r5, r5
    double  r5, r6, r1
    column  r12,                             r8, r4, r7,  r9, r5, r6
    mov.w   r4, r10
    column  r8,                              r1, r5, r7,  r9, r6, r6
    double  r6, r7, r10
    column  r9,                                           r1, r6, r7
    column  r10,                                          r1, r7, r7
    mov.w   r5, r0
    mov.w   r6, r12
    reduce_and_return r1
end_routine square
