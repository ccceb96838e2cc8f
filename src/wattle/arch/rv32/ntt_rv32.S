/* ML-KEM's transforms, in two passes that each hold 16 coefficients in registers. The *outer* pass has the four
 * layers whose butterflies span 16 or more, and the *inner* pass the other three.
 *
 * Products are Plantard's, as in core/ntt.h, but MULH keeps all 32 bits of the fractional part. So b w mod q is
 * MUL by the twiddle and MULH by q, provided that the fraction's error is positive and below 2^32 / q > 2^20.
 */
#include "../kernel.inc"
#if WATTLE_RV32

#define Q 3329

#define at       a0
#define end      a1
#define twiddle  a2
#define product  a3
#define q        a4
#define offset   a5
#define outer    s7                 /* the table */
#define inner    s8                 /* walks its part for the inner pass, at three speeds */
#define inner2   s9
#define inner4   s10

#define FIRST_HALF  s0, s1, s2, s3, s4, s5, s6, a6
#define SECOND_HALF a7, t0, t1, t2, t3, t4, t5, t6
#define ALL         FIRST_HALF, SECOND_HALF

#define SAVED       s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10
#define FRAME_BYTES 48

/* Apply `operation` to the 16 coefficients that lie `stride` apart. */
.macro coefficients operation, stride
    .set .Lat, 0
    .irp register, ALL
    \operation \register, .Lat(at)
    .set .Lat, .Lat + 2 * \stride
    .endr
.endm

/* Apply `butterfly` to each pair of registers. */
.macro each butterfly, low, high, others:vararg
    \butterfly \low, \high
    .ifnb \others
    each    \butterfly, \others
    .endif
.endm

/* The layers within the 16 registers, by their butterflies' span. `fetch` gets each block's twiddle from its
 * base, the layer's number of blocks, and the block's number. */
.macro span8 butterfly, fetch, base, r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14, r15
    \fetch  \base, 1, 0
    each    \butterfly, \r0, \r8, \r1, \r9, \r2, \r10, \r3, \r11, \r4, \r12, \r5, \r13, \r6, \r14, \r7, \r15
.endm

.macro span4 butterfly, fetch, base, block, r0, r1, r2, r3, r4, r5, r6, r7, others:vararg
    \fetch  \base, 2, \block
    each    \butterfly, \r0, \r4, \r1, \r5, \r2, \r6, \r3, \r7
    .ifnb \others
    span4   \butterfly, \fetch, \base, (\block+1), \others
    .endif
.endm

.macro span2 butterfly, fetch, base, block, r0, r1, r2, r3, others:vararg
    \fetch  \base, 4, \block
    each    \butterfly, \r0, \r2, \r1, \r3
    .ifnb \others
    span2   \butterfly, \fetch, \base, (\block+1), \others
    .endif
.endm

.macro span1 butterfly, fetch, base, block, r0, r1, others:vararg
    \fetch  \base, 8, \block
    \butterfly \r0, \r1
    .ifnb \others
    span1   \butterfly, \fetch, \base, (\block+1), \others
    .endif
.endm

/* The inner pass starts at the twiddles of its group of 16 coefficients, or of the mirror image of that. */
.macro enter group
    addi    sp, sp, -FRAME_BYTES
    on_stack sw, 0, SAVED
    li      q, Q
    lla     outer, wattle_ntt3329_twiddles
    addi    inner, outer, 4 * (16 + \group - 1)
    addi    inner2, outer, 8 * (16 + \group - 1)
    addi    inner4, outer, 16 * (16 + \group - 1)
.endm

.macro next_group step
    addi    inner, inner, 4 * \step
    addi    inner2, inner2, 8 * \step
    addi    inner4, inner4, 16 * \step
    addi    at, at, 32
.endm

.macro leave
    on_stack lw, 0, SAVED
    addi    sp, sp, FRAME_BYTES
    ret
.endm

/* ---- Forward ---- */

/* Every factor is positive here, so a twiddle that is rounded up keeps the error positive. */
.macro rounded_up base, blocks, block
    lw      twiddle, 4 * (\blocks + \block)(\base)
    addi    twiddle, twiddle, 1
.endm

/* The product is from 0 to q - 1. */
.macro cooley_tukey low, high
    mul     product, \high, twiddle
    mulhu   product, product, q
    sub     \high, \low, product
    add     \low, \low, product
.endm

/* void wattle_ntt3329_forward(wattle_i16 a[256])
 *
 * Does       as core/ntt.h says. An offset of 7q keeps each coefficient positive for the first six layers, and
 *            below 2^16 for the first four. Out: |a[i]| < 8q.
 * Secret     the coefficients.
 * Stack      48 bytes, none of them secret.
 * Cost       5,749.
 */
routine wattle_ntt3329_forward
    enter   0
    li      offset, 7 * Q
    addi    end, at, 32
1:  coefficients lh, 16
    .irp register, ALL
    add     \register, \register, offset
    .endr
    span8   cooley_tukey, rounded_up, outer, ALL
    span4   cooley_tukey, rounded_up, outer, 0, ALL
    span2   cooley_tukey, rounded_up, outer, 0, ALL
    span1   cooley_tukey, rounded_up, outer, 0, ALL
    coefficients sh, 16
    addi    at, at, 2
    bne     at, end, 1b

    addi    at, at, -32
    addi    end, at, 512
2:  coefficients lhu, 1
    sub     s0, s0, offset          /* these two are never multiplied, and every output has its offset from one */
    sub     s1, s1, offset
    span8   cooley_tukey, rounded_up, inner, ALL
    span4   cooley_tukey, rounded_up, inner2, 0, ALL
    span2   cooley_tukey, rounded_up, inner4, 0, ALL
    coefficients sh, 1
    next_group 1
    bne     at, end, 2b
    leave
end_routine wattle_ntt3329_forward

/* ---- Inverse ---- */

/* A twiddle's inverse is the negative of its mirror image in the layer. */
.macro mirrored base, blocks, block
    lw      twiddle, 4 * (2 * \blocks - 1 - \block)(\base)
.endm

/* In: |factor| <= 2^18, for an error within 2^17, which the offset makes positive.   Out: |to| <= q/2. */
.macro multiply to, factor, by
    mul     \to, \factor, \by
    add     \to, \to, offset
    mulh    \to, \to, q
.endm

.macro gentleman_sande low, high
    sub     product, \high, \low
    add     \low, \low, \high
    multiply \high, product, twiddle
.endm

.macro scaled base, blocks, block
    lw      twiddle, 4 * 128(\base)
.endm

/* void wattle_ntt3329_inverse(wattle_i16 a[256])
 *
 * Does       as core/ntt.h says. Out: |a[i]| <= q/2.
 * Secret     the coefficients.
 * Stack      48 bytes, none of them secret.
 * Cost       6,532.
 */
routine wattle_ntt3329_inverse
    enter   15
    li      offset, 1 << 18
    addi    end, at, 512
1:  coefficients lh, 1
    span2   gentleman_sande, mirrored, inner4, 0, ALL
    span4   gentleman_sande, mirrored, inner2, 0, ALL
    span8   gentleman_sande, mirrored, inner, ALL
    li      twiddle, ((1 << 32) + Q / 2) / Q
    multiply s0, s0, twiddle        /* these two are sums of eight inputs; the others are within 2q */
    multiply s1, s1, twiddle
    coefficients sh, 1
    next_group -1
    bne     at, end, 1b

    addi    at, at, -512
    addi    end, at, 32
2:  coefficients lh, 16
    span1   gentleman_sande, mirrored, outer, 0, ALL
    span2   gentleman_sande, mirrored, outer, 0, ALL
    span4   gentleman_sande, mirrored, outer, 0, ALL
    span8   gentleman_sande, scaled, outer, ALL
    lw      twiddle, (outer)
    .irp register, FIRST_HALF
    multiply \register, \register, twiddle
    .endr
    coefficients sh, 16
    addi    at, at, 2
    bne     at, end, 2b
    leave
end_routine wattle_ntt3329_inverse
#endif
