/* The kernels of Streamlined NTRU Prime. sntrup_kernels.h and sntrup_codec.h say what each does.
 * A 16-bit value is named by the number of its even register. */
#include "../kernel.inc"
#if WATTLE_AVR

#define X_ 26
#define Y_ 28
#define Z_ 30

#define ZERO_ROW (40 * 16) /* the offset of the middle one of the table's 81 rows */

/* a += b if the carry is set. Clobbers r0 and r1. 6 cycles. */
.macro add_if_carry a, b
    sbc     r0, r0
    sbc     r1, r1
    and     r0, \b
    and     r1, \b + 1
    add16   \a, 0
.endm

/* void wattle_sntrup_tabulate(sntrup_row *table, const wattle_u16 *block, uint16_t q)
 *
 * Does       grows the table outwards from its zero row. Coefficient k of each group, added to the rows so
 *            far, gives as many rows above them, and their negatives give those below.
 * Secret     the block.
 * Registers  r2-r17   q less coefficient k, for each group    r21:r20  q    r25:r24  an entry
 *            Z        the row read    Y, X  the rows written, upwards and downwards
 *            r23:r22  walks the block    r19  3^k    r18  rows left
 * Stack      20 bytes.
 * Cycles     about 8,100: 23 for an entry and its negative.
 */
routine wattle_sntrup_tabulate
    save_kept
    addi16  24, ZERO_ROW
    movw    X_, r24
    movw    Y_, r24
    .rept 16
    st      Y+, r1
    .endr
    ldi     r19, 1
1:  movw    Z_, r22
    .irp group, 0, 1, 2, 3, 4, 5, 6, 7
    load16  0, Z, (8 * \group)
    movw    2 + 2 * \group, r20
    sub16   (2 + 2 * \group), 0
    .endr
    addi16  22, 2
    movw    Z_, X_
    mov     r18, r19
2:  .irp group, 7, 6, 5, 4, 3, 2, 1, 0
    load16  24, Z, (2 * \group)
    sub16   24, (2 + 2 * \group)
    add_if_carry 24, 20
    store16 24, Y, (2 * \group)
    movw    r0, r20
    sub16   0, 24
    st      -X, r1
    st      -X, r0
    .endr
    adiw    Z_, 16
    adiw    Y_, 16
    repeat_from 2b, r18
    mov     r18, r19
    add     r19, r18
    add     r19, r18
    cpi     r19, 81
    breq    4f
    rjmp    1b
4:  clr     r1
    restore_kept
    ret
end_routine wattle_sntrup_tabulate

/* 6 cycles. */
.macro add_entry sum, group
    load16  0, Z, (2 * \group)
    add16   \sum, 0
.endm

/* Add a complete sum to the next one in memory, and store that eight places up. 16 cycles. */
.macro retire sum
    ld      r1, -Y
    ld      r0, -Y
    add16   \sum, 0
    add_if_carry \sum, 16
    store16 \sum, Y, 16
.endm

/* Add one row to the seven sums under way, oldest first. The oldest is then complete, and its registers
 * start a new one. 69 cycles. */
.macro sweep_step oldest, b, c, d, e, f, g
    ld      r0, -X
    mul     r0, r22
    movw    Z_, r0
    add16   Z_, 18
    add_entry \oldest, 7
    retire  \oldest
    add_entry \b, 6
    add_entry \c, 5
    add_entry \d, 4
    add_entry \e, 3
    add_entry \f, 2
    add_entry \g, 1
    load16  \oldest, Z, 0
.endm

/* void wattle_sntrup_sweep(sntrup_sum *sums, const uint8_t *patterns, uint16_t steps, const void *table,
 *                          uint16_t wrap)
 *
 * Needs      steps a multiple of 7, and at least 14.
 * Secret     sums, patterns and the table. Patterns index the table, which is in RAM.
 * Registers  r2-r15  seven sums    r17:r16  wrap    r19:r18  table    r25:r24  steps left    r22  16
 *            X       walks the patterns    Y  walks the sums    Z  a row
 * Stack      16 bytes.
 * Cycles     488 for 7 steps, less 290.
 */
routine wattle_sntrup_sweep
    save    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 28, 29
    movw    X_, r22
    add16   X_, 20
    movw    Y_, r24
    add16   Y_, 20
    add16   Y_, 20
    movw    r24, r20
    sbiw    r24, 7
    ldi     r22, 16
    clr     r0
    .irp sum, 2, 4, 6, 8, 10, 12, 14
    movw    \sum, r0
    .endr
1:  sweep_step 2, 4, 6, 8, 10, 12, 14
    sweep_step 4, 6, 8, 10, 12, 14, 2
    sweep_step 6, 8, 10, 12, 14, 2, 4
    sweep_step 8, 10, 12, 14, 2, 4, 6
    sweep_step 10, 12, 14, 2, 4, 6, 8
    sweep_step 12, 14, 2, 4, 6, 8, 10
    sweep_step 14, 2, 4, 6, 8, 10, 12
    sbiw    r24, 7
    breq    2f
    rjmp    1b
2:  .irp sum, 2, 4, 6, 8, 10, 12, 14    /* the seven zero patterns */
    retire  \sum
    .endr
    clr     r1
    restore 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 28, 29
    ret
end_routine wattle_sntrup_sweep

/* Add the next two bytes at `pointer` to eight coefficients modulo 3. The sum's `nonzero` bits end in the
 * register of the `negative` ones, and the other way round. 10 cycles. */
.macro add_trits nonzero, negative, pointer
    ld      r22, \pointer+
    ld      r23, \pointer+
    eor     \nonzero, r23
    eor     r22, \negative
    eor     \negative, \nonzero
    eor     r23, r22
    and     \nonzero, r22
    or      \negative, r23
.endm

/* 28 cycles. */
.macro add_two_words
    load16  24, Y, 0
    add_trits r24, r25, X
    add_trits r25, r24, Z
    st      Y+, r24
    st      Y+, r25
.endm

/* void wattle_sntrup_add_rows(sntrup_trits *sum, const sntrup_trits *a, const sntrup_trits *b, uint8_t count)
 *
 * Secret     the coefficients, and the addresses a and b.
 * Registers  Y  walks sum    X  walks a    Z  walks b    r18  the count    r21:r20  the caller's Y
 * Stack      none.
 * Cycles     59 for two words, and about 12.
 */
routine wattle_sntrup_add_rows
    movw    Z_, r20
    movw    X_, r22
    movw    r20, Y_
    movw    Y_, r24
    inc     r18
    lsr     r18
    brcc    2f                          /* an odd count */
1:  add_two_words
2:  add_two_words
    dec     r18
    brne    1b
    movw    Y_, r20
    ret
end_routine wattle_sntrup_add_rows

/* void wattle_sntrup_deal(sntrup_node *nodes, wattle_u16 *tails, uint16_t first, uint16_t count, uint8_t bit)
 *
 * Needs      count >= 1; digits of 4 bits.
 * Secret     the words and the links, which index RAM.
 * Registers  r19:r18  nodes    r23:r22  tails    r21:r20  a link    r25:r24  nodes left
 *            Y        from a link to its digit's byte               r16      bit
 * Stack      2 bytes.
 * Cycles     36 a node.
 */
routine wattle_sntrup_deal
    save    28, 29
    movw    Y_, r24
    movw    r24, r18
    movw    r18, Y_
    mov     r0, r16
    .rept 3
    lsr     r0
    .endr
    add     Y_, r0
    adc     Y_ + 1, r1
1:  movw    Z_, r20
    add16   Z_, Y_
    ldd     Z_, Z + 2
    sbrc    r16, 2
    swap    Z_
    andi    Z_, 15
    lsl     Z_
    clr     Z_ + 1
    add16   Z_, 22                      /* Z = its bucket's tail */
    load16  X_, Z, 0
    store16 20, Z, 0
    add16   X_, 18
    st      X+, r20
    st      X, r21
    movw    Z_, r20
    add16   Z_, 18
    load16  20, Z, 0
    sbiw    r24, 1
    brne    1b
    restore 28, 29
    ret
end_routine wattle_sntrup_deal

/* Offsets in sntrup_divstep. */
#define SWAP            0
#define X_FACTOR        2
#define Q               6
#define MINUS_Q_INVERSE 8

/* r22:r21:r20 += a * b, at byte `place`. 5 or 4 cycles. */
.macro add_product24 a, b, place
    mul     \a, \b
    add16   (20 + \place), 0
    .if \place == 0
    adc     r22, r17
    .endif
.endm

/* The loop, for x at Y + offset. 58 cycles a coefficient. */
.macro eliminate_all offset
1:  load16  18, Y, \offset
    ld      r20, Z+
    ld      r21, Z+
    movw    r0, r20
    .irp byte, 0, 1
    eor     \byte, 18 + \byte
    and     \byte, r9
    eor     \byte, 18 + \byte
    st      Y+, \byte
    .endr
    clr     r22
    add_product24 r18, r10, 0
    add_product24 r18, r11, 1
    add_product24 r19, r12, 0
    add_product24 r19, r13, 1
    mul     r20, r23                    /* the multiple of q that clears the low byte */
    mov     r18, r0
    add_product24 r18, r14, 0
    add_product24 r18, r15, 1
    st      X+, r21
    st      X+, r22
    sbiw    r24, 1
    brne    1b
.endm

/* void wattle_sntrup_eliminate(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x, const wattle_u16 *y,
 *                              uint16_t count, const sntrup_divstep *step)
 *
 * Does       multiplies each byte of x by its own factor, so that a Montgomery step of one byte suffices:
 *            y_out < (3 + 255 + 92 + 255) q / 256.
 * Needs      y_factor = 1.
 * Secret     the coefficients, the swap and the factor.
 * Registers  r11:r10  the factor    r13:r12  256 times that    r15:r14  q    r23  -1/q modulo 256
 *            r9  the swap    r17  zero    r19:r18  x[i]    r22:r21:r20  the sum    r25:r24  the count
 *            Y   walks x and x_out    Z  walks y    X  walks y_out
 * Stack      10 bytes.
 * Cycles     58 a coefficient, and about 170.
 */
routine wattle_sntrup_eliminate
    save    9, 10, 11, 12, 13, 14, 15, 17, 28, 29
    movw    Y_, r24
    movw    X_, r22
    movw    Z_, r14
    ldd     r9, Z + SWAP
    load16  10, Z, X_FACTOR
    load16  14, Z, Q
    ldd     r23, Z + MINUS_Q_INVERSE
    movw    Z_, r18
    movw    r24, r16
    movw    r12, r10
    ldi     r17, 8
1:  add16   12, 12
    sub16   12, 14
    add_if_carry 12, 14
    dec     r17
    brne    1b
    cp      r20, Y_
    brne    2f
    eliminate_all 0
    rjmp    3f
2:  eliminate_all 2
3:  clr     r1
    restore 9, 10, 11, 12, 13, 14, 15, 17, 28, 29
    ret
end_routine wattle_sntrup_eliminate

/* Offsets in sntrup_level. */
#define RECIPROCAL 0
#define BOUND      6
#define LAST_BOUND 8
#define BYTES      12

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
 * Stack      16 bytes.
 * Cycles     about 110 a pair, and 110.
 */
routine wattle_sntrup_split
    save    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 28, 29
    movw    Z_, r18
    load16  reciprocal, Z, RECIPROCAL
    load16  (reciprocal + 2), Z, (RECIPROCAL + 2)
    load16  bound, Z, BOUND
    load16  odd_bound, Z, LAST_BOUND
    ldd     bytes, Z + BYTES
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
6:  clr     r1
    restore 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 28, 29
    ret
end_routine wattle_sntrup_split

#endif
