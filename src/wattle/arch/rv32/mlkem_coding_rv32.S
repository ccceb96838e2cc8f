/* ML-KEM's coding and noise, eight coefficients at a time. mlkem_poly.h has the contracts, and mlkem_poly.c the
 * reasons for the constants. Everything but addresses and widths is secret.
 */
#include "../kernel.inc"
#if WATTLE_RV32

#define Q 3329

/* 2^32 / q: its whole part, and the rest in units of 2^-32. */
#define RECIPROCAL      ((1 << 32) / Q)
#define RECIPROCAL_REST ((((1 << 32) % Q) << 32) / Q)

#define out        a0
#define in         a1
#define width      a2
#define value      a3
#define buffer     a4
#define scratch    a5
#define end        a6
#define half       a7
#define q          t0
#define reciprocal t1
#define rest       t2

#define EIGHT 0, 1, 2, 3, 4, 5, 6, 7

/* ---- Packing ---- */

/* value mod q. `half` lifts the fractional part of value/q over its error, of at most 2^14. */
.macro canonical bits
    mul     value, value, reciprocal
    add     value, value, half
    mulhu   value, value, q
.endm

/* The fractional part of value/q, within 2^-31, rounded to `bits` bits. */
.macro compressed bits
    mulh    scratch, value, rest
    mul     value, value, reciprocal
    add     value, value, scratch
    add     value, value, half
    srli    value, value, 32 - \bits
.endm

/* Turn each coefficient into a field, and pack those. A byte is written only after its coefficients are read. */
.macro pack field, bits
    li      reciprocal, RECIPROCAL
    addi    end, in, 512
1:  .irp i, EIGHT
    .set .Lfilled, \i * \bits % 8
    lh      value, 2 * \i(in)
    \field  \bits
    .if .Lfilled
    slli    value, value, .Lfilled
    or      buffer, buffer, value
    .else
    mv      buffer, value
    .endif
    .set .Lbyte, \i * \bits / 8
    .rept (.Lfilled + \bits) / 8
    sb      buffer, .Lbyte(out)
    .set .Lbyte, .Lbyte + 1
    .if 8 * .Lbyte < (\i + 1) * \bits
    srli    buffer, buffer, 8
    .endif
    .endr
    .endr
    addi    in, in, 16
    addi    out, out, \bits
    bne     in, end, 1b
    ret
.endm

/* void wattle_mlkem_encode(uint8_t *out, const wattle_i16 *a)
 *
 * Stack      none.
 * Cost       2,151.
 */
routine wattle_mlkem_encode
    li      q, Q
    li      half, 1 << 17
    pack    canonical, 12
end_routine wattle_mlkem_encode

/* void wattle_mlkem_compress(uint8_t *out, const wattle_i16 a[256], uint8_t bits)
 *
 * Stack      none.
 * Cost       about 2,700 for 10 bits.
 */
routine wattle_mlkem_compress
    li      rest, RECIPROCAL_REST
    .irp bits, 10, 4, 1, 11, 5
    li      scratch, \bits
    bne     width, scratch, 2f
    li      half, 1 << (31 - \bits)
    pack    compressed, \bits
2:
    .endr
    ret
end_routine wattle_mlkem_compress

/* ---- Unpacking ---- */

/* A coefficient is written only after its bytes are read. */
.macro unpack bits
    addi    end, out, 512
1:  .set .Lbyte, 0
    .irp i, EIGHT
    .rept ((\i + 1) * \bits + 7) / 8 - .Lbyte
    .set .Lheld, 8 * .Lbyte - \i * \bits
    .if .Lheld
    lbu     scratch, .Lbyte(in)
    slli    scratch, scratch, .Lheld
    or      buffer, buffer, scratch
    .else
    lbu     buffer, .Lbyte(in)
    .endif
    .set .Lbyte, .Lbyte + 1
    .endr
    andi    value, buffer, (1 << \bits) - 1
    .if (\i + 1) * \bits % 8
    srli    buffer, buffer, \bits
    .endif
    mul     value, value, q
    addi    value, value, 1 << (\bits - 1)
    srli    value, value, \bits
    sh      value, 2 * \i(out)
    .endr
    addi    in, in, \bits
    addi    out, out, 16
    bne     out, end, 1b
    ret
.endm

/* void wattle_mlkem_decompress(wattle_i16 a[256], const uint8_t *in, uint8_t bits)
 *
 * Stack      none.
 * Cost       about 2,400 for 10 bits.
 */
routine wattle_mlkem_decompress
    li      q, Q
    .irp bits, 10, 4, 11, 5
    li      scratch, \bits
    bne     width, scratch, 2f
    unpack  \bits
2:
    .endr
    ret
end_routine wattle_mlkem_decompress

/* ---- Noise ---- */

#define odd_bits  t0
#define low_pairs t1
#define signs     t2

.macro load_masks
    li      odd_bits, 0x55555555
    li      low_pairs, 0x33333333
    li      signs, 0x88888888
.endm

/* The eight coefficients of the word at `in`, as signed nibbles. 10 instructions. */
.macro sample_nibbles
    lw      buffer, (in)
    srli    scratch, buffer, 1
    and     scratch, scratch, odd_bits
    sub     buffer, buffer, scratch /* the sum of each two bits */
    srli    scratch, buffer, 2
    and     scratch, scratch, low_pairs
    and     buffer, buffer, low_pairs
    or      buffer, buffer, signs   /* so that no nibble borrows */
    sub     buffer, buffer, scratch
    xor     buffer, buffer, signs
.endm

.macro nibble i
    slli    value, buffer, 28 - 4 * \i
    srai    value, value, 28
.endm

/* void wattle_mlkem_noise2(wattle_i16 a[256], const uint8_t bytes[128])
 *
 * Does       runs backwards, so that it overwrites only bytes that it has read.
 * Stack      none.
 * Cost       1,194.
 */
routine wattle_mlkem_noise2
    load_masks
    mv      end, in
    addi    in, in, 128
    addi    out, out, 512
1:  addi    in, in, -4
    addi    out, out, -16
    sample_nibbles
    .irp i, EIGHT
    nibble  \i
    sh      value, 2 * \i(out)
    .endr
    bne     in, end, 1b
    ret
end_routine wattle_mlkem_noise2

/* void wattle_mlkem_add_noise(wattle_i16 a[256], const uint8_t bytes[128])
 *
 * Stack      none.
 * Cost       1,704.
 */
routine wattle_mlkem_add_noise
    load_masks
    addi    end, in, 128
1:  sample_nibbles
    .irp i, EIGHT
    nibble  \i
    lh      scratch, 2 * \i(out)
    add     value, value, scratch
    sh      value, 2 * \i(out)
    .endr
    addi    in, in, 4
    addi    out, out, 16
    bne     in, end, 1b
    ret
end_routine wattle_mlkem_add_noise
#endif
