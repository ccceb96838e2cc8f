/* The transforms of core/ntt.h for q = 3329, with the DSP instructions.
 *
 * A register holds two neighbouring coefficients, which always meet the same twiddles. So a polynomial is 128
 * words, and three passes do its seven layers: two, two and three.
 *
 * Products are Plantard's, as in wattle_ntt_multiply: SMLAWB by the twiddle's fraction leaves the fractional
 * part of b w/q in the low half, and a product by q makes that an integer again. Fractions can be added
 * before that second step, so two layers together need three reductions where they have four butterflies.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7EM && !WATTLE_SMALL
#include "../armv6m/ntt_armv6m.inc"
#include "armv7m.inc"

#define Q    3329
#define ROOT 17

/* 2^16 over the 128 that the inverse's sums leave. */
#define SCALE 512

#define at        r0
#define constants lr /* q in the high half. The low one lifts a fraction over its error: see core/ntt.h. */

/* The frame. */
#define TWIDDLE     0 /* points to the next block's, while r12 is busy */
#define END         4 /* of the polynomial */
#define ONE         8 /* as a fraction */
#define FRAME_BYTES 12

/* ---- Twiddles ---- */

/* The fraction of factor ROOT^exponent. */
.macro twiddle exponent, factor=1
    .set .Lpower, \factor
    .rept (\exponent) & 255
    .set .Lpower, .Lpower * ROOT % Q
    .endr
    .word   FRACTION(.Lpower, Q)
.endm

/* Block 1 is the polynomial, and blocks 2n and 2n + 1 the halves of block n. Its twiddle is ROOT^.Lexponent. */
.macro find_exponent block
    .set .Lexponent, 0
    .irp bit, 0, 1, 2, 3, 4, 5, 6
    .set .Lexponent, 2 * .Lexponent + (((\block) >> \bit) & 1)
    .endr
.endm

/* Those of `count` blocks, or with a sign of -1 their inverses. */
.macro twiddles sign, first, count, factor=1
    .set .Lblock, \first
    .rept \count
    find_exponent .Lblock
    twiddle (\sign * .Lexponent), \factor
    .set .Lblock, .Lblock + 1
    .endr
.endm

/* For two layers at once: the block's z, then u and u z for its first half, and v and -v z for its second. */
.macro two_layer_twiddles sign, block
    find_exponent \block
    twiddle (\sign * .Lexponent)
    twiddle (\sign * (.Lexponent / 2))
    twiddle (\sign * (.Lexponent / 2 + .Lexponent))
    twiddle (\sign * (.Lexponent / 2 + 64))
    twiddle (\sign * (.Lexponent / 2 + 64 + .Lexponent) + 128)
.endm

/* ---- Arithmetic on two coefficients ---- */

/* From the fractions in `low` and `high`. 3 cycles. */
.macro to_integers out, low, high
    smulbt  \low, \low, constants
    smulbt  \high, \high, constants
    pkhtb   \out, \high, \low, asr #16
.endm

/* b = b w, within q/2 of zero. 5 cycles. */
.macro times b, w, scratch
    smlawb  \scratch, \w, \b, constants
    smlawt  \b, \w, \b, constants
    to_integers \b, \scratch, \b
.endm

/* out = b u + d v, likewise. `out` may be b. 7 cycles. */
.macro sum_of_products out, b, u, d, v, scratch
    smlawb  \scratch, \u, \b, constants
    smlawb  \scratch, \v, \d, \scratch
    smlawt  \out, \u, \b, constants
    smlawt  \out, \v, \d, \out
    to_integers \out, \scratch, \out
.endm

/* ---- Two layers, on the quarters a, b, c and d of a block ---- */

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

/* Each of these stores three results, and leaves the last quarter's in t. Going forward, magnitudes grow by
 * q + 1. */
.macro forward_two_layers offset, quarter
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

/* Going back, only the first quarter grows: it is the sum of all four, unless that is reduced. */
.macro inverse_two_layers offset, quarter, reduce=0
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

/* The block at `at`, whose twiddles are in z to vz. It leaves `at` at the block's second quarter.
 * A store that follows a load is free, so each step but the last leaves one to the next. */
.macro two_layers step, quarter, options:vararg
    add.w   r12, at, #\quarter
1:  .irp offset, 0, 4, 8, 12
    ldr.w   a, [at, #\offset]
    ldr.w   b, [at, #\offset + \quarter]
    ldr.w   c, [at, #\offset + 2 * \quarter]
    ldr.w   d, [at, #\offset + 3 * \quarter]
    .if \offset != 0
    str.w   t, [at, #\offset - 4 + 3 * \quarter]
    .endif
    \step   \offset, \quarter, \options
    .endr
    str.w   t, [at, #12 + 3 * \quarter]
    adds    at, #16
    cmp     at, r12
    bne.w   1b
.endm

/* Layers 3 and 4, on four blocks, with their twiddles at r12. It leaves `at` at the polynomial's end. */
.macro middle_pass step, options:vararg
2:  ldm     r12!, {z, u, uz, v, vz}
    str.w   r12, [sp, #TWIDDLE]
    two_layers \step, 32, \options
    add.w   at, #96
    ldr.w   r12, [sp, #TWIDDLE]
    ldr.w   t, [sp, #END]
    cmp.w   at, t
    bne.w   2b
.endm

.macro begin_transform name, table
    routine \name
    push.w  {r4-r11, lr}
    add.w   r2, at, #512
    ldr.w   r3, =FRACTION(1, Q)
    ldr.w   constants, =(Q << 16) | 3
    push.w  {r1-r3}
    adr.w   r12, \table
.endm

.macro return_from_transform
    add     sp, #FRAME_BYTES
    pop     {r4-r11, pc}
    .balign 4
.endm

/* ---- Three layers, on eight words in r1-r8, with twiddles from r12 ---- */

/* x, y = x + y w, x - y w. 7 cycles. */
.macro forward_butterfly x, y, twiddle
    smlawb  r11, \twiddle, \y, constants
    smlawt  \y, \twiddle, \y, constants
    to_integers r11, r11, \y
    usub16  \y, \x, r11
    uadd16  \x, \x, r11
.endm

/* x, y = x + y, (x - y) w. 7 cycles, and 5 more to scale the sum. */
.macro inverse_butterfly x, y, twiddle, scale
    usub16  r11, \x, \y
    uadd16  \x, \x, \y
    smlawt  \y, \twiddle, r11, constants
    smlawb  r11, \twiddle, r11, constants
    to_integers \y, r11, \y
    .ifnb \scale
    times   \x, \scale, r11
    .endif
.endm

/* Consecutive words from `pointer`, starting with number `first`. */
.macro words op, pointer, first, registers:vararg
    .set .Loffset, 4 * \first
    .irp register, \registers
    \op\().w \register, [\pointer, #.Loffset]
    .set .Loffset, .Loffset + 4
    .endr
.endm

/* void wattle_ntt3329_forward(int16_t a[256])
 *
 * Does       see core/ntt.h. Magnitudes grow by less than 3.6 q.
 * Secret     the coefficients. Nothing but the pointer steers an address or a branch.
 * Clobbers   r0-r3, r12, flags.
 * Stack      48 bytes, none of them secret.
 * Cycles     4,100.
 */
    begin_transform wattle_ntt3329_forward, .Lforward_twiddles
    ldm     r12, {z, u, uz, v, vz}
    two_layers forward_two_layers, 128
    sub.w   at, #128
    adr.w   r12, .Lforward_twiddles + 20
    middle_pass forward_two_layers
    sub.w   at, #512
1:  words   ldr, at, 0, r1, r2, r3, r4, r5, r6, r7, r8
    words   ldr, r12, 0, r9, r10
    forward_butterfly r1, r5, r9
    forward_butterfly r2, r6, r9
    forward_butterfly r3, r7, r9
    forward_butterfly r4, r8, r9
    forward_butterfly r1, r3, r10
    forward_butterfly r2, r4, r10
    words   ldr, r12, 3, r9, r10
    forward_butterfly r1, r2, r9
    forward_butterfly r3, r4, r10
    words   str, at, 0, r1, r2, r3
    words   ldr, r12, 5, r2, r3
    ldr.w   r1, [r12, #8]
    ldr.w   r9, [sp, #END]
    words   str, at, 3, r4
    forward_butterfly r5, r7, r1
    forward_butterfly r6, r8, r1
    forward_butterfly r5, r6, r2
    forward_butterfly r7, r8, r3
    words   str, at, 4, r5, r6, r7, r8
    add.w   r12, #28
    adds    at, #32
    cmp     at, r9
    bne.w   1b
    return_from_transform

.Lforward_twiddles:
    .irp block, 1, 4, 5, 6, 7
    two_layer_twiddles +1, \block
    .endr
    .set .Leight, 16
    .rept 16
    twiddles +1, .Leight, 1
    twiddles +1, (2 * .Leight), 2
    twiddles +1, (4 * .Leight), 4
    .set .Leight, .Leight + 1
    .endr
    end_routine wattle_ntt3329_forward

/* void wattle_ntt3329_inverse(int16_t a[256])
 *
 * Does       see core/ntt.h. The first layer scales, and so reduces, every coefficient. The first pass then
 *            leaves magnitudes of about 2q, the second q/2 and the third 2q.
 * Secret     the coefficients. Nothing but the pointer steers an address or a branch.
 * Clobbers   r0-r3, r12, flags.
 * Stack      48 bytes, none of them secret.
 * Cycles     4,650.
 */
    begin_transform wattle_ntt3329_inverse, .Linverse_twiddles
1:  words   ldr, at, 0, r1, r2, r3, r4, r5, r6
    words   ldr, r12, 0, r7, r8, r9
    ldr.w   r10, =FRACTION(SCALE, Q)
    inverse_butterfly r1, r2, r7, r10
    inverse_butterfly r3, r4, r8, r10
    inverse_butterfly r5, r6, r9, r10
    words   ldr, at, 6, r7, r8
    words   ldr, r12, 3, r9
    inverse_butterfly r7, r8, r9, r10
    words   ldr, r12, 4, r9, r10
    inverse_butterfly r1, r3, r9
    inverse_butterfly r2, r4, r9
    inverse_butterfly r5, r7, r10
    inverse_butterfly r6, r8, r10
    words   ldr, r12, 6, r9
    ldr.w   r10, [sp, #END]
    inverse_butterfly r1, r5, r9
    inverse_butterfly r2, r6, r9
    inverse_butterfly r3, r7, r9
    inverse_butterfly r4, r8, r9
    words   str, at, 0, r1, r2, r3, r4, r5, r6, r7, r8
    add.w   r12, #28
    adds    at, #32
    cmp     at, r10
    bne.w   1b
    sub.w   at, #512
    middle_pass inverse_two_layers, 1
    sub.w   at, #512
    ldm     r12, {z, u, uz, v, vz}
    two_layers inverse_two_layers, 128
    return_from_transform

.Linverse_twiddles:
    .set .Leight, 16
    .rept 16
    twiddles -1, (4 * .Leight), 4, SCALE
    twiddles -1, (2 * .Leight), 2
    twiddles -1, .Leight, 1
    .set .Leight, .Leight + 1
    .endr
    .irp block, 4, 5, 6, 7, 1
    two_layer_twiddles -1, \block
    .endr
    end_routine wattle_ntt3329_inverse
#endif
