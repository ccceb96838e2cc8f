/* SHA-256 for ARMv7-M.
 *
 * The whole schedule is computed first, on the stack. The rounds then hold a to h in r4-r11, whose roles move
 * on by one each round. Every instruction in the loops is wide, so that loads follow in one cycle.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7M
#include "armv7m.inc"

/* One round, 20 cycles. `old` holds b ^ c, and `new` receives a ^ b. The new a and e replace h and d. */
.macro round i, a, b, d, e, f, g, h, old, new
    ldr.w   r2, [r0, #4 * \i]
    ldr.w   \new, [r1, #4 * \i]
    add.w   \h, \h, r2
    add.w   \h, \h, \new
    eor.w   r2, \f, \g              /* Ch = g ^ (e & (f ^ g)) */
    and.w   r2, r2, \e
    eor.w   r2, r2, \g
    add.w   \h, \h, r2
    eor.w   r2, \e, \e, ror #11 - 6
    eor.w   r2, r2, \e, ror #25 - 6
    add.w   \h, \h, r2, ror #6
    add.w   \d, \d, \h
    eor.w   \new, \a, \b            /* Maj = b ^ ((a ^ b) & (b ^ c)) */
    and.w   \old, \old, \new
    eor.w   \old, \old, \b
    add.w   \h, \h, \old
    eor.w   r2, \a, \a, ror #13 - 2
    eor.w   r2, r2, \a, ror #22 - 2
    add.w   \h, \h, r2, ror #2
.endm

/* w[t], where r0 + 4i is w[t - 16], which `old` holds. w[t] replaces w[t - 2] in `new`, and `next` receives
 * w[t - 15]. w[t - 1] is stored from `last`. 12 cycles. */
.macro schedule_word i, old, next, new, last
    ldr.w   \next, [r0, #4 * (\i + 1)]
    ldr.w   r2, [r0, #4 * (\i + 9)]
    str.w   \last, [r0, #4 * (\i + 15)]
    add.w   \old, \old, r2
    lsr.w   r2, \next, #3
    eor.w   r2, r2, \next, ror #7
    eor.w   r2, r2, \next, ror #18
    add.w   \old, \old, r2
    lsr.w   r2, \new, #10
    eor.w   r2, r2, \new, ror #17
    eor.w   r2, r2, \new, ror #19
    add.w   \new, \old, r2
.endm

/* Compute w[from] to w[to - 1], a multiple of 6 words. */
.macro schedule from, to
    add     r0, sp, #4 * (\from - 16)
    add     r1, sp, #4 * (\to - 16)
    bl      sha256_schedule
.endm

/* Run rounds from to to - 1, a multiple of 8. */
.macro rounds from, to
    add     r0, sp, #4 * \from
    add     r2, sp, #4 * \to
    ldr     r1, =wattle_sha256_k + 4 * \from
    bl      sha256_rounds
.endm

/* Add the eight words at r0 to the variables. */
.macro add_chaining_value
    ldm     r0!, {r1-r3, r12}
    add     r4, r1
    add     r5, r2
    add     r6, r3
    add     r7, r12
    ldm     r0, {r1-r3, r12}
    add     r8, r1
    add     r9, r2
    add     r10, r3
    add     r11, r12
.endm

.macro reverse_variables
    .irp word, r4, r5, r6, r7, r8, r9, r10, r11
    rev     \word, \word
    .endr
.endm

/* Copy eight big-endian words from r1 to r0, advancing both. */
.macro copy_big_endian_8
    ldm     r1!, {r4-r11}
    reverse_variables
    stm     r0!, {r4-r11}
.endm

/* void wattle_sha256_compress(wattle_u32 *state, const uint8_t *block)
 *
 * Does       absorbs one block into the chaining value.
 * Needs      a word-aligned block.
 * Secret     state and block. Nothing but counters steers branches and addresses.
 * Registers  as above. In the rounds r0 walks the schedule, r1 the constants, and r3 and r12 take b ^ c.
 * Stack      304 bytes, wiped.
 * Cycles     about 2,250.
 */
routine wattle_sha256_compress
    push    {r0, r4-r11, lr}
    sub     sp, #4 * 64
    mov     r0, sp
    copy_big_endian_8
    copy_big_endian_8
    schedule 16, 64
    ldr     r0, [sp, #4 * 64]
    ldm     r0, {r4-r11}
    rounds  0, 64
    ldr     r0, [sp, #4 * 64]
    add_chaining_value
    subs    r0, #16
    stm     r0, {r4-r11}
    wipe_stack_words 64
    pop     {r0, r4-r11, pc}
    .ltorg

    .thumb_func
sha256_rounds:
    push    {lr}
    mov     lr, r2
    eor     r3, r5, r6
    .balign 4
1:  round   0, r4, r5, r7, r8, r9, r10, r11, r3, r12
    round   1, r11, r4, r6, r7, r8, r9, r10, r12, r3
    round   2, r10, r11, r5, r6, r7, r8, r9, r3, r12
    round   3, r9, r10, r4, r5, r6, r7, r8, r12, r3
    round   4, r8, r9, r11, r4, r5, r6, r7, r3, r12
    round   5, r7, r8, r10, r11, r4, r5, r6, r12, r3
    round   6, r6, r7, r9, r10, r11, r4, r5, r3, r12
    round   7, r5, r6, r8, r9, r10, r11, r4, r12, r3
    adds    r0, #32
    adds    r1, #32
    cmp     r0, lr
    bne     1b
    pop     {pc}

    .thumb_func
sha256_schedule:
    ldr     r4, [r0]
    ldr     r6, [r0, #4 * 14]
    ldr     r7, [r0, #4 * 15]
    .balign 4
1:  .irp i, 0, 2, 4
    schedule_word \i, r4, r5, r6, r7
    schedule_word (\i + 1), r5, r4, r7, r6
    .endr
    adds    r0, #4 * 6
    cmp     r0, r1
    bne     1b
    str     r7, [r0, #4 * 15]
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
 * Cycles     about 450, and 1,830 a count.
 */
    .set AT_COUNTER, 4 * 8
    .set AT_SHARED, 4 * 64          /* the variables after round 7 */
    .set AT_OUT, 4 * 72
    .set AT_END, 4 * 73             /* first + count */

routine wattle_sha256_expand
    add     r3, r2
    push    {r0, r3-r11, lr}
    sub     sp, #4 * 72
    mov     r0, sp
    copy_big_endian_8
    mov     r3, #1 << 31            /* the counter, then the padding of a message of 36 bytes */
    .irp word, r4, r5, r6, r7, r8
    mov     \word, #0
    .endr
    mov     r9, #8 * 36
    stm     r0, {r2-r9}
    schedule 16, 22
    ldr     r0, =wattle_sha256_iv
    ldm     r0, {r4-r11}
    rounds  0, 8
    add     r0, sp, #AT_SHARED
    stm     r0, {r4-r11}

1:  schedule 22, 64
    add     r0, sp, #AT_SHARED
    ldm     r0, {r4-r11}
    rounds  8, 64
    ldr     r0, =wattle_sha256_iv
    add_chaining_value
    reverse_variables
    ldr     r0, [sp, #AT_OUT]
    ldr     r1, [sp, #AT_END]
    ldr     r2, [sp, #AT_COUNTER]
    stm     r0!, {r4-r11}
    adds    r2, #1
    str     r0, [sp, #AT_OUT]
    str     r2, [sp, #AT_COUNTER]
    cmp     r2, r1
    bne     1b
    wipe_stack_words 72
    pop     {r0, r3-r11, pc}
end_routine wattle_sha256_expand

#endif
