/* Ring-LWE's encryption and decryption, from packed field to packed field without a stop in RAM. See
 * rlwe_chunk.h for what each routine does and needs.
 *
 * Transformed noise has this form: for the value x, the word 2^16 x - 2^15 modulo q. With its top bit flipped
 * that is 2^16 x as an unsigned number, so that one Montgomery reduction gives a product itself.
 *
 * All data is secret. Only counters and pointers steer branches and addresses.
 */
#include "../kernel.inc"
#if WATTLE_AVR
#include "rlwe_avr.inc"

#define zero 2
#define qh   3

/* ---- The noise's transform. Its first pass multiplies bytes, where the ordinary one has words. ---- */

/* The pair k = 256 w modulo q, within q/2 of zero, as two signed bytes. */
.macro byte_twiddle k, w, q
    .set    .Lcentred, (\w % \q * 256 + \q / 2) % \q - \q / 2
    ldi     \k, lo8(.Lcentred)
    ldi     \k + 1, hi8(.Lcentred + 128)
.endm

/* r17:r16 the scale, and r19:r18 that times the transform's twiddle 1. For n = 256, r21:r20 and r23:r22 are
 * the same for twiddles 2 and 3. */
.macro byte_twiddles scale, q, n, root
    .set    .Lsecond, \root
    .rept 6 + \n / 512
    .set    .Lsecond, .Lsecond * .Lsecond % \q      /* root^(n/4) in the end */
    .endr
    .set    .Lfirst, .Lsecond * .Lsecond % \q
    byte_twiddle 16, \scale, \q
    byte_twiddle 18, (\scale * .Lfirst), \q
    .if \n == 256
    byte_twiddle 20, (\scale * .Lsecond), \q
    byte_twiddle 22, (\scale * .Lfirst % \q * .Lsecond), \q
    .endif
.endm

/* The pair `to` = x k / 256 modulo q, or (x k + y l) / 256, for signed bytes x and y. 13 or 23 cycles.
 * A product adds up to q/4 to the magnitude, and the Montgomery step subtracts less than q. */
.macro byte_products to, x, k, y, l
    muls    \x, \k + 1
    movw    \to, r0
    muls    \x, \k
    sbc     \to + 1, zero
    add     \to, r1
    adc     \to + 1, zero
    .ifb \y
    mul     r0, qh
    .else
    mov     r4, r0
    muls    \y, \l + 1
    add16   \to, 0
    muls    \y, \l
    sbc     \to + 1, zero
    add     r4, r0
    adc     \to, r1
    adc     \to + 1, zero
    mul     r4, qh
    .endif
    sub16   \to, 0
.endm

/* (a, r1:r0) = (a + b, a - b). */
.macro butterfly a, b
    movw    r0, \a
    add16   \a, \b
    sub16   0, \b
.endm

.macro put pointer, a
    st      \pointer+, \a
    st      \pointer+, \a + 1
.endm

/* One column of the first two layers, in rows of 128 bytes: X walks row 0, Z row 2 and Y row 3. With twiddles
 * w1 to w3, w1 w2 = w3 and w1 w3 = -w2. The results lie between -4q and 3q. */
.macro column_of_four
    ld      r24, X
    ld      r25, Z
    byte_products 6, 24, 16
    byte_products 8, 25, 18
    butterfly 6, 8
    movw    r8, r0
    addi16  30, -128
    ld      r24, Z
    ld      r25, Y
    byte_products 10, 24, 20, 25, 22
    butterfly 6, 10
    put     X, 6
    store16 0, Z, 0
    addi16  30, 128
    byte_products 10, 24, 22, 25, 20
    butterfly 8, 10
    put     Z, 8
    put     Y, 0
.endm

/* One column of the first layer: X walks row 0 and Z row 1. The results lie between -5q/2 and 3q/2. */
.macro column_of_two
    ld      r24, X
    ld      r25, Z
    byte_products 6, 24, 16
    byte_products 8, 25, 18
    butterfly 6, 8
    put     X, 6
    put     Z, 0
.endm

/* void wattle_rlwe<q>_transform_noise(int16_t *noise, const uint8_t *msg)
 *
 * A message bit m stands for (q - 1)/2 = -1/2, so e + m (q - 1)/2 is half of the byte 2e - m.
 *
 * Registers  r13:r12 noise; r15:r14 where X ends; r16-r23 twiddles; r24, r25 samples; r4, r6-r11 sums.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      20 bytes.
 * Cycles     41,898 for q = 7681 and 112,008 for 12289, with the rest of the transform; a message adds 8n.
 */
.macro transform_noise q, n, root, rows
routine wattle_rlwe\q\()_transform_noise
    .set    .Lrow, 2 * \n / \rows
    enter_kernel
    movw    r12, r24
    clr     zero
    ldi     r16, \q >> 8
    mov     qh, r16
    movw    r26, r22
    sbiw    r26, 0
    brne    1f
    byte_twiddles (65536 % \q), \q, \n, \root
    rjmp    3f

1:  movw    r28, r12
    ldi     r24, \n / 8
2:  ld      r25, X+
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     r0, Y + 2 * \i
    lsl     r0
    lsr     r25
    sbc     r0, zero
    std     Y + 2 * \i, r0
    .endr
    adiw    r28, 16
    dec     r24
    brne    2b
    byte_twiddles (32768 % \q), \q, \n, \root

3:  movw    r26, r12
    movw    r30, r12
    addi16  30, .Lrow
    movw    r14, r30
    .if \rows == 4
    addi16  30, .Lrow
    movw    r28, r30
    addi16  28, .Lrow
4:  column_of_four
    cpse    r26, r14
    rjmp    4b
    .else
4:  column_of_two
    cp      r26, r14
    cpc     r27, r15
    brne    4b
    .endif

    /* A row's constant term reaches each of its entries, so that takes the -2^15. */
    movw    r30, r12
    .rept \rows
    load16  24, Z, 0
    addi16  24, \q - 32768 % \q
    store16 24, Z, 0
    addi16  30, .Lrow
    .endr
    movw    r28, r12
    mov     r5, zero                /* as ntt_avr.S has them */
    mov     r6, qh
    far_jump wattle_ntt\q\()_forward_rest
end_routine wattle_rlwe\q\()_transform_noise
.endm

/* ---- Products ---- */

/* The pair `to`, in r16-r31, = the field at `pointer` + `at`. `refused` counts it if it is q or more. */
.macro read_field to, pointer, bits, refused
    .if skip + \bits <= 16
    load16  \to, \pointer, at
    shift_right skip, \to + 1, \to
    .elseif skip <= 4
    load16  \to, \pointer, at
    ldd     r0, \pointer + at + 2
    shift_right skip, r0, \to + 1, \to
    .else
    ldd     r0, \pointer + at
    load16  \to, \pointer, at + 1
    shift_left 8 - skip, r0, \to, \to + 1
    .endif
    andi    \to + 1, (1 << (\bits - 8)) - 1
    cp      zero, \to
    cpc     qh, \to + 1
    adc     \refused, zero
.endm

/* The same through Z from the pair `pointer`, which moves on at the end of a period. */
.macro read_field_through to, pointer, bits, refused
    movw    r30, \pointer
    read_field \to, Z, \bits, \refused
    .if (skip + \bits) % 8 == 0
    adiw    r30, PERIOD(\bits) * \bits / 8
    movw    \pointer, r30
    .endif
.endm

/* r19:r18 = (a b + c) / 2^16 modulo q, for unsigned pairs; c is spoilt. 28 cycles.
 * Each Montgomery step takes a byte, as 1/256 = -qh. The two subtract less than q. */
.macro montgomery_product a, b, c
    mul     \a + 1, \b + 1
    movw    r18, r0
    mul     \a, \b
    add16   \c, 0
    adc     r18, zero
    adc     r19, zero
    mul     \a, \b + 1
    add     \c + 1, r0
    adc     r18, r1
    adc     r19, zero
    mul     \a + 1, \b
    add     \c + 1, r0
    adc     r18, r1
    adc     r19, zero
    mul     \c, qh
    sub     \c + 1, r0
    sbc     r18, r1
    sbc     r19, zero
    mul     \c + 1, qh
    sub16   18, 0
.endm

/* uint8_t wattle_rlwe<q>_encrypt_chunk(uint8_t *out, const uint8_t *key, const int16_t *e1, int16_t *addend)
 *
 * Registers  Z is r5:r4 to read the key and r7:r6 to write out; X walks e1, Y the addend; r23:r22 the key's
 *            field, r17:r16 e1's, r25:r24 the addend's; r18-r21 as in write_field; r8 counts periods, r9 fields
 *            of q or more.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      12 bytes.
 * Cycles     2,343 for 13 bits, 2,399 for 14.
 */
.macro encrypt_chunk q, bits
routine wattle_rlwe\q\()_encrypt_chunk
    save    zero, qh, 4, 5, 6, 7, 8, 9, 16, 17, 28, 29
    movw    r6, r24
    movw    r4, r22
    movw    r26, r20
    movw    r28, r18
    ldi     r24, 0
    ldi     r25, \q >> 8
    movw    zero, r24
    clr     r9
    ldi     r24, RLWE_CHUNK / PERIOD(\bits)
    mov     r8, r24
1:  begin_period
    .rept PERIOD(\bits)
    read_field_through 22, 4, \bits, r9
    ld      r16, X+
    ld      r17, X+
    subi    r17, 0x80
    ld      r24, Y+
    ld      r25, Y+
    subi    r25, 0x80
    montgomery_product 22, 16, 24
    cp      qh, r19                 /* it lies within q of zero: add q if it is negative */
    sbc     r0, r0
    and     r0, qh
    adc     r18, zero
    adc     r19, r0
    movw    r30, r6
    write_field \bits
    next_field \bits
    .endr
    adiw    r30, at
    movw    r6, r30
    repeat_from 1b, r8
    mov     r24, r9
    clr     r1
    restore zero, qh, 4, 5, 6, 7, 8, 9, 16, 17, 28, 29
    ret
end_routine wattle_rlwe\q\()_encrypt_chunk
.endm

/* uint16_t wattle_rlwe<q>_decrypt_chunk(int16_t *out, const uint8_t *c1, const uint8_t *c2, const uint8_t *r2)
 *
 * Gives -q < out[i] < 2^(2 bits - 16).
 *
 * Registers  X walks out, Y walks r2; Z is r5:r4 to read c1 and r7:r6 to read c2; their fields are r17:r16,
 *            r23:r22 and r21:r20; r19:r18 the result; r8 counts periods, r25:r24 fields of q or more.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      11 bytes.
 * Cycles     2,562 for 13 bits, 2,634 for 14.
 */
.macro decrypt_chunk q, bits
routine wattle_rlwe\q\()_decrypt_chunk
    save    zero, qh, 4, 5, 6, 7, 8, 16, 17, 28, 29
    movw    r26, r24
    movw    r4, r22
    movw    r6, r20
    movw    r28, r18
    ldi     r24, RLWE_CHUNK / PERIOD(\bits)
    mov     r8, r24
    ldi     r24, 0
    ldi     r25, \q >> 8
    movw    zero, r24
    clr     r25
1:  begin_period
    .rept PERIOD(\bits)
    read_field 16, Y, \bits, r25
    read_field_through 22, 4, \bits, r24
    read_field_through 20, 6, \bits, r24
    montgomery_product 22, 16, 20
    put     X, 18
    next_field \bits
    .endr
    adiw    r28, at
    repeat_from 1b, r8
    clr     r1
    restore zero, qh, 4, 5, 6, 7, 8, 16, 17, 28, 29
    ret
end_routine wattle_rlwe\q\()_decrypt_chunk
.endm

    transform_noise 7681, 256, 62, 4
    encrypt_chunk 7681, 13
    decrypt_chunk 7681, 13

    transform_noise 12289, 512, 49, 2
    encrypt_chunk 12289, 14
    decrypt_chunk 12289, 14

#endif
