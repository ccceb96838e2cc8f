/* The small build's transforms modulo 3329: one loop that does a butterfly, for all seven layers. */
#include "../kernel.inc"

#if WATTLE_ARMV6M && WATTLE_SMALL
#include "ntt_armv6m.inc"

/* void wattle_ntt3329_forward(int16_t *a), void wattle_ntt3329_inverse(int16_t *a)
 *
 * Does       see core/ntt.h, which also gives the ranges.
 * Secret     the coefficients. Nothing but the pointer steers an address or a branch.
 * Registers  named below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     19,768 forward, 25,289 inverse.
 */
#define Q     3329
#define TABLE wattle_ntt3329_twiddles

#define at        r0 /* the first of two coefficients */
#define stride    r1 /* in bytes, from it to the second */
#define modulus   r2
#define twiddle   r3 /* the table's entry for the next block */
#define low       r4
#define high      r5
#define w         r6
#define w_of_sum  r7
#define block_end r12 /* where `at` leaves the block's first half */
#define array_end lr

.macro begin_transform name, first_stride, first_entry
    routine \name
    push    {r4-r7, lr}
    ldr     modulus, =Q
    ldr     twiddle, =TABLE + 4 * \first_entry
    movs    stride, #1
    lsls    low, stride, #9
    adds    low, at
    mov     array_end, low
    lsls    stride, #\first_stride
.endm

/* Repeat what lies between these two for each butterfly of a layer. `at` ends where it began. */
.macro begin_layer step
1:  ldm     twiddle!, {w}
    .if \step < 0
    subs    twiddle, #8
    .endif
    adds    low, at, stride
    mov     block_end, low
2:  ldrh    low, [at]
    ldrsh   high, [at, stride]
.endm

.macro end_layer
    strh    low, [at]
    strh    high, [at, stride]
    adds    at, #2
    cmp     at, block_end
    bne     2b
    adds    at, stride
    cmp     at, array_end
    bne     1b
    movs    low, #2
    lsls    low, #8
    subs    at, low
.endm

/* A layer adds at most q/2 + 1 to a magnitude, so nothing needs reducing. */
    begin_transform wattle_ntt3329_forward, 8, 1
    begin_layer 1
    multiply high, w, modulus
    subs    r7, low, high
    adds    low, high
    movs    high, r7
    end_layer
    lsrs    stride, #1
    cmp     stride, #2
    bne     1b
    pop     {r4-r7, pc}
    end_routine wattle_ntt3329_forward

/* A twiddle's inverse is the negative of its mirror image in the layer, so the table is read backwards. A product
 * by 1 reduces each sum, and in the last layer one by entry 0 scales it. */
    begin_transform wattle_ntt3329_inverse, 2, 127
    ldr     w_of_sum, =FRACTION(1, Q)
    begin_layer -1
    sxth    low, low
    subs    high, low
    adds    low, low
    adds    low, high
    multiply low, w_of_sum, modulus
    multiply high, w, modulus
    end_layer
    lsls    stride, #1
    lsrs    high, low, #1           /* low is 512 */
    cmp     stride, high
    blo     1b
    bhi     3f
    subs    twiddle, #4
    ldr     w_of_sum, [twiddle]
    adds    twiddle, low
    b       1b
3:  pop     {r4-r7, pc}
    end_routine wattle_ntt3329_inverse
#endif
