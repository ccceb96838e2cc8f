/* Bytes and coefficients. ntru_codec.h has the contracts. Only counts and the alignment of the caller's bytes
 * steer branches and addresses.
 *
 * A group has 11 bytes, so after three at most the bytes are word-aligned. From there the ordinary build
 * takes four groups at a time, as 11 big-endian words.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M

/* Branch to `label` unless four groups are left and `bytes` is word-aligned. Clobbers r3. */
.macro unless_words bytes, label
    lsls    r3, \bytes, #30
    bne     \label
    cmp     r2, #4
    blo     \label
.endm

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

/* Store the two coefficients that start at bit `at` of the word r3, from the top. Needs r7 = 2047 << 16. */
.macro unpack_two at
    .if \at == 0
    ldm     r1!, {r3}
    rev     r3, r3
    lsrs    r5, r3, #21
    lsls    r4, r3, #6
    .elseif \at <= 10
    lsls    r4, r3, #\at
    lsrs    r5, r4, #21
    lsls    r4, #6
    .else
    lsls    r4, r3, #\at
    ldm     r1!, {r3}
    rev     r3, r3
    lsrs    r5, r3, #32 - \at
    orrs    r4, r5
    lsrs    r5, r4, #21
    lsls    r4, #6
    .endif
    ands    r4, r7
    orrs    r4, r5
    stm     r0!, {r4}
.endm

.macro for_each_pair step
    .irp at, 0, 22, 12, 2, 24, 14, 4, 26, 16, 6, 28, 18, 8, 30, 20, 10
    \step   \at
    .endr
.endm

/* void wattle_ntru_unpack(u16 *poly, const uint8_t *bytes, uint8_t groups)
 *
 * Stack      16 bytes.
 * Cycles     43 a group in words or 86 in bytes, and about 18. Small: 82 a group.
 */
routine wattle_ntru_unpack
    push    {r4, r5, r7, lr}
#if !WATTLE_SMALL
    ldr     r7, =2047 << 16
    b       2f
1:  for_each_pair unpack_two
    subs    r2, #4
    beq     4f
2:  unless_words r1, 3f
    b       1b
#else
2:
#endif
3:  .set bytes_read, 0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    unpack_one \i
    .endr
    adds    r0, #16
    adds    r1, #11
    subs    r2, #1
    bne     2b
4:  pop     {r4, r5, r7, pc}
end_routine wattle_ntru_unpack

/* r4 = the next two coefficients, from the top. Needs r7 = 2047 << 10. Clobbers r5. */
.macro load_two
    ldm     r1!, {r4}
    lsrs    r5, r4, #6
    ands    r5, r7
    lsls    r4, #21
    orrs    r4, r5
.endm

/* Append two coefficients to the `at` bits on top of r3, and store the word if that fills it. */
.macro pack_two at
    load_two
    .if \at == 0
    movs    r3, r4
    .else
    lsrs    r5, r4, #\at
    orrs    r3, r5
    .endif
    .if \at >= 10
    rev     r3, r3
    stm     r0!, {r3}
    .endif
    .if \at > 10
    lsls    r3, r4, #32 - \at
    .endif
.endm

/* The same for the `at` bits at the bottom of r3, storing each byte that fills. */
.macro pack_two_bytewise at
    load_two
    lsrs    r4, #10
    lsls    r3, #22
    orrs    r3, r4
    .set held, \at + 22
    .rept held / 8
    .set held, held - 8
    .if held
    lsrs    r4, r3, #held
    strb    r4, [r0, #bytes_written]
    .else
    strb    r3, [r0, #bytes_written]
    .endif
    .set bytes_written, bytes_written + 1
    .endr
.endm

/* void wattle_ntru_pack(uint8_t *bytes, const u16 *poly, uint8_t groups)
 *
 * Stack      16 bytes.
 * Cycles     45 a group in words or 77 in bytes, and about 18. Small: 73 a group.
 */
routine wattle_ntru_pack
    push    {r4, r5, r7, lr}
    ldr     r7, =2047 << 10
#if !WATTLE_SMALL
    b       2f
1:  for_each_pair pack_two
    subs    r2, #4
    beq     4f
2:  unless_words r0, 3f
    b       1b
#else
2:
#endif
3:  .set bytes_written, 0
    .irp at, 0, 6, 4, 2
    pack_two_bytewise \at
    .endr
    adds    r0, #11
    subs    r2, #1
    bne     2b
4:  pop     {r4, r5, r7, pc}
end_routine wattle_ntru_pack

/* first = the four coefficients of two words, modulo 4, in its low byte. Needs r6 = 3 in each half. */
.macro byte_mod4 first, second
    ands    \first, r6
    ands    \second, r6
    lsls    \first, #4
    orrs    \first, \second
    lsrs    \second, \first, #16
    lsls    \first, #2
    orrs    \first, \second
.endm

/* void wattle_ntru_pack_mod4(uint8_t *bytes, const u16 *poly, uint16_t count)
 *
 * Stack      12 bytes.
 * Cycles     16 a byte, and 12.
 */
routine wattle_ntru_pack_mod4
    push    {r4, r6, lr}
    ldr     r6, =0x00030003
    adds    r0, r2
    negs    r2, r2
1:  ldm     r1!, {r3, r4}
    byte_mod4 r3, r4
    strb    r3, [r0, r2]
    adds    r2, #1
    bne     1b
    pop     {r4, r6, pc}
end_routine wattle_ntru_pack_mod4

/* OR the differences of the next two coefficients of e from `word`, plus one, into r7. Clobbers r5. */
.macro compare_two word
    ldm     r0!, {r5}
    add     r5, r12
    subs    r5, \word
    orrs    r7, r5
.endm

/* uint8_t wattle_ntru_mismatch(const u16 *e, const u16 *poly, const uint8_t *blind_mod4, uint16_t count)
 *
 * Registers  r7  the OR of every difference plus one     r12  1 in each half, and 2^15 to spare a borrow
 *            lr  the end of blind_mod4
 * Stack      20 bytes.
 * Cycles     34 a byte of blind_mod4, and 25.
 */
routine wattle_ntru_mismatch
    push    {r4-r7, lr}
    adds    r3, r2
    mov     lr, r3
    ldr     r3, =0x00018001
    mov     r12, r3
    ldr     r6, =0x00030003
    movs    r7, #0
1:  ldm     r1!, {r3, r4}
    lsls    r5, r6, #14
    bics    r3, r5
    bics    r4, r5
    compare_two r3
    compare_two r4
    byte_mod4 r3, r4
    ldrb    r4, [r2]
    eors    r3, r4
    uxtb    r3, r3
    lsls    r3, #2                  /* among the bits that count */
    orrs    r7, r3
    adds    r2, #1
    cmp     r2, lr
    bne     1b
    ldr     r0, =0x07fc07fc
    ands    r7, r0
    negs    r0, r7
    lsrs    r0, #31
    pop     {r4-r7, pc}
end_routine wattle_ntru_mismatch

#endif
