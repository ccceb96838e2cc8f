/* SHA-256 for AVR.
 *
 * Rounds and message schedule take turns, 16 words at a time, so that each has all the registers. Both work
 * on a frame at Y: the working variables a to h, then the last 16 schedule words, big-endian, in two halves.
 */
#include "../kernel.inc"
#if WATTLE_AVR && !WATTLE_SMALL
#include "sha256_avr.inc"

    .set LOW_HALF, 32                           /* offsets in the frame */
    .set HIGH_HALF, 64
    .set FRAME, 96

    .set QUADS, 24                              /* rounds to go, in fours */
    .set BATCHES, 25                            /* and in sixteens */

/* One round, 198 cycles. a to d and e to h are two rings in the frame, and a is in slot `slot` of its ring;
 * a and e are in registers too. b_xor_c is consumed, and `temp` receives a ^ b for the next round. */
.macro round slot, b_xor_c, temp
    .set AT_B, 4 * ((\slot + 1) & 3)
    .set AT_D, 4 * ((\slot + 3) & 3)
    .set AT_F, 16 + AT_B
    .set AT_G, 16 + 4 * ((\slot + 2) & 3)
    .set AT_H, 16 + AT_D

    word_load SUM, Y, AT_F                      /* Ch = g ^ (e & (f ^ g)) */
    word_load \temp, Y, AT_G
    word_op eor, SUM, \temp
    word_op and, SUM, VAR_E
    word_op eor, SUM, \temp
    big_sigma1 \temp, VAR_E
    word_add SUM, \temp, 1
    word_add_memory SUM, Y, AT_H
    .irp i, 3, 2, 1, 0                          /* the schedule word */
    ld      \temp + \i, X+
    .endr
    word_add SUM, \temp
    .irp i, 0, 1, 2, 3                          /* the round constant */
    lpm     r0, Z+
    add_byte \i, (SUM + \i), r0
    .endr

    word_load VAR_E, Y, AT_D
    word_add VAR_E, SUM
    word_store VAR_E, Y, AT_H

    word_copy \temp, VAR_A                      /* Maj = b ^ ((a ^ b) & (b ^ c)) */
    .irp i, 0, 1, 2, 3
    ldd     r0, Y + AT_B + \i
    eor     \temp + \i, r0
    and     \b_xor_c + \i, \temp + \i
    eor     \b_xor_c + \i, r0
    .endr
    word_add SUM, \b_xor_c
    big_sigma0 VAR_A, \b_xor_c
    word_add VAR_A, SUM
    word_store VAR_A, Y, AT_D
.endm

/* Replace words i to 7 of the half at Y; Z is the other half. 96 cycles a word. The arguments hold w[t - 16],
 * w[t - 2] and w[t - 1], and change roles from one word to the next. */
.macro schedule_from i, oldest, second_last, last
    add_sigma1 \oldest, \second_last
    .if \i < 7
    word_load \second_last, Y, (4 * \i + 4), BIG        /* w[t - 15] */
    word_add_memory \oldest, Z, (4 * \i + 4), BIG       /* w[t - 7] */
    .else
    word_load \second_last, Z, 0, BIG
    word_add_memory \oldest, Y, 0, BIG
    .endif
    add_sigma0 \oldest, \second_last
    word_store \oldest, Y, (4 * \i), BIG
    .if \i < 7
    schedule_from (\i + 1), \second_last, \last, \oldest
    .endif
.endm

/* Replace one half of the schedule with the next 8 words. Keeps Y and Z. */
.macro advance half, call=rcall
    movw    r26, r30
    point_into_frame 30, (LOW_HALF + HIGH_HALF - \half)
    addi16  28, \half
    \call   schedule_half
    subi    r28, \half
    sbci    r29, 0
    movw    r30, r26
.endm

/* void wattle_sha256_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value.
 * Secret     state and block. Nothing but counters steers branches and addresses.
 * Registers  as named above. In the rounds X walks the schedule and Z the constants.
 * Stack      120 bytes, wiped.
 * Cycles     18,826.
 */
routine wattle_sha256_compress
    save_kept
    open_frame FRAME
    save    24, 25
    movw    r26, r28
    movw    r30, r24
    rcall   copy_32
    movw    r30, r22
    rcall   copy_32
    rcall   copy_32

    point_at_constant 0
    clr     ZERO
    ldi     BATCHES, 4
    rcall   batches_from_rounds

    restore 30, 31
    movw    r26, r28
    ldi     r24, 8
1:  .irp i, 0, 1, 2, 3
    ld      r18, X+
    ld      r0, Z
    add_byte \i, r0, r18
    st      Z+, r0
    .endr
    dec     r24
    brne    1b
    close_frame FRAME
    restore_kept
    ret

/* Copy 32 bytes from Z to X, advancing both. Clobbers r0 and r24. */
copy_32:
    ldi     r24, 4
1:  .rept 8
    ld      r0, Z+
    st      X+, r0
    .endr
    dec     r24
    brne    1b
    ret

/* BATCHES times: 16 schedule words, then 16 rounds. The two entries skip part of the first batch. */
1:  advance LOW_HALF
batches_from_high_half:
    advance HIGH_HALF
batches_from_rounds:
    point_into_frame 26, LOW_HALF
    ldi     QUADS, 4
    rcall   rounds
    dec     BATCHES
    brne    1b
    ret

/* 4 QUADS rounds, on the schedule words at X and the constants at Z. */
rounds:
    ldi     THIRTY_TWO, 32
    word_load VAR_A, Y, 0
    word_load VAR_E, Y, 16
    word_load TEMP0, Y, 4
    word_load TEMP1, Y, 8
    word_op eor, TEMP0, TEMP1
1:  round   0, TEMP0, TEMP1
    round   3, TEMP1, TEMP0
    round   2, TEMP0, TEMP1
    round   1, TEMP1, TEMP0
    repeat_from 1b, QUADS
    ret

schedule_half:
    word_load SUM, Y, 0, BIG
    word_load VAR_A, Z, 24, BIG
    word_load VAR_E, Z, 28, BIG
    schedule_from 0, SUM, VAR_A, VAR_E
    ret
end_routine wattle_sha256_compress

/* void wattle_sha256_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
 *
 * Does       out = SHA-256(z || BE32(first)) || ..., count times. The counter is w[8], so rounds 0 to 7 and
 *            w[16] to w[22] are computed once, and so is w[23] but for its term sigma0(w[8]).
 * Needs      count >= 1.
 * Secret     z and out.
 * Registers  as above. out, first and count wait on the stack.
 * Stack      186 bytes, wiped.
 * Cycles     3,797 + 16,153 count.
 */
    .set SHARED, FRAME                          /* a copy of the frame's first 64 bytes */

routine wattle_sha256_expand
    save_kept
    open_frame (FRAME + 64)
    save    24, 25, 20, 18
    point_into_frame 26, LOW_HALF
    movw    r30, r22
    far_call copy_32
    movw    r24, r28
    far_call wattle_sha256_init
    clr     ZERO
    clr     r20
    rcall   pad_counter
    point_into_frame 26, LOW_HALF
    point_at_constant 0
    ldi     QUADS, 2
    far_call rounds
    advance LOW_HALF, far_call
    point_into_frame 26, SHARED
    movw    r30, r28
    far_call copy_32
    far_call copy_32
    restore 20, 18

1:  save    20, 18
    movw    r26, r28
    point_into_frame 30, SHARED
    far_call copy_32
    far_call copy_32
    rcall   pad_counter
    mov     VAR_A, r20
    .irp i, 1, 2, 3
    clr     VAR_A + \i
    .endr
    word_load SUM, Y, (LOW_HALF + 28), BIG
    add_sigma0 SUM, VAR_A
    word_store SUM, Y, (LOW_HALF + 28), BIG

    point_into_frame 26, HIGH_HALF
    point_at_constant 8
    ldi     QUADS, 2
    far_call rounds
    ldi     BATCHES, 3
    far_call batches_from_high_half

    restore 26, 27, 20, 18
    ldi     r30, lo8(wattle_sha256_iv)
    ldi     r31, hi8(wattle_sha256_iv)
    ldi     r24, 8
2:  .irp i, 0, 1, 2, 3
    ld      SUM + \i, Y+
    lpm     r0, Z+
    add_byte \i, (SUM + \i), r0
    .endr
    .irp i, 3, 2, 1, 0
    st      X+, SUM + \i
    .endr
    dec     r24
    brne    2b
    sbiw    r28, 32
    inc     r20
    dec     r18
    breq    3f
    save    26, 27
    rjmp    1b

3:  close_frame (FRAME + 64)
    restore_kept
    ret

/* The high half = BE32(r20), then the padding of a message of 36 bytes. Clobbers r24 and Z. */
pad_counter:
    point_into_frame 30, HIGH_HALF
    ldi     r24, 4
1:  .rept 8
    st      Z+, ZERO
    .endr
    dec     r24
    brne    1b
    sbiw    r30, 32
    std     Z + 3, r20
    ldi     r24, 0x80
    std     Z + 4, r24
    ldi     r24, hi8(8 * 36)
    std     Z + 30, r24
    ldi     r24, lo8(8 * 36)
    std     Z + 31, r24
    ret
end_routine wattle_sha256_expand

#endif
