/* ChaCha20, with every rotation paid in the shifted operand of the instructions that use its result.
 *
 * Words 0 to 7 of the state live in r0-r7, and 12 to 15 in r8-r11. Two of words 8 to 11 are in r12 and lr, and
 * the other two in the frame. Between quarter rounds, r4-r7 are owed a rotation left by 7, and r8-r11 by 8.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7M && !WATTLE_SMALL
#include "../../sym/sym_offsets.h"
#include "words_armv7m.inc"

    .set AT_WORD_8, 0               /* the frame: words 8 to 11, the double rounds to come, the arguments */
    .set AT_WORD_10, 8
    .set AT_COUNT, 16
    .set AT_CIPHER, 20
    .set AT_OUT, 24
    .set FRAME_BYTES, 28

.macro quarter a, b, c, d
    add     \a, \a, \b, ror #32 - 7
    eor     \d, \a, \d, ror #32 - 8
    add     \c, \c, \d, ror #32 - 16
    eor     \b, \c, \b, ror #32 - 7
    add     \a, \a, \b, ror #32 - 12
    eor     \d, \a, \d, ror #32 - 16
    add     \c, \c, \d, ror #32 - 8
    eor     \b, \c, \b, ror #32 - 12
.endm

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream; then advances the counter.
 * Secret     key, counter, nonce and out.
 * Registers  as above.
 * Stack      64 bytes, wiped.
 * Cycles     926, and up to 32 more if the key is not word-aligned.
 */
routine wattle_chacha20_block
    push    {r0, r1, r4-r11, lr}
    ldm     r0, {r0, r8-r11}        /* the key's address, the counter and the nonce */
    sub     sp, #AT_CIPHER
    movs    r1, #10
    load_words r0, 0, r4, r5, r6, r7, r12, lr, r2, r3
    store_words sp, AT_WORD_10, r2, r3, r1
    .irp word, r4, r5, r6, r7
    ror     \word, \word, #7
    .endr
    .irp word, r8, r9, r10, r11
    ror     \word, \word, #8
    .endr
    adr.w   r0, sigma
    ldm.w   r0, {r0-r3}

1:  quarter r0, r4, r12, r8
    quarter r1, r5, lr, r9
    str     r12, [sp, #AT_WORD_8]
    ldr     r12, [sp, #AT_COUNT]
    str     lr, [sp, #AT_WORD_8 + 4]
    subs    lr, r12, #1
    ldr     r12, [sp, #AT_WORD_10]
    str     lr, [sp, #AT_COUNT]
    ldr     lr, [sp, #AT_WORD_10 + 4]
    quarter r2, r6, r12, r10
    quarter r3, r7, lr, r11
    quarter r0, r5, r12, r11
    quarter r1, r6, lr, r8
    store_words sp, AT_WORD_10, r12, lr
    load_words sp, AT_WORD_8, r12, lr
    quarter r2, r7, r12, r9
    quarter r3, r4, lr, r10
    bne.w   1b

    store_words sp, AT_WORD_8, r12, lr
    .set at, 0
    .irp word, r0, r1, r2, r3
    ldr.w   lr, sigma + at
    add.w   \word, \word, lr
    .set at, at + 4
    .endr
    ldr.w   r12, [sp, #AT_OUT]
    ldr.w   lr, [sp, #AT_CIPHER]
    store_words r12, 0, r0, r1, r2, r3

    load_words lr, CHACHA20_AT_COUNTER, r0, r1, r2, r3
    add     r8, r0, r8, ror #32 - 8
    add     r9, r1, r9, ror #32 - 8
    add     r10, r2, r10, ror #32 - 8
    add     r11, r3, r11, ror #32 - 8
    add.w   r0, r0, #1
    str.w   r0, [lr, #CHACHA20_AT_COUNTER]
    ldr.w   lr, [lr, #CHACHA20_AT_KEY]
    store_words r12, 4*12, r8, r9, r10, r11

    load_words lr, 0, r0, r1, r2, r3, r8, r9, r10, r11
    add     r4, r0, r4, ror #32 - 7
    add     r5, r1, r5, ror #32 - 7
    add     r6, r2, r6, ror #32 - 7
    add     r7, r3, r7, ror #32 - 7
    load_words sp, AT_WORD_8, r0, r1, r2, r3
    store_words r12, 4*4, r4, r5, r6, r7
    add     r8, r0
    add     r9, r1
    add     r10, r2
    add     r11, r3
    store_words r12, 4*8, r8, r9, r10, r11

    movs    r0, #0
    store_words sp, AT_WORD_8, r0, r0, r0, r0
    add     sp, #FRAME_BYTES
    pop     {r4-r11, pc}

    .balign 4
sigma:
    .ascii  "expand 32-byte k"
end_routine wattle_chacha20_block

#endif
