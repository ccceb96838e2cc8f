/* ChaCha20 for AVR.
 *
 * The registers hold six of the state's 16 words: two of row a, two of row c, one each of b and d. The quarter
 * rounds are so ordered that every word of a and c, and two of d, are loaded once for both of their turns in a
 * double round: 22 loads and stores where 32 would be plain.
 */
#include "../kernel.inc"
#if WATTLE_AVR
#include "word32_avr.inc"

    .set WORD_0_1, 2                            /* word 0 or word 1 */
    .set WORD_2_3, 6
    .set WORD_9_10, 10
    .set WORD_8_11, 14
    .set VAR_B, 18                              /* and two more registers, r22 and r23 */
    .set VAR_D, 24
    .set SIXTEEN, 30
    .set DOUBLE_ROUNDS, 31

/* b's bytes, least significant first. They start so that MUL can rotate them with one spare pair. */
#define B_LOADED  18, 20, 19, 21
#define B_BY_12   19, 22, 23, 18
#define B_BY_19   18, 19, 22, 23

.macro add_b to, b0, b1, b2, b3
    add     \to, \b0
    adc     \to + 1, \b1
    adc     \to + 2, \b2
    adc     \to + 3, \b3
.endm

.macro xor_into_b from, b0, b1, b2, b3
    eor     \b0, \from
    eor     \b1, \from + 1
    eor     \b2, \from + 2
    eor     \b3, \from + 3
.endm

.macro load_b word, b0, b1, b2, b3
    ldd     \b0, Y + 4 * \word
    ldd     \b1, Y + 4 * \word + 1
    ldd     \b2, Y + 4 * \word + 2
    ldd     \b3, Y + 4 * \word + 3
.endm

.macro store_b word, b0, b1, b2, b3
    std     Y + 4 * \word, \b0
    std     Y + 4 * \word + 1, \b1
    std     Y + 4 * \word + 2, \b2
    std     Y + 4 * \word + 3, \b3
.endm

/* d is VAR_D rotated right by TURN bytes. */
.macro load_d word, turn=0
    .set TURN, \turn
    .irp i, 0, 1, 2, 3
    ldd     VAR_D + ((\i + TURN) & 3), Y + 4 * \word + \i
    .endr
.endm

.macro store_d word
    .irp i, 0, 1, 2, 3
    std     Y + 4 * \word + \i, VAR_D + ((\i + TURN) & 3)
    .endr
.endm

.macro replace_d old, new, turn=0
    store_d \old
    load_d  \new, \turn
.endm

.macro replace registers, old, new
    word_store \registers, Y, (4 * \old)
    word_load \registers, Y, (4 * \new)
.endm

/* A quarter round on the registers a and c, the word b of the state, and d. 68 cycles. */
.macro quarter a, b, c
    load_b  \b, B_LOADED
    add_b   \a, B_LOADED
    word_op eor, VAR_D, \a, -TURN
    .set TURN, TURN + 2                         /* d <<< 16 */
    word_add \c, VAR_D, TURN
    xor_into_b \c, B_LOADED
    mul     r18, SIXTEEN                        /* b <<< 12: four bits, and a byte by renaming */
    movw    r22, r0
    mul     r19, SIXTEEN
    movw    r18, r0
    mul     r20, SIXTEEN
    or      r23, r0
    or      r18, r1
    mul     r21, SIXTEEN
    or      r19, r0
    or      r22, r1
    add_b   \a, B_BY_12
    word_op eor, VAR_D, \a, -TURN
    .set TURN, TURN + 3                         /* d <<< 8 */
    word_add \c, VAR_D, TURN
    xor_into_b \c, B_BY_12
    mov     r0, r18                             /* b <<< 7: a byte by renaming, and a bit back */
    lsr     r0
    .irp byte, 23, 22, 19, 18
    ror     \byte
    .endr
    store_b \b, B_BY_19
.endm

/* Apply `do` to the key, then to counter and nonce, as Y walks the state from word 4 and returns to word 0.
 * X is the cipher, and ends at its counter. */
.macro over_input do
    ld      r30, X+
    ld      r31, X+
    ldi     r24, 8
    rcall   \do
    movw    r30, r26
    ldi     r24, 4
    rcall   \do
    subi    r28, 64
    sbci    r29, 0
.endm

/* "expand 32-byte k". As immediates, so that the generator works wherever it lies in flash. */
#define CONSTANT_WORDS 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream, worked out in `out` itself; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  as named above; Y is out.
 * Stack      22 bytes, none of them secret.
 * Cycles     8,679.
 */
routine wattle_chacha20_block
    save_kept
    save    24, 25
    movw    r26, r24
    movw    r28, r22
    .irp constant, CONSTANT_WORDS
    .irp byte, lo8, hi8, hlo8, hhi8
    ldi     r18, \byte(\constant)
    st      Y+, r18
    .endr
    .endr
    over_input copy_words

    word_load WORD_0_1, Y, (4 * 1)
    word_load WORD_2_3, Y, (4 * 2)
    word_load WORD_9_10, Y, (4 * 9)
    word_load WORD_8_11, Y, (4 * 8)
    load_d  13
    ldi     SIXTEEN, 16
    ldi     DOUBLE_ROUNDS, 10

1:  quarter WORD_0_1, 5, WORD_9_10              /* the columns: 1, 5, 9, 13 */
    replace WORD_0_1, 1, 0
    replace_d 13, 12
    quarter WORD_0_1, 4, WORD_8_11              /* 0, 4, 8, 12 */
    replace WORD_9_10, 9, 10
    replace_d 12, 14
    quarter WORD_2_3, 6, WORD_9_10              /* 2, 6, 10, 14 */
    replace WORD_2_3, 2, 3
    replace WORD_8_11, 8, 11
    replace_d 14, 15
    quarter WORD_2_3, 7, WORD_8_11              /* 3, 7, 11, 15 */

    quarter WORD_0_1, 5, WORD_9_10              /* the diagonals: 0, 5, 10, 15 */
    replace WORD_0_1, 0, 1
    replace_d 15, 12
    quarter WORD_0_1, 6, WORD_8_11              /* 1, 6, 11, 12 */
    replace WORD_9_10, 10, 9
    replace_d 12, 14
    quarter WORD_2_3, 4, WORD_9_10              /* 3, 4, 9, 14 */
    replace WORD_2_3, 3, 2
    replace WORD_8_11, 11, 8
    replace_d 14, 13, turn=3                    /* so that it ends unturned, as the loop began */
    quarter WORD_2_3, 7, WORD_8_11              /* 2, 7, 8, 13 */
    repeat_from 1b, DOUBLE_ROUNDS

    word_store WORD_0_1, Y, (4 * 1)
    word_store WORD_2_3, Y, (4 * 2)
    word_store WORD_9_10, Y, (4 * 9)
    word_store WORD_8_11, Y, (4 * 8)
    store_d 13

    .irp constant, CONSTANT_WORDS
    ld      r18, Y
    subi    r18, lo8(-\constant)
    st      Y+, r18
    .irp byte, hi8, hlo8, hhi8
    ld      r18, Y
    sbci    r18, \byte(-\constant)
    st      Y+, r18
    .endr
    .endr
    restore 26, 27
    over_input add_words

    clr     r1
    sec
    .rept 4                                     /* the counter */
    ld      r0, X
    adc     r0, r1
    st      X+, r0
    .endr
    restore_kept
    ret

/* r24 words from Z to Y, advancing both. */
copy_words:
    .rept 4
    ld      r0, Z+
    st      Y+, r0
    .endr
    dec     r24
    brne    copy_words
    ret

add_words:
    .irp i, 0, 1, 2, 3
    ld      r0, Z+
    ld      r18, Y
    add_byte \i, r18, r0
    st      Y+, r18
    .endr
    dec     r24
    brne    add_words
    ret
end_routine wattle_chacha20_block

#endif
