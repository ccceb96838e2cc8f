/* The transforms of core/ntt.h. One pass over memory does two layers on four coefficients. Inside a pass
 * they have 32 bits and products come out reduced, so only the first of the four can grow from pass to pass.
 */
#include "../kernel.inc"

#if WATTLE_ARMV6M && (!WATTLE_ARMV7EM || WATTLE_SMALL)
#include "ntt_armv6m.inc"

/* void wattle_ntt<q>_forward(int16_t *a), void wattle_ntt<q>_inverse(int16_t *a)
 *
 * Does       see core/ntt.h, which also gives the ranges.
 * Secret     the coefficients. Nothing but the pointer steers an address or a branch.
 * Registers  named below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles                  forward   inverse
 *            q = 3329     14,467    16,402
 *            q = 7681     18,001    21,096
 *            q = 12289    41,039    42,593
 */
#define at        r0 /* the first of four coefficients */
#define stride    r1 /* in bytes, from one to the next */
#define modulus   r2
#define t         r3
#define a0        r4
#define a1        r5
#define a2        r6
#define a3        r7
#define w_block   r8 /* the twiddle of a block, and those of its two halves in the next layer */
#define w_first   r9
#define w_second  r10
#define block_end r11 /* where `at` leaves the block's first quarter */
#define twiddle   r12 /* the table's entry for the next block */
#define array_end lr

.macro begin_transform name, q, n
    routine \name
    save_all
    ldr     modulus, =\q
    ldr     t, =2 * \n
    adds    t, at
    mov     array_end, t
.endm

/* Back to the first coefficient, from `array_end`. */
.macro rewind n
    ldr     at, =-2 * \n
    add     at, array_end
.endm

/* (a, b) = (a + b w, a - b w). 8 cycles. */
.macro forward_butterfly a, b, w
    mov     t, \w
    multiply t, \b, modulus
    subs    \b, \a, t
    adds    \a, t
.endm

/* (a, b) = (a + b, (b - a) w). 8 cycles. */
.macro inverse_butterfly a, b, w
    subs    t, \b, \a
    adds    \a, \b
    mov     \b, \w
    multiply \b, t, modulus
.endm

/* Load entries i, 2i and 2i + 1 of the table, step i, and start on the block's first four coefficients.
 * a0 comes without its sign. */
.macro begin_block table, step
    mov     t, twiddle
    ldr     a0, [t]
    mov     w_block, a0
    ldr     a0, =\table
    subs    a0, t, a0
    adds    a0, t
    ldm     a0!, {a1, a2}
    mov     w_first, a1
    mov     w_second, a2
    .if \step < 0
    subs    t, #-4 * \step
    .else
    adds    t, #4 * \step
    .endif
    mov     twiddle, t
    adds    t, at, stride
    mov     block_end, t
3:  ldrh    a0, [at]
    ldrsh   a1, [at, stride]
    adds    t, at, stride
    ldrsh   a2, [t, stride]
    adds    t, stride
    ldrsh   a3, [t, stride]
.endm

/* Store them; repeat for the rest of the block, and then from label 2 for the other blocks. */
.macro end_block
    strh    a0, [at]
    strh    a1, [at, stride]
    adds    t, at, stride
    adds    t, stride
    strh    a2, [t]
    strh    a3, [t, stride]
    adds    at, #2
    cmp     at, block_end
    bne     3b
    adds    at, t, stride
    adds    at, #2
    cmp     at, array_end
    bne     2b
.endm

/* A layer adds at most q/2 + 1 to a magnitude, so q = 3329 never needs a reduction. */
.macro forward q, n, layers
    begin_transform wattle_ntt\q\()_forward, \q, \n
    .if \layers % 2
    ldr     a2, =wattle_ntt\q\()_twiddles
    ldr     a2, [a2, #4]
    ldr     stride, =\n
    adds    a3, at, stride
1:  ldrh    a0, [at]
    ldrsh   a1, [at, stride]
    multiply a1, a2, modulus
    subs    t, a0, a1
    adds    a0, a1
    strh    a0, [at]
    strh    t, [at, stride]
    adds    at, #2
    cmp     at, a3
    bne     1b
    .endif

    ldr     stride, =\n / 2 >> (\layers % 2)
    ldr     t, =wattle_ntt\q\()_twiddles + (4 << (\layers % 2))
1:  mov     twiddle, t
    rewind  \n
2:  begin_block wattle_ntt\q\()_twiddles, 1
    .if \q > 3329
    sxth    a0, a0
    reduce  a0, \q, modulus, t
    .endif
    forward_butterfly a0, a2, w_block
    forward_butterfly a1, a3, w_block
    forward_butterfly a0, a1, w_first
    forward_butterfly a2, a3, w_second
    end_block
    ldr     a0, =wattle_ntt\q\()_twiddles
    mov     t, twiddle              /* the pass ended at entry i; the next starts at 2i */
    subs    a0, t, a0
    adds    t, a0
    lsrs    stride, #2
    cmp     stride, #2 * \n >> \layers
    bhs     1b
    restore_all_and_return
    end_routine wattle_ntt\q\()_forward
.endm

/* A twiddle's inverse is the negative of its mirror image in the layer, so the table is read backwards. */
.macro inverse q, n, layers
    begin_transform wattle_ntt\q\()_inverse, \q, \n
    movs    stride, #2 * \n >> \layers
    ldr     t, =wattle_ntt\q\()_twiddles + (2 << \layers) - 4
1:  mov     twiddle, t
    rewind  \n
2:  begin_block wattle_ntt\q\()_twiddles, -1
    sxth    a0, a0
    inverse_butterfly a0, a1, w_second
    inverse_butterfly a2, a3, w_first
    inverse_butterfly a0, a2, w_block
    inverse_butterfly a1, a3, w_block
    reduce  a0, \q, modulus, t
    end_block
    ldr     a0, =wattle_ntt\q\()_twiddles - 4
    mov     t, twiddle              /* the pass ended at entry i - 1; the next starts at i/2 - 1 */
    subs    t, a0
    lsrs    t, #1
    adds    t, a0
    lsls    stride, #2
    ldr     a0, =\n
    cmp     stride, a0
    blo     1b

    rewind  \n                      /* scale, while undoing the first layer if that is left */
    movs    stride, a0
    adds    t, at, stride
    mov     block_end, t
    ldr     t, =wattle_ntt\q\()_twiddles
    ldr     a2, [t]
    ldr     a3, =(4 << \layers) * (\layers % 2)
    ldr     a3, [t, a3]
1:  load_signed a0, at
    ldrsh   a1, [at, stride]
    .if \layers % 2
    subs    t, a1, a0
    adds    a0, a1
    multiply t, a3, modulus
    strh    t, [at, stride]
    .else
    multiply a1, a3, modulus
    strh    a1, [at, stride]
    .endif
    multiply a0, a2, modulus
    strh    a0, [at]
    adds    at, #2
    cmp     at, block_end
    bne     1b
    restore_all_and_return
    end_routine wattle_ntt\q\()_inverse
.endm

#if !WATTLE_SMALL
    forward 3329, 256, 7
    inverse 3329, 256, 7
#endif
    forward 7681, 256, 8
    inverse 7681, 256, 8
    forward 12289, 512, 9
    inverse 12289, 512, 9
#endif
