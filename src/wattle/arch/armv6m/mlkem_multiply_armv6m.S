/* ML-KEM's products in the NTT domain. mlkem/mlkem_poly.h has the contracts. */
#include "../kernel.inc"

#if WATTLE_ARMV6M
#include "../../mlkem/mlkem_offsets.h"
#include "ntt_armv6m.inc"

#define Q 3329

/* void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream,
 *                            size_t len, uint16_t limit)
 *
 * Does       adds a b / 2^16 to the sum, sampling a from the stream.
 * Secret     b and the sum. The stream and the count steer branches and addresses.
 * Registers  named below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      40 bytes, none of them secret.
 * Cycles     about 24 a triple, 52 a pair and 75 a call.
 */
#define sum        r0
#define b_at       r1
#define stream     r2
#define t          r3
#define a0         r4
#define a1         r5
#define b0         r6
#define b1         r7
#define modulus    r8
#define to_zeta    r9 /* from a pair of the sum to its entry of wattle_ntt3329_moduli */
#define sum_end    r10
#define stream_end r11
#define limit      r12
#define waiting    lr /* the second field of a triple whose first completed a pair */

/* Read the two fields of a triple and step past it. Clobbers t. 13 cycles. */
.macro load_fields first, second, pointer
    ldrb    \first, [\pointer]
    ldrb    \second, [\pointer, #1]
    lsls    t, \second, #28
    lsrs    t, #20
    orrs    \first, t
    ldrb    t, [\pointer, #2]
    lsrs    \second, #4
    lsls    t, #4
    orrs    \second, t
    adds    \pointer, #3
.endm

/* Subtract from x the multiple of q, in b0, that clears its low half. `inverse` is 1/q mod 2^16. 4 cycles. */
.macro montgomery x, inverse
    muls    \inverse, \x
    sxth    \inverse, \inverse
    muls    \inverse, b0
    subs    \x, \inverse
.endm

/* Add (a0 + a1 x) (b0 + b1 x) / 2^16 to the next pair of the sum; set Z if it was the last. 51 cycles. */
.macro multiply_pair
    load_fields b0, b1, b_at
    movs    t, a0
    muls    t, b1
    muls    a0, b0
    muls    b0, a1
    adds    t, b0                   /* a0 b1 + a1 b0 */
    mov     b0, to_zeta
    ldr     b0, [sum, b0]
    muls    b1, b0
    mov     b0, modulus
    asrs    b1, #16                 /* the rest of `multiply` */
    adds    b1, #3
    muls    b1, b0
    asrs    b1, #16
    muls    a1, b1
    adds    a0, a1                  /* a0 b0 + a1 b1 zeta */
    movs    a1, #2
    subs    a1, b0                  /* q (2 - q) = 1 modulo 2^16 */
    movs    b1, a1
    montgomery a0, a1
    montgomery t, b1
    ldr     a1, [sum]
    adds    t, a1
    asrs    a0, #16
    adds    a0, a1
    str     t, [sum]
    strh    a0, [sum]
    adds    sum, #4
    cmp     sum, sum_end
.endm

    routine wattle_mlkem_multiply
    save_all
    push    {r0}
    ldr     r4, [sp, #40]
    mov     limit, r4
    adds    r3, stream
    mov     stream_end, r3
    ldr     t, =Q
    mov     modulus, t
    ldrh    b0, [r0, #MLKEM_AT_COUNT]
    ldrh    a0, [r0, #MLKEM_AT_PENDING]
    adds    sum, #MLKEM_AT_SUM
    ldr     t, =wattle_ntt3329_moduli
    subs    t, sum
    mov     to_zeta, t
    ldr     t, =512
    adds    t, sum
    mov     sum_end, t
    lsrs    b1, b0, #1              /* whole pairs so far */
    lsls    t, b1, #2
    adds    sum, t
    lsrs    b0, #1
    bcs     .Lodd
    b       .Leven

.Lfirst_refused:
    movs    a0, a1
    cmp     a0, limit
    blo     .Lodd
.Leven:                             /* no coefficient is pending */
    cmp     stream, stream_end
    beq     .Lstop_even
.Leven_triple:
    load_fields a0, a1, stream
    cmp     a0, limit
    bhs     .Lfirst_refused
.Lsecond:
    cmp     a1, limit
    bhs     .Lodd
    multiply_pair
    beq     .Lstop_even
    cmp     stream, stream_end
    bne     .Leven_triple
.Lstop_even:
    movs    b0, #0
    b       .Lstop

.Lonly_second:
    movs    a1, b0
    b       .Lsecond
.Lodd:                              /* a0 is pending */
    cmp     stream, stream_end
    beq     .Lstop_odd
    load_fields a1, b0, stream
    cmp     a1, limit
    bhs     .Lonly_second
    mov     waiting, b0
    multiply_pair
    beq     .Lstop_even
    mov     a0, waiting
    cmp     a0, limit
    blo     .Lodd
    b       .Leven
.Lstop_odd:
    movs    b0, #1

.Lstop:
    pop     {r1}
    subs    sum, r1
    subs    sum, #MLKEM_AT_SUM
    lsrs    sum, #1
    adds    sum, b0
    strh    sum, [r1, #MLKEM_AT_COUNT]
    strh    a0, [r1, #MLKEM_AT_PENDING]
    restore_all_and_return
    end_routine wattle_mlkem_multiply

#if !WATTLE_ARMV7EM || WATTLE_SMALL
/* void wattle_mlkem_add_scaled(int16_t a[256], const int16_t b[256])
 *
 * Does       a[i] += 2^16 b[i] mod q.
 * Secret     the coefficients.
 * Registers  r2 the offset, falling; r3 the fraction; r4 q; r5 and r6 the coefficients.
 * Clobbers   r2, r3, flags.
 * Stack      16 bytes, none of them secret.
 * Cycles     16 a coefficient.
 */
    routine wattle_mlkem_add_scaled
    push    {r4-r6, lr}
    ldr     r2, =510
    ldr     r3, =FRACTION(65536 % Q, Q)
    ldr     r4, =Q
1:  ldrsh   r5, [r1, r2]
    multiply r5, r3, r4
    ldrh    r6, [r0, r2]
    adds    r5, r6
    strh    r5, [r0, r2]
    subs    r2, #2
    bhs     1b
    pop     {r4-r6, pc}
    end_routine wattle_mlkem_add_scaled
#endif
#endif
