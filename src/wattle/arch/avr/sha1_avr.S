#include "../kernel.inc"
#if WATTLE_AVR
#include "word32_avr.inc"

    .set VAR_A, 2                               /* a to e are r2 to r21, in the order of the state */
    .set VAR_B, 6
    .set VAR_C, 10
    .set VAR_D, 14
    .set VAR_E, 18
    .set SUM, 22
    .set THIRTY_TWO, 26
    .set ZERO, 27
    .set ROUND, 30
    .set FRAME, 128

.macro xor_schedule_word age
    .irp i, 0, 1, 2, 3
    ldd     r0, Y + 4 * (16 - \age) + (\i ^ BIG)
    eor     SUM + \i, r0
    .endr
.endm

.macro add_constant k
    subi    VAR_E, lo8(-\k)
    sbci    VAR_E + 1, hi8(-\k)
    sbci    VAR_E + 2, hlo8(-\k)
    sbci    VAR_E + 3, hhi8(-\k)
.endm

/* void wattle_sha1_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value. The schedule is a ring of 16 big-endian words,
 *            followed by its own copy, so that the last 16 always lie in order at Y.
 * Secret     state and block. Only the round's number steers branches and addresses.
 * Registers  as named above.
 * Stack      148 bytes, wiped.
 * Cycles     11,774.
 * Small      148 bytes of stack, and 11,784 cycles.
 */
routine wattle_sha1_compress
    enter_kernel
    open_frame FRAME
    save    24, 25
    movw    r26, r28
    movw    r30, r22
    ldi     r22, 8
1:  .rept 8
    ld      r0, Z+
    st      X+, r0
    .endr
    dec     r22
    brne    1b
    movw    r30, r24
    .irp word, VAR_A, VAR_B, VAR_C, VAR_D, VAR_E
    word_load \word, Z, (\word - VAR_A)
    .endr
    ldi     THIRTY_TWO, 32
    clr     ZERO
    clr     ROUND

next_round:
    word_load SUM, Y, 0, BIG
    cpi     ROUND, 16
    brlo    1f
    xor_schedule_word 14
    xor_schedule_word 8
    xor_schedule_word 3
    word_rol1 SUM
    word_store SUM, Y, 0, BIG
1:  adiw    r28, 4
    word_store SUM, Y, 60, BIG
    word_add VAR_E, SUM

    word_copy SUM, VAR_C                        /* every round function starts from c ^ d */
    word_op eor, SUM, VAR_D
    cpi     ROUND, 40
    brsh    2f
    cpi     ROUND, 20
    brsh    1f
    add_constant 0x5a827999
    word_op and, SUM, VAR_B                     /* Ch = d ^ (b & (c ^ d)) */
    word_op eor, SUM, VAR_D
    rjmp    5f
1:  add_constant 0x6ed9eba1
    rjmp    4f
2:  cpi     ROUND, 60
    brsh    3f
    add_constant 0x8f1bbcdc
    word_op and, SUM, VAR_B                     /* Maj = (b & (c ^ d)) + (c & d) */
    word_add VAR_E, SUM
    word_copy SUM, VAR_C
    word_op and, SUM, VAR_D
    rjmp    5f
3:  add_constant 0xca62c1d6
4:  word_op eor, SUM, VAR_B
5:  word_add VAR_E, SUM

    mul     VAR_A, THIRTY_TWO                   /* a <<< 5 */
    movw    SUM, r0
    mul     VAR_A + 2, THIRTY_TWO
    movw    SUM + 2, r0
    mul     VAR_A + 1, THIRTY_TWO
    or      SUM + 1, r0
    or      SUM + 2, r1
    mul     VAR_A + 3, THIRTY_TWO
    or      SUM + 3, r0
    or      SUM, r1
    word_add SUM, VAR_E

    word_ror VAR_B, 2
    word_copy VAR_E, VAR_D
    word_copy VAR_D, VAR_C
    word_copy VAR_C, VAR_B
    word_copy VAR_B, VAR_A
    word_copy VAR_A, SUM

    inc     ROUND
    mov     r31, ROUND
    andi    r31, 15
    breq    1f
    rjmp    next_round
1:  subi    r28, 64
    sbci    r29, 0
    cpi     ROUND, 80
    breq    2f
    rjmp    next_round

2:  restore 30, 31
    .irp word, VAR_A, VAR_B, VAR_C, VAR_D, VAR_E
    word_add_memory \word, Z, (\word - VAR_A)
    word_store \word, Z, (\word - VAR_A)
    .endr
    close_frame FRAME
    leave_kernel
end_routine wattle_sha1_compress

#endif
