#include "../kernel.inc"
#if WATTLE_AVR
#include "../../sym/sha512_offsets.h"

/* A word is eight registers, least significant first, named by the number of the first. In memory it is
 * big-endian. Rotating by whole bytes is free: an operand's `turn` says which of its bytes counts as 0. */
#define sum   2
#define word  10
#define mix   18
#define count r26

#define LINE  SHA512_AT_LINE
#define BLOCK (LINE + 64)

/* 16 cycles each. */
.macro load to, pointer, offset
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     \to + \i, \pointer + \offset + 7 - \i
    .endr
.endm

.macro store from, pointer, offset
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    std     \pointer + \offset + 7 - \i, \from + \i
    .endr
.endm

.macro load_and_advance to, pointer
    .irp i, 7, 6, 5, 4, 3, 2, 1, 0
    ld      \to + \i, \pointer+
    .endr
.endm

/* 24 cycles. */
.macro add_memory pointer, offset
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     r0, \pointer + \offset + 7 - \i
    add_byte \i, (sum + \i), r0
    .endr
.endm

/* 8 cycles each. */
.macro add_mix turn
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    add_byte \i, (sum + \i), (mix + (\i + \turn) % 8)
    .endr
.endm

.macro mix_in_word turn
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    eor     mix + \i, word + (\i + \turn) % 8
    .endr
.endm

/* 4 cycles. */
.macro start_mix
    .irp i, 0, 2, 4, 6
    movw    mix + \i, word + \i
    .endr
.endm

/* 10 cycles. */
.macro mix_right
    bst     mix, 0
    .irp i, 7, 6, 5, 4, 3, 2, 1, 0
    ror     mix + \i
    .endr
    bld     mix + 7, 7
.endm

/* The top bit leaves in the carry. 8 cycles. */
.macro shift_word_left
    lsl     word
    .irp i, 1, 2, 3, 4, 5, 6, 7
    rol     word + \i
    .endr
.endm

/* 9 cycles. */
.macro word_left
    shift_word_left
    adc     word, r1
.endm

/* Rotate by one of the two macros above. The small build calls a copy of it, for 7 cycles more a bit. */
.macro rotate how, bits
    .rept \bits
#if WATTLE_SMALL
    rcall   .L\how
#else
    \how
#endif
    .endr
.endm

/* Each of these adds a function of the word to the sum, and destroys the word. */
.macro add_small_sigma0                 /* 48 cycles */
    start_mix
    rotate  mix_right, 1                /* >>> 1 */
    mix_in_word 1                       /* >>> 8 */
    shift_word_left
    clr     word
    rol     word
    mix_in_word 1                       /* >> 7 */
    add_mix 0
.endm

.macro add_small_sigma1                 /* 87 cycles */
    start_mix
    rotate  mix_right, 3                /* >>> 19, with the final turn */
    rotate  word_left, 2
    mov     r27, word
    andi    r27, 3
    eor     mix + 1, r27                /* >> 6 */
    .irp i, 1, 2, 3, 4, 5, 6, 7
    eor     mix + (\i + 1) % 8, word + \i
    .endr
    rotate  word_left, 1
    mix_in_word 6                       /* >>> 61 */
    add_mix 2
.endm

.macro add_big_sigma0                   /* 77 cycles */
    start_mix
    rotate  mix_right, 2                /* >>> 28, with what follows */
    mix_in_word 1                       /* >>> 34, likewise */
    rotate  mix_right, 2
    rotate  word_left, 1
    mix_in_word 2                       /* >>> 39 */
    add_mix 3
.endm

.macro add_big_sigma1                   /* 66 cycles */
    start_mix
    rotate  mix_right, 1                /* >>> 18, with what follows */
    mix_in_word 3                       /* >>> 41, likewise */
    rotate  mix_right, 1
    rotate  word_left, 2
    mix_in_word 0                       /* >>> 14 */
    add_mix 2
.endm

/* A round's operands, from Y, once it has passed h. */
#define G 0
#define F 8
#define E 16
#define D 24
#define C 32
#define B 40
#define A 48
#define W 56

/* void wattle_sha512_compress(wattle_sha512_ctx *ctx)
 *
 * Does       absorbs the block. Each round reads h, ..., a and its schedule word from nine consecutive
 *            words of the line, and leaves the new e in d's place and the new a in the schedule word's.
 * Secret     the block and the state.
 * Registers  r2-r9  the sum    r10-r17  a word    r18-r25  a sigma function    r26  the count
 *            Y      walks the line                Z        walks the schedule, then the constants
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      20 bytes: 18, and in the small build a call.
 * Cycles     about 51,000: 229 for a schedule word and 444 for a round. In the small build 59,000.
 */
routine wattle_sha512_compress
    enter_kernel
    movw    r30, r24
    movw    r28, r24
    addi16  28, (BLOCK - 8)
    ldi     count, 8
1:  .rept 8                             /* the state, last word first, below the block */
    ld      r0, Z+
    st      Y+, r0
    .endr
    sbiw    r28, 16
    dec     count
    brne    1b

    addi16  28, (BLOCK - LINE + 8)          /* Y = w[t - 16] */
    addi16  30, (BLOCK - LINE + 72)         /* Z = w[t - 7] */
    ldi     count, 64
2:  load_and_advance sum, Y
    load    word, Y, 0
    add_small_sigma0
    add_memory Z, 0
    load    word, Z, 40
    add_small_sigma1
    store   sum, Z, 56
    adiw    r30, 8
    repeat_from 2b, count

    subi    r28, lo8(8 * (64 + 8))      /* Y = the line */
    sbci    r29, hi8(8 * (64 + 8))
    ldi     r30, lo8(wattle_sha512_constants)
    ldi     r31, hi8(wattle_sha512_constants)
    ldi     count, 80
4:  load_and_advance sum, Y
    add_memory Y, W
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    lpm     r0, Z+
    add_byte \i, (sum + \i), r0
    .endr
    load    word, Y, E
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7      /* choice: g ^ (e & (f ^ g)) */
    ldd     r0, Y + F + 7 - \i
    ldd     r27, Y + G + 7 - \i
    eor     r0, r27
    and     r0, word + \i
    eor     r0, r27
    add_byte \i, (sum + \i), r0
    .endr
    add_big_sigma1
    load    word, Y, D
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    add_byte \i, (word + \i), (sum + \i)
    .endr
    store   word, Y, D
    load    word, Y, A
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7      /* majority: a ^ ((a ^ b) & (a ^ c)) */
    ldd     r0, Y + B + 7 - \i
    ldd     r27, Y + C + 7 - \i
    eor     r0, word + \i
    eor     r27, word + \i
    and     r0, r27
    eor     r0, word + \i
    add_byte \i, (sum + \i), r0
    .endr
    add_big_sigma0
    store   sum, Y, W
    repeat_from 4b, count

    movw    r30, r28                    /* Z = the state's h */
    subi    r30, lo8(8 * 81)
    sbci    r31, hi8(8 * 81)
    ldi     count, 8
6:  load_and_advance sum, Y
    add_memory Z, 0
    store   sum, Z, 0
    sbiw    r30, 8
    dec     count
    brne    6b
    leave_kernel
#if WATTLE_SMALL
    .irp how, mix_right, word_left
.L\how:
    \how
    ret
    .endr
#endif
end_routine wattle_sha512_compress

#endif
