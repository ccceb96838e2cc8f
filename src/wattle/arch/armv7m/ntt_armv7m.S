/* The transforms of core/ntt.h, with the DSP instructions.
 *
 * A register holds two neighbouring coefficients, which meet the same twiddles in all layers but a last one.
 * So 256 coefficients are 128 words, and three passes do their seven layers: two, two and three. That is all
 * for q = 3329. The larger primes add a layer within each word, and q = 12289 one between two halves.
 *
 * Fractions are added before they are reduced, so a pass of two layers needs three reductions for four
 * butterflies.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7EM && !WATTLE_SMALL
#include "armv7m.inc"
#include "ntt_armv7m.inc"

#define at      r0
#define twiddle r12 /* walks a table that lies in the order of use */

/* The frame. */
#define TWIDDLE     0  /* while its register is busy */
#define END         4  /* of these 128 words */
#define ONE         8  /* as a fraction: a product by it reduces */
#define LAST_END    12
#define FRAME_BYTES 16

/* Within 16 bits, only q = 3329 leaves room to go without some reductions. */
#define TIGHT (.Lq != 3329)

/* What the inverse multiplies by: 2^16, over the 2 that each layer leaves. */
#define SCALE (65536 >> .Llayers)

/* ---- Tables ---- */

/* The fraction of factor root^exponent. root^(2^layers) is -1. */
.macro power exponent, factor=1
    .set .Lpower, \factor
    .set .Lsquare, .Lroot
    .set .Lbits, \exponent
    .rept .Llayers + 1
    .if .Lbits & 1
    .set .Lpower, .Lpower * .Lsquare % .Lq
    .endif
    .set .Lsquare, .Lsquare * .Lsquare % .Lq
    .set .Lbits, .Lbits >> 1
    .endr
    .word   FRACTION(.Lpower, .Lq)
.endm

/* Block 1 is the polynomial, and blocks 2n and 2n + 1 halve block n. Its twiddle is root^.Lexponent. */
.macro find_exponent block
    .set .Lexponent, 0
    .set .Lbit, 0
    .rept .Llayers
    .set .Lexponent, 2 * .Lexponent + (((\block) >> .Lbit) & 1)
    .set .Lbit, .Lbit + 1
    .endr
.endm

/* The twiddles of `count` blocks, or with a sign of -1 their inverses. */
.macro twiddles sign, first, count, factor=1
    .set .Lblock, \first
    .rept \count
    find_exponent .Lblock
    power   (\sign * .Lexponent), \factor
    .set .Lblock, .Lblock + 1
    .endr
.endm

/* For two layers: a block's z, then u and u z for its first half, and v and -v z for its second. */
.macro two_layer_twiddles sign, first, count
    .set .Lblock, \first
    .rept \count
    find_exponent .Lblock
    .set .Lu, .Lexponent / 2
    .set .Lv, .Lu + (1 << (.Llayers - 1))
    power   (\sign * .Lexponent)
    power   (\sign * .Lu)
    power   (\sign * (.Lu + .Lexponent))
    power   (\sign * .Lv)
    power   (\sign * (.Lv + .Lexponent) + (1 << .Llayers))
    .set .Lblock, .Lblock + 1
    .endr
.endm

/* For three layers, on each eight words of `block`. The last layer's have a factor. */
.macro three_layer_twiddles sign, block, factor
    .set .Leight, 16 * \block
    .rept 16
    twiddles \sign, .Leight, 1
    twiddles \sign, (2 * .Leight), 2
    twiddles \sign, (4 * .Leight), 4, \factor
    .set .Leight, .Leight + 1
    .endr
.endm

/* All for the 128 words of `block`. The layer within a word subtracts the other way round. */
.macro forward_table block
    two_layer_twiddles +1, \block, 1
    two_layer_twiddles +1, (4 * \block), 4
    three_layer_twiddles +1, \block, 1
    .if TIGHT
    twiddles +1, (128 * \block), 128, (.Lq - 1)
    .endif
.endm

.macro inverse_table block
    .if TIGHT
    twiddles -1, (128 * \block), 128, (.Lq - SCALE)
    three_layer_twiddles -1, \block, 1
    .else
    three_layer_twiddles -1, \block, SCALE
    .endif
    two_layer_twiddles -1, (4 * \block), 4
    two_layer_twiddles -1, \block, 1
.endm

/* ---- Pieces of a pass. Each pass begins and ends with `at` just past its words. ---- */

/* Consecutive words from `pointer`, starting with number `first`. */
.macro words op, pointer, first, registers:vararg
    .set .Loffset, 4 * \first
    .irp register, \registers
    \op\().w \register, [\pointer, #.Loffset]
    .set .Loffset, .Loffset + 4
    .endr
.endm

.macro next_words count, twiddles, end
    add.w   twiddle, #4 * \twiddles
    adds    at, #4 * \count
    cmp     at, \end
    bne.w   1b
.endm

/* x, y = x + y w, x - y w. Clobbers r11. 7 cycles. */
.macro forward_butterfly x, y, w
    smlawb  r11, \w, \y, constants
    smlawt  \y, \w, \y, constants
    to_integers r11, r11, \y
    usub16  \y, \x, r11
    uadd16  \x, \x, r11
.endm

/* x, y = x + y, (x - y) w. Clobbers r11. 7 cycles, and 5 more if the sum has a factor too. */
.macro inverse_butterfly x, y, w, factor
    usub16  r11, \x, \y
    uadd16  \x, \x, \y
    smlawt  \y, \w, r11, constants
    smlawb  r11, \w, r11, constants
    to_integers \y, r11, \y
    .ifnb \factor
    times   \x, \factor, r11
    .endif
.endm

/* ---- Three layers, on eight words at a time ---- */

/* r1 grows by 3q/2, unless it is reduced first; r2 by q. */
.macro forward_three_layers
    sub.w   at, #512
1:  words   ldr, at, 0, r1, r2, r3, r4, r5, r6, r7, r8
    .if TIGHT
    ldr.w   r9, [sp, #ONE]
    times   r1, r9, r11
    .endif
    words   ldr, twiddle, 0, r9, r10
    forward_butterfly r1, r5, r9
    forward_butterfly r2, r6, r9
    forward_butterfly r3, r7, r9
    forward_butterfly r4, r8, r9
    forward_butterfly r1, r3, r10
    forward_butterfly r2, r4, r10
    words   ldr, twiddle, 3, r9, r10
    forward_butterfly r1, r2, r9
    forward_butterfly r3, r4, r10
    words   str, at, 0, r1, r2, r3
    words   ldr, twiddle, 2, r1
    words   ldr, twiddle, 5, r2, r3
    ldr.w   r9, [sp, #END]
    words   str, at, 3, r4
    forward_butterfly r5, r7, r1
    forward_butterfly r6, r8, r1
    forward_butterfly r5, r6, r2
    forward_butterfly r7, r8, r3
    words   str, at, 4, r5, r6, r7, r8
    next_words 8, 7, r9
.endm

/* For q = 3329 the first layer scales, and so reduces, everything; magnitudes of 2q are left. The larger
 * primes come reduced, and leave so. */
.macro inverse_three_layers scale, one
    sub.w   at, #512
1:  words   ldr, at, 0, r1, r2, r3, r4, r5, r6
    words   ldr, twiddle, 3, r7, r8, r9
    .if TIGHT
    ldr.w   r10, [sp, #ONE]
    .else
    ldr.w   r10, =FRACTION(SCALE, .Lq)
    .endif
    inverse_butterfly r1, r2, r7, \scale
    inverse_butterfly r3, r4, r8, \scale
    inverse_butterfly r5, r6, r9, \scale
    words   ldr, at, 6, r7, r8
    words   ldr, twiddle, 6, r9
    inverse_butterfly r7, r8, r9, \scale
    words   ldr, twiddle, 1, r9
    .ifb \one
    words   ldr, twiddle, 2, r10
    .endif
    inverse_butterfly r1, r3, r9, \one
    inverse_butterfly r2, r4, r9
    .ifb \one
    inverse_butterfly r5, r7, r10
    inverse_butterfly r6, r8, r10
    .else
    words   ldr, twiddle, 2, r9
    inverse_butterfly r5, r7, r9, \one
    inverse_butterfly r6, r8, r9
    .endif
    words   ldr, twiddle, 0, r9
    inverse_butterfly r1, r5, r9, \one
    inverse_butterfly r2, r6, r9, \one
    inverse_butterfly r3, r7, r9, \one
    inverse_butterfly r4, r8, r9, \one
    ldr.w   r10, [sp, #END]
    words   str, at, 0, r1, r2, r3, r4, r5, r6, r7, r8
    next_words 8, 7, r10
.endm

/* ---- The layer within a word, and the one between two halves ---- */

.macro forward_within_word x, w
    smlawt  \w, \w, \x, constants
    smulbt  \w, \w, constants
    pkhbt   \x, \x, \w
    uasx    \x, \x, \x
.endm

/* It scales both results, and so reduces them. */
.macro inverse_within_word x, w
    usax    \x, \x, \x
    smlawt  \w, \w, \x, constants
    smlawb  \x, r10, \x, constants
    to_integers \x, \x, \w
.endm

.macro within_words step
    sub.w   at, #512
    ldr.w   r9, [sp, #END]
    ldr.w   r10, =FRACTION(SCALE, .Lq)
1:  words   ldr, at, 0, r1, r2, r3, r4
    words   ldr, twiddle, 0, r5, r6, r7, r8
    \step   r1, r5
    \step   r2, r6
    \step   r3, r7
    \step   r4, r8
    words   str, at, 0, r1, r2, r3, r4
    next_words 4, 4, r9
.endm

/* This one begins at the first half's start, and ends just past it. */
.macro between_halves butterfly
    ldr     r10, [twiddle], #4
    add.w   r9, at, #512
1:  words   ldr, at, 0, r1, r2, r3, r4
    words   ldr, at, 128, r5, r6, r7, r8
    \butterfly r1, r5, r10
    \butterfly r2, r6, r10
    \butterfly r3, r7, r10
    \butterfly r4, r8, r10
    words   str, at, 0, r1, r2, r3, r4
    words   str, at, 128, r5, r6, r7, r8
    adds    at, #16
    cmp     at, r9
    bne.w   1b
.endm

/* ---- Two layers, on words from the quarters a, b, c and d of a block ---- */

#define a  r1
#define b  r2
#define c  r3
#define d  r4
#define s  r5
#define t  r6
#define z  r7
#define u  r8
#define uz r9
#define v  r10
#define vz r11

/* Each step stores three results, and leaves the last quarter's in t. Going forward, all four are within
 * q + 2 of a, which may be reduced first. */
.macro forward_step offset, quarter, reduce
    .if \reduce
    ldr.w   s, [sp, #ONE]
    times   a, s, t
    .endif
    times   c, z, t
    sum_of_products s, b, u, d, uz, t
    sum_of_products b, b, v, d, vz, t
    usub16  d, a, c
    uadd16  a, a, c
    uadd16  c, a, s
    str.w   c, [at, #\offset]
    usub16  c, a, s
    str.w   c, [at, #\offset + \quarter]
    uadd16  c, d, b
    str.w   c, [at, #\offset + 2 * \quarter]
    usub16  t, d, b
.endm

/* Going back, the first is the sum of all four, which may be reduced. The others are products. */
.macro inverse_step offset, quarter, reduce
    usub16  s, a, b
    uadd16  a, a, b
    usub16  b, c, d
    uadd16  c, c, d
    usub16  d, a, c
    uadd16  a, a, c
    times   d, z, t
    str.w   d, [at, #\offset + 2 * \quarter]
    sum_of_products c, s, u, b, v, t
    .if \reduce
    ldr.w   d, [sp, #ONE]
    .endif
    str.w   c, [at, #\offset + \quarter]
    .if \reduce
    times   a, d, t
    .endif
    str.w   a, [at, #\offset]
    sum_of_products t, s, uz, b, vz, c
.endm

/* A store that follows a load is free, so three steps in four leave one to the next. */
.macro two_layers step, quarter, reduce
    sub.w   at, #512
2:  ldm     twiddle!, {z, u, uz, v, vz}
    str.w   twiddle, [sp, #TWIDDLE]
    add.w   r12, at, #\quarter
1:  .irp offset, 0, 4, 8, 12
    ldr.w   a, [at, #\offset]
    ldr.w   b, [at, #\offset + \quarter]
    ldr.w   c, [at, #\offset + 2 * \quarter]
    ldr.w   d, [at, #\offset + 3 * \quarter]
    .if \offset != 0
    str.w   t, [at, #\offset - 4 + 3 * \quarter]
    .endif
    \step   \offset, \quarter, \reduce
    .endr
    str.w   t, [at, #12 + 3 * \quarter]
    adds    at, #16
    cmp     at, r12
    bne.w   1b
    add.w   at, #3 * \quarter
    ldr.w   twiddle, [sp, #TWIDDLE]
    .if \quarter < 128
    ldr.w   t, [sp, #END]
    cmp.w   at, t
    bne.w   2b
    .endif
.endm

/* void wattle_ntt<q>_forward(int16_t *a), void wattle_ntt<q>_inverse(int16_t *a)
 *
 * Does       see core/ntt.h, which also gives the ranges. The comments below bound the magnitudes.
 * Secret     the coefficients. Nothing but the pointer steers an address or a branch.
 * Clobbers   r0-r3, r12, flags.
 * Stack      52 bytes, none of them secret.
 * Cycles                  forward   inverse
 *            q = 3329     4,163     4,722
 *            q = 7681     5,612     6,468
 *            q = 12289    12,801    14,513
 */
.macro begin_transform name, q, root, layers
    .set .Lq, \q
    .set .Lroot, \root
    .set .Llayers, \layers
    routine \name
    push.w  {r4-r11, lr}
    add.w   r2, at, #512
    ldr.w   r3, =FRACTION(1, \q)
    ldr.w   constants, =CONSTANTS(\q)
    add.w   r4, at, #1024
    push.w  {r1-r4}
    adr.w   twiddle, 9f
.endm

/* Go back to label 3 for the second half. */
.macro next_half
    ldr.w   r2, [sp, #LAST_END]
    str.w   r2, [sp, #END]
    cmp.w   at, r2
    mov.w   at, r2
    bne.w   3b
.endm

.macro return_before_table
    add     sp, #FRAME_BYTES
    pop     {r4-r11, pc}
    .ltorg
    .balign 4
9:
.endm

.macro forward q, root, layers
    begin_transform wattle_ntt\q\()_forward, \q, \root, \layers
    .if \layers == 9
    between_halves forward_butterfly        /* 3q/2 */
    .else
    mov.w   at, r2
    .endif
3:  two_layers forward_step, 128, 0         /* 2q, or 5q/2 */
    two_layers forward_step, 32, TIGHT      /* 3q; if tight, 3q/2 */
    forward_three_layers                    /* 9q/2; if tight, 5q/2 on the way and 2q at the end */
    .if TIGHT
    within_words forward_within_word        /* 5q/2 */
    .endif
    .if \layers == 9
    next_half
    .endif
    return_before_table
    .if \layers == 9
    twiddles +1, 1, 1
    forward_table 2
    forward_table 3
    .else
    forward_table 1
    .endif
    end_routine wattle_ntt\q\()_forward
.endm

.macro inverse q, root, layers
    begin_transform wattle_ntt\q\()_inverse, \q, \root, \layers
    mov.w   at, r2
3:  .if TIGHT
    within_words inverse_within_word        /* q/2 */
    inverse_three_layers one=r10            /* 2q on the way, and q/2 at the end */
    .else
    inverse_three_layers scale=r10          /* 2q */
    .endif
    two_layers inverse_step, 32, 1          /* four times that on the way, and q/2 at the end */
    two_layers inverse_step, 128, TIGHT     /* 2q; if tight, q/2 */
    .if \layers == 9
    next_half
    sub.w   at, #1024
    between_halves inverse_butterfly        /* q */
    .endif
    return_before_table
    .if \layers == 9
    inverse_table 2
    inverse_table 3
    twiddles -1, 1, 1
    .else
    inverse_table 1
    .endif
    end_routine wattle_ntt\q\()_inverse
.endm

    forward 3329, 17, 7
    inverse 3329, 17, 7
    forward 7681, 62, 8
    inverse 7681, 62, 8
    forward 12289, 49, 9
    inverse 12289, 49, 9
#endif
