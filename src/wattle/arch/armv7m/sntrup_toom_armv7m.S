/* The product modulo q of Streamlined NTRU Prime. sntrup_toom.h has the contracts.
 *
 * Coefficients are secret, and steer no branch and no address. Three kernels are made for each set, so that
 * every stride is an immediate offset. The matrices are copied to the stack, which spares them a register.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM
#include "armv7m.inc"

/* A matrix is applied to two columns at once, x and y, of eight blocks. r2, r4, r6, r8 hold x, and r3, r5, r7,
 * r9 hold y. Their sums are in r10 and r11, and r12 and lr take the constants. */

/* Load the columns at r9 + `at`, whose blocks are `stride` apart. 18 cycles. */
.macro load_columns at, stride
    ldr.w   r10, [r9, #\at]
    ldr.w   r3, [r9, #\at + \stride]
    ldr.w   r11, [r9, #\at + 2 * \stride]
    ldr.w   r5, [r9, #\at + 3 * \stride]
    ldr.w   r12, [r9, #\at + 4 * \stride]
    ldr.w   r7, [r9, #\at + 5 * \stride]
    ldr.w   lr, [r9, #\at + 6 * \stride]
    ldr.w   r9, [r9, #\at + 7 * \stride]
    transpose r2, r3, r10
    transpose r4, r5, r11
    transpose r6, r7, r12
    transpose r8, r9, lr
.endm

.macro transpose x, y, below
    pkhbt   \x, \below, \y, lsl #16
    pkhtb   \y, \y, \below, asr #16
.endm

.macro load_constants at
    ldr.w   r12, [sp, #\at]
    ldr.w   lr, [sp, #\at + 4]
.endm

/* The first four terms of the sums x and y, which they start or add to. */
.macro first_terms x, y, add=0
    .if \add
    smlad   \x, r2, r12, \x
    smlad   \y, r3, r12, \y
    .else
    smuad   \x, r2, r12
    smuad   \y, r3, r12
    .endif
    smlad   \x, r4, lr, \x
    smlad   \y, r5, lr, \y
.endm

.macro last_terms x, y
    smlad   \x, r6, r12, \x
    smlad   \y, r7, r12, \y
    smlad   \x, r8, lr, \x
    smlad   \y, r9, lr, \y
.endm

/* r10 = both sums over 2^16 modulo q. r1 holds q, and -1 / q above it. 5 cycles. */
.macro montgomery_pair
    smulbt  r12, r10, r1
    smlabb  r10, r12, r1, r10
    smulbt  r12, r11, r1
    smlabb  r11, r12, r1, r11
    pkhtb   r10, r11, r10, asr #16
.endm

/* Copy a multiple of 32 bytes from `from` to the stack at `at`. Clobbers r4-r12. */
.macro copy_matrix from, at, bytes
    add     r12, sp, #\at
    .rept \bytes / 32
    ldm     \from!, {r4-r11}
    stm     r12!, {r4-r11}
    .endr
.endm

/* void wattle_sntrup<p>_evaluate(i16 *out, const i16 *in, const int16_t *powers, const sntrup_toom *toom)
 *
 * Does       for each pair of columns, sums the even powers into the even blocks of out, and then adds and
 *            subtracts the odd powers.
 * Registers  as above; r0 walks out.
 * Stack      300 bytes.
 * Cycles     about 195 m.
 */
.macro evaluate p
    .set TO_IN, 256                 /* the frame: the matrix, in - out, and where r0 stops */
    .set END, 260
routine wattle_sntrup\p\()_evaluate
    subs    r1, r0
    add     r3, r0, #BLOCK
    push    {r1, r3-r11, lr}
    sub     sp, #256
    copy_matrix r2, 0, 256
    ldr     r1, =MONTGOMERY
    .balign 4
1:  ldr.w   r9, [sp, #TO_IN]
    add.w   r9, r9, r0
    load_columns 0, (2 * BLOCK)
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    load_constants (32 * \i)
    .if \i
    str.w   r10, [r0, #2 * BLOCK * (\i - 1)]
    .endif
    first_terms r10, r11
    load_constants (32 * \i + 8)
    last_terms r10, r11
    montgomery_pair
    .endr
    ldr.w   r9, [sp, #TO_IN]
    str.w   r10, [r0, #2 * BLOCK * 7]
    add.w   r9, r9, r0
    load_columns BLOCK, (2 * BLOCK)
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    load_constants (32 * \i + 16)
    .if \i
    str.w   r10, [r0, #2 * BLOCK * (\i - 1)]
    str.w   r11, [r0, #2 * BLOCK * (\i - 1) + BLOCK]
    .endif
    first_terms r10, r11
    load_constants (32 * \i + 24)
    last_terms r10, r11
    montgomery_pair
    ldr.w   r12, [r0, #2 * BLOCK * \i]
    ssub16  r11, r12, r10
    sadd16  r10, r12, r10
    .endr
    ldr.w   r12, [sp, #END]
    str.w   r10, [r0, #2 * BLOCK * 7]
    str.w   r11, [r0, #2 * BLOCK * 7 + BLOCK]
    adds    r0, #4
    cmp     r0, r12
    bne     1b
    add     sp, #264
    pop     {r4-r11, pc}
end_routine wattle_sntrup\p\()_evaluate
.endm

/* Row t of the first eight blocks, into x and y. It stores the row before, from the other two. 14 cycles. */
.macro half_row t, x, y, last_x, last_y
    load_constants (MATRIX + 32 * \t)
    .if \t
    str.w   \last_x, [sp, #8 * (\t - 1)]
    .endif
    first_terms \x, \y
    load_constants (MATRIX + 32 * \t + 8)
    .if \t
    str.w   \last_y, [sp, #8 * (\t - 1) + 4]
    .endif
    last_terms \x, \y
.endm

/* void wattle_sntrup<p>_interpolate(i16 *blocks, const int16_t *matrix, const sntrup_toom *toom)
 *
 * Does       for each pair of columns, sums the first eight blocks into the frame, and then adds the others.
 * Registers  as above; r0 walks the blocks.
 * Stack      688 bytes; the sums are wiped.
 * Cycles     about 320 m.
 */
.macro interpolate p
    .set MATRIX, 128                /* the frame: the sums, the matrix, r0, where r0 stops, and r1 */
    .set COLUMN, MATRIX + 512
    .set END, COLUMN + 4
    .set MODULUS, COLUMN + 8
routine wattle_sntrup\p\()_interpolate
    add     r2, r0, #BLOCK
    movw    r3, #MONTGOMERY & 0xffff
    movt    r3, #MONTGOMERY >> 16
    push    {r0, r2-r11, lr}
    sub.w   sp, #COLUMN
    copy_matrix r1, MATRIX, 512
    .balign 4
1:  mov.w   r9, r0
    load_columns 0, (2 * BLOCK)
    .irp t, 0, 2, 4, 6, 8, 10, 12, 14
    half_row \t, r10, r11, r0, r1
    half_row (\t + 1), r0, r1, r10, r11
    .endr
    ldr.w   r9, [sp, #COLUMN]
    str.w   r0, [sp, #8 * 15]
    str.w   r1, [sp, #8 * 15 + 4]
    mov.w   r0, r9
    addw    r9, r9, #16 * BLOCK
    ldr.w   r1, [sp, #MODULUS]
    load_columns 0, (2 * BLOCK)
    .set t, 0
    .rept 16
    ldr.w   r10, [sp, #8 * t]
    ldr.w   r11, [sp, #8 * t + 4]
    load_constants (MATRIX + 32 * t + 16)
    first_terms r10, r11, add=1
    load_constants (MATRIX + 32 * t + 24)
    last_terms r10, r11
    montgomery_pair
    .if t == 8                      /* offsets would not reach the last block */
    addw    r0, r0, #16 * BLOCK
    .endif
    str.w   r10, [r0, #2 * BLOCK * (t % 8)]
    .set t, t + 1
    .endr
    subw    r0, r0, #16 * BLOCK - 4
    ldr.w   r12, [sp, #END]
    str.w   r0, [sp, #COLUMN]
    cmp     r0, r12
    bne     1b
    wipe_stack_words (MATRIX / 4)
    add.w   sp, #512 + 12
    pop     {r4-r11, pc}
end_routine wattle_sntrup\p\()_interpolate
.endm

/* Multiply both halves of `word` by the constant of a fraction, and centre them, as wattle_ntt_multiply does.
 * `bias` is 2^15, to round. 5 cycles. */
.macro scale_pair word, fraction, q, bias, temp
    smulwb  \temp, \fraction, \word
    smulwt  \word, \fraction, \word
    smlabb  \temp, \temp, \q, \bias
    smlabb  \word, \word, \q, \bias
    pkhtb   \word, \word, \temp, asr #16
.endm

/* Two terms of each of six sums. The pair b[2s], b[2s + 1] comes into `new` and serves the odd sums. The even
 * ones take b[2s] and b[2s - 1], which replace the last pair in `old`. 10 cycles. */
.macro two_terms s, new, old, row0, row1, row2
    ldr.w   \row0, [r2, #BLOCK - 4 * \s]
    ldr.w   \new, [r1, #4 * \s]
    pkhbt   \old, \new, \old
    add_pairs \s, r4, r5, \row0, \new, \old
    add_pairs \s, r6, r7, \row1, \new, \old
    add_pairs \s, r8, r9, \row2, \new, \old
.endm

.macro add_pairs s, even, odd, row, new, old
    .if \s
    smlad   \even, \row, \old, \even
    smladx  \odd, \row, \new, \odd
    .else
    smuad   \even, \row, \old
    smuadx  \odd, \row, \new
    .endif
.endm

.macro two_terms_if_any s, registers:vararg
    .if \s < BLOCK / 4
    two_terms \s, \registers
    .endif
.endm

/* r4, r6, r8 = coefficients k to k + 5 of the product, where r2 - sp is 2k. */
.macro six_coefficients
    ldr.w   r11, [r2, #BLOCK + 4]
    ldr.w   r12, [r2, #BLOCK + 8]
    ldr.w   lr, [sp, #WRAPPED]
    .set s, 0
    .rept BLOCK / 24 + 1
    two_terms_if_any s, r3, lr, r10, r11, r12
    two_terms_if_any (s + 1), lr, r3, r12, r10, r11
    two_terms_if_any (s + 2), r3, lr, r11, r12, r10
    two_terms_if_any (s + 3), lr, r3, r10, r11, r12
    two_terms_if_any (s + 4), r3, lr, r12, r10, r11
    two_terms_if_any (s + 5), lr, r3, r11, r12, r10
    .set s, s + 6
    .endr
.endm

/* Plantard's reduction of all six. r3 holds 1 / q modulo 2^32, and lr holds q. */
.macro reduce_six
    .irp sum, r4, r5, r6, r7, r8, r9
    mul     \sum, \sum, r3
    smmulr  \sum, \sum, lr
    .endr
    pkhbt   r4, r4, r5, lsl #16
    pkhbt   r6, r6, r7, lsl #16
    pkhbt   r8, r8, r9, lsl #16
.endm

/* void wattle_sntrup<p>_multiply_at(i16 *a, i16 *b, uint32_t fraction, const sntrup_toom *toom)
 *
 * Does       puts the row c a, a in its frame, and slides b along it. A sum of m terms, each below
 *            q^2 (1 + q / 2^14), fits 32 bits up to p = 857. For larger sets both operands are centred first.
 * Registers  r0  walks a    r1  b    r2  walks the row    r4-r9  sums    r10-r12  of the row    r3, lr  of b
 * Stack      388 bytes, wiped.
 * Cycles     about 3.4 m^2 + 17 m.
 */
.macro multiply_at p
    .set WRAPPED, 2 * BLOCK         /* the frame: the row, c b[m - 1] in a top half, then constants */
    .set FRACTION, WRAPPED + 4
    .set INVERSE_AT, WRAPPED + 8
    .set Q_AT, WRAPPED + 12
    .set CENTRES, \p > 857
routine wattle_sntrup\p\()_multiply_at
    movw    r3, #Q_INVERSE & 0xffff
    movt    r3, #Q_INVERSE >> 16
    push    {r4-r11, lr}
    movw    r4, #Q
    push    {r2-r4}
    sub     sp, #FRACTION
    bl      3f
    .balign 4
1:  six_coefficients
    ldr.w   r3, [sp, #INVERSE_AT]
    ldr.w   lr, [sp, #Q_AT]
    reduce_six
    str     r4, [r0]
    str     r6, [r0, #4]
    next_six r8, 1b

    ldr     r2, [sp, #FRACTION]
    negs    r2, r2
    adds    r1, #BLOCK
    bl      3f
    .balign 4
2:  six_coefficients
    ldr.w   r3, [sp, #INVERSE_AT]
    ldr.w   lr, [sp, #Q_AT]
    ldr.w   r10, [r0, #-BLOCK]
    ldr.w   r11, [r0, #4 - BLOCK]
    ldr.w   r12, [r0, #8 - BLOCK]
    reduce_six
    sum_and_difference r10, r4, 0
    str     r4, [r0]
    sum_and_difference r11, r6, 4
    str     r6, [r0, #4]
    sum_and_difference r12, r8, 8
    next_six r8, 2b
    wipe_stack_words (FRACTION / 4)
    add     sp, #12
    pop     {r4-r11, pc}

3:  movw    r3, #Q                  /* make the row for the fraction r2, and point r2 at it */
    mov     r4, #0x8000
    .if CENTRES
    ldr     r6, =((1 << 32) + Q / 2) / Q
    .endif
    .balign 4
    .set at, 0
    .rept BLOCK / 4
    .if CENTRES
    ldr.w   r7, [r1, #at]
    scale_pair r7, r6, r3, r4, r5
    ldr.w   r8, [r0, #at]
    str.w   r7, [r1, #at]
    scale_pair r8, r6, r3, r4, r5
    .else
    ldr.w   r8, [r0, #at]
    .endif
    .if at
    str.w   r9, [sp, #at - 4]
    .endif
    str.w   r8, [sp, #BLOCK + at]
    smulwb  r5, r2, r8
    smulwt  r9, r2, r8
    smlabb  r5, r5, r3, r4
    smlabb  r9, r9, r3, r4
    pkhtb   r9, r9, r5, asr #16
    .set at, at + 4
    .endr
    ldr.w   r8, [r1, #BLOCK - 4]
    str.w   r9, [sp, #BLOCK - 4]
    smulwt  r8, r2, r8
    smlabb  r8, r8, r3, r4
    str     r8, [sp, #WRAPPED]
    mov     r2, sp
    bx      lr
end_routine wattle_sntrup\p\()_multiply_at
.endm

/* The sum goes to the first block, and the difference replaces `minus`. */
.macro sum_and_difference plus, minus, at
    sadd16  r5, \plus, \minus
    ssub16  \minus, \plus, \minus
    str     r5, [r0, #\at - BLOCK]
.endm

/* Store the last pair of six, and repeat from `label` until the block is done. */
.macro next_six last, label
    str     \last, [r0, #8]
    adds    r0, #12
    add     r3, sp, #BLOCK - 12
    cmp     r2, r3
    add     r2, #12
    bne     \label
.endm

.macro kernels_of p, q
    .set BLOCK, 12 * ((\p + 95) / 96)   /* in bytes */
    .set Q, \q
    .set Q_INVERSE, \q                  /* modulo 8, and each step doubles the bits */
    .rept 4
    .set Q_INVERSE, Q_INVERSE * (2 - \q * Q_INVERSE & 0xffffffff) & 0xffffffff
    .endr
    .set MONTGOMERY, (-Q_INVERSE & 0xffff) << 16 | \q
    evaluate \p
    multiply_at \p
    interpolate \p
.endm

    kernels_of 653, 4621
    kernels_of 761, 4591
    kernels_of 857, 5167
    kernels_of 953, 6343
    kernels_of 1013, 7177
    kernels_of 1277, 7879

/* Store the four coefficients of a byte at r0 + `at`. r4 is 1 in each half, and r5 is 3. 7 cycles. */
.macro lift_byte byte, at
    orr     \byte, \byte, \byte, lsl #14
    and     r12, \byte, #0x00030003
    and     \byte, r5, \byte, lsr #4
    ssub16  r12, r12, r4
    ssub16  \byte, \byte, r4
    str     r12, [r0, #\at]
    str     \byte, [r0, #\at + 4]
.endm

/* void wattle_sntrup_lift(i16 *out, const uint8_t *small, uint16_t count)
 *
 * Stack      20 bytes.
 * Cycles     about 10 a byte.
 */
routine wattle_sntrup_lift
    push    {r4-r7, lr}
    mov     r4, #0x00010001
    mov     r5, #0x00030003
    b       2f
    .balign 4
1:  ldrb    r3, [r1]
    ldrb    r6, [r1, #1]
    ldrb    r7, [r1, #2]
    ldrb    lr, [r1, #3]
    lift_byte r3, 0
    lift_byte r6, 8
    lift_byte r7, 16
    lift_byte lr, 24
    adds    r0, #32
    adds    r1, #4
2:  subs    r2, #4
    bhi     1b
    adds    r2, #4
3:  ldrb    r3, [r1], #1
    lift_byte r3, 0
    adds    r0, #8
    subs    r2, #1
    bne     3b
    pop     {r4-r7, pc}
end_routine wattle_sntrup_lift

/* void wattle_sntrup_centre(u16 *entries, uint16_t count, uint16_t scale, uint16_t offset)
 *
 * Stack      32 bytes.
 * Cycles     38 for 16 entries.
 */
routine wattle_sntrup_centre
    push    {r4-r11}
    pkhbt   r3, r3, r3, lsl #16
1:  ldm     r0, {r4-r11}
    .irp word, r4, r5, r6, r7, r8, r9, r10, r11
    mul     \word, \word, r2
    ssub16  \word, \word, r3
    .endr
    stm     r0!, {r4-r11}
    subs    r1, #16
    bne     1b
    pop     {r4-r11}
    bx      lr
end_routine wattle_sntrup_centre

/* Add to the pair `low` its two terms from the pairs `top` and `next`, and make values of it. 9 cycles. */
.macro fold_pair low, top, next
    sadd16  \low, \low, \top
    lsr.w   \top, \top, #16
    pkhbt   \top, \top, \next, lsl #16
    sadd16  \low, \low, \top
    scale_pair \low, r3, r2, r4, lr
.endm

/* void wattle_sntrup_remainder(i16 *product, uint16_t p, uint16_t q, uint32_t reciprocal)
 *
 * Registers  r0  walks the product, up to r12    r1  walks it from x^(p - 1)    r4  2^15 + 2^16 (q - 1) / 2
 * Stack      24 bytes.
 * Cycles     about 6.5 p.
 */
routine wattle_sntrup_remainder
    push    {r4-r8, lr}
    add     r1, r0, r1, lsl #1
    subs    r1, #2
    mov     r12, r1
    lsls    r4, r2, #15
    ldr     r5, [r1]
    bfc     r5, #0, #16
    .balign 4
1:  ldr.w   r6, [r0]
    ldr.w   r7, [r0, #4]
    ldr.w   r8, [r1, #4]
    fold_pair r6, r5, r8
    ldr.w   r5, [r1, #8]!
    str.w   r6, [r0]
    fold_pair r7, r8, r5
    str     r7, [r0, #4]
    adds    r0, #8
    cmp     r0, r12
    bls     1b
    pop     {r4-r8, pc}
end_routine wattle_sntrup_remainder

#endif
