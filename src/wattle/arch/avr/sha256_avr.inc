/* SHA-256's functions of one word, for both AVR kernels. Rotations by whole bytes are renamings, so only a
 * rotation's remainder modulo 8 costs time. */
#include "word32_avr.inc"

    .set VAR_A, 2                               /* the rounds' words; the schedule reuses some */
    .set VAR_E, 6
    .set SUM, 10
    .set TEMP0, 14
    .set TEMP1, 18
    .set THIRTY_TWO, 22
    .set ZERO, 23

/* to = Sigma1(x) rotated left by a byte; destroys x. With y = x <<< 2, the three terms are y >>> 8, y <<< 5
 * and (x >>> 16) <<< 5, so the last two share one rotation, by MUL. 32 cycles. */
.macro big_sigma1 to, x
    word_copy \to, \x
    word_rol1 \to
    word_rol1 \to
    word_op eor, \x, \to, 2
    .irp i, 0, 1, 2, 3
    mul     \x + ((\i + 1) & 3), THIRTY_TWO
    eor     \to + \i, r0
    eor     \to + ((\i + 1) & 3), r1
    .endr
.endm

/* x = Sigma0(x) = x >>> 2 ^ ((x <<< 1 ^ x >>> 8) <<< 2) >>> 16. 36 cycles. */
.macro big_sigma0 x, temp
    word_copy \temp, \x
    word_rol1 \temp
    word_op eor, \temp, \x, 1
    word_rol1 \temp
    word_rol1 \temp
    word_ror \x, 2
    word_op eor, \x, \temp, 2
.endm

/* x >>= 1. With `spill`, r0 catches the bit that falls out. */
.macro halve x, spill=1
    shift_right 1, (\x + 3), (\x + 2), (\x + 1), \x
    .if \spill
    ror     r0
    .endif
.endm

/* to += sigma0(x) = x >>> 7 ^ x >>> 18 ^ x >> 3, built a byte to the left in TEMP0. 37 cycles. */
.macro add_sigma0 to, x
    word_copy TEMP0, \x
    word_rol1 TEMP0
    word_copy TEMP1, \x
    clr     r0
    halve TEMP1
    halve TEMP1
    word_op eor, TEMP0, TEMP1, 1
    eor     TEMP0 + 2, r0
    halve TEMP1, 0
    word_op eor, TEMP0, TEMP1, 3
    word_add \to, TEMP0, 1
.endm

/* to += sigma1(x) = x >>> 17 ^ x >> 10 ^ x >>> 19, built two bytes to the left; destroys x. 31 cycles. */
.macro add_sigma1 to, x
    clr     r0
    halve \x
    word_copy TEMP0, \x
    eor     TEMP0 + 3, r0
    halve \x
    eor     TEMP0 + 2, \x + 1
    eor     TEMP0 + 3, \x + 2
    eor     TEMP0, \x + 3
    halve \x
    word_op eor, TEMP0, \x
    eor     TEMP0 + 3, r0
    word_add \to, TEMP0, 2
.endm

.macro point_into_frame pointer, offset
    movw    \pointer, r28
    addi16  \pointer, \offset
.endm

.macro point_at_constant t
    ldi     r30, lo8(wattle_sha256_k + 4 * \t)
    ldi     r31, hi8(wattle_sha256_k + 4 * \t)
.endm
