/* The mixed-radix codes and the rounding of Streamlined NTRU Prime. sntrup_codec.h and sntrup_kem.c have the
 * contracts. Only counts steer branches and addresses. Entries are word-aligned, and bytes need not be.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM
#include "../../sntrup/sntrup_offsets.h"
#include "armv7m.inc"

.macro load_bytes bytes, to, at, step
    .if \bytes == 1
    ldrb    \to, [r1, #\at]\step
    .elseif \bytes == 2
    ldrh    \to, [r1, #2 * \at]\step
    .endif
.endm

/* Split an entry and its low bytes into a pair. The quotient is right or one over, and then the negative
 * remainder borrows that one from it. Each half that is left below zero gets its bound back. 6 cycles. */
.macro split_entry bytes, entry, low
    .if \bytes
    orr.w   \entry, \low, \entry, lsl #8 * \bytes
    .endif
    smmul   \low, \entry, r4
    mla     \entry, \low, r5, \entry
    sub.w   \entry, \entry, r12
    uadd16  \low, \entry, r6
    sel     \entry, \low, \entry
.endm

/* The two entries that lie `skip` further down. A `step` of ! moves the pointers past them. */
.macro split_two bytes, skip, step
    ldrh    r7, [r3, #-2 * (\skip + 1)]
    ldrh    r9, [r3, #-2 * (\skip + 2)]\step
    load_bytes \bytes, r8, (-\skip - 1)
    load_bytes \bytes, lr, (-\skip - 2), \step
    split_entry \bytes, r7, r8
    split_entry \bytes, r9, lr
    str     r7, [r0, #-4 * (\skip + 1)]
    str     r9, [r0, #-4 * (\skip + 2)]\step
.endm

.macro split_all bytes
    .if \bytes
    add     r1, r1, r2, lsl #\bytes - 1
    .endif
    b       2f
    .balign 4
1:  split_two \bytes, 0
    split_two \bytes, 2, !
2:  subs    r2, #4
    bpl     1b
    adds    r2, #4
    beq     4f
3:  ldrh    r7, [r3, #-2]!
    load_bytes \bytes, r8, -1, !
    split_entry \bytes, r7, r8
    str     r7, [r0, #-4]!
    subs    r2, #1
    bne     3b
4:  pop     {r4-r9, pc}
.endm

/* void wattle_sntrup_split(u16 *entries, const uint8_t *in, uint16_t pairs, const sntrup_level *level)
 *
 * Registers  r0, r1, r3  walk down the pairs, the bytes and the entries    r4  the reciprocal, plus one
 *            r5  2^16 - bound    r6  both bounds    r12  the odd one's, in its top half
 * Stack      28 bytes.
 * Cycles     11 a pair, and about 45.
 */
routine wattle_sntrup_split
    push    {r4-r9, lr}
    ldr     r4, [r3, #SNTRUP_AT_LEVEL_RECIPROCAL]
    ldrh    r5, [r3, #SNTRUP_AT_LEVEL_BOUND]
    ldrh    r6, [r3, #SNTRUP_AT_LEVEL_LAST_BOUND]
    ldrb    r7, [r3, #SNTRUP_AT_LEVEL_BYTES]
    adds    r4, #1
    lsl     r12, r6, #16
    orr     r6, r5, r12
    rsb     r5, r5, #1 << 16
    add     r3, r0, r2, lsl #1
    add     r0, r0, r2, lsl #2
    cmp     r7, #1
    beq     5f
    bhi     6f
    split_all 0
5:  split_all 1
6:  split_all 2
end_routine wattle_sntrup_split

/* Join the pair in `word`, and store what it emits and what is left as number i. */
.macro join_pair bytes, word, i
    smuad   \word, \word, r3
    .if \bytes == 1
    strb    \word, [r1, #\i]
    .elseif \bytes == 2
    strh    \word, [r1, #2 * \i]
    .endif
    .if \bytes
    lsrs    \word, #8 * \bytes
    .endif
    strh    \word, [r0, #2 * \i]
.endm

.macro join_all bytes
    b       2f
1:  .irp i, 0, 4
    ldm     r12!, {r4-r7}
    join_pair \bytes, r4, \i
    join_pair \bytes, r5, (\i + 1)
    join_pair \bytes, r6, (\i + 2)
    join_pair \bytes, r7, (\i + 3)
    .endr
    adds    r0, #16
    adds    r1, #8 * \bytes
2:  subs    r2, #8
    bpl     1b
    adds    r2, #8
    beq     4f
3:  ldr     r4, [r12], #4
    join_pair \bytes, r4, 0
    adds    r0, #2
    adds    r1, #\bytes
    subs    r2, #1
    bne     3b
4:  pop     {r4-r7, pc}
.endm

/* void wattle_sntrup_join(u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes, uint16_t bound)
 *
 * Registers  r12  walks the pairs    r3  1, and the bound above it
 * Stack      20 bytes.
 * Cycles     6 a pair, and about 35.
 */
routine wattle_sntrup_join
    push    {r4-r7, lr}
    ldr     r4, [sp, #20]
    mov     r12, r0
    movs    r5, #1
    cmp     r3, #1
    pkhbt   r3, r5, r4, lsl #16
    beq     5f
    bhi     6f
    join_all 0
5:  join_all 1
6:  join_all 2
end_routine wattle_sntrup_join

/* Apply `change` to each word of the r1 values at r0, rounded up to a multiple of 16, and return. */
.macro change_values change
1:  ldm     r0, {r4-r11}
    .irp word, r4, r5, r6, r7, r8, r9, r10, r11
    \change \word
    .endr
    stm     r0!, {r4-r11}
    subs    r1, #16
    bhi     1b
    pop     {r4-r11, pc}
.endm

.macro round_pair word
    smlabb  r3, \word, r2, r2
    smlatb  \word, \word, r2, r2
    pkhtb   \word, \word, r3, asr #16
.endm

/* void wattle_sntrup_round_values(u16 *values, uint16_t p)
 *
 * Stack      36 bytes.
 * Cycles     46 for 16 values.
 */
routine wattle_sntrup_round_values
    push    {r4-r11, lr}
    movw    r2, #65536 / 3 + 1
    change_values round_pair
end_routine wattle_sntrup_round_values

/* Each half counts the limits r2 and r3 that it stays below. */
.macro count_limits word
    ssub16  r12, \word, r2
    ssub16  \word, \word, r3
    and     r12, lr, r12, lsr #15
    and     \word, lr, \word, lsr #15
    add     \word, r12
.endm

/* void wattle_sntrup_triple_modulo_3(u16 *values, uint16_t p, uint16_t q)
 *
 * Stack      36 bytes.
 * Cycles     62 for 16 values.
 */
routine wattle_sntrup_triple_modulo_3
    push    {r4-r11, lr}
    movw    r3, #65536 / 3 + 1
    muls    r2, r3
    pkhtb   r2, r2, r2, asr #16
    mov     lr, #0x00010001
    add     r3, lr, r2, lsl #1
    change_values count_limits
end_routine wattle_sntrup_triple_modulo_3

#endif
