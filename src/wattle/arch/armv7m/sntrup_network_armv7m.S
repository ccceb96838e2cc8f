/* The sorting network of Streamlined NTRU Prime. sntrup_network.c has the twin. */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7M
#include "armv7m.inc"

/* Order two words. Skipped arithmetic takes its cycle too. 3 cycles. */
.macro order low, high
    subs    r7, \high, \low
    itt     lo
    movlo   \high, \low
    addlo   \low, r7
.endm

/* Step the offset r3 to the next word whose number lacks the bit. */
.macro next_word
    orrs    r3, r2
    adds    r3, #4
    bics    r3, r2
.endm

    .set LINK_BYTES, 16             /* of the code for one reach */
    .set REACHES, 10

/* void wattle_sntrup_sort(u32 *words, uint16_t p)
 *
 * Does       the twin's comparisons. For each bit, a word meets all its reaches in turn while it stays in a
 *            register. That keeps the order in which every word meets its partners.
 * Secret     the words, which steer no branch and no address.
 * Registers  r0  words    r1  their bytes    r2  the bit, r3  a word's number and r8  the longest reach left,
 *            all times 4    r4, r5  two words    r6  the upper one's address    r9  where r3 outgrows r8
 *            r10  the code for r8    r12  words + r2    lr  words + r8
 * Stack      32 bytes.
 * Cycles     about 200,000 for 761 words.
 */
routine wattle_sntrup_sort
    push    {r4-r10, lr}
    lsls    r1, #2
    clz     r3, r1
    mov     r2, #1 << 31
    lsrs    r2, r3

.Lbit:
    add     r12, r0, r2
    sub     r9, r1, r2
    movs    r3, #0
    .balign 4
1:  ldr     r4, [r0, r3]
    adds    r6, r3, r0
    ldr     r5, [r6, r2]
    order   r4, r5
    str     r4, [r6]
    str     r5, [r6, r2]
    next_word
    cmp     r3, r9
    blo     1b

    clz     r4, r1
    clz     r5, r2
    mov     r8, #1 << 31
    lsr     r8, r4
    subs    r5, r4
    adr     r10, .Lreached + 1
    sub     r10, r10, r5, lsl #4
    movs    r3, #0
    b       .Lreach

    .balign 4
    .set shift, REACHES
    .rept REACHES
    .set shift, shift - 1
    ldr     r5, [r6]
    order   r4, r5
    str     r5, [r6]
    sub     r6, r6, r2, lsl #shift
    .endr
.Lreached:
    str     r4, [r12, r3]
    next_word
.Lword:
    cmp     r3, r9
    bhs     2f
    ldr     r4, [r12, r3]
    add     r6, lr, r3
    bx      r10
2:  lsr     r8, #1
    add     r10, #LINK_BYTES
.Lreach:
    add     lr, r0, r8
    sub     r9, r1, r8
    cmp     r8, r2
    bhi     .Lword

    lsrs    r2, #1
    cmp     r2, #4
    bhs     .Lbit
    pop     {r4-r10, pc}
end_routine wattle_sntrup_sort

#endif
