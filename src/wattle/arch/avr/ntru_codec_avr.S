/* Bytes, trits and coefficients. ntru_codec.h has the contracts. Only counts steer branches and addresses.
 * MUL is the barrel shifter here: a byte times 2^k leaves its top k bits in r1 and the rest, moved up, in r0.
 */
#include "../kernel.inc"
#if WATTLE_AVR

/* Store the coefficient that ends with the top k bits of the next byte, from r18, the byte before. */
.macro unpack_one k
    ldi     r21, 1 << \k
    .if \k <= 2                     /* it spans three bytes */
    mul     r18, r21
    mov     r19, r0
    ld      r18, X+
    .endif
    mul     r18, r21
    movw    r22, r0
    .if \k <= 2
    or      r23, r19
    .endif
    ld      r18, X+
    mul     r18, r21
    or      r22, r1
    andi    r23, 7
    st      Z+, r22
    st      Z+, r23
.endm

/* void wattle_ntru_unpack(u16 *poly, const uint8_t *bytes, uint8_t groups)
 *
 * Stack      none.
 * Cycles     121 a group, and 6.
 */
routine wattle_ntru_unpack
    movw    r30, r24
    movw    r26, r22
1:  ld      r18, X+
    .irp k, 3, 6, 1, 4, 7, 2, 5
    unpack_one \k
    .endr
    ld      r0, X+
    andi    r18, 7
    st      Z+, r0
    st      Z+, r18
    repeat_from 1b, r20
    clr     r1
    ret
end_routine wattle_ntru_unpack

/* Append the next coefficient to r18, the byte in progress, leaving its last k bits on top of a new one. */
.macro pack_one k
    ld      r22, X+
    ld      r23, X+
    andi    r23, 7
    ldi     r21, 256 >> \k
    mul     r23, r21
    .if \k <= 2                     /* it spans three bytes */
    or      r18, r1
    st      Z+, r18
    mov     r18, r0
    .else
    or      r18, r0
    .endif
    mul     r22, r21
    or      r18, r1
    st      Z+, r18
    mov     r18, r0
.endm

/* void wattle_ntru_pack(uint8_t *bytes, const u16 *poly, uint8_t groups)
 *
 * Stack      none.
 * Cycles     127 a group, and 6.
 */
routine wattle_ntru_pack
    movw    r30, r24
    movw    r26, r22
1:  clr     r18
    .irp k, 3, 6, 1, 4, 7, 2, 5
    pack_one \k
    .endr
    ld      r22, X+
    ld      r23, X+
    andi    r23, 7
    or      r18, r23
    st      Z+, r18
    st      Z+, r22
    repeat_from 1b, r20
    clr     r1
    ret
end_routine wattle_ntru_pack

/* out = the coefficients at Z + at, modulo 4, as one nibble. Clobbers r21. */
.macro nibble_mod4 out, at
    ldd     \out, Z+\at
    ldd     r21, Z+\at+2
    andi    \out, 3
    andi    r21, 3
    lsl     \out
    lsl     \out
    or      \out, r21
.endm

/* void wattle_ntru_pack_mod4(uint8_t *bytes, const u16 *poly, uint8_t count)
 *
 * Stack      none.
 * Cycles     27 a byte, and 5.
 */
routine wattle_ntru_pack_mod4
    movw    r26, r24
    movw    r30, r22
1:  nibble_mod4 r18, 0
    nibble_mod4 r19, 4
    swap    r18
    or      r18, r19
    st      X+, r18
    adiw    r30, 8
    dec     r20
    brne    1b
    ret
end_routine wattle_ntru_pack_mod4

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
 * Cycles     40 a byte, and 8.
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

/* *Z++ = (*Z + r1) mod 3: a sum of 3 or more gains one and loses bit 2. */
.macro add_trit
    ld      r21, Z
    add     r21, r1
    cpi     r21, 3
    sbci    r21, -1
    andi    r21, 3
    st      Z+, r21
.endm

/* Add the pair for the next three bits of r18. If it has only `have` of them, the rest start a new byte.
 * 86v / 256 is v / 3 with v mod 3 in thirds as its fraction. */
.macro add_pair have=3
    mul     r18, r22
    movw    r18, r0
    .if \have < 3
    ld      r18, X+
    ldi     r21, 8 >> \have
    mul     r18, r21
    mov     r18, r0
    or      r19, r1
    .endif
    mul     r19, r23
    add_trit
    mul     r0, r24
    add_trit
.endm

/* void wattle_ntru_add_message(uint8_t *trits, const uint8_t *message, uint8_t groups)
 *
 * Registers  r18  the bits to come, on top     r19  v     r22, r23, r24  8, 86, 3
 * Stack      none.
 * Cycles     204 a group, and 9.
 */
routine wattle_ntru_add_message
    movw    r30, r24
    movw    r26, r22
    ldi     r22, 8
    ldi     r23, 86
    ldi     r24, 3
1:  ld      r18, X+
    .irp have, 3, 3, 2, 3, 3, 1, 3, 3
    add_pair \have
    .endr
    repeat_from 1b, r20
    clr     r1
    ret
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

/* uint16_t wattle_ntru_add_trits(u16 *poly, const uint8_t *trits, uint8_t count)
 *
 * Registers  r24  the sum of the trits, modulo 256     r25  the twos
 * Stack      none.
 * Cycles     20 a coefficient, and 9.
 */
routine wattle_ntru_add_trits
    movw    r30, r24
    movw    r26, r22
    clr     r24
    clr     r25
1:  ld      r21, X+
    ld      r18, Z
    ldd     r19, Z+1
    add     r24, r21
    lsr     r21                     /* a one is now the carry, and a two is 1 */
    adc     r18, r1
    adc     r19, r1
    sub     r18, r21
    sbc     r19, r1
    add     r25, r21
    st      Z+, r18
    st      Z+, r19
    dec     r20
    brne    1b
    sub     r24, r25
    sub     r24, r25
    ret
end_routine wattle_ntru_add_trits

/* void wattle_ntru_take_trits(u16 *product, u16 *e, uint16_t count)
 *
 * Registers  X  product     Y  trits     Z  e     r23:r22  e[i]     r19:r18  the sum     r16, r17  171, zero
 * Stack      4 bytes.
 * Cycles     40 a coefficient, and 26.
 */
routine wattle_ntru_take_trits
    save    16, 17, 28, 29
    movw    r26, r24
    movw    r28, r24
    movw    r30, r22
    movw    r24, r20
    ldi     r16, 171
    clr     r17
1:  ld      r20, X+
    ld      r21, X+
    ld      r22, Z
    ldd     r23, Z+1
    movw    r18, r22
    .rept 3
    add     r18, r20
    adc     r19, r21
    .endr
    subi    r19, -4                 /* the centred value plus 1024 */
    andi    r19, 7
    subi    r19, -2                 /* 256 = 1 and -1024 = 2, modulo 3 */
    add     r18, r19
    adc     r18, r17
    mul     r18, r16
    lsr     r1
    remainder r18
    st      Y+, r18
    lsr     r18
    sbc     r22, r17
    sbc     r23, r17
    add     r22, r18
    adc     r23, r17
    st      Z+, r22
    st      Z+, r23
    sbiw    r24, 1
    brne    1b
    clr     r1
    restore 16, 17, 28, 29
    ret
end_routine wattle_ntru_take_trits

#endif
