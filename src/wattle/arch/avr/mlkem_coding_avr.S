/* Between bytes and ML-KEM's polynomials: noise, encoding and compression. mlkem/mlkem_poly.h has the
 * contracts. In every routine all data is secret, and only `bits` steers a branch.
 */
#include "../kernel.inc"

#if WATTLE_AVR
#define Q  3329
#define XL 26
#define ZL 30

/* void wattle_mlkem_noise<eta>(int16_t a[256], const uint8_t bytes[64 * eta]), and wattle_mlkem_add_noise
 *
 * Does       each coefficient is the sum of eta bits less that of the next eta; the last comes first.
 * Registers  X walks the bytes and Z the coefficients, backwards; r18 gives up its bits; r21:r20 is a
 *            coefficient; r19 counts.
 * Clobbers   r0, r18-r21, r26, r27, r30, r31, flags.
 * Stack      the return address only.
 * Cycles     17 a coefficient for eta = 2, 22 for eta = 3, and 24 when adding.
 */
.macro take_bit operation
    .if .Lbits_left == 0
    ld      r18, -X
    .set    .Lbits_left, 8
    .endif
    .set    .Lbits_left, .Lbits_left - 1
    lsl     r18
    \operation r20, r1
.endm

.macro noise name, eta, adding=0
    routine \name
    movw    ZL, r24
    subi    ZL + 1, hi8(-512)
    movw    XL, r22
    subi    XL, lo8(-64 * \eta)
    sbci    XL + 1, hi8(-64 * \eta)
    .set    .Lunrolled, 4
    .if WATTLE_SMALL && \eta == 2
    .set    .Lunrolled, 2
    .endif
    ldi     r19, 256 / .Lunrolled
    .set    .Lbits_left, 0
1:  .rept .Lunrolled
    ldi     r20, \eta               /* a bias, so that taking it away gives the sign */
    .rept \eta
    take_bit sbc
    .endr
    .rept \eta
    take_bit adc
    .endr
    subi    r20, \eta
    sbc     r21, r21
    .if \adding
    ld      r0, -Z
    add     r21, r0
    ld      r0, -Z
    add     r20, r0
    adc     r21, r1
    st      Z, r20
    std     Z + 1, r21
    .else
    st      -Z, r21
    st      -Z, r20
    .endif
    .endr
    repeat_from 1b, r19
    ret
    end_routine \name
.endm

    noise   wattle_mlkem_noise2, 2
    noise   wattle_mlkem_noise3, 3
    noise   wattle_mlkem_add_noise, 2, 1

/* The other routines walk the polynomial with X and the bytes with Z. */
#define count    25
#define qh       24
#define nineteen 23
#define scratch  22
#define zero     17

.macro begin_coding polynomial, bytes
    movw    XL, \polynomial
    movw    ZL, \bytes
    clr     zero
    ldi     qh, Q >> 8
    ldi     nineteen, 19
.endm

/* Load any coefficient into high:low and reduce it to 0 ... q - 1. 19 cycles.
 * As 19 = floor(2^16 / q), the first step leaves u = x + 2^15 below 1.77q; and x = u + 522 modulo q. */
.macro load_reduced low, high
    ld      \low, X+
    ld      \high, X+
    subi    \high, 0x80
    mul     \high, nineteen
    sub     \low, r1
    sbc     \high, zero
    mul     r1, qh
    sub     \high, r0
    subi    \low, lo8(Q - 522)
    sbci    \high, hi8(Q - 522)
    sbc     scratch, scratch        /* add q back after a borrow */
    sub     \low, scratch
    sbc     \high, scratch
    and     scratch, qh
    add     \high, scratch
.endm

/* void wattle_mlkem_encode(uint8_t out[384], const int16_t a[256])
 *
 * Does       reduces, and packs two coefficients into three bytes.
 * Registers  r19:r18 and r21:r20 are the coefficients.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      1 byte, not secret.
 * Cycles     27 a coefficient.
 */
    routine wattle_mlkem_encode
    ldi     r20, 128
    .global wattle_mlkem_encode_pairs
wattle_mlkem_encode_pairs:          /* only the first r20 pairs; r1 need not be zero */
    push    zero
    begin_coding r22, r24
    mov     count, r20
1:  load_reduced r18, r19
    load_reduced r20, r21
    swap    r20
    swap    r21
    eor     r21, r20
    andi    r20, 0xf0
    eor     r21, r20                /* the second's high nibble, over its middle one */
    or      r19, r20                /* its low nibble, over the first's high one */
    st      Z+, r18
    st      Z+, r19
    st      Z+, r21
    dec     count
    brne    1b
    clr     r1
    pop     zero
    ret
    end_routine wattle_mlkem_encode

/* Fields of other widths start at any bit of a byte. `shift` holds 2^that, so that MUL does the shifting,
 * and multiplying it by `step` carries into r1 when the position passes a byte's end. T says bits > 8. */
#define shift 2
#define step  3
#define mask  4

/* void wattle_mlkem_compress(uint8_t *out, const int16_t a[256], uint8_t bits)
 *
 * Does       packs round(x 2^bits / q) mod 2^bits, as (x factor + 2^23) >> 24. The factor is rounded
 *            from 2^(24 + bits) / q; x times its error is below the 2^23 / q that parts any x from a tie.
 * Registers  r19:r18 x; r11:r10 and r21:r20 the product's bytes 1 to 4; r16 and r18 the bytes being filled.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      18 bytes, none of them secret.
 * Cycles     about 72 a coefficient.
 */
#define factor  6 /* three bytes */
#define half    9
#define pending 16

#define FACTOR_12 20642678 /* floor(2^36 / q) */

    routine wattle_mlkem_compress
    enter_kernel
    begin_coding r22, r24
    bst     r20, 3
    ldi     r18, lo8(FACTOR_12)     /* start from 12 bits, and halve down to `bits` */
    ldi     r19, hi8(FACTOR_12)
    ldi     r21, hlo8(FACTOR_12)
    ldi     scratch, hhi8(FACTOR_12)
    clr     mask
    dec     mask
    ldi     pending, 0x0f
    ldi     count, 0x10             /* 2^(12 mod 8) */
    subi    r20, 12
1:  lsr     pending
    ror     mask
    lsr     count
    brcc    2f
    ldi     count, 0x80
2:  lsr     scratch
    ror     r21
    ror     r19
    ror     r18
    inc     r20
    brne    1b
    adc     r18, zero               /* round by the last bit shifted out */
    adc     r19, zero
    adc     r21, zero
    movw    factor, r18
    mov     factor + 2, r21
    mov     mask + 1, pending
    mov     step, count
    ldi     scratch, 0x80
    mov     half, scratch
    clr     shift
    inc     shift
    clr     pending
    clr     count

3:  load_reduced r18, r19
    mul     r19, factor
    movw    r10, r0
    mul     r18, factor
    add     r10, r1
    adc     r11, half
    mul     r19, factor + 2
    movw    r20, r0
    mul     r18, factor + 1
    add     r10, r0
    adc     r11, r1
    adc     r20, zero
    adc     r21, zero
    mul     r19, factor + 1
    add     r11, r0
    adc     r20, r1
    adc     r21, zero
    mul     r18, factor + 2
    add     r11, r0
    adc     r20, r1
    adc     r21, zero
    and     r20, mask
    and     r21, mask + 1

    mul     r20, shift
    or      pending, r0
    mov     r18, r1
    brtc    4f
    st      Z+, pending
    mul     r21, shift
    mov     pending, r18
    or      pending, r0
    mov     r18, r1
4:  mul     shift, step
    mov     shift, r0
    tst     r1
    breq    5f
    mov     shift, r1
    st      Z+, pending
    mov     pending, r18
5:  dec     count
    brne    3b
    leave_kernel
    end_routine wattle_mlkem_compress

/* void wattle_mlkem_decompress(int16_t a[256], const uint8_t *in, uint8_t bits)
 *
 * Does       moves each field to the top of 16 bits, y, and stores (y q + 2^15) >> 16. Here `shift` counts
 *            the unread bits at the top of the window, and `step` is 2^(8 - bits mod 8).
 * Registers  r22:r21:r20 the window, the last three bytes read; r19:r18 y.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      5 bytes, none of them secret.
 * Cycles     about 42 a coefficient.
 */
.macro slide_window
    mov     r20, r21
    mov     r21, r22
    ld      r22, Z+
.endm

    routine wattle_mlkem_decompress
    save    2, 3, 4, 5, 17
    begin_coding r24, r22
    bst     r20, 3
    clr     mask
    clr     mask + 1
    ldi     count, 1
    mov     shift, count
1:  sec
    ror     mask + 1
    ror     mask
    lsr     count
    brcc    2f
    ldi     count, 0x80
2:  dec     r20
    brne    1b
    mov     step, count
    clr     count

3:  brtc    4f
    slide_window
4:  mul     shift, step
    mov     shift, r1
    tst     r1
    brne    5f
    mov     shift, r0
    slide_window
5:  mul     r21, shift
    movw    r18, r0
    mul     r20, shift
    or      r18, r1
    mul     r22, shift
    or      r19, r0
    and     r18, mask
    and     r19, mask + 1

    mul     r18, qh                 /* (y q + 2^15) >> 16 = (y qh + (y >> 8) + 2^7) >> 8 */
    add     r0, r19
    adc     r1, zero
    mov     r18, r1
    lsl     r0
    adc     r18, zero
    mul     r19, qh
    add     r0, r18
    adc     r1, zero
    st      X+, r0
    st      X+, r1
    dec     count
    brne    3b
    clr     r1
    restore 2, 3, 4, 5, 17
    ret
    end_routine wattle_mlkem_decompress
#endif
