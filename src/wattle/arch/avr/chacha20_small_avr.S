/* The small build's ChaCha20: one quarter round in a loop, which loads and stores its four words. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "chacha20_avr.inc"

    .set VAR_A, 2
    .set VAR_C, 6
    .set VAR_D, 10
    .set OUT, 14
    .set AT_C, 24                               /* where Z was for c */
    .set COLUMN, 16                             /* four times a word's place in its row */
    .set QUARTERS, 17                           /* those done; bit 2 is set for a diagonal */
    .set SIXTEEN, 16                            /* while COLUMN is not needed */
    .set ZERO, 23                               /* these two until b needs them */
    .set STEP, 22                               /* from one row's COLUMN to the next */
    .set WORD, 18                               /* of the input, before and after the rounds */

.macro point_at_column pointer
    andi    COLUMN, 12
    movw    \pointer, OUT
    add     \pointer, COLUMN
    adc     \pointer + 1, ZERO
.endm

.macro point_at_next_row pointer
    add     COLUMN, STEP
    point_at_column \pointer
.endm

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream, worked out in `out` itself; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  as named above and in chacha20_avr.inc. X, Y and Z point into the rows.
 * Stack      24 bytes, none of them secret.
 * Cycles     13,170.
 */
routine wattle_chacha20_block
    enter_kernel
    save    24, 25
    movw    OUT, r22
    movw    r28, r24
    set
    rcall   .Ladd_input
    clr     QUARTERS

1:  mov     STEP, QUARTERS
    andi    STEP, 4
    mov     COLUMN, QUARTERS
    shift_left 2, COLUMN
    clr     ZERO
    point_at_column 26
    .irp i, 0, 1, 2, 3
    ld      VAR_A + \i, X+
    .endr
    point_at_next_row 28
    point_at_next_row 30
    word_load VAR_C, Z, 32
    movw    AT_C, r30
    point_at_next_row 30
    load_d  Z, 48
    ldi     SIXTEEN, 16
    quarter VAR_A, 4, VAR_C
    store_d Z, 48
    movw    r30, AT_C
    word_store VAR_C, Z, 32
    .irp i, 3, 2, 1, 0
    st      -X, VAR_A + \i
    .endr
    inc     QUARTERS
    cpi     QUARTERS, 80
    breq    1f
    rjmp    1b

1:  restore 28, 29
    clt
    rcall   .Ladd_input
    movw    r30, r28
    adiw    r30, CHACHA20_AT_COUNTER
    ldi     WORD, 1
    .irp i, 1, 2, 3
    clr     WORD + \i
    .endr
    rcall   .Ladd_word
    leave_kernel

/* Add the input of the cipher at Y to `out`, or if T is set, copy it there. */
.Ladd_input:
    movw    r30, OUT
    .irp constant, CONSTANT_WORDS
    ldi     WORD, lo8(\constant)
    ldi     WORD + 1, hi8(\constant)
    ldi     WORD + 2, hlo8(\constant)
    ldi     WORD + 3, hhi8(\constant)
    rcall   .Ladd_word
    .endr
    load16  26, Y, CHACHA20_AT_KEY
    ldi     r24, 12
1:  .irp i, 0, 1, 2, 3
    ld      WORD + \i, X+
    .endr
    rcall   .Ladd_word
    cpi     r24, 5
    brne    2f
    movw    r26, r28                            /* the nonce follows the counter */
    adiw    r26, CHACHA20_AT_COUNTER
2:  dec     r24
    brne    1b
    ret

.Ladd_word:
    brts    1f
    word_add_memory WORD, Z, 0
1:  .irp i, 0, 1, 2, 3
    st      Z+, WORD + \i
    .endr
    ret
end_routine wattle_chacha20_block

#endif
