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
    .set SPARE, 18                              /* outside the rounds, where b has these */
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

/* Where the input has a word of the state: 4 to 11 from the key's address, and 12 to 15 from the cipher's. */
#define IN_KEY(word)    (4 * ((word) - 4))
#define IN_CIPHER(word) (CHACHA20_AT_COUNTER + 4 * ((word) - 12))

.macro point_at_key
    load16  0, Z, CHACHA20_AT_KEY
    movw    r30, r0
.endm

/* Words 0 to 3. The rounds start and end with 1 and 2 in registers. */
.macro start_with_constants constants:vararg
    .set .Lword, 0
    .irp constant, \constants
    ldi     SPARE, lo8(\constant)
    ldi     SPARE + 1, hi8(\constant)
    ldi     SPARE + 2, hlo8(\constant)
    ldi     SPARE + 3, hhi8(\constant)
    .if .Lword == 1
    word_copy WORD_0_1, SPARE
    .elseif .Lword == 2
    word_copy WORD_2_3, SPARE
    .else
    word_store SPARE, Y, (4 * .Lword)
    .endif
    .set .Lword, .Lword + 1
    .endr
.endm

.macro finish_with_constants constants:vararg
    .set .Lword, 0
    .irp constant, \constants
    .if .Lword == 1
    word_copy SPARE, WORD_0_1
    .elseif .Lword == 2
    word_copy SPARE, WORD_2_3
    .else
    word_load SPARE, Y, (4 * .Lword)
    .endif
    subi    SPARE, lo8(-\constant)
    sbci    SPARE + 1, hi8(-\constant)
    sbci    SPARE + 2, hlo8(-\constant)
    sbci    SPARE + 3, hhi8(-\constant)
    word_store SPARE, Y, (4 * .Lword)
    .set .Lword, .Lword + 1
    .endr
.endm

.macro start_word word, at
    word_load SPARE, Z, \at
    word_store SPARE, Y, (4 * \word)
.endm

/* Add the input at Z to a word, which is in `registers` if they are given, and store it. */
.macro finish_word word, at, registers=SPARE
    .if \registers == SPARE
    word_load SPARE, Y, (4 * \word)
    .endif
    word_add_memory \registers, Z, \at
    word_store \registers, Y, (4 * \word)
.endm

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream, worked out in `out` itself; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  as named above; Y is out.
 * Stack      20 bytes, none of them secret.
 * Cycles     8,414.
 */
routine wattle_chacha20_block
    enter_kernel
    save    24, 25
    movw    r30, r24
    movw    r28, r22
    start_with_constants CONSTANT_WORDS
    .irp word, 12, 14, 15
    start_word \word, IN_CIPHER(\word)
    .endr
    load_d  Z, IN_CIPHER(13)
    point_at_key
    .irp word, 4, 5, 6, 7, 10, 11
    start_word \word, IN_KEY(\word)
    .endr
    word_load WORD_8_11, Z, IN_KEY(8)
    word_load WORD_9_10, Z, IN_KEY(9)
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

    finish_with_constants CONSTANT_WORDS
    restore 30, 31
    finish_word 13, IN_CIPHER(13), VAR_D
    .irp word, 14, 15
    finish_word \word, IN_CIPHER(\word)
    .endr
    word_load SPARE, Z, CHACHA20_AT_COUNTER
    word_load VAR_D, Y, (4 * 12)
    word_add VAR_D, SPARE
    word_store VAR_D, Y, (4 * 12)
    addi16  SPARE, 1
    sbci    SPARE + 2, -1
    sbci    SPARE + 3, -1
    word_store SPARE, Z, CHACHA20_AT_COUNTER
    point_at_key
    finish_word 8, IN_KEY(8), WORD_8_11
    finish_word 9, IN_KEY(9), WORD_9_10
    .irp word, 4, 5, 6, 7, 10, 11
    finish_word \word, IN_KEY(\word)
    .endr
    leave_kernel
end_routine wattle_chacha20_block

#endif
