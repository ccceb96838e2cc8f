/* Bytes and coefficients. ntru_codec.h has the contracts. Only counts steer branches and addresses.
 * MUL is the barrel shifter here: a byte times 2^k leaves its top k bits in r1 and the rest, moved up, in r0.
 */
#include "../kernel.inc"
#if WATTLE_AVR

.macro store_coefficient low, high
    st      Z+, \low
    st      Z+, \high
.endm

/* The next coefficient ends with the top k bits of the byte `next`, which follows `last`. `power` holds 2^k.
 * Older bits stay above the coefficient. */
.macro unpack_by_product power, last, next
    mul     \last, \power
    movw    r22, r0
    ld      \next, X+
    mul     \next, \power
    or      r22, r1
    store_coefficient r22, r23
.endm

.macro unpack_by_shifts k, last, next
    .if \k <= 2                     /* a whole byte lies between them */
    ld      r22, X+
    ld      \next, X+
    mov     r0, \next
    shift_left \k, r0, r22, \last
    .else
    ld      \next, X+
    mov     r22, \next
    shift_right (8 - \k), \last, r22
    .endif
    store_coefficient r22, \last
.endm

    .set EIGHT, 21
    .set SIXTEEN, 24
    .set THIRTY_TWO, 25

/* Z = the first argument and X the second, and load the powers of two. */
.macro start_groups
    movw    r30, r24
    movw    r26, r22
    ldi     EIGHT, 8
    ldi     SIXTEEN, 16
    ldi     THIRTY_TWO, 32
.endm

/* void wattle_ntru_unpack(u16 *poly, const uint8_t *bytes, uint8_t groups)
 *
 * Stack      none.
 * Cycles     94 a group, and 9.
 */
routine wattle_ntru_unpack
    start_groups
1:  ld      r18, X+
    unpack_by_product EIGHT, r18, r19
    unpack_by_shifts 6, r19, r18
    unpack_by_shifts 1, r18, r19
    unpack_by_product SIXTEEN, r19, r18
    unpack_by_shifts 7, r18, r19
    unpack_by_shifts 2, r19, r18
    unpack_by_product THIRTY_TWO, r18, r19
    ld      r22, X+
    store_coefficient r22, r19
    dec     r20
    brne    1b
    clr     r1
    ret
end_routine wattle_ntru_unpack

.macro load_coefficient low=r22
    ld      \low, X+
    ld      r23, X+
    andi    r23, 7
.endm

/* Each of these completes the byte in progress with the next coefficient, and leaves that one's last k bits
 * on top of a new byte. The byte goes from r19 to r0, from r0 to r18, and from r18 to r19. */
.macro pack_by_product power        /* 2^(8 - k) */
    load_coefficient
    mul     r23, \power
    or      r19, r0
    mul     r22, \power
    or      r19, r1
    st      Z+, r19
.endm

.macro pack_leftwards k
    load_coefficient r18
    shift_left (8 - \k), r18, r23
    or      r23, r0
    st      Z+, r23
.endm

.macro pack_rightwards k            /* it fills a whole byte too */
    load_coefficient
    clr     r19
    shift_right \k, r23, r22, r19
    or      r23, r18
    st      Z+, r23
    st      Z+, r22
.endm

/* void wattle_ntru_pack(uint8_t *bytes, const u16 *poly, uint8_t groups)
 *
 * Stack      none.
 * Cycles     107 a group, and 9.
 */
routine wattle_ntru_pack
    start_groups
1:  clr     r19
    pack_by_product THIRTY_TWO
    pack_leftwards 6
    pack_rightwards 1
    pack_by_product SIXTEEN
    pack_leftwards 7
    pack_rightwards 2
    pack_by_product EIGHT
    load_coefficient
    or      r23, r0
    st      Z+, r23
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

/* void wattle_ntru_pack_mod4(uint8_t *bytes, const u16 *poly, uint16_t count)
 *
 * Stack      none.
 * Cycles     28 a byte, and 6.
 */
routine wattle_ntru_pack_mod4
    movw    r26, r24
    movw    r30, r22
    movw    r24, r20
1:  nibble_mod4 r18, 0
    nibble_mod4 r19, 4
    swap    r18
    or      r18, r19
    st      X+, r18
    adiw    r30, 8
    sbiw    r24, 1
    brne    1b
    ret
end_routine wattle_ntru_pack_mod4

/* Compare one coefficient of e with poly's, and shift that, modulo 4, into r0. 18 cycles. */
.macro compare_one
    ld      r18, X+
    ld      r19, X+
    ld      r20, Z+
    ld      r21, Z+
    sub16   18, 20
    addi16  18, 1
    or      r22, r18
    or      r23, r19
    andi    r20, 3
    lsl     r0
    lsl     r0
    or      r0, r20
.endm

/* uint8_t wattle_ntru_mismatch(const u16 *e, const u16 *poly, const uint8_t *blind_mod4, uint16_t count)
 *
 * Registers  r23:r22  the OR of every difference plus one     r1  the OR of the differences modulo 4
 * Stack      4 bytes.
 * Cycles     80 a byte of blind_mod4, and 23. Small: 108 a byte.
 */
routine wattle_ntru_mismatch
    save    28, 29
    movw    r26, r24
    movw    r30, r22
    movw    r28, r20
    movw    r24, r18
    clr     r22
    clr     r23
1:  .rept 4
#if WATTLE_SMALL
    rcall   compare_coefficient
#else
    compare_one
#endif
    .endr
    ld      r18, Y+
    eor     r0, r18
    or      r1, r0
    sbiw    r24, 1
    brne    1b
    andi    r22, 0xfc
    andi    r23, 7
    .irp difference, r1, r22, r23
    or      r24, \difference
    .endr
    clr     r1
    restore 28, 29
    ret
#if WATTLE_SMALL
compare_coefficient:
    compare_one
    ret
#endif
end_routine wattle_ntru_mismatch

#endif
