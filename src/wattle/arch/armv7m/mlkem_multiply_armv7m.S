/* ML-KEM's products, with the DSP instructions. mlkem/mlkem_poly.h has the contracts. A pair of coefficients
 * shares a register, and a loop takes the four pairs of twelve encoded bytes. The stated cycles are for bytes
 * that are aligned to 4.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM && !WATTLE_SMALL
#include "../../mlkem/mlkem_offsets.h"
#include "armv7m.inc"

#define Q             3329
#define ENCODED_BYTES 384

/* Added to a Plantard product, this lifts it over its error of at most 1.1 q. */
#define LIFT 0x2000

#define sum     r0
#define a       r4  /* a pair of each factor */
#define b       r5
#define zeta    r6  /* of the pair's modulus, as a fraction */
#define result  r7  /* stored after the next pair's loads, where that is free */
#define zeta_at r10
#define modulus r11 /* q in the low half, and -1/q modulo 2^16 in the high one */
#define fields  r12 /* masks two of them */

.macro load_constants
    ldr.w   zeta_at, =wattle_ntt3329_moduli
    ldr.w   modulus, =((Q - 2) << 16) | Q /* q (q - 2) = (q - 1)^2 - 1, and 256 divides q - 1 */
    mvn     fields, #0xf000f000
.endm

/* Four pairs are read as the words at bytes 0, 2, 6 and 8, so that none lies at an odd address. A pair at an
 * odd `place` is therefore its word's upper three bytes. */
.macro load_pair to, pointer, place
    ldr     \to, [\pointer], #2 + 2 * (\place % 2)
.endm

.macro decode_pair pair, place
    .if \place % 2
    pkhtb   \pair, \pair, \pair, asr #4
    and     \pair, fields, \pair, lsr #4
    .else
    pkhbt   \pair, \pair, \pair, lsl #4
    and     \pair, fields, \pair
    .endif
.endm

/* x's high half = x / 2^16 mod q, and its low half is zero. */
.macro montgomery x, scratch
    smulbt  \scratch, \x, modulus
    smlabb  \x, \scratch, modulus, \x
.endm

/* void wattle_mlkem_multiply_<form>(wattle_mlkem_product *product, const uint8_t *b, const void *a,
 *                                   size_t len)
 *
 * Does       adds a b / 2^16 to the sum. The forms of a are `encoded` and `poly`.
 * Secret     both factors and the sum. Only the count and `len` steer branches and addresses.
 * Registers  named above and below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     21.5 a pair if a is encoded, or else 19, and 36 a call.
 */
#define b_at    r1
#define a_at    r2
#define b_end   r3
#define old     r8 /* the pair of the sum */
#define even    r9 /* the result's first coefficient */
#define lift    lr

.macro multiply_pair form, place
    load_pair b, b_at, \place
    .ifc \form, poly
    ldr     a, [a_at], #4
    .else
    load_pair a, a_at, \place
    .endif
    .if \place % 2 == 0
    ldr     zeta, [zeta_at], #8     /* the next pair has its negative */
    .endif
    ldr.w   old, [sum, #4]
    str     result, [sum], #4
    decode_pair b, \place
    .ifc \form, encoded
    decode_pair a, \place
    .endif
    smulwt  even, zeta, b
    smlabb  even, even, modulus, lift
    pkhbt   even, b, even           /* b0, and b1 zeta */
    .if \place % 2 == 0
    smuad   even, a, even
    .else
    smusd   even, a, even
    .endif
    smuadx  result, a, b
    montgomery even, a
    montgomery result, a
    pkhtb   result, result, even, asr #16
    uadd16  result, result, old
.endm

.macro product form
    routine wattle_mlkem_multiply_\form
    push.w  {r4-r11, lr}
    load_constants
    mov     lift, #LIFT
    movw    a, #(2 << 16) / 3 + 1
    ldrh    b, [r0, #MLKEM_AT_COUNT]
    muls    a, r3                   /* coefficients, in the high half */
    add     b_end, b_at
    add     a, b, a, lsr #16
    strh    a, [r0, #MLKEM_AT_COUNT]
    add     zeta_at, zeta_at, b, lsl #1
    add     sum, r0, b, lsl #1      /* the word before the first pair, which is stored again as it is */
    ldr.w   result, [sum]
1:  .irp place, 0, 1, 2, 3
    multiply_pair \form, \place
    .endr
    cmp.w   b_at, b_end
    bne.w   1b
    str     result, [sum]
    pop     {r4-r11, pc}
    end_routine wattle_mlkem_multiply_\form
.endm

    .if MLKEM_AT_SUM != 4
    .error "the sum no longer starts at the product's second word"
    .endif
    product encoded
    product poly

/* void wattle_mlkem_multiply_vectors(wattle_mlkem_product *product, const uint8_t *a, const uint8_t *b,
 *                                    const uint8_t *last_b, size_t k)
 *
 * Does       adds up each pair's k products in 32 bits, and reduces them once.
 * Secret     the factors and the sum. Only k steers a branch.
 * Registers  named above and below.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     11 k + 12 a pair.
 */
#define row     r1
#define vector  r2
#define last    r3
#define high    r8 /* the sum of a1 b1; `even` has that of a0 b0, and `result` that of a0 b1 + a1 b0 */
#define sum_end lr

/* Entry j's pair. The first entry goes last, and steps the pointer. */
.macro load_pair_of_entry to, pointer, place, j
    .if \j == 0
    load_pair \to, \pointer, \place
    .else
    ldr.w   \to, [\pointer, #ENCODED_BYTES * \j]
    .endif
.endm

.macro multiply_pairs k, place
    load_pair_of_entry a, row, \place, (\k - 1)
    load_pair b, last, \place
    ldr     zeta, [zeta_at], #4
    str     result, [sum], #4
    decode_pair a, \place
    decode_pair b, \place
    smulbb  even, a, b
    smultt  high, a, b
    smuadx  result, a, b
    .set .Lentry, \k - 1
    .rept \k - 1
    .set .Lentry, .Lentry - 1
    load_pair_of_entry a, row, \place, .Lentry
    load_pair_of_entry b, vector, \place, .Lentry
    decode_pair a, \place
    decode_pair b, \place
    smlabb  even, a, b, even
    smlatt  high, a, b, high
    smladx  result, a, b, result
    .endr
    montgomery even, a
    montgomery high, a
    montgomery result, a
    smulwt  high, zeta, high
    add     even, even, #LIFT
    smlabb  even, high, modulus, even
    pkhtb   result, result, even, asr #16
.endm

.macro inner_product k
1:  .irp place, 0, 1, 2, 3
    multiply_pairs \k, \place
    .endr
    cmp.w   sum, sum_end
    bne.w   1b
    str.w   result, [sum]
    pop.w   {r4-r11, pc}
.endm

    routine wattle_mlkem_multiply_vectors
    push.w  {r4-r11, lr}
    ldr.w   a, [sp, #36]
    ldr.w   result, [sum]           /* as above */
    load_constants
    add     sum_end, sum, #512
    cmp.w   a, #3
    blo.w   2f
    bhi.w   4f
    inner_product 3
2:  inner_product 2
4:  inner_product 4
    end_routine wattle_mlkem_multiply_vectors
#endif
