/* The transforms of core/ntt.h. One pass over memory does two layers, with four coefficients and their three
 * twiddles in registers. The passes are macros, so that strides are constants and each prime reduces only
 * where it must.
 */
#include "../kernel.inc"

#if WATTLE_AVR
/* void wattle_ntt<q>_forward(int16_t *a), void wattle_ntt<q>_inverse(int16_t *a)
 *
 * Does       see core/ntt.h, which also gives the ranges.
 * Secret     the coefficients. Nothing but the pointer steers an address, and nothing a branch.
 * Registers  Y walks a, and Z the twiddles; within a block Z waits on the stack. The rest are named below.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles                  forward   inverse
 *            q = 3329     36,018    42,701
 *            q = 7681     44,050    49,951
 *            q = 12289    113,260   119,501
 *            The small build takes 10 more, and has q = 3329 from ntt_small_avr.S.
 */
#define t0    2
#define t1    3
#define t2    4
#define zero  5
#define qh    6
#include "ntt_avr.inc"

#define count 7

/* Four coefficients, a stride apart. a0 alone is never multiplied, so it can do with low registers. */
#define a0 8
#define a1 16
#define a2 18
#define a3 20

/* The twiddle of a block, and those of its two halves in the next layer. */
#define W_BLOCK  10, 22
#define W_FIRST  12, 24
#define W_SECOND 14, 26

#define YL         28
#define ZL         30
#define reciprocal 30
#define scratch    31

/* The passes read the prime, the length and the table from these symbols. */
.macro begin_transform name, q, n
    routine \name
    .set    .Lq, \q
    .set    .Ln, \n
    enter_kernel
    movw    YL, r24
    clr     zero
    ldi     scratch, \q >> 8
    mov     qh, scratch
.endm

/* A kernel that has done the first pass in its own way jumps here, with any 16-bit values. It has begun with
 * enter_kernel, and set Y, zero and qh. */
.macro entry_to_rest name
    .global \name
\name:
.endm

.macro end_transform name
    leave_kernel
    end_routine \name
.endm

/* (a, b) = (a + b w, a - b w), after reducing a if asked. 26 cycles and the reduction. */
.macro forward_butterfly reducing, a, b, w:vararg
    reduce_if \reducing, \a
    multiply \b, \w
    movw    \b, \a
    add16   \a, 0
    sub16   \b, 0
.endm

/* (a, b) = (a + b, b - a). 5 cycles. */
.macro sum_and_difference a, b
    movw    t0, \b
    sub16   \b, \a
    add16   \a, t0
.endm

/* (a, r1:r0) = (a + b, (b - a) w). 26 cycles. */
.macro inverse_butterfly a, b, w:vararg
    sum_and_difference \a, \b
    multiply \b, \w
.endm

.macro reduce_if reducing, a
    .if \reducing
    reduce  \a, reciprocal, scratch
    .endif
.endm

/* Load or store the coefficient `position` bytes into the block. Y is .Lahead bytes into it, and moves only
 * when its displacement of 0 to 63 does not reach. */
.macro access operation, a, position
    .if \position < .Lahead && \position <= 62
    move_ahead 0
    .elseif \position < .Lahead || \position > .Lahead + 62
    move_ahead \position
    .endif
    \operation \a, Y, \position - .Lahead
.endm

.macro move_ahead position
    .if \position != .Lahead
    addi16  YL, \position - .Lahead
    .set    .Lahead, \position
    .endif
.endm

.macro store_and_step a
    st      Y+, \a
    st      Y+, \a + 1
.endm

/* Store a column's first coefficient, which comes last, and leave Y at the next column. */
.macro end_column a
    move_ahead 0
    store_and_step \a
.endm

/* Repeat what lies between these two for `columns` neighbouring coefficients, then go to the next block.
 * Reductions take Z's registers. */
.macro begin_block columns, reducing
    .set    .Lreducing, \reducing
    .if \columns > 128
    clr     count
    .elseif \columns > 1
    ldi     a1, lo8(2 * \columns)
    add     a1, YL
    mov     count, a1               /* Y's low byte at the end */
    .endif
    .if .Lreducing
    save    ZL, (ZL + 1)
    ldi     reciprocal, RECIPROCAL(.Lq)
    .endif
    .set    .Lahead, 0
2:
.endm

.macro end_block columns, rows
    .if \columns > 128
    repeat_from 2b, count
    .elseif \columns > 1
    cpse    YL, count
    rjmp    2b
    .endif
    addi16  YL, 2 * \columns * (\rows - 1)
    .if .Lreducing
    restore ZL, (ZL + 1)
    .endif
.endm

.macro load_four
    access  load16, a0, 0
    access  load16, a1, .Lstride
    access  load16, a2, (2 * .Lstride)
    access  load16, a3, (3 * .Lstride)
.endm

/* Repeat what lies between these two for each block, from Z = first until Z = last. Y ends where it began. */
.macro begin_pass first
    ldi     ZL, lo8(\first)
    ldi     ZL + 1, hi8(\first)
1:
.endm

.macro end_pass last
    ldi     a1, hi8(\last)
    cpi     ZL, lo8(\last)
    cpc     ZL + 1, a1
    breq    4f
    rjmp    1b
4:
    subi    YL + 1, hi8(2 * .Ln)
.endm

/* With Z at entry i of the table, load entries i, 2i and 2i + 1, and leave Z at entry i + step. */
.macro load_three_twiddles table, step
    load_twiddle W_BLOCK
    movw    a0, ZL
    add16   ZL, ZL
    subi    ZL, lo8(\table + 8)
    sbci    ZL + 1, hi8(\table + 8)
    load_twiddle W_FIRST
    load_twiddle W_SECOND
    movw    ZL, a0
    .if \step < 0
    sbiw    ZL, 8
    .endif
.endm

/* The first layer alone. It adds at most 9q/8 to a magnitude. */
.macro forward_first_layer table
    ldi     ZL, lo8(\table + 4)
    ldi     ZL + 1, hi8(\table + 4)
    load_twiddle W_BLOCK
    begin_block (.Ln / 2), 0
    access  load16, a0, 0
    access  load16, a1, .Ln
    forward_butterfly 0, a0, a1, W_BLOCK
    access  store16, a1, .Ln
    end_column a0
    end_block (.Ln / 2), 2
    subi    YL + 1, hi8(2 * .Ln)
.endm

/* The layer that has `blocks` blocks, and the next. Each adds at most 5q/4 to a magnitude. */
.macro forward_two_layers table, blocks, reduce_first, reduce_second
    .set    .Lstride, .Ln / \blocks / 2
    begin_pass (\table + 4 * \blocks)
    load_three_twiddles \table, 1
    begin_block (.Lstride / 2), \reduce_first
    load_four
    forward_butterfly \reduce_first, a0, a2, W_BLOCK
    forward_butterfly \reduce_first, a1, a3, W_BLOCK
    forward_butterfly \reduce_second, a0, a1, W_FIRST
    forward_butterfly \reduce_second, a2, a3, W_SECOND
    access  store16, a3, (3 * .Lstride)
    access  store16, a2, (2 * .Lstride)
    access  store16, a1, .Lstride
    end_column a0
    end_block (.Lstride / 2), 4
    end_pass (\table + 8 * \blocks)
.endm

/* The last two layers, where a block is four neighbours and only the first layer reduces. It does so before
 * the twiddles arrive, which leaves Z alone. */
.macro forward_last_two_layers table
    ldi     a1, .Ln / 4
    mov     count, a1
    begin_pass (\table + .Ln)
    ldi     a3, RECIPROCAL(.Lq)
    load16  a1, Y, 2
    reduce  a1, a3, (a3 + 1)
    load16  a2, Y, 0
    reduce  a2, a3, (a3 + 1)
    load_three_twiddles \table, 1
    movw    a0, a2
    load16  a2, Y, 4
    load16  a3, Y, 6
    forward_butterfly 0, a0, a2, W_BLOCK
    forward_butterfly 0, a1, a3, W_BLOCK
    forward_butterfly 0, a0, a1, W_FIRST
    forward_butterfly 0, a2, a3, W_SECOND
    .irp a, a0, a1, a2, a3
    store_and_step \a
    .endr
    repeat_from 1b, count
.endm

/* The first of two layers back. The sums go to a0 and a2; a1 gets the sum of the products, and a3 their
 * difference. */
.macro inverse_halves
    load_four
    inverse_butterfly a0, a1, W_SECOND
    movw    a1, r0
    inverse_butterfly a2, a3, W_FIRST
    movw    a3, r0
    sub16   a3, a1
    add16   a1, 0
.endm

/* Which sums a pass back reduces, beside that of all four coefficients. */
#define SUM_A0   1 /* of a0 and a1 */
#define SUM_A2   2 /* of a2 and a3 */
#define PRODUCTS 4 /* of the two products */
#define ALL_SUMS 7
#define LOWERED  8 /* in place of its reduction, the sum of all four loses q */

/* Undo forward_two_layers. A twiddle's inverse is the negative of its mirror image in the layer, so the
 * table is read backwards. */
.macro inverse_two_layers table, blocks, sums
    .set    .Lstride, .Ln / \blocks / 2
    begin_pass (\table + 8 * \blocks - 4)
    load_three_twiddles \table, -1
    begin_block (.Lstride / 2), 1
    inverse_halves
    multiply a3, W_BLOCK
    access  store16, 0, (3 * .Lstride)
    reduce_if (\sums & SUM_A0), a0
    reduce_if (\sums & SUM_A2), a2
    inverse_butterfly a0, a2, W_BLOCK
    access  store16, 0, (2 * .Lstride)
    reduce_if (\sums & PRODUCTS), a1
    access  store16, a1, .Lstride
    .if \sums & LOWERED
    movw    a1, a0
    addi16  a1, -.Lq
    end_column a1
    .else
    reduce_if 1, a0
    end_column a0
    .endif
    end_block (.Lstride / 2), 4
    end_pass (\table + 4 * \blocks - 4)
.endm

/* r1:r0 = b w for a constant w, when no registers are left for one. It takes a0, which must be free, and a3. */
.macro multiply_by_constant b, w
    constant_twiddle a0, a3, (\w), .Lq
    multiply \b, a0, a3
.endm

/* Undo the first two layers, and scale. The first products take the scale along, so that of the four results
 * only one needs a product of its own for it. w1 to w3 are entries 1 to 3 of the table. */
.macro inverse_first_two_layers scale, w1, w2, w3
    .set    .Lstride, .Ln / 2
    constant_twiddle W_BLOCK, \w1, .Lq
    constant_twiddle W_FIRST, (\w2 * \scale % .Lq), .Lq
    constant_twiddle W_SECOND, (\w3 * \scale % .Lq), .Lq
    begin_block (.Ln / 4), 1
    inverse_halves
    multiply a3, W_BLOCK
    access  store16, 0, (3 * .Lstride)
    reduce_if 1, a1
    access  store16, a1, .Lstride
    reduce_if 1, a2
    movw    a1, a0
    add16   a1, a2
    sub16   a2, a0
    multiply_by_constant a2, (\w1 * \scale % .Lq)
    access  store16, 0, (2 * .Lstride)
    multiply_by_constant a1, \scale
    end_column 0
    end_block (.Ln / 4), 4
.endm

/* Undo the first layer, and scale. */
.macro inverse_first_layer table, factors
    ldi     ZL, lo8(\table)
    ldi     ZL + 1, hi8(\table)
    load_twiddle W_FIRST
    addi16  ZL, 4 * \factors - 4
    load_twiddle W_SECOND
    begin_block (.Ln / 2), 0
    access  load16, a1, 0
    access  load16, a2, .Ln
    sum_and_difference a1, a2
    multiply a2, W_SECOND
    access  store16, 0, .Ln
    multiply a1, W_FIRST
    end_column 0
    end_block (.Ln / 2), 2
.endm

#if !WATTLE_SMALL
/* 16 bits hold 9.8q. Forward, q + 7 * 5q/4 fits. Back, a pass that reduces one sum in four takes inputs up
 * to 2.45q, and its other sum of two products stays within 9q/4. */
    begin_transform wattle_ntt3329_forward, 3329, 256
    forward_first_layer wattle_ntt3329_twiddles
    forward_two_layers wattle_ntt3329_twiddles, 2, 0, 0
    forward_two_layers wattle_ntt3329_twiddles, 8, 0, 0
    forward_two_layers wattle_ntt3329_twiddles, 32, 0, 0
    end_transform wattle_ntt3329_forward

    begin_transform wattle_ntt3329_inverse, 3329, 256
    inverse_two_layers wattle_ntt3329_twiddles, 32, ALL_SUMS
    inverse_two_layers wattle_ntt3329_twiddles, 8, 0
    inverse_two_layers wattle_ntt3329_twiddles, 2, 0
    inverse_first_layer wattle_ntt3329_twiddles, 128
    end_transform wattle_ntt3329_inverse
#endif

/* 16 bits hold 4.26q: a reduced value and two products. */
    begin_transform wattle_ntt7681_forward, 7681, 256
    forward_two_layers wattle_ntt7681_twiddles, 1, 0, 0
    entry_to_rest wattle_ntt7681_forward_rest
    forward_two_layers wattle_ntt7681_twiddles, 4, 1, 0
    forward_two_layers wattle_ntt7681_twiddles, 16, 1, 0
    forward_last_two_layers wattle_ntt7681_twiddles
    end_transform wattle_ntt7681_forward

/* Back, a reduced value lies between -q/4 and 5q/4, so the sum of two, lowered, is within 3q/2. Of four such
 * inputs, the sum of two needs reducing: 3q + 5q/4 fits. */
    begin_transform wattle_ntt7681_inverse, 7681, 256
    inverse_two_layers wattle_ntt7681_twiddles, 64, (ALL_SUMS | LOWERED)
    inverse_two_layers wattle_ntt7681_twiddles, 16, (SUM_A2 | PRODUCTS)
    inverse_two_layers wattle_ntt7681_twiddles, 4, (SUM_A2 | PRODUCTS)
    inverse_first_two_layers 256, 4298, 1213, 5756 /* 2^16 / 256; 62^128, 62^64 and 62^192 */
    end_transform wattle_ntt7681_inverse

/* 16 bits hold 2.66q: a reduced value and one product. */
    begin_transform wattle_ntt12289_forward, 12289, 512
    forward_first_layer wattle_ntt12289_twiddles
    entry_to_rest wattle_ntt12289_forward_rest
    forward_two_layers wattle_ntt12289_twiddles, 2, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 8, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 32, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 128, 1, 1
    end_transform wattle_ntt12289_forward

    begin_transform wattle_ntt12289_inverse, 12289, 512
    inverse_two_layers wattle_ntt12289_twiddles, 128, ALL_SUMS
    inverse_two_layers wattle_ntt12289_twiddles, 32, ALL_SUMS
    inverse_two_layers wattle_ntt12289_twiddles, 8, ALL_SUMS
    inverse_two_layers wattle_ntt12289_twiddles, 2, ALL_SUMS
    inverse_first_layer wattle_ntt12289_twiddles, 512
    end_transform wattle_ntt12289_inverse
#endif
