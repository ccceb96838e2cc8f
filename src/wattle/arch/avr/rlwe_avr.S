/* Ring-LWE's kernels: see rlwe_chunk.h and rlwe_sample.h for what each does and needs.
 *
 * All data is secret. Only counters and pointers steer branches; the search reads flash at secret addresses.
 */
#include "../kernel.inc"
#if WATTLE_AVR

#define CHUNK 32

#define t0   12
#define t1   13
#define t2   14
#define zero 15
#define qh   25
#include "ntt_avr.inc"

/* Fields of 13 bits repeat their alignment after 8, and those of 14 bits after 4. */
#define PERIOD(bits) (8 >> (1 - (bits) % 2))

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
    ldi     r22, CHUNK / PERIOD(\bits)
    clr     r24
    ldi     qh, \q >> 8
1:  .set skip, 0 /* bits of the first byte that belong to the field before */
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
    .set skip, (skip + \bits) % 8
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
 * Cycles     1,010 for 13 bits, 1,034 for 14.
 */
.macro pack q, bits
routine wattle_rlwe\q\()_pack
    movw    r30, r24
    movw    r26, r22
    ldi     r22, CHUNK / PERIOD(\bits)
    clr     r23
    ldi     r24, RECIPROCAL(\q)
    ldi     qh, \q >> 8
1:  .set skip, 0 /* bits that r21 holds */
    .rept PERIOD(\bits)
    load_reduced \q
    .if skip + \bits <= 16
    shift_left skip, r18, r19
    put_bytes \bits, r18, r19
    .elseif skip <= 4
    clr     r20
    shift_left skip, r18, r19, r20
    put_bytes \bits, r18, r19, r20
    .else
    clr     r20
    shift_right 8 - skip, r19, r18, r20
    put_bytes \bits, r20, r18, r19
    .endif
    .set skip, (skip + \bits) % 8
    .endr
    repeat_from 1b, r22
    clr     r1
    ret
end_routine wattle_rlwe\q\()_pack
.endm

/* Join a shifted field to r21, store the bytes that it completes, and keep the rest in r21. */
.macro put_bytes bits, first, second, third
    .if skip != 0
    or      \first, r21
    .endif
    st      Z+, \first
    .if skip + \bits < 16
    mov     r21, \second
    .else
    st      Z+, \second
    .endif
    .ifnb \third
    mov     r21, \third
    .endif
.endm

/* void wattle_rlwe<q>_multiply_add[_scaled](int16_t *c, const int16_t *a, const int16_t *b)
 *
 * Registers  Z walks c, X walks a, Y walks b; r17:r16 a[i]; r19:r18 b[i]; r21:r20:t1:t0 the sum;
 *            r11:r10 and r23:r22 the twiddle 2^16, if the result is exact; r24 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      10 bytes.
 * Cycles     2,423, or 1,746 if scaled.
 */
.macro multiply_add name, q, exact
routine \name
    save    10, 11, t0, t1, t2, zero, 16, 17, 28, 29
    movw    r30, r24
    movw    r26, r22
    movw    r28, r20
    clr     zero
    ldi     r24, CHUNK
    ldi     qh, \q >> 8
    .if \exact
    constant_twiddle 10, 22, (65536 % \q), \q
    .endif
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

    .if \exact
    multiply 20, 10, 22
    st      Z+, r0
    st      Z+, r1
    .else
    st      Z+, r20
    st      Z+, r21
    .endif
    dec     r24
    brne    1b
    clr     r1
    restore 10, 11, t0, t1, t2, zero, 16, 17, 28, 29
    ret
end_routine \name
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
    multiply_add wattle_rlwe\q\()_multiply_add, \q, 1
    multiply_add wattle_rlwe\q\()_multiply_add_scaled, \q, 0
.endm

    kernels 7681, 13
    kernels 12289, 14

/* void wattle_rlwe_encode(int16_t *a, const uint8_t *msg, size_t n, uint16_t q)
 *
 * Registers  Z walks a, X walks msg; r21:r20 counts; r19 the high byte of (q - 1)/2, whose low byte is 0;
 *            r22 a byte of the message.
 * Clobbers   r0, r18-r23, r26, r27, r30, r31, flags.
 * Stack      none.
 * Cycles     9n + 6.
 */
routine wattle_rlwe_encode
    movw    r30, r24
    movw    r26, r22
    lsr     r19
1:  ld      r22, X+
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     r0, Z + 2 * \i + 1
    lsr     r22
    sbc     r23, r23
    and     r23, r19
    add     r0, r23
    std     Z + 2 * \i + 1, r0
    .endr
    adiw    r30, 16
    addi16  20, -8
    brne    1b
    ret
end_routine wattle_rlwe_encode

/* void wattle_rlwe_decode(uint8_t *msg, const int16_t *a, size_t n, uint16_t q)
 *
 * With q = 4k + 1, the bit is set if |a| - k - 1 is below 2k as an unsigned number. The low byte of 2k is 0.
 *
 * Registers  X walks a, Z walks msg; r21:r20 counts; r19:r18 k + 1; r25 the high byte of 2k; r23:r22 a[i];
 *            r0 its sign; r24 a byte of the message.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      none.
 * Cycles     127n/8 + 12.
 */
routine wattle_rlwe_decode
    movw    r30, r24
    movw    r26, r22
    shift_right 1, r19, r18
    mov     r25, r19
    shift_right 1, r19, r18
    addi16  18, 1
1:  .rept 8
    ld      r22, X+
    ld      r23, X+
    mov     r0, r23
    lsl     r0
    sbc     r0, r0
    eor     r22, r0
    eor     r23, r0
    sub     r22, r0
    sbc     r23, r0
    sub16   22, 18
    cp      r23, r25
    ror     r24
    .endr
    st      Z+, r24
    addi16  20, -8
    breq    2f
    rjmp    1b
2:  ret
end_routine wattle_rlwe_decode

/* void wattle_rlwe_cdt_search(int16_t *chunk, const uint8_t *low_halves, const uint32_t *cdt)
 *
 * A binary search of five steps. It passes the entries on both sides of the word, so it sees any tie.
 *
 * Registers  X walks the chunk; r23:r22 the low halves, r15 twice the number of ties; r21:r20 the middle
 *            entry, Z the one at hand; r19:r18:r29:r28 a word without its sign, which waits in T;
 *            r16 gathers flags; r25 the magnitude's complement; r24 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      6 bytes.
 * Cycles     5,376.
 */
routine wattle_rlwe_cdt_search
    save    14, 15, 16, 17, 28, 29
    movw    r26, r24
    addi16  20, 4 * 15
    ldi     r24, CHUNK
    clr     r15
1:  ldi     r30, 6
    and     r30, r15
    clr     r31
    add16   30, 22
    load16  28, Z, 0
    ld      r18, X+
    ld      r19, X
    bst     r19, 7
    andi    r19, 0x7f
    movw    r30, r20
    ldi     r25, 0xff
    clr     r16
    .irp step, 8, 4, 2, 1, 0
    lpm     r0, Z+
    cp      r28, r0
    lpm     r0, Z+
    cpc     r29, r0
    lpm     r0, Z+
    cpc     r18, r0
    lpm     r14, Z
    cpc     r19, r14
    .if \step != 0
    sbc     r17, r17
    .endif
    rol     r25
    cp      r18, r0
    cpc     r19, r14
    in      r0, SREG
    or      r16, r0
    .if \step != 0
    andi    r17, 8 * \step          /* `step` entries down if the word is below this one, else up */
    sub     r30, r17
    sbci    r31, 0
    adiw    r30, 4 * \step - 3
    .endif
    .endr
    andi    r16, 2                  /* the zero flag */
    add     r15, r16

    clr     r17
    bld     r17, 0
    dec     r17                     /* all ones for a positive sample */
    eor     r25, r17                /* ~m becomes m, or stays and takes 1 to become -m */
    subi    r25, -1
    add     r25, r17
    st      -X, r25
    adiw    r26, 1
    lsl     r25
    sbc     r25, r25
    st      X+, r25
    repeat_from 1b, r24
    restore 14, 15, 16, 17, 28, 29
    ret
end_routine wattle_rlwe_cdt_search

#endif
