#include "../kernel.inc"
#if WATTLE_AVR
#include "word32_avr.inc"

    .set VAR_A, 2
    .set VAR_C, 6
    .set VAR_D, 10
    .set WORD_0, 18                             /* two words of the state never leave the registers */
    .set WORD_1, 24
    .set SIXTEEN, 30
    .set DOUBLE_ROUNDS, 31
/* b's bytes lie so that MUL can rotate it with one spare pair of registers, and it comes out elsewhere. */
#define B_IN      14, 16, 15, 17
#define B_OUT     14, 15, 22, 23
#define A_BYTES   2, 3, 4, 5
#define C_BYTES   6, 7, 8, 9
#define D_IN      10, 11, 12, 13
#define D_OUT     11, 12, 13, 10                /* d <<< 24 */

.macro bytes_add t0, t1, t2, t3, f0, f1, f2, f3
    add     \t0, \f0
    adc     \t1, \f1
    adc     \t2, \f2
    adc     \t3, \f3
.endm

.macro bytes_xor t0, t1, t2, t3, f0, f1, f2, f3
    eor     \t0, \f0
    eor     \t1, \f1
    eor     \t2, \f2
    eor     \t3, \f3
.endm

.macro bytes_load word, b0, b1, b2, b3
    ldd     \b0, Y + 4 * \word
    ldd     \b1, Y + 4 * \word + 1
    ldd     \b2, Y + 4 * \word + 2
    ldd     \b3, Y + 4 * \word + 3
.endm

.macro bytes_store word, b0, b1, b2, b3
    std     Y + 4 * \word, \b0
    std     Y + 4 * \word + 1, \b1
    std     Y + 4 * \word + 2, \b2
    std     Y + 4 * \word + 3, \b3
.endm

/* A quarter round on four words of the state. Where two in a row share c, it stays in its registers. */
.macro quarter a, b, c, d, load_c=1, store_c=1
    .if \a < 2
    word_copy VAR_A, WORD_\a
    .else
    bytes_load \a, A_BYTES
    .endif
    bytes_load \b, B_IN
    .if \load_c
    bytes_load \c, C_BYTES
    .endif
    bytes_load \d, D_IN
    rcall   mix
    .if \a < 2
    word_copy WORD_\a, VAR_A
    .else
    bytes_store \a, A_BYTES
    .endif
    bytes_store \b, B_OUT
    .if \store_c
    bytes_store \c, C_BYTES
    .endif
    bytes_store \d, D_OUT
.endm

/* Apply `do` to the three parts of the cipher's input, as Y walks the state. X is the cipher. */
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

flash_table wattle_chacha20_sigma
    .ascii  "expand 32-byte k"

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream, worked out in `out` itself; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  as named above; Y is out.
 * Stack      22 bytes, none of them secret.
 * Cycles     10,139.
 */
routine wattle_chacha20_block
    save_kept
    save    24, 25
    movw    r26, r24
    movw    r28, r22
    ldi     r30, lo8(wattle_chacha20_sigma)
    ldi     r31, hi8(wattle_chacha20_sigma)
    ldi     r24, 8
1:  .rept 2
    lpm     r0, Z+
    st      Y+, r0
    .endr
    dec     r24
    brne    1b
    over_input copy_words

    word_load WORD_0, Y, 0
    word_load WORD_1, Y, 4
    bytes_load 8, C_BYTES
    ldi     SIXTEEN, 16
    ldi     DOUBLE_ROUNDS, 10
1:  quarter 0, 4,  8, 12, load_c=0
    quarter 1, 5,  9, 13
    quarter 2, 6, 10, 14
    quarter 3, 7, 11, 15, store_c=0
    quarter 1, 6, 11, 12, load_c=0
    quarter 0, 5, 10, 15
    quarter 3, 4,  9, 14
    quarter 2, 7,  8, 13, store_c=0
    dec     DOUBLE_ROUNDS
    breq    2f
    rjmp    1b
2:  bytes_store 8, C_BYTES
    word_store WORD_0, Y, 0
    word_store WORD_1, Y, 4

    ldi     r30, lo8(wattle_chacha20_sigma)
    ldi     r31, hi8(wattle_chacha20_sigma)
    ldi     r24, 4
1:  .irp i, 0, 1, 2, 3
    lpm     r0, Z+
    ld      r18, Y
    add_byte \i, r18, r0
    st      Y+, r18
    .endr
    dec     r24
    brne    1b
    restore 26, 27
    over_input add_words

    clr     r1
    ldi     r24, 4
    sec
1:  ld      r0, X                               /* the counter */
    adc     r0, r1
    st      X+, r0
    dec     r24
    brne    1b
    restore_kept
    ret

/* The quarter round itself: 52 cycles. */
mix:
    bytes_add A_BYTES, B_IN
    bytes_xor D_IN, A_BYTES
    word_add VAR_C, VAR_D, 2                    /* d <<< 16 */
    bytes_xor B_IN, C_BYTES
    mul     r14, SIXTEEN                        /* b <<< 4, into r22, r23, r14, r15 */
    movw    r22, r0
    mul     r15, SIXTEEN
    movw    r14, r0
    mul     r16, SIXTEEN
    or      r23, r0
    or      r14, r1
    mul     r17, SIXTEEN
    or      r15, r0
    or      r22, r1
    bytes_add A_BYTES, 15, 22, 23, 14           /* b <<< 12 */
    word_op eor, VAR_D, VAR_A, 2
    bytes_add C_BYTES, D_OUT
    bytes_xor 15, 22, 23, 14, C_BYTES
    mov     r0, r14                             /* b <<< 7: left by a byte, right by a bit */
    lsr     r0
    .irp byte, 23, 22, 15, 14
    ror     \byte
    .endr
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
