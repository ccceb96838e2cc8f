/* Small polynomials of Streamlined NTRU Prime, a word at a time. sntrup_codec.h and sntrup_kem.c have the
 * contracts. Only counts steer branches and addresses. */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM
#include "../../sntrup/sntrup_offsets.h"
#include "armv7m.inc"

.macro pack_byte first, second, at
    orr     \first, \first, \second, lsl #4
    orr     \first, \first, \first, lsr #14
    strb    \first, [r0, #\at]
.endm

/* void wattle_sntrup_small_pack(uint8_t *small, const u16 *digits, uint16_t p)
 *
 * Needs      word-aligned digits.
 * Stack      28 bytes.
 * Cycles     26 for 16 digits, and about 50.
 */
routine wattle_sntrup_small_pack
    push    {r4-r9, lr}
    b       2f
1:  ldm     r1!, {r3-r9, r12}
    pack_byte r3, r4, 0
    pack_byte r5, r6, 1
    pack_byte r7, r8, 2
    pack_byte r9, r12, 3
    adds    r0, #4
2:  subs    r2, #16
    bpl     1b
    adds    r2, #16
    b       4f
3:  ldm     r1!, {r3, r4}
    pack_byte r3, r4, 0
    adds    r0, #1
4:  subs    r2, #4
    bpl     3b
    ldrh    r3, [r1]
    strb    r3, [r0]
    pop     {r4-r9, pc}
end_routine wattle_sntrup_small_pack

/* OR into r12 the low bit of each digit 3, among other bits, from r0 + `at` and r1 + `at`. */
.macro find_threes load, at
    \load   r2, [r0, #\at]
    \load   r3, [r1, #\at]
    and     r2, r2, r2, lsr #1
    and     r3, r3, r3, lsr #1
    orrs    r2, r3
    orr     r12, r2
.endm

/* int wattle_sntrup_check_smalls(const uint8_t *smalls, size_t len)
 *
 * Needs      len > 4.
 * Stack      8 bytes.
 * Cycles     about 4 len.
 */
routine wattle_sntrup_check_smalls
    push    {r4, lr}
    subs    r4, r1, #5
    add     r1, r0
    add     r4, r0
    mov     r12, #0
1:  find_threes ldr, 0
    adds    r0, #4
    adds    r1, #4
    cmp     r0, r4
    blo     1b
    subs    r2, r0, r4              /* back to the four bytes before the last */
    subs    r0, r2
    subs    r1, r2
    find_threes ldr, 0
    mov     lr, r12
    mov     r12, #0
    find_threes ldrb, 4
    and     r12, #1
    orr     r12, lr
    and     r0, r12, #0x55555555
    negs    r0, r0
    asrs    r0, #31
    and     r0, #SNTRUP_ERR_KEY
    pop     {r4, pc}
end_routine wattle_sntrup_check_smalls

/* void wattle_sntrup_force_short(uint8_t *r, uint16_t p, uint16_t w)
 *
 * Needs      r word-aligned, with room up to a multiple of 4 bytes.
 * Registers  r3  walks r, up to its last word at r12    r5  the zeros so far
 *            r7  the last word's unused bits    the GE flags  the weight is right
 * Stack      20 bytes.
 * Cycles     about 1.6 p.
 */
routine wattle_sntrup_force_short
    push    {r4-r7, lr}
    lsrs    r3, r1, #4
    add     r12, r0, r3, lsl #2
    and     r3, r1, #15
    lsls    r3, #1
    mov     lr, #-1
    lsl     r7, lr, r3
    ldr     r4, [r12]
    bics    r4, r7
    str     r4, [r12]
    subs    r5, r2, r1              /* the count starts from w - p, and is right if it ends at 0 */
    movs    r6, #0
    mov     r3, r0
1:  ldr     r4, [r3], #4
    and     r4, #0x55555555
    add     r4, r4, r4, lsr #2
    and     r4, #0x33333333
    add     r4, r4, r4, lsr #4
    and     r4, #0x0f0f0f0f
    usada8  r5, r4, r6, r5
    cmp     r3, r12
    bls     1b
    pkhbt   r5, r5, r5, lsl #16
    usub16  r5, r6, r5
    lsls    r2, #1                  /* the bits of the ones still to come */
2:  ldr     r4, [r0]
    usat    r5, #6, r2
    lsl     r5, lr, r5
    eor     r5, #0xaaaaaaaa
    sel     r4, r4, r5
    str     r4, [r0], #4
    subs    r2, #32
    cmp     r0, r12
    bls     2b
    bics    r4, r7
    str     r4, [r12]
    uadd16  r6, r6, r6              /* no secret stays in the flags */
    pop     {r4-r7, pc}
end_routine wattle_sntrup_force_short

#endif
