/* Trits. ntru_codec.h has the contracts. Only counts steer branches and addresses.
 *
 * For x below 128, 86x / 256 is x / 3, with x mod 3 in thirds as its fraction. For x up to 9 the top two bits
 * of that fraction are x mod 3.
 */
#include "../kernel.inc"
#if WATTLE_AVR

/* x = x mod 3, given r1 = floor(x / 3). */
.macro remainder x
    sub     \x, r1
    sub     \x, r1
    sub     \x, r1
.endm

/* void wattle_ntru_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count)
 *
 * floor(x / 3) is 171x / 512 for a byte, and 86x / 256 below 128.
 * Stack      none.
 * Cycles     40 a byte, and 9.
 */
routine wattle_ntru_digits
    movw    r30, r24
    movw    r26, r22
    movw    r24, r20
    ldi     r22, 171
    ldi     r23, 86
1:  ld      r18, X+
    mul     r18, r22
    lsr     r1
    remainder r18
    st      Z+, r18
    .rept 3
    mov     r18, r1
    mul     r18, r23
    remainder r18
    st      Z+, r18
    .endr
    st      Z+, r1
    sbiw    r24, 1
    brne    1b
    clr     r1
    ret
end_routine wattle_ntru_digits

/* Add the lift of (`digit` + the trit at X) mod 3 to the coefficient at Z, and count it. 21 cycles. */
.macro add_trit digit
    ld      r21, X+
    add     r21, \digit
    mul     r21, r22
    cp      r23, r0                 /* carry: it is not 0 */
    sbci    r24, 0
    lsl     r0
    sbc     r1, r1                  /* -1 for a 2 */
    sub     r25, r1
    lsl     r0                      /* carry: it is 1 */
    .rept 2
    ld      r21, Z
    adc     r21, r1
    st      Z+, r21
    .endr
.endm

.macro add_pair_of_trits
    mul     r19, r22
    add_trit r1
    add_trit r19
.endm

/* Add the pair for the next three bits of r18. If it has only `have` of them, the rest start a new byte. */
.macro add_three_bits have
    mul     r18, r23
    movw    r18, r0
    .if \have < 3
    ld      r18, Y+
    ldi     r21, 8 >> \have
    mul     r18, r21
    mov     r18, r0
    or      r19, r1
    .endif
#if WATTLE_SMALL
    rcall   add_pair
#else
    add_pair_of_trits
#endif
.endm

/* uint16_t wattle_ntru_add_message(u16 *poly, const uint8_t *mask, const uint8_t *message, uint8_t groups)
 *
 * Registers  r18  the bits to come, on top     r19  v     r22, r23  86, 8     r20  groups left
 *            r24  minus the trits that are not 0          r25  the twos
 * Stack      4 bytes.
 * Cycles     396 a group, and 22. Small: 452 a group.
 */
routine wattle_ntru_add_message
    save    28, 29
    movw    r30, r24
    movw    r26, r22
    movw    r28, r20
    mov     r20, r18
    ldi     r22, 86
    ldi     r23, 8
    clr     r24
    clr     r25
1:  ld      r18, Y+
    .irp have, 3, 3, 2, 3, 3, 1, 3, 3
    add_three_bits \have
    .endr
    repeat_from 1b, r20
    add     r24, r25
    neg     r24
    clr     r1
    restore 28, 29
    ret
#if WATTLE_SMALL
add_pair:
    add_pair_of_trits
    ret
#endif
end_routine wattle_ntru_add_message

/* out = (*X++ - *Z++) mod 3. Clobbers r21. */
.macro trit_difference out
    ld      \out, X+
    ld      r21, Z+
    sub     \out, r21
    sbc     r21, r21
    andi    r21, 3
    add     \out, r21
.endm

/* uint8_t wattle_ntru_take_message(uint8_t *message, const uint8_t *masked, const uint8_t *mask,
 *                                  uint8_t groups)
 *
 * Registers  r17:r23:r22  the bits so far     r24  the OR of every v     r25  pairs left
 * Stack      3 bytes.
 * Cycles     273 a group, and 20.
 */
routine wattle_ntru_take_message
    save    17, 28, 29
    movw    r28, r24
    movw    r26, r22
    movw    r30, r20
    clr     r24
1:  ldi     r25, 8
2:  trit_difference r19
    trit_difference r20
    .rept 3
    lsl     r22
    rol     r23
    rol     r17
    add     r20, r19                /* v = 3x + y */
    .endr
    or      r22, r20
    or      r24, r20
    dec     r25
    brne    2b
    st      Y+, r17
    st      Y+, r23
    st      Y+, r22
    dec     r18
    brne    1b
    andi    r24, 8
    restore 17, 28, 29
    ret
end_routine wattle_ntru_take_message

/* Take one trit: store it at Y, count it, and shift e less its lift, modulo 4, into r21. 38 cycles. */
.macro take_trit
    ld      r0, X+
    ld      r1, X+
    ld      r18, Z+
    ld      r19, Z+
    mov     r20, r18
    .rept 3
    add     r20, r0
    adc     r19, r1
    .endr
    subi    r19, -4                 /* the centred value plus 1024 */
    andi    r19, 7
    add     r20, r19                /* 256 and 1024 are 1, modulo 3 */
    adc     r20, ZERO
    mul     r20, THIRD
    add     r0, r1                  /* 85x modulo 255 is 85 (x mod 3) */
    sub     r0, THIRD
    mul     r0, FOUR
    st      Y+, r1
    sub     r18, r1
    lsr     r1                      /* a one is now the carry, and a two is 1 */
    adc     r22, ZERO
    adc     r23, ZERO
    add     r24, r1
    adc     r25, ZERO
    sub     r18, r1                 /* -1 is 3, modulo 4 */
    andi    r18, 3
    lsl     r21
    lsl     r21
    or      r21, r18
.endm

/* uint32_t wattle_ntru_take_trits(u16 *product, const u16 *e, uint8_t *blind_mod4, uint8_t groups)
 *
 * Registers  X  product     Y  trits     Z  e     r23:r22  the ones     r25:r24  the twos
 *            r17:r16  bytes of blind_mod4 left, each made in r21
 * Stack      11 bytes.
 * Cycles     652 a group, and 54. Small: 764 a group.
 */
    .set ZERO, 11
    .set THIRD, 12
    .set FOUR, 13
    .set BLIND, 14

routine wattle_ntru_take_trits
    save    11, 12, 13, 14, 15, 16, 17, 28, 29
    movw    r26, r24
    movw    r28, r24
    movw    r30, r22
    movw    BLIND, r20
    ldi     r22, 85
    ldi     r23, 4
    movw    THIRD, r22
    mul     r18, r23
    movw    r16, r0
    clr     ZERO
    clr     r22
    clr     r23
    movw    r24, r22
1:  .rept 4
#if WATTLE_SMALL
    rcall   take_one
#else
    take_trit
#endif
    .endr
    movw    r0, r30
    movw    r30, BLIND
    st      Z+, r21
    movw    BLIND, r30
    movw    r30, r0
    subi    r16, 1
    sbci    r17, 0
    breq    2f
    rjmp    1b
2:  clr     r1
    restore 11, 12, 13, 14, 15, 16, 17, 28, 29
    ret
#if WATTLE_SMALL
take_one:
    take_trit
    ret
#endif
end_routine wattle_ntru_take_trits

#endif
