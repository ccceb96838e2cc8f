/* The product modulo 3 of Streamlined NTRU Prime. sntrup_toom.h has the contract. */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM
#include "armv7m.inc"

/* Take each byte to at most 30. 3 cycles. */
.macro shrink word, temp
    and.w   \temp, \word, #0xf0f0f0f0
    sub.w   \word, \word, \temp
    add.w   \word, \word, \temp, lsr #4
.endm

/* Add word i of a, times the four of b, to the sums under way. The old sum enters as `carry`, which then
 * starts a new one, and s0 is complete. That of the step before is stored from `done`. 7 cycles, or 10 to
 * shrink. */
.macro step i, shrinks, s0, s1, s2, s3, carry, done
    .if \i == 11
    ldr     r3, [r1, #48]!
    ldr     \carry, [r0, #48]!
    str     \done, [r0, #-4]
    .else
    ldr.w   r3, [r1, #4 * \i + 4]
    ldr.w   \carry, [r0, #4 * \i + 4]
    str.w   \done, [r0, #4 * \i]
    .endif
    .if \i == 0
2:
    .endif
    .if \shrinks
    shrink  \carry, \done
    .endif
    umaal   \s0, \carry, r3, r4
    umaal   \s1, \carry, r3, r5
    umaal   \s2, \carry, r3, r6
    umaal   \s3, \carry, r3, r7
.endm

/* Add a times the next four words of b to the sums, which gain at most 64 in a byte. */
.macro pass shrinks
    ldr     r3, [sp, #B]
    ldr     r1, [sp, #A]
    ldm     r3!, {r4-r7}
    str     r3, [sp, #B]
    .irp sum, r8, r9, r10, r11
    mov     \sum, #0
    .endr
    ldr     r3, [r1, #4]
    ldr     r12, [r0, #4]
    b       2f
    .balign 4
1:  .irp i, 0, 6
    step    \i, \shrinks, r8, r9, r10, r11, r12, lr
    step    (\i + 1), \shrinks, r9, r10, r11, r12, lr, r8
    step    (\i + 2), \shrinks, r10, r11, r12, lr, r8, r9
    step    (\i + 3), \shrinks, r11, r12, lr, r8, r9, r10
    step    (\i + 4), \shrinks, r12, lr, r8, r9, r10, r11
    step    (\i + 5), \shrinks, lr, r8, r9, r10, r11, r12
    .endr
    cmp     r1, r2
    bne     1b
    str     lr, [r0], #4
    ldm     r0, {r4-r7}             /* no pass has reached these yet */
    .irp word, r4, r5, r6, r7
    shrink  \word, r3
    .endr
    add     r4, r8
    add     r5, r9
    add     r6, r10
    add     r7, r11
    ldr     r3, [sp, #BACK]
    stm     r0, {r4-r7}
    subs    r0, r3
.endm

/* void wattle_sntrup_multiply_words(u32 *sums, const u32 *a, const u32 *b, uint16_t words)
 *
 * Does       passes along a for every four words of b. Each third pass shrinks the sums first.
 * Secret     all three polynomials, which steer no branch and no address.
 * Registers  r0, r1  a word behind the sums and a, up to r2    r3  its word    r4-r7  of b
 *            r8-r12, lr  sums
 * Stack      52 bytes.
 * Cycles     about 2.1 words^2 + 14 words.
 */
    .set A, 0                       /* the frame */
    .set B, 4
    .set BACK, 8                    /* from where a pass ends to the next one's r0 */
    .set B_END, 12

routine wattle_sntrup_multiply_words
    push    {r4-r11, lr}
    lsls    r3, #2
    adds    r4, r2, r3
    subs    r0, #4
    subs    r1, #4
    subs    r3, #12
    push    {r1-r4}
    adds    r2, r1, r3
    adds    r2, #12
3:  pass    1
    pass    0
    pass    0
    ldr     r3, [sp, #B]
    ldr     r4, [sp, #B_END]
    cmp     r3, r4
    bne     3b
    add     sp, #16
    pop     {r4-r11, pc}
end_routine wattle_sntrup_multiply_words

#endif
