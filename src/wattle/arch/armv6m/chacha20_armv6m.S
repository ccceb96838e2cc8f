#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7M && !WATTLE_SMALL
#include "../../sym/sym_offsets.h"
#include "sym_armv6m.inc"

    .set AT_KEY, 4 * 16             /* the frame: the state, room to align the key, and addresses */
    .set AT_CIPHER, 4 * 24
    .set AT_OUT, 4 * 25
    .set AT_KEY_ADDRESS, 4 * 26
    .set FRAME_WORDS, 27

/* Words 0 to 5 of the state live in r8-r12 and lr, the others in the frame. */
word_0 .req r8
word_1 .req r9
word_2 .req r10
word_3 .req r11
word_4 .req r12
word_5 .req lr

.macro get register, word
    .if \word < 6
    mov     \register, word_\word
    .else
    ldr     \register, [sp, #4 * \word]
    .endif
.endm

.macro put register, word
    .if \word < 6
    mov     word_\word, \register
    .else
    str     \register, [sp, #4 * \word]
    .endif
.endm

.macro step x, y, z, rotation
    adds    \x, \y
    eors    \z, \x
    rors    \z, \rotation
.endm

/* A quarter round on four words of the state. Where two in a row share c, it stays in r2. */
.macro quarter a, b, c, d, load_c=1, store_c=1
    get     r0, \a
    get     r1, \b
    .if \load_c
    get     r2, \c
    .endif
    get     r3, \d
    step    r0, r1, r3, r4
    step    r2, r3, r1, r5
    step    r0, r1, r3, r6
    step    r2, r3, r1, r7
    put     r0, \a
    put     r1, \b
    .if \store_c
    put     r2, \c
    .endif
    put     r3, \d
.endm

/* Store at r0 two words from r1, each plus a word from r2, advancing all three. */
.macro add_two_words
    ldm     r1!, {r4, r5}
    ldm     r2!, {r6, r7}
    adds    r4, r6
    adds    r5, r7
    stm     r0!, {r4, r5}
.endm

/* void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
 *
 * Does       one block of key stream; then advances the counter.
 * Secret     key, counter, nonce and out. The key's alignment steers a branch.
 * Registers  r0-r3 a quarter round's words, r4-r7 its rotations. ROR ignores multiples of 32, so r4 counts
 *            the double rounds in those.
 * Stack      144 bytes, wiped.
 * Cycles     2,200, and 166 more if the key is not word-aligned.
 */
routine wattle_chacha20_block
    save_all
    sub     sp, #4 * FRAME_WORDS
    str     r0, [sp, #AT_CIPHER]
    str     r1, [sp, #AT_OUT]
    ldm     r0!, {r1, r4-r7}        /* the key's address, the counter and the nonce */
    add     r2, sp, #4 * 12
    stm     r2!, {r4-r7}
    lsls    r3, r1, #30
    beq     2f
    movs    r3, #8
1:  load_unaligned r4, r5, r1, 0
    stm     r2!, {r4}
    adds    r1, #4
    subs    r3, #1
    bne     1b
    add     r1, sp, #AT_KEY
2:  str     r1, [sp, #AT_KEY_ADDRESS]
    add     r2, sp, #4 * 6
    ldm     r1!, {r4-r7}
    mov     word_4, r4
    mov     word_5, r5
    stm     r2!, {r6, r7}
    ldm     r1!, {r4-r7}
    stm     r2!, {r4-r7}
    movs    r2, r4                  /* word 8 */
    ldr     r1, =sigma
    ldm     r1!, {r4-r7}
    mov     word_0, r4
    mov     word_1, r5
    mov     word_2, r6
    mov     word_3, r7

    ldr     r4, =32 - 16 + 9 * 32
    movs    r5, #32 - 12
    movs    r6, #32 - 8
    movs    r7, #32 - 7
1:  quarter 0, 4,  8, 12, load_c=0
    quarter 1, 5,  9, 13
    quarter 2, 6, 10, 14
    quarter 3, 7, 11, 15, store_c=0
    quarter 1, 6, 11, 12, load_c=0
    quarter 0, 5, 10, 15
    quarter 3, 4,  9, 14
    quarter 2, 7,  8, 13, store_c=0
    subs    r4, #32
    bmi     2f
    b       1b
2:  put     r2, 8

    ldr     r0, [sp, #AT_OUT]
    ldr     r1, =sigma
    ldm     r1!, {r2-r5}
    ldr     r1, [sp, #AT_KEY_ADDRESS]
    ldm     r1!, {r6, r7}
    add     r2, word_0
    add     r3, word_1
    add     r4, word_2
    add     r5, word_3
    add     r6, word_4
    add     r7, word_5
    stm     r0!, {r2-r7}
    add     r2, sp, #4 * 6
    .rept 3
    add_two_words
    .endr
    ldr     r3, [sp, #AT_CIPHER]
    adds    r1, r3, #CHACHA20_AT_COUNTER
    add_two_words
    add_two_words
    ldr     r4, [r3, #CHACHA20_AT_COUNTER]
    adds    r4, #1
    str     r4, [r3, #CHACHA20_AT_COUNTER]
    wipe_frame_and_return FRAME_WORDS

    .balign 4
sigma:
    .ascii  "expand 32-byte k"
end_routine wattle_chacha20_block

#endif
