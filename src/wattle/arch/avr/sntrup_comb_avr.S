/* The kernels of Streamlined NTRU Prime's product modulo q. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "sntrup_avr.inc"

/* void wattle_sntrup_make_patterns(uint8_t *patterns, uint16_t steps, const uint8_t *small, uint16_t p)
 *
 * Does       makes each pattern from the one before, with a digit entering and another leaving.
 * Secret     the small polynomial.
 * Registers  X  walks it    r21:r20  its byte's number    r19:r18  that of its last    r16  that byte
 *            Y  walks lane 0    Z  crosses the lanes    r23:r22  steps    r25:r24  steps left
 *            r2-r5  81 times the digits that leave next    r6  81    r7  the pattern    r17  a digit
 * Stack      10 bytes.
 * Cycles     78 a step, and 55.
 */
routine wattle_sntrup_make_patterns
    save    2, 3, 4, 5, 6, 7, 16, 17, 28, 29
    movw    Y_, r24
    movw    X_, r20
    movw    r24, r22
    shift_right 2, r19, r18
    ldi     r20, lo8(-7)
    ldi     r21, hi8(-7)
    ldi     r16, 81
    ldi     r17, 81
    movw    r2, r16
    movw    r4, r16
    ldi     r17, ZERO_ROW / ROW
    movw    r6, r16
1:  ldi     r16, 0x55                   /* four zeros, before the polynomial and after it */
    cp      r18, r20
    cpc     r19, r21
    brlo    2f
    ld      r16, X+
    brne    2f
    andi    r16, 0x03
    ori     r16, 0x54
2:  movw    Z_, Y_
    .irp leaving, r2, r3, r4, r5
    mov     r0, r7
    add     r7, r0
    add     r7, r0
    sub     r7, \leaving
    mov     r17, r16
    andi    r17, 3
    add     r7, r17
    st      Z, r7
    mul     r17, r6
    mov     \leaving, r0
    .ifnc \leaving, r5
    lsr     r16
    lsr     r16
    add16   Z_, 22
    .endif
    .endr
    adiw    Y_, 1
    addi16  20, 1
    sbiw    r24, 1
    breq    3f
    rjmp    1b
3:  clr     r1
    restore 2, 3, 4, 5, 6, 7, 16, 17, 28, 29
    ret
end_routine wattle_sntrup_make_patterns

/* A term is q less its coefficient, so that subtracting it borrows unless the sum reaches q. */
.macro take_modulo_q term
    movw    \term, r20
    sub16   \term, 0
.endm

.macro extend_modulo_q term, at
    load16  24, Z, \at
    sub16   24, \term
    add_if_carry 24, 20
.endm

.macro negate_modulo_q
    movw    r0, r20
    sub16   0, 24
.endm

/* void wattle_sntrup_tabulate(sntrup_row *table, const wattle_u16 *block, uint16_t q)
 *
 * Secret     the block.
 * Registers  as grow_table says, and r21:r20  q
 * Stack      18 bytes.
 * Cycles     about 8,100: 23 for an entry and its negative. In the small build about 11,000.
 */
routine wattle_sntrup_tabulate
    grow_table take_modulo_q, extend_modulo_q, negate_modulo_q
end_routine wattle_sntrup_tabulate

/* Add a complete sum to the next one in memory, and store that eight places up. 16 cycles. */
.macro retire sum
    ld      r1, -Y
    ld      r0, -Y
    add16   \sum, 0
    add_if_carry \sum, 16
    store16 \sum, Y, 16
.endm

/* Add one row to the seven sums under way, oldest first. Each addition moves a sum on by one pair of
 * registers, and the oldest is complete. 69 cycles. */
.macro add_row
    ld      r0, -X
    select_row
    load16  20, Z, (2 * 7)
    add16   20, 2
    retire  20
    .irp group, 6, 5, 4, 3, 2, 1
    load16  (14 - 2 * \group), Z, (2 * \group)
    add16   (14 - 2 * \group), (16 - 2 * \group)
    .endr
    load16  14, Z, 0
.endm

/* void wattle_sntrup_add_rows(sntrup_sum *sums, const uint8_t *patterns, uint16_t steps, const void *table,
 *                             uint16_t wrap)
 *
 * Needs      steps a multiple of 4, and at least 8.
 * Secret     sums, patterns and the table. Patterns index the table, which is in RAM.
 * Registers  r2-r15  seven sums    r17:r16  wrap    r19:r18  table    r21:r20  a complete sum    r22  16
 *            r25:r24  steps or turns left    X  walks the patterns    Y  walks the sums    Z  a row
 * Stack      18 bytes.
 * Cycles     70 a step, less 280. In the small build 73 a step, and 85.
 */
routine wattle_sntrup_add_rows
    begin_rows
    add16   X_, 20
    add16   Y_, 20
    add16   Y_, 20
    movw    r24, r20
#if WATTLE_SMALL
1:  add_row
    sbiw    r24, 1
    brne    1b
#else
    shift_right 2, r25, r24             /* all but seven steps: one, and then turns of four */
    dec     r24
    rjmp    2f
1:  add_row
    add_row
    add_row
2:  add_row
    repeat_from 1b, r24
    .irp sum, 2, 4, 6, 8, 10, 12, 14    /* the seven zero patterns */
    retire  \sum
    .endr
#endif
    leave_kernel
end_routine wattle_sntrup_add_rows

/* x -= a multiple of q, leaving less than 9q / 8. `reciprocal` holds floor(2^20 / q), and `quotient` is a
 * spare register from r16 up. 12 cycles. */
.macro shrink x, q, reciprocal, quotient
    mul     \x + 1, \reciprocal
    mov     \quotient, r1
    swap    \quotient
    andi    \quotient, 15
    mul     \quotient, \q
    sub16   \x, 0
    mul     \quotient, \q + 1
    sub     \x + 1, r0
.endm

/* Add r25:r24 to the sum at Y. 16 cycles. */
.macro add_to_sum
    load16  0, Y, 0
    add16   24, 0
    add_if_carry 24, 18
    store16 24, Y, 0
.endm

/* void wattle_sntrup_fold(sntrup_sum *sums, uint16_t stride, uint16_t p, const sntrup_modulus *modulus)
 *
 * Secret     the sums.
 * Registers  Y  the sum at k    r15:r14  from there to the sum at p - 1 + k    X  that sum
 *            r25:r24  the one above it    r23:r22  the bytes of a lane    r17  k
 *            r21:r20  q    r19:r18  wrap    r16  the reciprocal
 * Stack      6 bytes.
 * Cycles     about 1,600: 46 a sum.
 */
routine wattle_sntrup_fold
    save    14, 15, 16, 17, 28, 29
    movw    Y_, r24
    adiw    Y_, 2 * (8 + 8)             /* past the zeros, to k = 32 */
    add16   22, 22
    movw    r14, r20
    shift_right 1, r15, r14             /* 2 (p / 4), as p is 1 modulo 4 */
    movw    Z_, r18
    load16  20, Z, SNTRUP_AT_MODULUS_Q
    ldd     r16, Z + SNTRUP_AT_MODULUS_RECIPROCAL + 1
    load16  18, Z, SNTRUP_AT_MODULUS_WRAP
    clr     r24
    clr     r25
    ldi     r17, 32
1:  movw    Z_, Y_
    add16   Z_, 14
    load16  X_, Z, 0
    shrink  X_, 20, r16, r30
    add16   24, X_
    add_to_sum
    movw    r24, X_
    sub16   Y_, 22
    mov     r30, r17
    andi    r30, 3
    brne    2f
    .rept 4                             /* from lane 0 to lane 3, one place down */
    add16   Y_, 22
    .endr
    sbiw    Y_, 2
2:  dec     r17
    brne    1b
    add_to_sum
    clr     r1
    restore 14, 15, 16, 17, 28, 29
    ret
end_routine wattle_sntrup_fold

/* void wattle_sntrup_reduce_lane(wattle_u16 *values, const sntrup_sum *sums, uint16_t count,
 *                                const sntrup_modulus *modulus)
 *
 * Secret     the sums.
 * Registers  X  walks the sums    Z  walks the values    r25:r24  the count    r19:r18  a sum
 *            r21:r20  q    r17:r16  (q + 1) / 2    r23  the reciprocal
 * Stack      2 bytes.
 * Cycles     34 a sum, and 26.
 */
routine wattle_sntrup_reduce_lane
    save    16, 17
    movw    X_, r22
    movw    Z_, r18
    movw    r18, r20
    load16  20, Z, SNTRUP_AT_MODULUS_Q
    ldd     r23, Z + SNTRUP_AT_MODULUS_RECIPROCAL + 1
    movw    Z_, r24
    movw    r24, r18
    movw    r16, r20
    addi16  16, 1
    shift_right 1, r17, r16
1:  ld      r18, X+
    ld      r19, X+
    shrink  18, 20, r23, r22
    sub16   18, 16
    add_if_carry 18, 20
    store16 18, Z, 0
    adiw    Z_, 2 * 4
    sbiw    r24, 1
    brne    1b
    clr     r1
    restore 16, 17
    ret
end_routine wattle_sntrup_reduce_lane

#endif
