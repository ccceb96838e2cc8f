/* The kernels of Streamlined NTRU Prime's mixed-radix codes. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "sntrup_avr.inc"

/* void wattle_sntrup_join(wattle_u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes, uint16_t bound)
 *
 * Secret     the entries.
 * Registers  Y  walks the entries read    Z  walks those written    X  walks out    r25:r24  pairs left
 *            r20-r23  a joined pair    r15:r14  its odd entry    r17:r16  bound    r18  bytes    r19  zero
 * Stack      4 bytes.
 * Cycles     about 44 a pair, and 30.
 */
routine wattle_sntrup_join
    save    14, 15, 28, 29
    movw    Y_, r24
    movw    Z_, r24
    movw    X_, r22
    movw    r24, r20
    clr     r19
    rjmp    4f
1:  .irp byte, 20, 21, 14, 15
    ld      \byte, Y+
    .endr
    mul     r15, r17
    movw    r22, r0
    mul     r14, r16
    add16   20, 0
    adc     r22, r19
    adc     r23, r19
    .irp factors, "r14, r17", "r15, r16"
    mul     \factors
    add16   21, 0
    adc     r23, r19
    .endr
    cpi     r18, 1
    brlo    3f
    st      X+, r20
    breq    2f
    st      X+, r21
    movw    r20, r22
    rjmp    3f
2:  mov     r20, r21
    mov     r21, r22
3:  st      Z+, r20
    st      Z+, r21
4:  sbiw    r24, 1
    brcc    1b
    clr     r1
    restore 14, 15, 28, 29
    ret
end_routine wattle_sntrup_join

#define reciprocal 2                    /* four bytes */
#define bound      6
#define odd_bound  8
#define joined     10                   /* four bytes */
#define zero       r14
#define bytes      r15
#define fraction   r22
#define quotient   18
#define pairs      24

/* Add byte i of `joined` times byte j of the reciprocal to quotient:fraction, which counts 2^24s. */
.macro add_product i, j
    mul     joined + \i, reciprocal + \j
    .if \i + \j == 2
    add     fraction, r1
    adc     quotient, zero
    .elseif \i + \j == 3
    add     fraction, r0
    adc     quotient, r1
    adc     quotient + 1, zero
    .elseif \i + \j == 4
    add16   quotient, 0
    .else
    add     quotient + 1, r0
    .endif
.endm

/* void wattle_sntrup_split(wattle_u16 *entries, const uint8_t *in, uint16_t pairs, const sntrup_level *level)
 *
 * Does       divides by the bound through its reciprocal. The partial products left out are worth less
 *            than 1/32, so the quotient is right or one short.
 * Secret     the entries and the bytes.
 * Registers  as named above. X walks the bytes, Y the entries read and Z those written, all downwards.
 * Stack      18 bytes.
 * Cycles     about 110 a pair, and 110.
 */
routine wattle_sntrup_split
    enter_kernel
    movw    Z_, r18
    load16  reciprocal, Z, SNTRUP_AT_LEVEL_RECIPROCAL
    load16  (reciprocal + 2), Z, (SNTRUP_AT_LEVEL_RECIPROCAL + 2)
    load16  bound, Z, SNTRUP_AT_LEVEL_BOUND
    load16  odd_bound, Z, SNTRUP_AT_LEVEL_LAST_BOUND
    ldd     bytes, Z + SNTRUP_AT_LEVEL_BYTES
    clr     zero
    movw    X_, r22
    movw    Y_, r24
    movw    pairs, r20
    add16   20, 20
    add16   Y_, 20
    movw    Z_, Y_
    add16   Z_, 20
    sbrc    bytes, 0
    movw    r20, pairs
    tst     bytes
    breq    1f
    add16   X_, 20                      /* in + pairs * bytes */
1:  rjmp    5f

2:  clr     joined + 3
    clr     joined + 2
    sbrc    bytes, 0
    rjmp    3f
    ld      joined + 1, -Y
    ld      joined, -Y
    sbrs    bytes, 1
    rjmp    4f
    movw    joined + 2, joined
    ld      joined + 1, -X
    ld      joined, -X
    rjmp    4f
3:  ld      joined + 2, -Y
    ld      joined + 1, -Y
    ld      joined, -X

4:  ldi     quotient, 1                 /* right or one too many, from here */
    clr     quotient + 1
    clr     fraction
    add_product 0, 2
    add_product 1, 1
    add_product 2, 0
    add_product 0, 3
    add_product 1, 2
    add_product 2, 1
    add_product 3, 0
    add_product 1, 3
    add_product 2, 2
    add_product 3, 1
    add_product 2, 3
    add_product 3, 2
    mul     quotient, bound             /* the remainder, modulo 2^16 */
    sub16   joined, 0
    mul     quotient, bound + 1
    sub     joined + 1, r0
    mul     quotient + 1, bound
    sub     joined + 1, r0
    mov     r0, joined + 1
    lsl     r0
    add_if_carry joined, bound          /* which carries exactly if it adds */
    sbc     quotient, odd_bound
    sbc     quotient + 1, odd_bound + 1
    add_if_carry quotient, odd_bound
    st      -Z, quotient + 1
    st      -Z, quotient
    st      -Z, joined + 1
    st      -Z, joined
5:  sbiw    pairs, 1
    brcs    6f
    rjmp    2b
6:  leave_kernel
end_routine wattle_sntrup_split

#endif
