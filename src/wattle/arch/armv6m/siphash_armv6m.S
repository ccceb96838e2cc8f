#include "../kernel.inc"
#if WATTLE_ARMV6M
#include "sym_armv6m.inc"

    .set AT_OUT, 0                  /* the frame is r0-r3 as they came */
    .set AT_DATA, 4
    .set AT_LEN, 8

/* even += x, x = (x <<< bits) ^ even. Each is a low and a high register. */
.macro mix even0, even1, x0, x1, bits, temp0, temp1
    adds    \even0, \x0
    adcs    \even1, \x1
    lsrs    \temp0, \x0, #32 - \bits
    lsrs    \temp1, \x1, #32 - \bits
    lsls    \x0, #\bits
    lsls    \x1, #\bits
    orrs    \x0, \temp1
    orrs    \x1, \temp0
    eors    \x0, \even0
    eors    \x1, \even1
.endm

/* Fetch the word that waits in r9:r8, and put `from` <<< 32 in its place. */
.macro exchange to0, to1, from0, from1
    mov     \to0, r8
    mov     \to1, r9
    mov     r8, \from1
    mov     r9, \from0
.endm

.macro xor_constant x, constant
    ldr     r7, =\constant
    eors    \x, r7
.endm

/* void wattle_siphash(uint8_t out[8], const uint8_t *data, size_t len, const uint8_t key[16])
 *
 * Does       SipHash-2-4.
 * Secret     key, data and out. Only len steers branches.
 * Registers  r1:r0 v0, r3:r2 v1, r9:r8 v2, r5:r4 v3, r11:r10 the message word, r12 the bytes not yet taken.
 * Stack      52 bytes, none of them secret.
 * Cycles     511 + 162 for every 8 bytes.
 */
routine wattle_siphash
    save_all
    push    {r0-r3}
    mov     r12, r2
    load_unaligned r0, r7, r3, 0
    load_unaligned r1, r7, r3, 4
    load_unaligned r4, r7, r3, 8
    load_unaligned r5, r7, r3, 12
    movs    r2, r0                  /* "somepseudorandomlygeneratedbytes" */
    movs    r3, r1
    xor_constant r0, 0x70736575
    xor_constant r1, 0x736f6d65
    xor_constant r2, 0x6e657261
    xor_constant r3, 0x6c796765
    mov     r8, r2
    mov     r9, r3
    movs    r2, r4
    movs    r3, r5
    xor_constant r2, 0x6e646f6d
    xor_constant r3, 0x646f7261
    xor_constant r4, 0x79746573
    xor_constant r5, 0x74656462

1:  mov     r10, r0                 /* make room to gather a word */
    mov     r11, r1
    mov     r7, r12
    subs    r7, #8
    mov     r12, r7
    ldr     r6, [sp, #AT_DATA]
    bcc     2f
    load_unaligned r0, r7, r6, 0
    load_unaligned r1, r7, r6, 4
    adds    r6, #8
    str     r6, [sp, #AT_DATA]
    b       5f
2:  adds    r7, #8                  /* the last word: up to 7 bytes, from the last one down, and the length */
    mov     lr, r6
    adds    r6, r7
    movs    r0, #0
    movs    r1, #0
    b       4f
3:  lsls    r1, #8
    lsrs    r7, r0, #24
    orrs    r1, r7
    lsls    r0, #8
    subs    r6, #1
    ldrb    r7, [r6]
    orrs    r0, r7
4:  cmp     r6, lr
    bne     3b
    ldr     r7, [sp, #AT_LEN]
    lsls    r7, #24
    orrs    r1, r7

5:  eors    r4, r0
    eors    r5, r1
    mov     r6, r10
    mov     r7, r11
    mov     r10, r0
    mov     r11, r1
    movs    r0, r6
    movs    r1, r7
    bl      siphash_two_rounds
    mov     r6, r10
    mov     r7, r11
    eors    r0, r6
    eors    r1, r7
    mov     r7, r12
    cmp     r7, #0
    bge     1b

    movs    r6, #0xff
    mov     r7, r8
    eors    r7, r6
    mov     r8, r7
    bl      siphash_two_rounds
    bl      siphash_two_rounds
    eors    r2, r4
    eors    r3, r5
    mov     r4, r8
    mov     r5, r9
    eors    r2, r4
    eors    r3, r5
    eors    r2, r0
    eors    r3, r1
    ldr     r0, [sp, #AT_OUT]
    .irp i, 0, 1, 2, 3
    strb    r2, [r0, #\i]
    strb    r3, [r0, #4 + \i]
    lsrs    r2, #8
    lsrs    r3, #8
    .endr
    add     sp, #16
    restore_all_and_return

/* The third and fourth steps commute, which saves two exchanges. */
    .thumb_func
siphash_two_rounds:
    .rept 2
    mix     r0, r1, r2, r3, 13, r6, r7
    exchange r6, r7, r0, r1
    mix     r6, r7, r4, r5, 16, r0, r1
    mix     r6, r7, r2, r3, 17, r0, r1
    exchange r0, r1, r6, r7
    mix     r0, r1, r4, r5, 21, r6, r7
    .endr
    bx      lr
end_routine wattle_siphash

#endif
