/* The product modulo q of Streamlined NTRU Prime. sntrup_toom.h has the contracts.
 *
 * Coefficients are secret, and steer no branch and no address. Three kernels are made for each set, so that
 * every stride is an immediate offset. The matrices are copied to the stack, which spares them a register.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM
#include "armv7m.inc"

/* A matrix is applied to two columns at once, x and y, of eight blocks. r2, r4, r6, r8 hold x, and r3, r5,
 * r7, r9 hold y. Their sums are in r10 and r11, and r12 and lr take the constants. */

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

/* The rest of a row at sp + `at`, whose first constants are loaded. 11 cycles. */
.macro sum_row at
    smuad   r10, r2, r12
    smuad   r11, r3, r12
    smlad   r10, r4, lr, r10
    smlad   r11, r5, lr, r11
    load_constants (\at + 8)
    smlad   r10, r6, r12, r10
    smlad   r11, r7, r12, r11
    smlad   r10, r8, lr, r10
    smlad   r11, r9, lr, r11
.endm

/* r10 = both sums over 2^16 modulo q. r1 holds q, and -1 / q above it. 5 cycles. */
.macro montgomery_pair
    smulbt  r12, r10, r1
    smlabb  r10, r12, r1, r10
    smulbt  r12, r11, r1
    smlabb  r11, r12, r1, r11
    pkhtb   r10, r11, r10, asr #16
.endm

/* Store at r0 + `at`, even beyond an offset's reach. */
.macro store_far word, at
    .if \at < 4096
    str.w   \word, [r0, #\at]
    .else
    add     r0, r0, #4096
    str.w   \word, [r0, #\at - 4096]
    sub     r0, r0, #4096
    .endif
.endm

    .set TO_IN, 256                 /* the frame: the matrices, in - out, and where r0 stops */
    .set END, 260

/* Apply the two matrices at r2, with r0 = out and r1 = in - out. The second input lies `apart` from the
 * first, and difference i goes to `first` + i `stride`. For each pair of columns, the first matrix leaves its
 * results where the sums go, and those of the second are then added and subtracted. */
.macro apply apart, first, stride
    add     r3, r0, #BLOCK
    push    {r1, r3-r11, lr}
    add     r2, #256
    .rept 8
    ldmdb   r2!, {r4-r11}
    push    {r4-r11}
    .endr
    movw    r1, #Q
    movt    r1, #-Q_INVERSE & 0xffff
    ldr     r9, [sp, #TO_IN]
    .balign 4
1:  add.w   r9, r9, r0
    load_columns 0, (2 * BLOCK)
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    load_constants (32 * \i)
    .if \i
    str.w   r10, [r0, #2 * BLOCK * (\i - 1)]
    .endif
    sum_row (32 * \i)
    montgomery_pair
    .endr
    ldr.w   r9, [sp, #TO_IN]
    str.w   r10, [r0, #2 * BLOCK * 7]
    add.w   r9, r9, r0
    .if \apart + 14 * BLOCK < 4096
    load_columns \apart, (2 * BLOCK)
    .else
    addw    r9, r9, #\apart
    load_columns 0, (2 * BLOCK)
    .endif
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    load_constants (32 * \i + 16)
    .if \i
    str.w   r10, [r0, #2 * BLOCK * (\i - 1)]
    store_far r11, (\first + \stride * (\i - 1))
    .endif
    sum_row (32 * \i + 16)
    montgomery_pair
    ldr.w   r12, [r0, #2 * BLOCK * \i]
    ssub16  r11, r12, r10
    sadd16  r10, r12, r10
    .endr
    ldr.w   r9, [sp, #TO_IN]
    ldr.w   r12, [sp, #END]
    str.w   r10, [r0, #2 * BLOCK * 7]
    store_far r11, (\first + \stride * 7)
    adds    r0, #4
    cmp     r0, r12
    bne     1b
    add     sp, #264
    pop     {r4-r11, pc}
.endm

/* void wattle_sntrup<p>_evaluate(i16 *out, const i16 *in, const sntrup_rows *matrices, const sntrup_toom *)
 * void wattle_sntrup<p>_interpolate(i16 *blocks, const sntrup_rows *matrices, const sntrup_toom *)
 *
 * Registers  as above; r0 walks the output.
 * Stack      300 bytes.
 * Cycles     about 198 m.
 */
.macro evaluate_and_interpolate p
routine wattle_sntrup\p\()_evaluate
    subs    r1, r0
    apply   BLOCK, BLOCK, (2 * BLOCK)
end_routine wattle_sntrup\p\()_evaluate

routine wattle_sntrup\p\()_interpolate
    mov     r2, r1
    movs    r1, #0
    apply   (16 * BLOCK), (30 * BLOCK), (-2 * BLOCK)
end_routine wattle_sntrup\p\()_interpolate
.endm

/* out = both halves of `word` times the constant of a fraction, centred, as wattle_ntt_multiply does it.
 * `bias` is 2^15, to round. 5 cycles. */
.macro scale_pair out, word, fraction, q, bias, temp
    smulwb  \temp, \fraction, \word
    smulwt  \out, \fraction, \word
    round_pair \out, \temp, \out, \q, \bias
.endm

/* out = the numbers whose fractions, of 16 bits, are at the bottom of `low` and `high`. */
.macro round_pair out, low, high, q, bias
    smlabb  \low, \low, \q, \bias
    smlabb  \high, \high, \q, \bias
    pkhtb   \out, \high, \low, asr #16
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

/* r4-r9 = coefficients k to k + 5 of the product, where r2 - sp is 2k. r11, r12 and lr are loaded. */
.macro six_coefficients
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

/* void wattle_sntrup<p>_multiply_at(i16 *a, i16 *b, uint32_t fraction, const sntrup_toom *)
 *
 * Does       puts the row c a, a in its frame, and slides b along it. A sum of m terms, each below
 *            q^2 (1 + q / 2^14), fits 32 bits up to p = 857. For larger sets both operands are centred first.
 * Registers  r0  walks a    r1  b    r2  walks the row    r4-r9  sums    r10-r12  of the row    r3, lr  of b
 * Stack      400 bytes, wiped.
 * Cycles     about 3.4 m^2 + 18 m.
 */
.macro multiply_at p
    .set WRAPPED, 2 * BLOCK         /* the frame: the row, and c b[m - 1] in a top half */
    .set LAST, WRAPPED + 4          /* of r2. From here on, all is public. */
    .set AT_Q, WRAPPED + 8
    .set B_END, WRAPPED + 12
    .set AT_INVERSE, WRAPPED + 16
    .set FRACTION, WRAPPED + 20
    .set CENTRES, \p > 857
routine wattle_sntrup\p\()_multiply_at
    push    {r2, r4-r11, lr}
    sub     r4, sp, #FRACTION - (BLOCK - 12)
    movw    r5, #Q
    add     r6, r1, #2 * BLOCK
    movw    r7, #Q_INVERSE & 0xffff
    movt    r7, #Q_INVERSE >> 16
    push    {r4-r7}
    sub     sp, #LAST

1:  movw    r3, #Q
    mov     r4, #0x8000
    .if CENTRES
    movw    r6, #RECIPROCAL & 0xffff
    movt    r6, #RECIPROCAL >> 16
    .endif
    .balign 4
    .set at, 0
    .rept BLOCK / 4
    .if CENTRES
    ldr.w   r7, [r1, #at]
    scale_pair r7, r7, r6, r3, r4, r5
    ldr.w   r8, [r0, #at]
    str.w   r7, [r1, #at]
    scale_pair r8, r8, r6, r3, r4, r5
    .else
    ldr.w   r8, [r0, #at]
    .endif
    .if at
    str.w   r9, [sp, #at - 4]
    .endif
    str.w   r8, [sp, #BLOCK + at]
    scale_pair r9, r8, r2, r3, r4, r5
    .set at, at + 4
    .endr
    ldr.w   r8, [r1, #BLOCK - 4]
    ldr.w   r11, [sp, #BLOCK + 4]
    ldr.w   r12, [sp, #BLOCK + 8]
    str.w   r9, [sp, #BLOCK - 4]
    smulwt  r8, r2, r8
    smlabb  lr, r8, r3, r4
    str.w   lr, [sp, #WRAPPED]
    mov.w   r2, sp

2:  six_coefficients
    ldr.w   r3, [sp, #AT_INVERSE]
    ldr.w   r10, [sp, #AT_Q]
    ldr.w   r11, [sp, #LAST]
    ldr.w   r12, [r2, #BLOCK + 20]
    ldr.w   lr, [sp, #WRAPPED]
    .irp sum, r4, r5, r6, r7, r8, r9
    mul     \sum, \sum, r3          /* Plantard's reduction */
    smmulr  \sum, \sum, r10
    .endr
    pkhbt   r4, r4, r5, lsl #16
    pkhbt   r6, r6, r7, lsl #16
    pkhbt   r8, r8, r9, lsl #16
    cmp.w   r2, r11
    ldr.w   r11, [r2, #BLOCK + 16]
    str.w   r6, [r0, #4]
    str.w   r8, [r0, #8]
    str.w   r4, [r0], #12
    add.w   r2, r2, #12
    bne     2b

    ldr     r2, [sp, #FRACTION]
    ldr     r3, [sp, #B_END]
    negs    r2, r2
    adds    r1, #BLOCK
    cmp     r1, r3
    bne     1b
    wipe_stack_words (LAST / 4)
    add     sp, #20
    pop     {r4-r11, pc}
end_routine wattle_sntrup\p\()_multiply_at
.endm

.macro kernels_of p, q
    .set BLOCK, 12 * ((\p + 95) / 96)   /* in bytes */
    .set Q, \q
    .set Q_INVERSE, \q                  /* modulo 8, and each step doubles the bits */
    .rept 4
    .set Q_INVERSE, Q_INVERSE * (2 - \q * Q_INVERSE & 0xffffffff) & 0xffffffff
    .endr
    .set RECIPROCAL, ((1 << 32) + \q / 2) / \q
    evaluate_and_interpolate \p
    multiply_at \p
.endm

    kernels_of 653, 4621
    kernels_of 761, 4591
    kernels_of 857, 5167
    kernels_of 953, 6343
    kernels_of 1013, 7177
    kernels_of 1277, 7879

/* sum, difference = x + y, x - y, in both halves. */
.macro butterfly sum, difference, x, y
    sadd16  \sum, \x, \y
    ssub16  \difference, \x, \y
.endm

/* void wattle_sntrup_separate(i16 *blocks, uint16_t m, uint16_t q, const uint32_t *fractions)
 *
 * Registers  r0, r1, r4, r5  walk the four blocks, r0 up to lr    r6, r3  the fractions of c and 1 / c
 * Stack      36 bytes.
 * Cycles     14.5 m.
 */
routine wattle_sntrup_separate
    push    {r4-r11, lr}
    add     r4, r0, r1, lsl #5
    add     r5, r4, r1, lsl #1
    add     r1, r0, r1, lsl #1
    mov     lr, r1
    ldr     r6, [r3]
    ldr     r3, [r3, #4 * 8]
    mov     r7, #0x8000
    .balign 4
1:  .rept 3
    ldr.w   r8, [r0]
    ldr.w   r9, [r1]
    ldr.w   r10, [r4]
    ldr.w   r11, [r5]
    butterfly r12, r9, r8, r9
    butterfly r8, r11, r10, r11
    butterfly r10, r8, r12, r8
    scale_pair r9, r9, r3, r2, r7, r12
    scale_pair r11, r11, r6, r2, r7, r12
    butterfly r12, r11, r9, r11
    str     r10, [r0], #4
    str     r8, [r4], #4
    str     r12, [r1], #4
    str     r11, [r5], #4
    .endr
    cmp     r0, lr
    bne     1b
    pop     {r4-r11, pc}
end_routine wattle_sntrup_separate

/* Make four pairs of coefficients from `both`, whose halves start at the digits 0 and 1. r12 is 1 in each
 * half, and lr is 3. */
.macro lift_eight both, a, b, c, d
    and     \a, lr, \both
    and     \b, lr, \both, lsr #4
    and     \c, lr, \both, lsr #8
    and     \d, lr, \both, lsr #12
    .irp pair, \a, \b, \c, \d
    ssub16  \pair, \pair, r12
    .endr
.endm

/* void wattle_sntrup_lift(i16 *out, const uint8_t *small, uint16_t count)
 *
 * Stack      36 bytes.
 * Cycles     about 8.5 a byte.
 */
routine wattle_sntrup_lift
    push    {r4-r11, lr}
    mov     r12, #0x00010001
    mov     lr, #0x00030003
    b       2f
    .balign 4
1:  ldr     r11, [r1], #4
    pkhbt   r3, r11, r11, lsl #14
    lift_eight r3, r4, r5, r6, r7
    lsr     r3, r11, #2
    pkhtb   r3, r3, r11, asr #16
    lift_eight r3, r8, r9, r10, r11
    stm     r0!, {r4-r11}
2:  subs    r2, #4
    bpl     1b
    adds    r2, #4
    beq     4f
3:  ldrb    r3, [r1], #1
    pkhbt   r3, r3, r3, lsl #14
    lift_eight r3, r4, r5, r6, r7
    stm     r0!, {r4, r5}
    subs    r2, #1
    bne     3b
4:  pop     {r4-r11, pc}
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

/* Add to the pair `low` its terms from the pair `top`, which starts at x^(p + 1), and make values of it.
 * All are added as fractions: r5 has that of the term below `top`, and r10 that of the next. 9 cycles. */
.macro fold_pair low, top
    add.w   r10, r10, r5
    smlawb  lr, r3, \low, r10
    smulwb  r10, r3, \top
    add.w   r5, r5, r10
    smlawt  \low, r3, \low, r5
    smulwt  r5, r3, \top
    round_pair \low, lr, \low, r2, r4
.endm

/* void wattle_sntrup_remainder(i16 *product, uint16_t p, uint16_t q, uint32_t reciprocal)
 *
 * Does       as the twin. Three fractions are off by less than 3.6 / 2^16, and so the value by under a half.
 * Registers  r0  walks the product, up to r12    r1  walks it from x^(p + 1)    r4  2^15 + 2^16 (q - 1) / 2
 * Stack      32 bytes.
 * Cycles     about 7 p.
 */
routine wattle_sntrup_remainder
    push    {r4-r10, lr}
    add     r12, r0, r1, lsl #1
    add     r1, r12, #2
    lsls    r4, r2, #15
    ldrh    r5, [r12]
    mov     r10, #0
    smulwb  r5, r3, r5
    .balign 4
1:  .rept 2
    ldr.w   r6, [r0]
    ldr.w   r7, [r0, #4]
    ldr.w   r9, [r1, #4]
    ldr.w   r8, [r1], #8
    fold_pair r6, r8
    fold_pair r7, r9
    str.w   r7, [r0, #4]
    str.w   r6, [r0], #8
    .endr
    cmp     r0, r12
    blo     1b
    pop     {r4-r10, pc}
end_routine wattle_sntrup_remainder

#endif
