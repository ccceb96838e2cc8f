/* Ascon's permutation, with the whole state in registers. Every word is held complemented, which leaves one NOT
 * in the S-box in place of six; the linear layer, a sum of three, keeps that form.
 */
#include "../kernel.inc"
#if WATTLE_RV32
#include "chi_rv32.inc"

#define state    a0
#define constant a1
#define one      a2
#define other    a3
#define sum_low  a4
#define sum_high a5

#define LOW  a6, a7, t0, t1, t2
#define HIGH t3, t4, t5, t6, s0

/* On five halves. 17 instructions. */
.macro substitute x0, x1, x2, x3, x4
    xor     \x0, \x0, \x4
    xor     \x4, \x4, \x3
    xor     \x2, \x2, \x1
    .set .Lbefore, 0b01010
    .set .Lafter, 0b11010           /* word 2 is plain, and the S-box ends by complementing it */
    chi     2, \x0, \x1, \x2, \x3, \x4, one, other
    xor     \x1, \x1, \x0
    xor     \x0, \x0, \x4
    xor     \x3, \x3, \x2
.endm

/* The shares of a rotation right by `distance`, in each half, of one half of a word. */
.macro shares low, high, half, is_high, distance
    .if \distance / 32 == \is_high
    srli    \low, \half, \distance % 32
    slli    \high, \half, 32 - \distance % 32
    .else
    slli    \low, \half, 32 - \distance % 32
    srli    \high, \half, \distance % 32
    .endif
.endm

.macro add_shares low, high, half, is_high, distance
    shares  one, other, \half, \is_high, \distance
    xor     \low, \low, one
    xor     \high, \high, other
.endm

/* The linear layer on a word. 16 instructions. */
.macro diffuse low, high, first, second
    shares  sum_low, sum_high, \low, 0, \first
    add_shares sum_low, sum_high, \low, 0, \second
    add_shares sum_low, sum_high, \high, 1, \first
    add_shares \low, \high, \high, 1, \second
    xor     \low, \low, sum_low
    xor     \high, \high, sum_high
.endm

.macro round l0, l1, l2, l3, l4, h0, h1, h2, h3, h4
    xor     \l2, \l2, constant
    substitute \l0, \l1, \l2, \l3, \l4
    substitute \h0, \h1, \h2, \h3, \h4
    diffuse \l0, \h0, 19, 28
    diffuse \l1, \h1, 61, 39
    diffuse \l2, \h2, 1, 6
    diffuse \l3, \h3, 10, 17
    diffuse \l4, \h4, 7, 41
.endm

/* Apply `operation`, lw or sw, to five halves. */
.macro halves operation, at, registers:vararg
    .set .Lat, \at
    .irp register, \registers
    \operation \register, .Lat(state)
    .set .Lat, .Lat + 8
    .endr
.endm

.macro complement_all
    .irp register, LOW, HIGH
    not     \register, \register
    .endr
.endm

/* void wattle_ascon_permute(wattle_ascon_state *state, uint8_t rounds)
 *
 * Does       the last `rounds` rounds, from 1 to 12. Their constants fall by 15, to 0x4b.
 * Secret     the state.
 * Stack      16 bytes, none of them secret.
 * Cost       48 + 118 a round.
 */
routine wattle_ascon_permute
    addi    sp, sp, -16
    on_stack sw, 0, s0
    li      one, 15
    mul     constant, constant, one
    addi    constant, constant, 0x3c
    halves  lw, 0, LOW
    halves  lw, 4, HIGH
    complement_all

1:  round   LOW, HIGH
    addi    constant, constant, -15
    li      one, 0x3c
    bne     constant, one, 1b

    complement_all
    halves  sw, 0, LOW
    halves  sw, 4, HIGH
    on_stack lw, 0, s0
    addi    sp, sp, 16
    ret
end_routine wattle_ascon_permute
#endif
