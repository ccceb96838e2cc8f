/* Trits. ntru_codec.h has the contracts. Only counts steer branches and addresses.
 *
 * A small x times a third has x mod 3, in thirds, as its fraction, and the top two bits of that are x mod 3.
 * So one product reduces every byte or half of a word: what spills from one into the next is too little to
 * reach those bits.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M

/* void wattle_ntru_digits(uint8_t *trits, const uint8_t *bytes, uint16_t count)
 *
 * A byte over 81 has its top trit before the point, and each product by 3 brings up the next.
 *
 * Registers  r3  that number, with 30 bits after the point     r5  2^30 / 81     r6  2^30 - 1     r7  3
 * Stack      20 bytes.
 * Cycles     31 a byte, and 19.
 */
routine wattle_ntru_digits
    push    {r4-r7, lr}
    ldr     r5, =(1 << 30) / 81 + 1
    ldr     r6, =(1 << 30) - 1
    movs    r7, #3
    adds    r1, r2
    negs    r2, r2
1:  ldrb    r3, [r1, r2]
    muls    r3, r5
    .irp at, 4, 3, 2, 1, 0
    lsrs    r4, r3, #30
    strb    r4, [r0, #\at]
    .if \at
    ands    r3, r6
    muls    r3, r7
    .endif
    .endr
    adds    r0, #5
    adds    r2, #1
    bne     1b
    pop     {r4-r7, pc}
end_routine wattle_ntru_digits

/* r2 = the three bytes at `pointer`, big-endian, on top. Clobbers r3 and r4. */
.macro load_group pointer
    mov     r4, \pointer
    ldrb    r2, [r4]
    .irp at, 1, 2
    ldrb    r3, [r4, #\at]
    lsls    r2, #8
    orrs    r2, r3
    .endr
    lsls    r2, #8
    adds    r4, #3
    mov     \pointer, r4
.endm

/* Add the pair for the top three bits of r2, and the mask at r1 + at, to the two coefficients at r0. */
.macro add_pair at
    lsrs    r3, r2, #29
    lsls    r2, #3
    muls    r3, r7
    lsrs    r3, #5                  /* v / 3 = 11v / 32 in one byte, and v in the next */
    ldrh    r4, [r1, #\at]
    adds    r3, r4
    movs    r5, #86
    muls    r3, r5
    lsls    r4, r3, #2
    lsrs    r3, #6
    orrs    r3, r4                  /* a trit at the bottom of each half */
    lsrs    r4, r3, #1
    ands    r3, r6
    ands    r4, r6
    add     r8, r3
    add     r9, r4
    subs    r3, r4
    lsls    r4, #11
    adds    r3, r4                  /* the lifts, modulo 2048 */
    ldr     r4, [r0]
    lsls    r5, r6, #15
    bics    r4, r5                  /* no carry into the high half */
    adds    r4, r3
    stm     r0!, {r4}
.endm

/* to = the sum of the halves of `sums`. Clobbers r3. */
.macro add_halves to, sums
    mov     \to, \sums
    lsls    r3, \to, #16
    adds    \to, r3
    lsrs    \to, #16
.endm

/* uint16_t wattle_ntru_add_message(u16 *poly, const uint8_t *mask, const uint8_t *message, uint8_t groups)
 *
 * Registers  r2  a group's bits     r6  1 in each half     r7  11 + 2^13     r8, r9  ones and twos, by half
 *            r10  message           r11  the mask's end
 * Stack      36 bytes.
 * Cycles     236 a group, and 52. Small: 299 a group.
 */
routine wattle_ntru_add_message
    save_all
    mov     r10, r2
    lsls    r3, #4
    adds    r3, r1
    mov     r11, r3
    movs    r3, #0
    mov     r8, r3
    mov     r9, r3
    ldr     r6, =0x00010001
    ldr     r7, =11 + (1 << 13)
1:  load_group r10
#if WATTLE_SMALL
    .rept 8
    bl      add_one_pair
    .endr
#else
    .irp at, 0, 2, 4, 6, 8, 10, 12, 14
    add_pair \at
    .endr
    adds    r1, #16
#endif
    cmp     r1, r11
    beq     2f
    b       1b
2:  add_halves r0, r8
    add_halves r1, r9
    lsls    r1, #8
    orrs    r0, r1
    restore_all_and_return
#if WATTLE_SMALL
add_one_pair:
    add_pair 0
    adds    r1, #2
    bx      lr
#endif
end_routine wattle_ntru_add_message

.macro load_high register, constant
    ldr     r3, =\constant
    mov     \register, r3
.endm

/* Apply r5 to r3 and r4. With `constant`, r5 comes from that register. */
.macro both operation, constant
    .ifnb \constant
    mov     r5, \constant
    .endif
    \operation r3, r5
    \operation r4, r5
.endm

/* Shift the 12 bits of the next four pairs into r6. */
.macro take_four_pairs
    ldm     r1!, {r3, r4}
    ldm     r2!, {r5}
    subs    r3, r5
    ldm     r2!, {r5}
    subs    r4, r5
    add     r3, r8
    add     r4, r8
    movs    r5, #86
    both    muls
    lsrs    r3, #6
    lsrs    r4, #6
    both    ands, r8
    both    muls, r9
    both    ands, r10
    orrs    r7, r3
    orrs    r7, r4
    both    muls, r11
    .irp word, r3, r4
    lsrs    \word, #24
    lsls    r6, #6
    orrs    r6, \word
    .endr
.endm

/* uint8_t wattle_ntru_take_message(uint8_t *message, const uint8_t *masked, const uint8_t *mask,
 *                                  uint8_t groups)
 *
 * Registers  r6  the bits so far     r7  the OR of every v     r8-r11  constants     r12  the end of masked
 * Stack      36 bytes.
 * Cycles     86 a group, and 50.
 */
routine wattle_ntru_take_message
    save_all
    lsls    r3, #4
    adds    r3, r1
    mov     r12, r3
    load_high r8, 0x03030303
    load_high r9, (3 * 256 + 1)     /* v = 3x + y, in every other byte */
    load_high r10, 0x0f000f00
    load_high r11, ((8 << 16) + 1)  /* two numbers v side by side, in the top byte */
    movs    r7, #0
1:  take_four_pairs
    take_four_pairs
    strb    r6, [r0, #2]
    lsrs    r6, #8
    strb    r6, [r0, #1]
    lsrs    r6, #8
    strb    r6, [r0]
    adds    r0, #3
    cmp     r1, r12
    beq     2f
    b       1b
2:  lsls    r0, r7, #16
    orrs    r0, r7
    lsrs    r0, #27
    restore_all_and_return
end_routine wattle_ntru_take_message

/* Count the two trits in `word`, and take their lifts from `e`, modulo 4. Needs r7 = 3 in each half. */
.macro take_lifts word, e
    lsrs    r5, \word, #1
    ands    r5, r7
    add     r8, \word
    add     r9, r5
    subs    \e, \word
    subs    \e, r5                  /* -1 is 3, modulo 4 */
    ands    \e, r7
.endm

/* uint32_t wattle_ntru_take_trits(u16 *product, const u16 *e, uint8_t *blind_mod4, uint8_t groups)
 *
 * Registers  r2, r6  four of e, plus 1024     r3, r4  of product, then their trits     r7  3 in each half
 *            r8, r9  the sum of the trits and the twos, by half     r10  trits     r11  blind_mod4
 *            r12  1024 in each half     lr  the end of e
 * Stack      36 bytes.
 * Cycles     292 a group, and 55.
 */
routine wattle_ntru_take_trits
    save_all
    mov     r10, r0
    mov     r11, r2
    lsls    r3, #5
    adds    r3, r1
    mov     lr, r3
    movs    r3, #0
    mov     r8, r3
    mov     r9, r3
    load_high r12, 0x04000400
    ldr     r7, =0x00030003
1:  ldm     r0!, {r3, r4}
    ldm     r1!, {r2, r6}
    add     r2, r12
    add     r6, r12
    ldr     r5, =0x07ff07ff
    both    ands
    lsls    r5, r3, #1
    adds    r3, r5
    lsls    r5, r4, #1
    adds    r4, r5
    adds    r3, r2
    adds    r4, r6
    ldr     r5, =0x07ff07ff
    both    ands                    /* the centred value plus 1024, which is 1 modulo 3 */
    ldr     r5, =65536 / 3 + 1
    both    muls
    ldr     r5, =0xab00ab00         /* two thirds, and a little */
    both    adds
    lsrs    r3, #14
    lsrs    r4, #14
    ands    r3, r7
    ands    r4, r7
    take_lifts r3, r2
    take_lifts r4, r6

    lsls    r2, #4
    orrs    r2, r6
    lsrs    r6, r2, #16
    lsls    r2, #2
    orrs    r2, r6
    mov     r5, r11
    strb    r2, [r5]
    adds    r5, #1
    mov     r11, r5

    lsrs    r2, r3, #8
    orrs    r2, r3
    lsrs    r6, r4, #8
    orrs    r6, r4
    mov     r5, r10
    strh    r2, [r5]
    strh    r6, [r5, #2]
    adds    r5, #4
    mov     r10, r5
    cmp     r1, lr
    bne     1b
    add_halves r0, r8
    add_halves r1, r9
    subs    r0, r1
    subs    r0, r1
    lsls    r1, #16
    orrs    r0, r1
    restore_all_and_return
end_routine wattle_ntru_take_trits

#endif
