/* ChaCha20 for AVR.
 *
 * The registers hold six of the state's 16 words: two of row a, two of row c, one each of b and d. The quarter
 * rounds are so ordered that every word of a and c, and two of d, are loaded once for both of their turns in a
 * double round: 22 loads and stores where 32 would be plain.
 */
#include "../kernel.inc"
#if WATTLE_AVR && !WATTLE_SMALL
#include "chacha20_avr.inc"

    .set WORD_0_1, 2                            /* word 0 or word 1 */
    .set WORD_2_3, 6
    .set WORD_9_10, 10
    .set WORD_8_11, 14
    .set VAR_D, 24
    .set SIXTEEN, 30
    .set DOUBLE_ROUNDS, 31

.macro replace_d old, new, turn=0
    store_d Y, (4 * \old)
    load_d  Y, (4 * \new), \turn
.endm

.macro replace registers, old, new
    word_store \registers, Y, (4 * \old)
    word_load \registers, Y, (4 * \new)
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
    load_d  Y, (4 * 13)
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
    store_d Y, (4 * 13)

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
