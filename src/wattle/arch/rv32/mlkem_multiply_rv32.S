/* ML-KEM's products, taken as the streamed factor arrives. mlkem_poly.h has the contracts. */
#include "../kernel.inc"
#if WATTLE_RV32
#include "../../mlkem/mlkem_offsets.h"

#define Q         3329
#define Q_INVERSE (0x10000 + 2 - Q) /* modulo 2^16 */

#define product   a0
#define b         a1
#define stream    a2
#define end       a3
#define limit     a4
#define one       a5
#define other     s0
#define b0        s1
#define b1        s2
#define first     a6
#define second    a7
#define pending   t0
#define sum       t1
#define sum_end   t2
#define zeta      t3
#define q         t4
#define q_inverse t5
#define b1_zeta   t6

/* The two 12-bit fields at a pointer, which moves on. 10 instructions. */
.macro take_fields low, high, from
    lbu     \low, (\from)
    lbu     one, 1(\from)
    lbu     \high, 2(\from)
    addi    \from, \from, 3
    andi    other, one, 15
    slli    other, other, 8
    or      \low, \low, other
    srli    one, one, 4
    slli    \high, \high, 4
    or      \high, \high, one
.endm

/* Add (x0 y0 + x1 y1) / 2^16 to a coefficient, by Montgomery's method. It moves by less than q. */
.macro accumulate at, x0, y0, x1, y1
    mul     one, \x0, \y0
    mul     other, \x1, \y1
    add     one, one, other
    mul     other, one, q_inverse
    mulhu   other, other, q
    srli    one, one, 16
    sub     one, one, other
    lh      other, \at(sum)
    add     one, one, other
    sh      one, \at(sum)
.endm

/* Add (a0 + a1 x) times b's next pair to the sum's. b1 zeta is reduced as in ntt_rv32.S. 37 instructions. */
.macro multiply_pair low, high
    take_fields b0, b1, b
    lw      one, (zeta)
    addi    one, one, 1
    mul     one, one, b1
    mulhu   b1_zeta, one, q
    accumulate 0, \low, b0, \high, b1_zeta
    accumulate 2, \low, b1, \high, b0
    addi    zeta, zeta, 4
    addi    sum, sum, 4
.endm

/* void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream, size_t len,
 *                            uint16_t limit)
 *
 * Does       as mlkem_poly.h says. The place in the code tells whether a field is pending.
 * Secret     b and the sum. The stream steers branches, unless the limit accepts every field.
 * Stack      16 bytes, none of them secret.
 * Cost       about 30, 13 for three bytes, and 37 for a pair.
 */
routine wattle_mlkem_multiply
    addi    sp, sp, -16
    on_stack sw, 0, s0, s1, s2
    add     end, stream, end
    li      q, Q
    li      q_inverse, Q_INVERSE << 16
    lhu     one, MLKEM_AT_COUNT(product)
    lhu     pending, MLKEM_AT_PENDING(product)
    andi    other, one, -2
    slli    other, other, 1
    lla     zeta, wattle_ntt3329_moduli
    add     zeta, zeta, other
    addi    sum, product, MLKEM_AT_SUM
    addi    sum_end, sum, 512
    add     sum, sum, other
    andi    one, one, 1
    beqz    one, .Leven

.Lodd:
    beq     stream, end, .Lend_odd
    take_fields first, second, stream
    bgeu    first, limit, .Lodd_second
    multiply_pair pending, first
    beq     sum, sum_end, .Lend_even
.Leven_second:
    mv      pending, second
    bltu    second, limit, .Lodd
.Leven:
    beq     stream, end, .Lend_even
    take_fields pending, second, stream
    bgeu    pending, limit, .Leven_second
.Lodd_second:
    bgeu    second, limit, .Lodd
    multiply_pair pending, second
    bne     sum, sum_end, .Leven

.Lend_even:
    addi    sum, sum, -2
.Lend_odd:
    sub     one, sum, product
    addi    one, one, 2 - MLKEM_AT_SUM
    srli    one, one, 1
    sh      one, MLKEM_AT_COUNT(product)
    sh      pending, MLKEM_AT_PENDING(product)
    on_stack lw, 0, s0, s1, s2
    addi    sp, sp, 16
    ret
end_routine wattle_mlkem_multiply
#endif
