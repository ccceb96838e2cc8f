/* SHA-1 for ARMv6-M. The whole schedule is computed first, on the stack; the rounds hold a to e in r3-r7. */
#include "../kernel.inc"
#if WATTLE_ARMV6M
#include "sym_armv6m.inc"

    .set SCHEDULE_WORDS, 82         /* two too many, since they come six at a time */
    .set AT_FROM, 4 * 82            /* the address of the chaining value */
    .set AT_OUT, 4 * 83
    .set AT_END, 4 * 84             /* first + count */
    .set FRAME_WORDS, 85

/* The round functions add to e. */
.macro choose b, c, d, e
    movs    r2, \c
    eors    r2, \d
    ands    r2, \b
    eors    r2, \d
    adds    \e, r2
.endm

.macro parity b, c, d, e
    movs    r2, \c
    eors    r2, \d
    eors    r2, \b
    adds    \e, r2
.endm

.macro majority b, c, d, e
    movs    r2, \c
    eors    r2, \d
    ands    r2, \b
    adds    \e, r2
    movs    r2, \c
    ands    r2, \d
    adds    \e, r2
.endm

/* 9 cycles and the function. r0 walks the schedule, r1 = 27, and r8 is the constant. */
.macro round function, a, b, c, d, e
    ldm     r0!, {r2}
    adds    \e, r2
    add     \e, r8
    movs    r2, \a
    rors    r2, r1
    adds    \e, r2
    \function \b, \c, \d, \e
    movs    r2, #2
    rors    \b, r2
.endm

/* Rounds from to from + 19. */
.macro stage from, function, constant
    ldr     r2, =\constant
    mov     r8, r2
    add     r2, sp, #4 * (\from + 20)
    mov     r12, r2
1:  round   \function, r3, r4, r5, r6, r7
    round   \function, r7, r3, r4, r5, r6
    round   \function, r6, r7, r3, r4, r5
    round   \function, r5, r6, r7, r3, r4
    round   \function, r4, r5, r6, r7, r3
    cmp     r0, r12
    bne     1b
.endm

/* x = w[t] from x = w[t - 3], where r0 + 4i is w[t - 16]. `oldest` holds w[t - 16] and receives w[t - 14].
 * Needs r1 = 31. 10 cycles. */
.macro schedule_word i, x, oldest
    eors    \x, \oldest
    ldr     \oldest, [r0, #4 * (\i + 2)]
    eors    \x, \oldest
    ldr     r2, [r0, #4 * (\i + 8)]
    eors    \x, r2
    rors    \x, r1
    str     \x, [r0, #4 * (\i + 16)]
.endm

/* void wattle_sha1_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value.
 * Needs      a word-aligned block.
 * Secret     state and block. Nothing but counters steers branches and addresses.
 * Registers  as above.
 * Stack      376 bytes, wiped.
 * Cycles     2,160.
 */
routine wattle_sha1_compress
    save_all
    sub     sp, #4 * FRAME_WORDS
    str     r0, [sp, #AT_FROM]
    mov     r0, sp
    .rept 4
    load_big_endian_4
    .endr
    bl      sha1_block
    ldr     r0, [sp, #AT_FROM]
    stm     r0!, {r3-r7}
    wipe_frame_and_return FRAME_WORDS

/* r3-r7 = the chaining value after the block in w[0] to w[15], which stay as they are. */
    .thumb_func
sha1_block:
    add     r0, sp, #4 * (SCHEDULE_WORDS - 16)
    mov     r12, r0
    add     r0, sp, #4 * 13
    ldm     r0!, {r3-r5}
    mov     r0, sp
    ldr     r6, [r0]
    ldr     r7, [r0, #4]
    movs    r1, #31
1:  schedule_word 0, r3, r6
    schedule_word 1, r4, r7
    schedule_word 2, r5, r6
    schedule_word 3, r3, r7
    schedule_word 4, r4, r6
    schedule_word 5, r5, r7
    adds    r0, #4 * 6
    cmp     r0, r12
    bne     1b

    ldr     r0, [sp, #AT_FROM]
    ldm     r0!, {r3-r7}
    mov     r0, sp
    movs    r1, #27
    stage   0, choose, 0x5a827999
    stage   20, parity, 0x6ed9eba1
    stage   40, majority, 0x8f1bbcdc
    stage   60, parity, 0xca62c1d6
    ldr     r0, [sp, #AT_FROM]
    ldm     r0!, {r1, r2}
    adds    r3, r1
    adds    r4, r2
    ldm     r0, {r0-r2}
    adds    r5, r0
    adds    r6, r1
    adds    r7, r2
    bx      lr
end_routine wattle_sha1_compress

/* void wattle_sha1_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
 *
 * Does       out = SHA-1(z || BE32(first)) || ..., count times.
 * Needs      count >= 1; out and z word-aligned.
 * Secret     z and out.
 * Registers  as above.
 * Stack      376 bytes, wiped.
 * Cycles     186 + 1,979 count.
 */
    .set AT_COUNTER, 4 * 5

routine wattle_sha1_expand
    save_all
    sub     sp, #4 * FRAME_WORDS
    str     r0, [sp, #AT_OUT]
    adds    r3, r2
    str     r3, [sp, #AT_END]
    ldr     r0, =wattle_sha1_iv
    str     r0, [sp, #AT_FROM]
    mov     r0, sp
    load_big_endian_4
    ldr     r1, [r1]
    rev     r1, r1
    movs    r3, #1                  /* after the counter, the padding of a message of 24 bytes */
    lsls    r3, #31
    movs    r4, #0
    movs    r5, #0
    movs    r6, #0
    movs    r7, #8 * 24
    stm     r0!, {r1-r6}
    stm     r0!, {r4, r5}
    stm     r0!, {r4-r7}

1:  bl      sha1_block
    .irp word, r3, r4, r5, r6, r7
    rev     \word, \word
    .endr
    ldr     r0, [sp, #AT_OUT]
    stm     r0!, {r3-r7}
    str     r0, [sp, #AT_OUT]
    next_counter AT_COUNTER, AT_END, 1b
    wipe_frame_and_return FRAME_WORDS
end_routine wattle_sha1_expand

#endif
