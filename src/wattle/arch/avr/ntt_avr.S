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
 *            q = 3329     37,322    44,203
 *            q = 7681     45,765    57,433
 *            q = 12289    115,660   123,437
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

.macro end_transform name
    leave_kernel
    end_routine \name
.endm

/* (a, b) = (a + b w, a - b w), after reducing a if asked. 26 cycles and the reduction. */
.macro forward_butterfly reducing, a, b, w:vararg
    .if \reducing
    reduce  \a, reciprocal, scratch
    .endif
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

/* (a, b) = (a + b, (b - a) w), then reducing a if asked. 27 cycles and the reduction. */
.macro inverse_butterfly reducing, a, b, w:vararg
    sum_and_difference \a, \b
    multiply \b, \w
    movw    \b, r0
    .if \reducing
    reduce  \a, reciprocal, scratch
    .endif
.endm

/* Load or store the coefficient `position` bytes into the block. Y is .Lahead bytes into it, and moves only
 * when its displacement of 0 to 63 does not reach. */
.macro access operation, a, position
    .if \position < .Lahead || \position > .Lahead + 62
    addi16  YL, \position - .Lahead
    .set    .Lahead, \position
    .endif
    \operation \a, Y, \position - .Lahead
.endm

/* Repeat what lies between these two for `columns` neighbouring coefficients, then go to the next block. */
.macro begin_block columns
    push    ZL
    push    ZL + 1
    ldi     scratch, lo8(\columns)
    mov     count, scratch
    ldi     reciprocal, RECIPROCAL(.Lq)
    .set    .Lahead, 0
2:
.endm

.macro end_block columns, rows
    addi16  YL, 2 - .Lahead
    .if \columns > 1
    repeat_from 2b, count
    .endif
    addi16  YL, 2 * \columns * (\rows - 1)
    pop     ZL + 1
    pop     ZL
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
    begin_block (.Ln / 2)
    access  load16, a0, 0
    access  load16, a1, .Ln
    forward_butterfly 0, a0, a1, W_BLOCK
    access  store16, a1, .Ln
    access  store16, a0, 0
    end_block (.Ln / 2), 2
    subi    YL + 1, hi8(2 * .Ln)
.endm

/* The layer that has `blocks` blocks, and the next. Each adds at most 5q/4 to a magnitude. */
.macro forward_two_layers table, blocks, reduce_first, reduce_second
    .set    .Lstride, .Ln / \blocks / 2
    begin_pass (\table + 4 * \blocks)
    load_three_twiddles \table, 1
    begin_block (.Lstride / 2)
    access  load16, a0, 0
    access  load16, a1, .Lstride
    access  load16, a2, (2 * .Lstride)
    access  load16, a3, (3 * .Lstride)
    forward_butterfly \reduce_first, a0, a2, W_BLOCK
    forward_butterfly \reduce_first, a1, a3, W_BLOCK
    forward_butterfly \reduce_second, a0, a1, W_FIRST
    forward_butterfly \reduce_second, a2, a3, W_SECOND
    access  store16, a3, (3 * .Lstride)
    access  store16, a2, (2 * .Lstride)
    access  store16, a1, .Lstride
    access  store16, a0, 0
    end_block (.Lstride / 2), 4
    end_pass (\table + 8 * \blocks)
.endm

/* Undo forward_two_layers. A twiddle's inverse is the negative of its mirror image in the layer, so the
 * table is read backwards. The sum of all four coefficients is always reduced, the other sums if asked. */
.macro inverse_two_layers table, blocks, reducing
    .set    .Lstride, .Ln / \blocks / 2
    begin_pass (\table + 8 * \blocks - 4)
    load_three_twiddles \table, -1
    begin_block (.Lstride / 2)
    access  load16, a0, 0
    access  load16, a1, .Lstride
    access  load16, a2, (2 * .Lstride)
    access  load16, a3, (3 * .Lstride)
    inverse_butterfly \reducing, a0, a1, W_SECOND
    inverse_butterfly \reducing, a2, a3, W_FIRST
    inverse_butterfly 1, a0, a2, W_BLOCK
    inverse_butterfly \reducing, a1, a3, W_BLOCK
    access  store16, a3, (3 * .Lstride)
    access  store16, a2, (2 * .Lstride)
    access  store16, a1, .Lstride
    access  store16, a0, 0
    end_block (.Lstride / 2), 4
    end_pass (\table + 4 * \blocks - 4)
.endm

/* Undo the layer that has two blocks. */
.macro inverse_second_layer table
    begin_pass (\table + 12)
    load_twiddle W_BLOCK
    sbiw    ZL, 8
    begin_block (.Ln / 4)
    access  load16, a0, 0
    access  load16, a1, (.Ln / 2)
    inverse_butterfly 1, a0, a1, W_BLOCK
    access  store16, a1, (.Ln / 2)
    access  store16, a0, 0
    end_block (.Ln / 4), 2
    end_pass (\table + 4)
.endm

/* Undo the first layer, and scale. */
.macro inverse_first_layer table, factors
    ldi     ZL, lo8(\table)
    ldi     ZL + 1, hi8(\table)
    load_twiddle W_FIRST
    addi16  ZL, 4 * \factors - 4
    load_twiddle W_SECOND
    begin_block (.Ln / 2)
    access  load16, a1, 0
    access  load16, a2, .Ln
    sum_and_difference a1, a2
    multiply a2, W_SECOND
    access  store16, 0, .Ln
    multiply a1, W_FIRST
    access  store16, 0, 0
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
    inverse_two_layers wattle_ntt3329_twiddles, 32, 1
    inverse_two_layers wattle_ntt3329_twiddles, 8, 0
    inverse_two_layers wattle_ntt3329_twiddles, 2, 0
    inverse_first_layer wattle_ntt3329_twiddles, 128
    end_transform wattle_ntt3329_inverse
#endif

/* 16 bits hold 4.26q: a reduced value and two products. */
    begin_transform wattle_ntt7681_forward, 7681, 256
    forward_two_layers wattle_ntt7681_twiddles, 1, 0, 0
    forward_two_layers wattle_ntt7681_twiddles, 4, 1, 0
    forward_two_layers wattle_ntt7681_twiddles, 16, 1, 0
    forward_two_layers wattle_ntt7681_twiddles, 64, 1, 0
    end_transform wattle_ntt7681_forward

    begin_transform wattle_ntt7681_inverse, 7681, 256
    inverse_two_layers wattle_ntt7681_twiddles, 64, 1
    inverse_two_layers wattle_ntt7681_twiddles, 16, 1
    inverse_two_layers wattle_ntt7681_twiddles, 4, 1
    inverse_second_layer wattle_ntt7681_twiddles
    inverse_first_layer wattle_ntt7681_twiddles, 256
    end_transform wattle_ntt7681_inverse

/* 16 bits hold 2.66q: a reduced value and one product. */
    begin_transform wattle_ntt12289_forward, 12289, 512
    forward_first_layer wattle_ntt12289_twiddles
    forward_two_layers wattle_ntt12289_twiddles, 2, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 8, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 32, 1, 1
    forward_two_layers wattle_ntt12289_twiddles, 128, 1, 1
    end_transform wattle_ntt12289_forward

    begin_transform wattle_ntt12289_inverse, 12289, 512
    inverse_two_layers wattle_ntt12289_twiddles, 128, 1
    inverse_two_layers wattle_ntt12289_twiddles, 32, 1
    inverse_two_layers wattle_ntt12289_twiddles, 8, 1
    inverse_two_layers wattle_ntt12289_twiddles, 2, 1
    inverse_first_layer wattle_ntt12289_twiddles, 512
    end_transform wattle_ntt12289_inverse
#endif
