/* ML-KEM's products in the NTT domain. mlkem/mlkem_poly.h has the contracts. */
#include "../kernel.inc"

#if WATTLE_AVR
#define t0   2
#define t1   3
#define t2   4
#define zero 6
#define qh   7
#include "../../mlkem/mlkem_offsets.h"
#include "ntt_avr.inc"

#define Q  3329
#define XL 26
#define YL 28
#define ZL 30

/* void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream,
 *                            size_t len, uint16_t limit)
 *
 * Does       adds a b / 2^16 to the sum, sampling a from the stream.
 * Needs      len < 768, so that the low byte of a pointer can find the stream's end.
 * Secret     b and the sum. The stream and the count steer branches and addresses.
 * Registers  X walks the stream, Y the sum, Z walks b. T is set while a triple's second field is waiting.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     about 15 a field, 170 a pair and 130 a call.
 */
#define high       4  /* a coefficient of the sum, once t2 is free */
#define w_low      8
#define cross      8  /* once the twiddle is used */
#define limit_high 10
#define done       11 /* coefficients multiplied so far, modulo 256 */
#define saved_z    12
#define stream_end 14
#define b0         15
#define middle     17 /* the byte that a triple's two fields share */
#define a0         18
#define a1         20
#define b1         22
#define w_high     24
#define b1_zeta    24 /* once the twiddle is used */

/* With a triple's last two bytes in `field`, shift them into its second field. 6 cycles. */
.macro shift_second_field field
    swap    \field
    swap    \field + 1
    eor     \field, \field + 1
    andi    \field, 15
    eor     \field, \field + 1
    andi    \field + 1, 15
.endm

/* Read fields until one is accepted, or go to `exhausted`. Both limits accept up to 256 limit_high. */
.macro next_coefficient a, exhausted
1:  brts    2f
    cpse    XL, stream_end
    rjmp    3f
    rjmp    \exhausted
2:  mov     \a, middle
    ld      \a + 1, X+
    shift_second_field \a
    clt
    rjmp    4f
3:  ld      \a, X+
    ld      middle, X+
    mov     \a + 1, middle
    andi    \a + 1, 15
    set
4:  cp      zero, \a
    cpc     limit_high, \a + 1
    brlo    1b
.endm

/* to += x y, for single bytes. 4 cycles. */
.macro multiply_add to, x, y
    mul     \x, \y
    add16   \to, 0
.endm

/* Add (a0 x + a1 y) / 2^16 to the coefficient at Y, and step past it. 52 cycles.
 * With x < 2^12 and y < 3.1q, the bytes' products are summed by weight: t1:t0, cross and high. Neither of the
 * two Montgomery steps needs a sign. The coefficient moves by -3315 to 910. */
.macro accumulate x, y
    mul     a0, \x + 1
    movw    cross, r0
    multiply_add cross, (a0 + 1), \x
    multiply_add cross, a1, (\y + 1)
    multiply_add cross, (a1 + 1), \y
    mul     a0, \x
    movw    t0, r0
    mul     a1, \y
    add     t0, r0
    adc     cross, r1
    adc     cross + 1, zero
    neg     t0                      /* adding t0 q clears the low byte, with a carry unless it was zero */
    adc     cross, t1
    adc     cross + 1, zero
    multiply_add cross, t0, qh
    load16  high, Y, 0
    multiply_add high, (a0 + 1), (\x + 1)
    multiply_add high, (a1 + 1), (\y + 1)
    add     high, cross + 1
    adc     high + 1, zero
    mul     cross, qh               /* subtracting a multiple of q clears the next byte */
    sub16   high, 0
    st      Y+, high
    st      Y+, high + 1
.endm

    routine wattle_mlkem_multiply
    enter_kernel
    save    24, 25
    clr     zero
    mov     limit_high, r17
    ldi     middle, Q >> 8
    mov     qh, middle
    movw    XL, r20
    mov     stream_end, r20
    add     stream_end, r18
    movw    YL, r24
    ldd     r24, Y + MLKEM_AT_COUNT
    load16  a0, Y, MLKEM_AT_PENDING
    mov     r25, r24
    andi    r25, 0xfe
    mov     done, r25
    adiw    YL, MLKEM_AT_SUM
    ldi     middle, 2
    multiply_add YL, done, middle
    movw    ZL, r22
    clt
    sbrc    r24, 0
    rjmp    .Lsecond

.Lfirst:
    next_coefficient a0, .Leven
.Lsecond:
    next_coefficient a1, .Lodd

    ld      b0, Z+
    ld      b1, Z+
    ld      b1 + 1, Z+
    mov     b0 + 1, b1
    andi    b0 + 1, 15
    shift_second_field b1

    movw    saved_z, ZL             /* two pairs share twiddle 64 + done/4, with opposite signs */
    mov     ZL, done
    andi    ZL, 0xfc
    clr     ZL + 1
    subi    ZL, lo8(-(wattle_ntt3329_twiddles + 4 * 64))
    sbci    ZL + 1, hi8(-(wattle_ntt3329_twiddles + 4 * 64))
    load_twiddle w_low, w_high
    movw    ZL, saved_z
    multiply b1, w_low, w_high
    ldi     b1_zeta, lo8(2 * Q)     /* 2q keeps it positive */
    ldi     b1_zeta + 1, hi8(2 * Q)
    sbrc    done, 1
    rjmp    5f
    add16   b1_zeta, 0
    rjmp    6f
5:  sub16   b1_zeta, 0
6:
    accumulate b0, b1_zeta
    inc     done
#if WATTLE_SMALL                    /* the same code again, with b1 and b0 moved into place */
    mov     b1_zeta, b0
    mov     b1_zeta + 1, b0 + 1
    mov     b0, b1
    mov     b0 + 1, b1 + 1
    sbrc    done, 0
    rjmp    6b
#else
    accumulate b1, b0
    inc     done
#endif
    breq    .Lcomplete
    rjmp    .Lfirst

.Lcomplete:
    inc     zero                    /* the count's high byte */
    rjmp    .Leven
.Lodd:
    inc     done
.Leven:
    restore ZL, ZL + 1
    std     Z + MLKEM_AT_COUNT, done
    std     Z + MLKEM_AT_COUNT + 1, zero
    store16 a0, Z, MLKEM_AT_PENDING
    leave_kernel
    end_routine wattle_mlkem_multiply

/* void wattle_mlkem_add_scaled(int16_t a[256], const int16_t b[256])
 *
 * Does       a[i] += 2^16 b[i] mod q.
 * Secret     the coefficients.
 * Registers  Z walks a, X walks b, r22 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      5 bytes, none of them secret.
 * Cycles     38 a coefficient.
 */
    routine wattle_mlkem_add_scaled
    save    t0, t1, t2, zero, qh
    movw    ZL, r24
    movw    XL, r22
    clr     zero
    ldi     r22, Q >> 8
    mov     qh, r22
    constant_twiddle 20, 24, (65536 % Q), Q
    clr     r22
1:  ld      r18, X+
    ld      r19, X+
    multiply 18, 20, 24
    load16  18, Z, 0
    add16   18, 0
    st      Z+, r18
    st      Z+, r19
    dec     r22
    brne    1b
    clr     r1
    restore t0, t1, t2, zero, qh
    ret
    end_routine wattle_mlkem_add_scaled
#endif
