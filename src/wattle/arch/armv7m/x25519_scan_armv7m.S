#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM && !WATTLE_SMALL
#include "words_armv7m.inc"

    .set ENTRIES, 8                 /* x25519_comb.c checks these */
    .set ENTRY_BYTES, 96
    .set AT_OUT, 0                  /* the frame: where the next element goes, and the end of out */
    .set AT_END, 4

comb    .req r11
index   .req lr                     /* in each byte, less the entries that have passed */

/* Take four words from the comb if the GE flags are set. */
.macro take_4 at, x0, x1, x2, x3
    load_words comb, \at, r8, r9, r10, r12
    sel     \x0, r8, \x0
    sel     \x1, r9, \x1
    sel     \x2, r10, \x2
    sel     \x3, r12, \x3
.endm

/* void wattle_x25519_scan(wattle_u32 *out, const wattle_u32 *comb, uint8_t index)
 *
 * Does       out = entry `index`, an element at a time. Each entry up to that one replaces the one before.
 * Secret     index and out.
 * Registers  r0-r7 the element.
 * Stack      44 bytes, none of them secret.
 * Cycles     531.
 */
routine wattle_x25519_scan
    mov     r12, #0x01010101
    add     r3, r0, #ENTRY_BYTES
    push.w  {r0, r3-r11, lr}
    mov.w   comb, r1
    mul     index, r2, r12
1:  ldm     comb!, {r0-r7}
    .set entry, ENTRY_BYTES - 32
    .rept ENTRIES - 1
    mov     r12, #0x01010101
    ssub8   index, index, r12
    take_4  entry, r0, r1, r2, r3
    take_4  entry+16, r4, r5, r6, r7
    .set entry, entry + ENTRY_BYTES
    .endr
    mov     r12, #(ENTRIES - 1) * 0x01010101
    sadd8   index, index, r12       /* which also sets every GE flag */
    load_words sp, AT_OUT, r8, r9
    stm     r8!, {r0-r7}
    str.w   r8, [sp, #AT_OUT]
    cmp     r8, r9
    bne     1b
    add     sp, #8
    pop     {r4-r11, pc}
end_routine wattle_x25519_scan

#endif
