#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7M
#include "../../sym/sha512_offsets.h"

/* Words are pairs of registers, and in the line are native. */
#define line    r0
#define sum_lo  r1
#define sum_hi  r2
#define word_lo r3
#define word_hi r4
#define mix_lo  r5
#define mix_hi  r6
#define temp    r7

#define LINE  SHA512_AT_LINE
#define BLOCK (LINE + 64)

/* 4 cycles each. */
.macro load low, high, offset
    ldr     \low, [line, #\offset]
    ldr     \high, [line, #\offset + 4]
.endm

.macro store low, high, offset
    str     \low, [line, #\offset]
    str     \high, [line, #\offset + 4]
.endm

.macro add_mix
    adds    sum_lo, mix_lo
    adcs    sum_hi, mix_hi
.endm

/* out ^= one half of the word rotated right, where `own` is the same half of the word. 4 cycles. */
.macro mix_rotation out, own, other, bits
    .if \bits > 32
    mix_rotation \out, \other, \own, (\bits - 32)
    .else
    lsrs    temp, \own, #\bits
    eors    \out, temp
    lsls    temp, \other, #32 - \bits
    eors    \out, temp
    .endif
.endm

/* out = one half of (word >>> first) ^ (word >>> second), for first < 32. 7 cycles. */
.macro two_rotations out, own, other, first, second
    lsrs    \out, \own, #\first
    lsls    temp, \other, #32 - \first
    eors    \out, temp
    mix_rotation \out, \own, \other, \second
.endm

/* sum += (word >>> first) ^ (word >>> second) ^ (word >>> third). 24 cycles. */
.macro add_big_sigma first, second, third
    two_rotations mix_lo, word_lo, word_hi, \first, \second
    two_rotations mix_hi, word_hi, word_lo, \first, \second
    mix_rotation mix_lo, word_lo, word_hi, \third
    mix_rotation mix_hi, word_hi, word_lo, \third
    add_mix
.endm

/* The same, but that the third is a shift. 22 cycles. */
.macro add_small_sigma first, second, third
    two_rotations mix_lo, word_lo, word_hi, \first, \second
    two_rotations mix_hi, word_hi, word_lo, \first, \second
    mix_rotation mix_lo, word_lo, word_hi, \third
    lsrs    word_hi, #\third
    eors    mix_hi, word_hi
    add_mix
.endm

/* out = a ^ ((a ^ b) & (a ^ c)), for one half. 8 cycles. */
.macro majority out, a, b_offset, c_offset
    ldr     \out, [line, #\b_offset]
    ldr     temp, [line, #\c_offset]
    eors    \out, \a
    eors    temp, \a
    ands    \out, temp
    eors    \out, \a
.endm

/* Load a big-endian word and step past it. 5 cycles. */
.macro load_big_endian low, high, pointer
    ldm     \pointer!, {mix_lo, mix_hi}
    rev     \low, mix_hi
    rev     \high, mix_lo
.endm

/* A round's operands, from the line pointer, once it has passed h, g and f. */
#define E 0
#define D 8
#define C 16
#define B 24
#define A 32
#define W 40

/* void wattle_sha512_compress(wattle_sha512_ctx *ctx)
 *
 * Does       absorbs the block. Each round reads h, ..., a and its schedule word from nine consecutive
 *            words of the line, and leaves the new e in d's place and the new a in the schedule word's.
 * Secret     the block and the state.
 * Registers  as named above; r12 walks the constants, and lr is where a loop ends.
 * Stack      24 bytes.
 * Cycles     about 14,800: 69 for a schedule word and 123 for a round.
 */
routine wattle_sha512_compress
    push    {r0, r4-r7, lr}
    movs    r3, r0
    adds    r3, #BLOCK
    mov     lr, r3
    movs    r4, r0
    adds    r4, #LINE
1:  load_big_endian sum_lo, sum_hi, r0  /* the state, last word first, below the block */
    subs    r3, #8
    str     sum_lo, [r3]
    str     sum_hi, [r3, #4]
    cmp     r0, r4
    bne     1b
    mov     r0, lr
    mov     r3, lr
    adds    r4, #BLOCK - LINE + 128
2:  load_big_endian sum_lo, sum_hi, r3
    stm     r0!, {sum_lo, sum_hi}
    cmp     r0, r4
    bne     2b

    mov     line, lr                    /* w[t - 16] */
    movs    temp, #64
    lsls    temp, #3
    add     lr, temp
3:  ldm     line!, {sum_lo, sum_hi}
    load    word_lo, word_hi, 0
    add_small_sigma 1, 8, 7
    load    mix_lo, mix_hi, 8 * 8
    add_mix
    load    word_lo, word_hi, 8 * 13
    add_small_sigma 19, 61, 6
    store   sum_lo, sum_hi, 8 * 15
    cmp     line, lr
    bne     3b

    adds    line, #8 * 8
    mov     lr, line
    ldr     line, [sp]
    adds    line, #LINE
    ldr     temp, =wattle_sha512_constants
    mov     r12, temp
4:  ldm     line!, {sum_lo, sum_hi}
    load    word_lo, word_hi, 16 + E
    ldm     line!, {mix_lo, mix_hi}     /* choice: (g & ~e) + (f & e) */
    bics    mix_lo, word_lo
    bics    mix_hi, word_hi
    add_mix
    ldm     line!, {mix_lo, mix_hi}
    ands    mix_lo, word_lo
    ands    mix_hi, word_hi
    add_mix
    add_big_sigma 14, 18, 41
    mov     temp, r12
    ldm     temp!, {mix_lo, mix_hi}
    mov     r12, temp
    add_mix
    load    mix_lo, mix_hi, W
    add_mix
    load    mix_lo, mix_hi, D
    adds    mix_lo, sum_lo
    adcs    mix_hi, sum_hi
    store   mix_lo, mix_hi, D
    load    word_lo, word_hi, A
    majority mix_lo, word_lo, B, C
    majority mix_hi, word_hi, (B + 4), (C + 4)
    add_mix
    add_big_sigma 28, 34, 39
    store   sum_lo, sum_hi, W
    subs    line, #16
    cmp     line, lr
    bne     4b

    pop     {temp}                      /* the state */
    adds    line, #64
5:  subs    line, #8
    load    sum_lo, sum_hi, 0
    load_big_endian word_lo, word_hi, temp
    adds    sum_lo, word_lo
    adcs    sum_hi, word_hi
    rev     mix_lo, sum_hi
    rev     mix_hi, sum_lo
    subs    temp, #8
    stm     temp!, {mix_lo, mix_hi}
    cmp     line, lr
    bne     5b
    pop     {r4-r7, pc}
end_routine wattle_sha512_compress

#endif
