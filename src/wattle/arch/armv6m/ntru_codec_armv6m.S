/* Bytes, trits and coefficients. ntru_codec.h has the contracts. Only counts steer branches and addresses. */
#include "../kernel.inc"
#if WATTLE_ARMV6M

/* Shift bytes from r1 into r3 until it holds coefficient i, and store that. */
.macro unpack_one i
    .rept (11 * (\i + 1) + 7) / 8 - bytes_read
    ldrb    r4, [r1, #bytes_read]
    lsls    r3, #8
    orrs    r3, r4
    .set bytes_read, bytes_read + 1
    .endr
    lsls    r4, r3, #21 - (8 * bytes_read - 11 * (\i + 1))
    lsrs    r4, #21
    strh    r4, [r0, #2 * \i]
.endm

/* void wattle_ntru_unpack(u16 *poly, const uint8_t *bytes, uint8_t groups)
 *
 * Stack      8 bytes.
 * Cycles     82 a group, and 6.
 */
routine wattle_ntru_unpack
    push    {r4, lr}
1:  .set bytes_read, 0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    unpack_one \i
    .endr
    adds    r0, #16
    adds    r1, #11
    subs    r2, #1
    bne     1b
    pop     {r4, pc}
end_routine wattle_ntru_unpack

/* Add the two pairs for bits `at` + 5 .. `at` of r3 to the word of four trits at r0. */
.macro add_pairs at
    lsls    r2, r3, #29 - \at
    lsrs    r2, #29
    lsls    r2, #16
    lsls    r4, r3, #26 - \at
    lsrs    r4, #29
    orrs    r2, r4                  /* a number v in each half */
    movs    r4, #11
    muls    r4, r2
    lsrs    r4, #5
    ands    r4, r6                  /* v / 3 = 11v / 32 */
    lsls    r2, #8
    muls    r4, r7
    subs    r2, r4                  /* v / 3 in the low byte and v mod 3 in the high one */
    ldr     r4, [r0]
    adds    r2, r4
    adds    r4, r2, r5              /* a sum of 3 or more gains one and loses bit 2 */
    lsrs    r4, #2
    ands    r4, r5
    adds    r2, r4
    mov     r4, r12
    ands    r2, r4
    stm     r0!, {r2}
.endm

/* void wattle_ntru_add_message(uint8_t *trits, const uint8_t *message, uint8_t groups)
 *
 * Registers  r3  a group's 24 bits     r5-r7, r12  constants     lr  the message's end
 * Stack      20 bytes.
 * Cycles     111 a group, and 25.
 */
routine wattle_ntru_add_message
    push    {r4-r7, lr}
    lsls    r3, r2, #1
    adds    r2, r3
    adds    r2, r1
    mov     lr, r2
    ldr     r5, =0x01010101
    ldr     r6, =0x00030003
    ldr     r7, =3 * 256 - 1
    ldr     r2, =0x03030303
    mov     r12, r2
1:  ldrb    r3, [r1]
    .irp at, 1, 2
    ldrb    r2, [r1, #\at]
    lsls    r3, #8
    orrs    r3, r2
    .endr
    adds    r1, #3
    .irp at, 18, 12, 6, 0
    add_pairs \at
    .endr
    cmp     r1, lr
    bne     1b
    pop     {r4-r7, pc}
end_routine wattle_ntru_add_message

/* uint16_t wattle_ntru_add_trits(u16 *poly, const uint8_t *trits, uint8_t count)
 *
 * Registers  r2  counts down     r3  the sum of the trits     r4  the twos     r7  zero
 * Stack      20 bytes.
 * Cycles     16 a coefficient, and 20.
 */
routine wattle_ntru_add_trits
    push    {r4-r7, lr}
    adds    r0, r2
    adds    r0, r2
    movs    r3, #0
    movs    r4, #0
    movs    r7, #0
    subs    r2, #1
1:  subs    r0, #2
    ldrb    r5, [r1, r2]
    ldrh    r6, [r0]
    adds    r3, r5
    lsrs    r5, #1                  /* a one is now the carry, and a two is 1 */
    adcs    r6, r7
    subs    r6, r5
    adds    r4, r5
    strh    r6, [r0]
    subs    r2, #1
    bcs     1b
    movs    r0, #254
    muls    r0, r4
    adds    r0, r3
    pop     {r4-r7, pc}
end_routine wattle_ntru_add_trits

/* void wattle_ntru_take_trits(u16 *product, u16 *e, uint16_t count)
 *
 * A small positive x times 2^32 / 3 has (x mod 3) / 3 as its fraction. With an eighth added, the top two
 * bits of that are the lifted trit.
 *
 * Registers  r2  trits     r3  the offset in product and e     r6  2^32 / 3     r7  2^32 / 8
 *            r12  1026, a multiple of 3                        lr  where r3 stops
 * Stack      20 bytes.
 * Cycles     26 a coefficient, and 22.
 */
routine wattle_ntru_take_trits
    push    {r4-r7, lr}
    lsls    r2, #1
    mov     lr, r2
    movs    r2, r0
    ldr     r3, =1026
    mov     r12, r3
    ldr     r6, =0x55555556
    ldr     r7, =0x20000000
    movs    r3, #0
1:  ldrh    r4, [r0, r3]
    lsls    r5, r4, #1
    adds    r4, r5
    ldrh    r5, [r1, r3]
    adds    r4, r5
    lsls    r4, #21
    asrs    r4, #21                 /* centred */
    add     r4, r12
    muls    r4, r6
    adds    r4, r7
    asrs    r4, #30
    subs    r5, r4
    strh    r5, [r1, r3]
    lsrs    r5, r4, #30
    adds    r4, r5                  /* -1 becomes 2 */
    strb    r4, [r2]
    adds    r2, #1
    adds    r3, #2
    cmp     r3, lr
    bne     1b
    pop     {r4-r7, pc}
end_routine wattle_ntru_take_trits

#endif
