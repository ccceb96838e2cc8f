/* Ring-LWE's single steps: see rlwe_chunk.h for what each does and needs.
 *
 * All data is secret. Only counters and pointers steer branches.
 */
#include "../kernel.inc"
#if WATTLE_AVR

#define t0   12
#define t1   13
#define t2   14
#define zero 15
#define qh   25
#include "ntt_avr.inc"
#include "rlwe_avr.inc"

/* Store a field and count it if it is too large. `high` is in r16-r31. 8 cycles. */
.macro put_field low, high, bits
    andi    \high, (1 << (\bits - 8)) - 1
    st      X+, \low
    st      X+, \high
    cp      r1, \low
    cpc     qh, \high
    adc     r24, r1
.endm

/* uint8_t wattle_rlwe<q>_unpack(int16_t *out, const uint8_t *in)
 *
 * Registers  X walks out, Z walks in; r18-r20 the bytes that a field touches; r21 the last byte read;
 *            r22 counts periods, r24 fields of q or more.
 * Clobbers   r18-r22, r24-r27, r30, r31, flags.
 * Stack      none.
 * Cycles     612 for 13 bits, 640 for 14.
 */
.macro unpack q, bits
routine wattle_rlwe\q\()_unpack
    movw    r26, r24
    movw    r30, r22
    ldi     r22, RLWE_CHUNK / PERIOD(\bits)
    clr     r24
    ldi     qh, \q >> 8
1:  begin_period
    .rept PERIOD(\bits)
    .if skip == 0
    ld      r18, Z+
    .else
    mov     r18, r21
    .endif
    .if skip + \bits <= 16
    ld      r21, Z+
    mov     r19, r21
    shift_right skip, r19, r18
    put_field r18, r19, \bits
    .else
    ld      r19, Z+
    ld      r21, Z+
    mov     r20, r21
    .if skip <= 4
    shift_right skip, r20, r19, r18
    put_field r18, r19, \bits
    .else
    shift_left 8 - skip, r18, r19, r20
    put_field r19, r20, \bits
    .endif
    .endif
    next_field \bits
    .endr
    repeat_from 1b, r22
    ret
end_routine wattle_rlwe\q\()_unpack
.endm

/* r19:r18 = the coefficient at X+, from 0 to q - 1. 19 cycles.
 * With u = a + 2^15 and k = (u >> 8) RECIPROCAL >> 8, u - kq - (2^15 mod q) lies within 0.8q of zero. */
.macro load_reduced q
    ld      r18, X+
    ld      r19, X+
    subi    r19, 0x80
    mul     r19, r24
    sub     r18, r1
    sbc     r19, r23
    mul     r1, qh
    sub     r19, r0
    addi16  18, -(32768 % \q)
    mov     r20, r19
    lsl     r20
    sbc     r20, r20
    and     r20, qh
    adc     r18, r23
    adc     r19, r20
.endm

/* void wattle_rlwe<q>_pack(uint8_t *out, const int16_t *a)
 *
 * Registers  X walks a, Z walks out; r18-r20 a field; r21 the unfinished byte; r22 counts periods;
 *            r23 zero; r24 the reciprocal.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      none.
 * Cycles     1,018 for 13 bits, 1,050 for 14.
 */
.macro pack q, bits
routine wattle_rlwe\q\()_pack
    movw    r30, r24
    movw    r26, r22
    ldi     r22, RLWE_CHUNK / PERIOD(\bits)
    clr     r23
    ldi     r24, RECIPROCAL(\q)
    ldi     qh, \q >> 8
1:  begin_period
    .rept PERIOD(\bits)
    load_reduced \q
    write_field \bits
    next_field \bits
    .endr
    adiw    r30, at
    repeat_from 1b, r22
    clr     r1
    ret
end_routine wattle_rlwe\q\()_pack
.endm

/* void wattle_rlwe<q>_multiply_add(int16_t *c, const int16_t *a, const int16_t *b)
 *
 * Registers  Z walks c, X walks a, Y walks b; r17:r16 a[i]; r19:r18 b[i]; r21:r20:t1:t0 the sum;
 *            r11:r10 and r23:r22 the twiddle 2^16; r24 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      10 bytes.
 * Cycles     2,423.
 */
.macro multiply_add q
routine wattle_rlwe\q\()_multiply_add
    save    10, 11, t0, t1, t2, zero, 16, 17, 28, 29
    movw    r30, r24
    movw    r26, r22
    movw    r28, r20
    clr     zero
    ldi     r24, RLWE_CHUNK
    ldi     qh, \q >> 8
    constant_twiddle 10, 22, (65536 % \q), \q
1:  ld      r16, X+
    ld      r17, X+
    ld      r18, Y+
    ld      r19, Y+
    load16  t0, Z, 0

    /* The signs of c[i] and of the two middle products are taken from the top as they appear. */
    muls    r17, r19
    movw    r20, r0
    mov     t2, t1
    lsl     t2
    sbci    r20, 0
    sbci    r21, 0
    mul     r16, r18
    add16   t0, 0
    adc     r20, zero
    adc     r21, zero
    add_middle_product r17, r18
    add_middle_product r19, r16

    /* Two Montgomery steps of a byte each: 1/256 = -qh. They subtract less than q from the top half. */
    mul     t0, qh
    sub     t1, r0
    sbc     r20, r1
    sbci    r21, 0
    mul     t1, qh
    sub16   20, 0

    multiply 20, 10, 22
    st      Z+, r0
    st      Z+, r1
    dec     r24
    brne    1b
    clr     r1
    restore 10, 11, t0, t1, t2, zero, 16, 17, 28, 29
    ret
end_routine wattle_rlwe\q\()_multiply_add
.endm

.macro add_middle_product signed, unsigned
    mulsu   \signed, \unsigned
    sbci    r21, 0
    add     t1, r0
    adc     r20, r1
    adc     r21, zero
.endm

.macro kernels q, bits
    unpack  \q, \bits
    pack    \q, \bits
    multiply_add \q
.endm

    kernels 7681, 13
    kernels 12289, 14

/* void wattle_rlwe_decode(uint8_t *msg, const int16_t *a, size_t n, uint16_t q)
 *
 * With q = 4k + 1, and q added to a negative a, the bit is set if a - k - 1 is below 2k as an unsigned number.
 * The low byte of 2k is 0.
 *
 * Registers  X walks a, Z walks msg; r20 counts its bytes; r19:r18 -k - 1; r25 the high byte of 2k, and r1
 *            that of q; r21 0x7f; r23:r22 a[i]; r0 its sign; r24 a byte of the message.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      none.
 * Cycles     102n/8 + 21.
 */
routine wattle_rlwe_decode
    movw    r30, r24
    movw    r26, r22
    shift_right 3, r21, r20
    ldi     r21, 0x7f
    mov     r1, r19
    shift_right 1, r19, r18
    mov     r25, r19
    shift_right 1, r19, r18
    com     r18
    com     r19
1:  .rept 8
    ld      r22, X+
    ld      r23, X+
    cp      r21, r23                /* the carry is q's low byte */
    sbc     r0, r0
    and     r0, r1
    adc     r22, r18
    adc     r23, r19
    add     r23, r0
    cp      r23, r25
    ror     r24
    .endr
    st      Z+, r24
    repeat_from 1b, r20
    clr     r1
    ret
end_routine wattle_rlwe_decode

#endif
