/* SHA-256 for ARMv6-M.
 *
 * The whole schedule is computed first, on the stack. The rounds then hold all eight variables in
 * registers: a, b, e, f in r4-r7 and c, d, g, h in r8-r11. Each pair trades roles every round.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7M
#include "sym_armv6m.inc"

#if WATTLE_SMALL
    .set ROUND_PAIRS, 1             /* in one pass of each loop */
    .set WORD_TRIPLES, 1
#else
    .set ROUND_PAIRS, 4
    .set WORD_TRIPLES, 2
#endif

/* r2 = x >>> (p + q + r) ^ x >>> (q + r) ^ x >>> r. Needs r3 = p, and leaves r3 = r. 8 cycles. */
.macro big_sigma x, q, r
    movs    r2, \x
    rors    r2, r3
    eors    r2, \x
    movs    r3, #\q
    rors    r2, r3
    eors    r2, \x
    movs    r3, #\r
    rors    r2, r3
.endm

/* One round, 39 cycles. The new a, c, e and g replace b, d, f and h. */
.macro round a, b, c, d, e, f, g, h
    ldm     r0!, {r3}
    add     r3, \h
    mov     \h, \f
    mov     r2, \g                  /* Ch = g ^ (e & (f ^ g)) */
    eors    \f, r2
    ands    \f, \e
    eors    \f, r2
    adds    \f, r3
    ldm     r1!, {r3}
    adds    \f, r3
    movs    r3, #13
    big_sigma \e, 14, 11            /* by 38 = 6, 25 and 11 */
    adds    \f, r2
    big_sigma \a, 12, 22            /* by 45 = 13, 34 = 2 and 22 */
    adds    r2, \f
    add     \f, \d
    mov     \d, \b
    mov     r3, \c                  /* Maj = a ^ ((a ^ b) & (a ^ c)) */
    eors    r3, \a
    eors    \b, \a
    ands    \b, r3
    eors    \b, \a
    adds    \b, r2
.endm

/* w[t], where r0 + 4i is w[t - 16]; 23 cycles. It replaces w[t - 16] in `oldest`, and w[t - 15] replaces
 * w[t - 2] in `second_last`. Needs r1 = 17 and r7 = 7. */
.macro schedule_word i, oldest, second_last
    movs    r2, \second_last        /* sigma1 */
    movs    r3, #2
    rors    r2, r3
    eors    r2, \second_last
    rors    r2, r1
    lsrs    \second_last, #10
    eors    r2, \second_last
    adds    \oldest, r2
    ldr     \second_last, [r0, #4 * (\i + 1)]
    movs    r2, \second_last        /* sigma0 */
    movs    r3, #11
    rors    r2, r3
    eors    r2, \second_last
    rors    r2, r7
    lsrs    r3, \second_last, #3
    eors    r2, r3
    adds    \oldest, r2
    ldr     r2, [r0, #4 * (\i + 9)]
    adds    \oldest, r2
    str     \oldest, [r0, #4 * (\i + 16)]
.endm

/* Compute w[from] to w[to - 1], a multiple of 6 words. */
.macro schedule from, to
    add     r0, sp, #4 * (\to - 16)
    mov     r12, r0
    add     r0, sp, #4 * (\from - 16)
    bl      sha256_schedule
.endm

/* Run rounds from to to - 1, a multiple of 8. */
.macro rounds from, to
    add     r0, sp, #4 * \to
    mov     r12, r0
    add     r0, sp, #4 * \from
    ldr     r1, =wattle_sha256_k + 4 * \from
    bl      sha256_rounds
.endm

/* The variables from the eight words at r0. */
.macro load_variables
    ldm     r0!, {r4-r7}
    mov     r8, r6
    mov     r9, r7
    ldm     r0!, {r6, r7}
    ldm     r0!, {r2, r3}
    mov     r10, r2
    mov     r11, r3
.endm

/* Store x and y at r0, each plus a word from r1, advancing both. Clobbers r2 and r3. */
.macro store_sums x, y, big_endian=0
    ldm     r1!, {r2, r3}
    add     r2, \x
    add     r3, \y
    .if \big_endian
    rev     r2, r2
    rev     r3, r3
    .endif
    stm     r0!, {r2, r3}
.endm

.macro store_all_sums big_endian=0
    store_sums r4, r5, \big_endian
    store_sums r8, r9, \big_endian
    store_sums r6, r7, \big_endian
    store_sums r10, r11, \big_endian
.endm

/* void wattle_sha256_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value.
 * Needs      a word-aligned block.
 * Secret     state and block. Nothing but counters steers branches and addresses.
 * Registers  as above. In the rounds r0 walks the schedule up to r12, and r1 the constants.
 * Stack      296 bytes, wiped.
 * Cycles     3,936.
 * Small      296 bytes of stack, and 4,096 cycles.
 */
    .set AT_STATE, 4 * 64

routine wattle_sha256_compress
    save_all
    sub     sp, #4 * 65
    str     r0, [sp, #AT_STATE]
    mov     r0, sp
    .rept 4
    load_big_endian_4
    .endr
    schedule 16, 64
    ldr     r0, [sp, #AT_STATE]
    load_variables
    rounds  0, 64
    ldr     r0, [sp, #AT_STATE]
    movs    r1, r0
    store_all_sums
    wipe_frame_and_return 65
    .ltorg

    .thumb_func
sha256_rounds:
1:  .rept ROUND_PAIRS
    round   r4, r5, r8, r9, r6, r7, r10, r11
    round   r5, r4, r9, r8, r7, r6, r11, r10
    .endr
    cmp     r0, r12
    beq     2f
    b       1b
2:  bx      lr

    .thumb_func
sha256_schedule:
    ldr     r4, [r0]
    ldr     r5, [r0, #4 * 14]
    ldr     r6, [r0, #4 * 15]
    movs    r1, #17
    movs    r7, #7
1:  .set word, 0
    .rept WORD_TRIPLES
    schedule_word word, r4, r5
    schedule_word (word + 1), r5, r6
    schedule_word (word + 2), r6, r4
    .set word, word + 3
    .endr
    adds    r0, #4 * word
    cmp     r0, r12
    bne     1b
    bx      lr
end_routine wattle_sha256_compress

/* void wattle_sha256_expand(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count)
 *
 * Does       out = SHA-256(z || BE32(first)) || ..., count times. The counter is w[8], so rounds 0 to 7 and
 *            w[16] to w[21] are computed once.
 * Needs      count >= 1; out and z word-aligned.
 * Secret     z and out.
 * Registers  as above.
 * Stack      336 bytes, wiped.
 * Cycles     701 + 3,320 count.
 * Small      336 bytes of stack, and 721 + 3,460 cycles a count.
 */
    .set AT_COUNTER, 4 * 8
    .set AT_SHARED, 4 * 64          /* the variables after round 7 */
    .set AT_OUT, 4 * 72
    .set AT_END, 4 * 73             /* first + count */

routine wattle_sha256_expand
    save_all
    sub     sp, #4 * 75
    str     r0, [sp, #AT_OUT]
    adds    r3, r2
    str     r3, [sp, #AT_END]
    mov     r0, sp
    load_big_endian_4
    load_big_endian_4
    movs    r3, #1                  /* the counter, then the padding of a message of 36 bytes */
    lsls    r3, #31
    movs    r4, #0
    movs    r5, #0
    movs    r6, #36
    lsls    r6, #3
    stm     r0!, {r2-r5}
    stm     r0!, {r4}
    stm     r0!, {r4-r6}
    schedule 16, 22
    ldr     r0, =wattle_sha256_iv
    load_variables
    rounds  0, 8
    add     r0, sp, #AT_SHARED
    mov     r2, r8
    mov     r3, r9
    stm     r0!, {r4, r5}
    stm     r0!, {r2, r3, r6, r7}
    mov     r2, r10
    mov     r3, r11
    stm     r0!, {r2, r3}

1:  schedule 22, 64
    add     r0, sp, #AT_SHARED
    load_variables
    rounds  8, 64
    ldr     r0, [sp, #AT_OUT]
    ldr     r1, =wattle_sha256_iv
    store_all_sums big_endian=1
    str     r0, [sp, #AT_OUT]
    next_counter AT_COUNTER, AT_END, 1b
    wipe_frame_and_return 75
end_routine wattle_sha256_expand

#endif
