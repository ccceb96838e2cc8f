/* Division modulo p = 2^255 - 19 by Bernstein and Yang's division steps, a constant-time form of Euclid's
 * algorithm. From f = p, g = z and delta = 1/2, one step makes
 *
 *     (1 - delta, g, (g - f) / 2)              if delta > 0 and g is odd,
 *     (1 + delta, f, (g + (g mod 2) f) / 2)    if not.
 *
 * For 0 <= g <= f < 2^256, 590 steps are enough to reach g = 0 and f = +-gcd (Wuille's bound). The same steps
 * modulo p, on d = 0 and e = x, keep d / f = e / g = x / z.
 *
 * Eight steps depend on the lowest bytes alone, and amount to (f, g) = (u f + v g, q f + r g) / 256. By
 * induction, a row's entries and their sum lie in -255 to 256, and their magnitudes add up to 256 at most.
 * u and v are even and the determinant is 256, so neither q nor r is 256.
 */
#include "../kernel.inc"
#if WATTLE_AVR
#include "x25519_avr.inc"

    .set BATCHES, 74                            /* of eight steps */

/* f, g, d and e take the place of x3 to t1. Each is a spare byte, then 33 bytes in two's complement, and its
 * sign. A batch adds less than p to the magnitudes of d and e, so they stay below 77 p. */
    .set STRIDE, 35
    .set AT_F, X25519_AT_X3 + 1
    .set AT_G, AT_F + STRIDE
    .set AT_D, AT_G + STRIDE
    .set AT_E, AT_D + STRIDE
    .set AT_ZETA, X25519_AT_Z2                  /* between stages */

    .set Q, 2                                   /* four pairs: an entry, then its magnitude and a mask */
    .set R, 4
    .set U, 16
    .set V, 18
    .set F_CARRY, 6                             /* two pairs */
    .set G_CARRY, 8
    .set F_MULTIPLE, 10                         /* of p */
    .set G_MULTIPLE, 11
    .set ODD, 12                                /* two masks, during the steps */
    .set SWAP, 13
    .set F_START, 12                            /* afterwards, each row's first carry */
    .set G_START, 13
    .set ZERO, 14
    .set F, 20                                  /* a byte of each number */
    .set G, 21
    .set SUM, 22                                /* a pair */
    .set ZETA, 24                               /* a pair: -delta - 1/2 */
    .set COUNT, 26
    .set BATCH, 27

/* One step on a column of the matrix, which doubles the upper entry instead of halving the lower. */
.macro step_column upper, lower
    movw    SUM, \upper
    .irp i, 0, 1
    and     SUM + \i, ODD
    eor     SUM + \i, SWAP
    .endr
    cp      ZERO, SWAP
    adc     \lower, SUM
    adc     \lower + 1, SUM + 1
    movw    SUM, \lower
    and     SUM, SWAP
    and     SUM + 1, SWAP
    add16   \upper, SUM
    add16   \upper, \upper
.endm

/* Turn a row into magnitudes and masks. -x = ~x + 1, `start` sums the negative entries' magnitudes. */
.macro split_row first, second, start
    .irp entry, \first, \second
    eor     \entry, \entry + 1
    sub     \entry, \entry + 1
    .endr
    mov     \start, \first
    and     \start, \first + 1
    mov     r0, \second
    and     r0, \second + 1
    add     \start, r0
.endm

/* SUM = the next byte of a row's result. `times` is mul, or fmul for halved magnitudes. 14 cycles. */
.macro row_byte times, first, second, carry
    eor     F, \first + 1
    eor     G, \second + 1
    \times  F, \first
    movw    SUM, r0
    \times  G, \second
    add16   SUM, 0
    add16   SUM, \carry
    mov     \carry, SUM + 1
    eor     \carry + 1, \carry + 1
    rol     \carry + 1
.endm

/* Choose the multiple of p whose subtraction clears SUM, a result's lowest byte, and add its part 19 to the
 * carry: 19 * 27 = 1 modulo 256. It is zero for f and g. */
.macro clear_lowest_byte multiple, carry
    ldi     F, -27
    mul     SUM, F
    mov     \multiple, r0
    ldi     F, 19
    mul     \multiple, F
    add     r0, SUM
    adc     \carry, r1
    adc     \carry + 1, ZERO
.endm

/* uint8_t wattle_x25519_divide(wattle_x25519 *s, uint8_t stage)
 *
 * Does       x2 = x2 / z2 modulo p, in four stages: the start, twice half of the steps, and the end.
 * Secret     the elements.
 * Registers  as named above; Y is s.
 * Stack      22 bytes, none of them secret.
 * Cycles     248,739 in all, and 123,304 at most in a stage.
 * Small      22 bytes of stack, and 249,127 cycles.
 */
routine wattle_x25519_divide
    enter_kernel
    movw    r28, r24
    clr     ZERO
    cpi     r22, 3
    breq    finish
    tst     r22
    breq    begin
    rjmp    take_steps

begin:
    adiw    r24, X25519_AT_Z2
    far_call wattle_x25519_reduce
    point_at 24, (AT_F - 1)
    ldi     r22, 4 * STRIDE
    clr     r23
    far_call wattle_wipe
    point_at 30, AT_F                           /* f = p, g = z2 and e = x2, which starts s */
    point_at 26, AT_E
    ldi     r18, -19
    ldi     r19, 32
1:  ldd     r0, Y + X25519_AT_Z2
    std     Z + STRIDE, r0
    st      Z+, r18
    ld      r0, Y+
    st      X+, r0
    ldi     r18, 0xff
    dec     r19
    brne    1b
    sbiw    r28, 32
    movw    ZETA, r18
    dec     ZETA + 1                            /* -1 */
    lsr     r18
    st      -Z, r18
    rjmp    pause

/* x2 = f d, where f is +-1, or p if d is zero. What d has from bit 255 up is worth 19. That excess is taken
 * 64 too low in the top byte, so that adding it can neither overflow nor borrow. */
finish:
    point_at 30, (AT_F + 33)
    ld      r18, Z                              /* f's sign */
    adiw    r30, AT_D - (AT_F + 33)
    load16  20, Z, 31
    eor     r20, r18
    eor     r21, r18
    subi    r20, 64
    sbci    r21, 0
    shift_left 1, r20, r21
    lsr     r20
    subi    r20, -64
    eor     r20, r18
    std     Z + 31, r20
    ldi     r20, 19
    muls    r21, r20
    sbc     r20, r20                            /* r20:r1:r0 = what to add */
    ldi     r24, 32
    cp      ZERO, r18
1:  ld      r19, Z+
    eor     r19, r18
    adc     r19, r0
    st      Y+, r19
    mov     r0, r1
    mov     r1, r20
    dec     r24
    brne    1b
    leave_kernel

take_steps:
    load16  ZETA, Y, AT_ZETA
    ldi     BATCH, BATCHES / 2
next_batch:
    point_at 30, (AT_F - 1)
    ldd     F, Z + 1
    ldd     G, Z + 1 + STRIDE
    ldi     U, 1
    clr     U + 1
    movw    R, U
    clr     V
    clr     V + 1
    movw    Q, V
    ldi     COUNT, 8
next_step:
    mov     ODD, G
    lsr     ODD
    sbc     ODD, ODD
    sign_of SWAP, (ZETA + 1)
    and     SWAP, ODD
    eor     ZETA, SWAP
    eor     ZETA + 1, SWAP
    sbiw    ZETA, 1
    mov     SUM, F                              /* g +- f if g is odd, and to swap, f + (g - f) */
    and     SUM, ODD
    eor     SUM, SWAP
    sub     SUM, SWAP
    add     G, SUM
    mov     SUM, G
    and     SUM, SWAP
    add     F, SUM
    lsr     G
    step_column U, Q
    step_column V, R
    dec     COUNT
    brne    next_step

    .irp entry, U, V                            /* 256 would not fit a byte */
    asr     \entry + 1
    ror     \entry
    .endr
    split_row U, V, F_START
    lsl     F_START
    split_row Q, R, G_START
    eor     Q + 1, U + 1                        /* the lower row's masks go on top of the upper row's */
    eor     R + 1, V + 1
    rcall   apply_matrix
    adiw    r30, AT_D - 1 - (AT_G + 30)
    rcall   apply_matrix
    repeat_from next_batch, BATCH
pause:
    store16 ZETA, Y, AT_ZETA
    ldi     r24, 1
    leave_kernel

/* On the two numbers from Z + 1, in place: each byte of a result is stored one lower, which divides by 256.
 * Leaves Z at the second number's byte 30. */
apply_matrix:
    mov     F_CARRY, F_START
    mov     G_CARRY, G_START
    clr     F_CARRY + 1
    clr     G_CARRY + 1
    ldi     COUNT, 1
    rcall   next_byte
    clear_lowest_byte G_MULTIPLE, G_CARRY
    ld      SUM, -Z
    adiw    r30, 1
    clear_lowest_byte F_MULTIPLE, F_CARRY
    ldi     COUNT, 33
    rcall   next_byte
    sbiw    r30, 3
    rcall   subtract_multiple
    mov     F_MULTIPLE, G_MULTIPLE
    adiw    r30, STRIDE

/* The multiple's part 2^255, which by now is 2^247; and the sign. */
subtract_multiple:
    ldi     F, 128
    mul     F_MULTIPLE, F
    load16  SUM, Z, 0
    ldd     F, Z + 2
    sub16   SUM, 0
    sbc     F, ZERO
    store16 SUM, Z, 0
    std     Z + 2, F
    lsl     F
    sbc     F, F
    std     Z + 3, F
    ret

next_byte:
    ldd     F, Z + 1
    ldd     G, Z + 1 + STRIDE
    row_byte fmul, U, V, F_CARRY
    st      Z+, SUM
    row_byte mul, Q, R, G_CARRY
    std     Z + STRIDE - 1, SUM
    dec     COUNT
    brne    next_byte
    ret
end_routine wattle_x25519_divide

#endif
