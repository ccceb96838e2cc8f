/* SHA-512 for ARMv7-M.
 *
 * A word is a pair of registers. To rotate it, rotate each half on its own, and then exchange the bits that
 * wrapped: both halves take the same shift of low ^ high. A sigma sums those shifts once, for both halves.
 *
 * Every instruction in the loops is wide, so that none straddles two words and loads follow in one cycle.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7M
#include "../../sym/sha512_offsets.h"
#include "armv7m.inc"

#define line      r0
#define constants r1

#define BLOCK (SHA512_AT_LINE + 64)

#if WATTLE_SMALL
    .set PAIRS, 1                   /* of rounds, or of schedule words, in one pass of a loop */
#else
    .set PAIRS, 4
#endif

/* Where a round finds its operands in the line. */
    .set H, 0
    .set G, 8
    .set F, 16
    .set E, 24
    .set D, 32
    .set B, 48
    .set A, 56
    .set W, 64

.macro load low, high, offset, base=line
    ldr.w   \low, [\base, #\offset]
    ldr.w   \high, [\base, #\offset + 4]
.endm

.macro add64 low, high, x_low, x_high, y_low, y_high
    adds.w  \low, \x_low, \y_low
    adc.w   \high, \x_high, \y_high
.endm

/* out ^= the bits of `both` that a rotation by `bits` moves between the halves. */
.macro exchange out, both, bits
    .if \bits < 32
    eor.w   \out, \out, \both, lsl #32 - \bits
    .else
    eor.w   \out, \out, \both, lsr #\bits - 32
    .endif
.endm

/* out = x >>> first ^ x >>> second ^ x >>> third, the last a shift if `small`. first < 32. 10 cycles. */
.macro sigma out_low, out_high, low, high, first, second, third, small=0
    eor.w   \out_low, \low, \high
    lsl.w   \out_high, \out_low, #32 - \first
    exchange \out_high, \out_low, \second
    .if !\small
    exchange \out_high, \out_low, \third
    .endif
    eor.w   \out_low, \out_high, \low, ror #\first
    eor.w   \out_high, \out_high, \high, ror #\first
    eor.w   \out_low, \out_low, \low, ror #\second % 32
    eor.w   \out_high, \out_high, \high, ror #\second % 32
    .if \small
    eor.w   \out_low, \out_low, \low, lsr #\third
    eor.w   \out_low, \out_low, \high, lsl #32 - \third
    eor.w   \out_high, \out_high, \high, lsr #\third
    .else
    eor.w   \out_low, \out_low, \low, ror #\third % 32
    eor.w   \out_high, \out_high, \high, ror #\third % 32
    .endif
.endm

/* w[t], where line + `at` is w[t - 16], which `old` holds. w[t] replaces w[t - 2] in `new`, and `next`
 * receives w[t - 15]. w[t - 1] is stored from `last`. 32 cycles. */
.macro schedule_word at, old_low, old_high, next_low, next_high, new_low, new_high, last_low, last_high
    load    \next_low, \next_high, (\at + 8)
    load    r10, r11, (\at + 8 * 9)
    str.w   \last_low, [line, #\at + 8 * 15]
    str.w   \last_high, [line, #\at + 8 * 15 + 4]
    add64   \old_low, \old_high, \old_low, \old_high, r10, r11
    sigma   r10, r11, \next_low, \next_high, 1, 8, 7, small=1
    add64   \old_low, \old_high, \old_low, \old_high, r10, r11
    sigma   r10, r11, \new_low, \new_high, 19, 61, 6, small=1
    add64   \new_low, \new_high, \old_low, \old_high, r10, r11
.endm

/* out = z ^ (x & (y ^ z)), for one half. `out` receives y ^ z on the way. */
.macro choose out, x, y, z
    eor.w   \out, \y, \z
    and.w   \out, \out, \x
    eor.w   \out, \out, \z
.endm

/* Maj(a, b, c) replaces b ^ c in `old`, for one half, and `new` receives a ^ b. */
.macro majority old, new, a, b
    eor.w   \new, \a, \b
    and.w   \old, \old, \new
    eor.w   \old, \old, \b
.endm

/* One round, 64 cycles. It stores a and e, from r3:r2 and r5:r4, and leaves the new ones there. */
.macro round at, old_low, old_high, new_low, new_high
    load    r6, r7, (\at + H)
    load    r8, r9, (\at + W)
    load    \new_low, \new_high, \at, constants
    str.w   r4, [line, #\at + E]
    add64   r6, r7, r6, r7, r8, r9
    add64   r6, r7, r6, r7, \new_low, \new_high
    load    r8, r9, (\at + F)
    load    \new_low, \new_high, (\at + G)
    str.w   r5, [line, #\at + E + 4]
    choose  r8, r4, r8, \new_low
    choose  r9, r5, r9, \new_high
    add64   r6, r7, r6, r7, r8, r9
    sigma   r8, r9, r4, r5, 14, 18, 41
    add64   r6, r7, r6, r7, r8, r9
    load    r4, r5, (\at + D)
    load    r8, r9, (\at + B)
    str.w   r2, [line, #\at + A]
    str.w   r3, [line, #\at + A + 4]
    add64   r4, r5, r4, r5, r6, r7
    majority \old_low, \new_low, r2, r8
    majority \old_high, \new_high, r3, r9
    add64   r6, r7, r6, r7, \old_low, \old_high
    sigma   r8, r9, r2, r3, 28, 34, 39
    add64   r2, r3, r6, r7, r8, r9
.endm

/* Turn two big-endian words in r2-r5 into native ones in r7:r6 and r9:r8, or back. */
.macro reverse_two
    rev     r6, r3
    rev     r7, r2
    rev     r8, r5
    rev     r9, r4
.endm

/* void wattle_sha512_compress(wattle_sha512_ctx *ctx)
 *
 * Does       absorbs the block. Each round reads h, ..., a and its schedule word from nine consecutive words
 *            of the line. The new e takes d's place, and the new a the schedule word's.
 * Secret     the block and the state.
 * Registers  in the rounds: r3:r2  a    r5:r4  e    r7:r6  the sum    r11:r10 and lr:r12  b ^ c, in turn
 * Stack      40 bytes.
 * Cycles     about 7,700: 32 for a schedule word and 64 for a round.
 */
routine wattle_sha512_compress
    push    {r0, r4-r11, lr}
    add     r1, r0, #BLOCK
    mov     r12, r1
    .rept 4                         /* the state, last word first, below the block */
    ldm     r0!, {r2-r5}
    reverse_two
    stmdb   r1!, {r6, r7}
    stmdb   r1!, {r8, r9}
    .endr
    mov     line, r12
    add     r1, line, #128
1:  ldm     r12, {r2-r5}
    reverse_two
    stm     r12!, {r6-r9}
    cmp     r12, r1
    bne     1b

    ldrd    r2, r3, [line]
    add     r1, line, #8 * 64
    .balign 4
2:  .set at, 0
    .rept PAIRS
    schedule_word at, r2, r3, r4, r5, r6, r7, r8, r9
    schedule_word (at + 8), r4, r5, r2, r3, r8, r9, r6, r7
    .set at, at + 16
    .endr
    adds    line, #at
    cmp     line, r1
    bne.w   2b
    strd    r8, r9, [line, #8 * 15]

    sub     line, #8 * (64 + 8)
    ldr     constants, =wattle_sha512_constants
    ldrd    r4, r5, [line, #E]
    add     r2, line, #B - 8
    ldm     r2, {r6-r9}
    eor     r10, r6, r8
    eor     r11, r7, r9
    ldrd    r2, r3, [line, #A]
    .balign 4
3:  .set at, 0
    .rept PAIRS
    round   at, r10, r11, r12, lr
    round   (at + 8), r12, lr, r10, r11
    .set at, at + 16
    .endr
    ldr     r6, =wattle_sha512_constants + 8 * 80
    adds    line, #at
    adds    constants, #at
    cmp     constants, r6
    bne.w   3b
    strd    r4, r5, [line, #E]
    strd    r2, r3, [line, #A]

    pop     {r1}
    add     r12, line, #64
4:  ldm     r1, {r2-r5}
    reverse_two
    ldmdb   r12!, {r2-r5}
    add64   r4, r5, r4, r5, r6, r7
    add64   r2, r3, r2, r3, r8, r9
    rev     r6, r5
    rev     r7, r4
    rev     r8, r3
    rev     r9, r2
    stm     r1!, {r6-r9}
    cmp     r12, line
    bne     4b
    pop     {r4-r11, pc}
end_routine wattle_sha512_compress

#endif
