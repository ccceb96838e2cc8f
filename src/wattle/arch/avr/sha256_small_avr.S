/* SHA-256 for AVR, with one round in a loop.
 *
 * A window of 24 little-endian words holds a to h and then w[t + 15] down to w[t]. A round moves it down by a
 * word: the new a goes in front, the new e replaces d, and w[t + 16] replaces h. After eight rounds it has
 * reached the bottom of the frame, and is copied back to the top.
 */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "sha256_avr.inc"

    .set SLACK, 32                              /* the frame, from the bottom */
    .set WINDOW, 96
    .set FRAME, SLACK + WINDOW
    .set NEWEST, 32                             /* w[t + 15] in the window */

    .set ROUND, 24                              /* t + 1 */

/* void wattle_sha256_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value. Entered with T set, it is wattle_sha256_expand.
 * Secret     state and block. Nothing but counters steers branches and addresses.
 * Registers  as named above. In the rounds Y is the window and Z walks the constants.
 * Stack      152 bytes, wiped.
 * Cycles     25,525.
 */
routine wattle_sha256_compress
    clt
compress_or_expand:
    enter_kernel
    open_frame FRAME
    adiw    r28, SLACK

.Lnext_hash:
    save    18, 20, 22, 23, 24, 25
    point_into_frame 26, WINDOW
    movw    r30, r22
    ldi     r18, 64
    brtc    1f
    ldi     r18, 32
1:  ld      r0, Z+                              /* backwards, which also turns each word round */
    st      -X, r0
    dec     r18
    brne    1b
    brtc    2f

1:  st      -X, r1                              /* the counter, and the padding of a message of 36 bytes */
    inc     r18
    sbrs    r18, 5
    rjmp    1b
    std     Y + NEWEST + 28, r20
    ldi     r19, 0x80
    std     Y + NEWEST + 27, r19
    ldi     r19, hi8(8 * 36)                    /* r18 has counted to 32, its low byte */
    store16 18, Y, NEWEST
    movw    r26, r24                            /* out is the chaining value, until it is turned round */
    ldi     r30, lo8(wattle_sha256_iv)
    ldi     r31, hi8(wattle_sha256_iv)
1:  lpm     r0, Z+
    st      X+, r0
    dec     r18
    brne    1b

2:  movw    r30, r24
    movw    r26, r28
    ldi     ROUND, 32
1:  ld      r0, Z+
    st      X+, r0
    dec     ROUND
    brne    1b
    point_at_constant 0
    ldi     THIRTY_TWO, 32
    clr     ZERO
    word_load VAR_A, Y, 0

.Lround:
    word_load VAR_E, Y, 16
    word_load SUM, Y, 20                        /* Ch = g ^ (e & (f ^ g)) */
    word_load TEMP1, Y, 24
    word_op eor, SUM, TEMP1
    word_op and, SUM, VAR_E
    word_op eor, SUM, TEMP1
    big_sigma1 TEMP1, VAR_E
    word_add SUM, TEMP1, 1
    word_add_memory SUM, Y, 28
    .irp i, 0, 1, 2, 3
    lpm     r0, Z+
    add_byte \i, (SUM + \i), r0
    .endr
    adiw    r28, NEWEST
    word_load VAR_E, Y, 60                      /* w[t], which starts w[t + 16] */
    sbiw    r28, NEWEST + 4
    word_add SUM, VAR_E

    word_load TEMP1, Y, 16
    word_add TEMP1, SUM
    word_store TEMP1, Y, 16

    .irp i, 0, 1, 2, 3                          /* Maj = b ^ ((a ^ b) & (b ^ c)) */
    ldd     r0, Y + 8 + \i
    ldd     r1, Y + 12 + \i
    mov     r25, r0
    eor     r1, r0
    eor     r25, VAR_A + \i
    and     r1, r25
    eor     r1, r0
    add_byte \i, (SUM + \i), r1
    .endr
    big_sigma0 VAR_A, TEMP1
    word_add VAR_A, SUM
    word_store VAR_A, Y, 0

    inc     ROUND
    cpi     ROUND, 49
    brlo    1f
    rjmp    2f
1:  adiw    r28, NEWEST + 4
    word_load SUM, Y, 4
    add_sigma1 VAR_E, SUM
    word_add_memory VAR_E, Y, 24
    word_load SUM, Y, 56
    add_sigma0 VAR_E, SUM
    sbiw    r28, NEWEST + 4
    word_store VAR_E, Y, NEWEST

2:  mov     r25, ROUND
    andi    r25, SLACK / 4 - 1
    brne    4f
    ldi     r25, WINDOW / 3
    addi16  28, WINDOW
3:  .rept 3
    ld      r0, -Y
    std     Y + SLACK, r0
    .endr
    dec     r25
    brne    3b
    adiw    r28, SLACK
4:  sbrs    ROUND, 6
    rjmp    .Lround

    clr     r1
    restore 18, 20, 22, 23, 30, 31
    ldi     r24, 8
1:  word_load SUM, Z, 0
    .irp i, 0, 1, 2, 3
    ld      r0, Y+
    add_byte \i, (SUM + \i), r0
    .endr
    word_store SUM, Z, 0
    brtc    2f
    word_store SUM, Z, 0, BIG
2:  adiw    r30, 4
    dec     r24
    brne    1b
    sbiw    r28, 32
    brtc    3f
    movw    r24, r30
    inc     r20
    dec     r18
    breq    3f
    rjmp    .Lnext_hash

3:  sbiw    r28, SLACK
    close_frame FRAME
    leave_kernel
end_routine wattle_sha256_compress

/* void wattle_sha256_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
 *
 * Does       out = SHA-256(z || BE32(first)) || ..., count times.
 * Needs      count >= 1.
 * Secret     z and out.
 * Stack      154 bytes, wiped.
 * Cycles     426 + 25,401 count.
 */
routine wattle_sha256_expand
    set
    far_call compress_or_expand
    ret
end_routine wattle_sha256_expand

#endif
