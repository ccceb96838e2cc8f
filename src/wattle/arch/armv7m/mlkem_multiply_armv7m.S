/* ML-KEM's products, with the DSP instructions. mlkem/mlkem_poly.h has the contracts. Two coefficients share a
 * register, and four pairs fill three words of an encoded polynomial.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM && !WATTLE_SMALL
#include "../../mlkem/mlkem_offsets.h"
#include "armv7m.inc"

#define Q 3329

/* void wattle_mlkem_multiply_<form>(wattle_mlkem_product *product, const uint8_t *b, const void *a, size_t len)
 *
 * Does       adds a b / 2^16 to the sum, four pairs at a time. The forms are `encoded` and `poly`.
 * Secret     both factors and the sum. Only the count and `len` steer branches and addresses.
 * Registers  named below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     23 a pair if a is encoded, or else 20, and 45 a call; more for bytes that are not aligned.
 */
#define sum     r0
#define b_at    r1
#define a_at    r2
#define b_end   r3
#define pair    r4  /* of b, and then of the result */
#define old     r5  /* the pair of the sum */
#define zeta    r6  /* as a fraction; the next pair has its negative */
#define b0      r7  /* words of b, or scratch */
#define b1      r8
#define a0      r9  /* words of a, or scratch */
#define a1      r10
#define zeta_at r11
#define modulus r12 /* q in the low half, and -1/q modulo 2^16 in the high one */
#define lift    lr  /* 2q, which lifts a Plantard product over its error */

/* to = pair `place` of the four in three words. `low` has its first bit, and `high` is the next word. */
.macro decode_pair to, place, low, high
    .if \place == 0
    pkhbt   \to, \low, \low, lsl #4
    .elseif \place == 1
    lsr     \to, \low, #24
    orr     \to, \to, \high, lsl #8
    pkhbt   \to, \to, \high, lsl #12
    .elseif \place == 2
    lsr     \to, \low, #16
    orr     \to, \to, \high, lsl #16
    pkhbt   \to, \to, \to, lsl #4
    .else
    lsr     \to, \low, #4
    pkhtb   \to, \to, \low, asr #8
    .endif
    bic     \to, \to, #0xf000f000
.endm

/* x's high half = x / 2^16 mod q. */
.macro montgomery x, scratch
    smulbt  \scratch, \x, modulus
    smlabb  \x, \scratch, modulus, \x
.endm

/* pair = old + a pair / 2^16, modulo x^2 - zeta (smuad) or x^2 + zeta (smusd). Clobbers a. 11 cycles. */
.macro multiply_pair a, scratch, smuad_or_smusd
    smulwt  \scratch, zeta, pair
    smlabb  \scratch, \scratch, modulus, lift
    pkhbt   \scratch, pair, \scratch
    \smuad_or_smusd \scratch, \a, \scratch
    smuadx  pair, \a, pair
    montgomery \scratch, \a
    montgomery pair, \a
    pkhtb   pair, pair, \scratch, asr #16
    uadd16  pair, pair, old
.endm

/* Pair `place` of four. Each factor's first bit is in its `low` word, and `high` takes the next, if the pair
 * reaches into it. The last result is stored after the loads, where that is free. */
.macro step form, place, b_low, b_high, a_low, a_high
    .if \place == 0
    ldr     \b_low, [b_at], #4
    .elseif \place < 3
    ldr     \b_high, [b_at], #4
    .endif
    .ifc \form, poly
    ldr     a0, [a_at], #4
    .elseif \place == 0
    ldr     \a_low, [a_at], #4
    .elseif \place < 3
    ldr     \a_high, [a_at], #4
    .endif
    .if \place % 2 == 0
    ldr     zeta, [zeta_at], #8
    .endif
    ldr.w   old, [sum, #4]
    str     pair, [sum], #4
    decode_pair pair, \place, \b_low, \b_high
    .ifc \form, poly
    finish_step \place, a0, a1
    .elseif \place == 0
    decode_pair \b_high, \place, \a_low
    finish_step \place, \b_high, \a_high
    .else
    decode_pair \b_low, \place, \a_low, \a_high
    finish_step \place, \b_low, \a_low
    .endif
.endm

.macro finish_step place, a, scratch
    .if \place % 2
    multiply_pair \a, \scratch, smusd
    .else
    multiply_pair \a, \scratch, smuad
    .endif
.endm

.macro product form
    routine wattle_mlkem_multiply_\form
    push.w  {r4-r11, lr}
    ldr.w   zeta_at, =wattle_ntt3329_moduli
    ldr.w   modulus, =((Q - 2) << 16) | Q /* q (q - 2) = (q - 1)^2 - 1, and 256 divides q - 1 */
    ldrh    old, [r0, #MLKEM_AT_COUNT]
    add     zeta_at, zeta_at, old, lsl #1
    movw    pair, #(2 << 16) / 3 + 1
    muls    pair, r3
    lsrs    pair, #16               /* coefficients */
    add     b_end, b_at
    add     pair, old
    strh    pair, [r0, #MLKEM_AT_COUNT]
    add     sum, r0, old, lsl #1    /* the word before the first pair, which is stored again as it is */
    movw    lift, #2 * Q
    ldr     pair, [sum]
    .balign 4
1:  step    \form, 0, b0, b1, a0, a1
    step    \form, 1, b0, b1, a0, a1
    step    \form, 2, b1, b0, a1, a0
    step    \form, 3, b0, b1, a0, a1
    cmp     b_at, b_end
    bne.w   1b
    str     pair, [sum]
    pop     {r4-r11, pc}
    end_routine wattle_mlkem_multiply_\form
.endm

    .if MLKEM_AT_SUM != 4
    .error "the sum no longer starts at the product's second word"
    .endif
    product encoded
    product poly
#endif
