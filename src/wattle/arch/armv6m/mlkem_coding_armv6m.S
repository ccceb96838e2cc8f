/* Between bytes and ML-KEM's polynomials: noise, encoding and compression. mlkem/mlkem_poly.h has the
 * contracts. In every routine all data is secret, and only `bits` steers a branch.
 */
#include "../kernel.inc"

#if WATTLE_ARMV6M
#include "ntt_armv6m.inc"

#define Q 3329

/* void wattle_mlkem_noise<eta>(int16_t a[256], const uint8_t bytes[64 * eta]), and wattle_mlkem_add_noise
 *
 * Does       counts the bits of all groups in a word at once, subtracts neighbouring counts, and stores each
 *            field of 2 eta bits with its sign. The last coefficients come first.
 * Registers  r0 walks a and r1 the bytes, down to r12; r2 the word; r4-r6 its masks; r3, r7 scratch.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     6.5 a coefficient for eta = 2, 12 for eta = 3, and 9.5 when adding.
 */
.macro noise name, eta, bytes, ones, counts, signs, adding=0
    routine \name
    push    {r4-r7, lr}
    mov     r12, r1
    adds    r1, #64 * \eta
    ldr     r2, =512
    adds    r0, r2
    ldr     r4, =\ones              /* the lowest bit of every group */
    ldr     r5, =\counts            /* every other group */
    ldr     r6, =\signs             /* the highest bit of every field */
1:  subs    r1, #\bytes
    subs    r0, #8 * \bytes / \eta
    .if \bytes == 4
    ldr     r2, [r1]
    .else
    ldrb    r2, [r1]
    .irp byte, 1, 2
    ldrb    r3, [r1, #\byte]
    lsls    r3, #8 * \byte
    orrs    r2, r3
    .endr
    .endif
    lsrs    r3, r2, #1
    ands    r3, r4
    .if \eta == 3
    lsrs    r7, r2, #2
    ands    r7, r4
    adds    r3, r7
    .endif
    ands    r2, r4
    adds    r2, r3
    lsrs    r3, r2, #\eta
    ands    r2, r5
    ands    r3, r5
    orrs    r2, r6                  /* lend each field its top bit, so that no borrow leaves it */
    subs    r2, r3
    eors    r2, r6
    .set    .Lfield, 0
    .rept 4 * \bytes / \eta
    lsls    r3, r2, #32 - 2 * \eta * (.Lfield + 1)
    asrs    r3, #32 - 2 * \eta
    .if \adding
    ldrh    r7, [r0, #2 * .Lfield]
    adds    r3, r7
    .endif
    strh    r3, [r0, #2 * .Lfield]
    .set    .Lfield, .Lfield + 1
    .endr
    cmp     r1, r12
    bne     1b
    pop     {r4-r7, pc}
    end_routine \name
.endm

    noise   wattle_mlkem_noise2, 2, 4, 0x55555555, 0x33333333, 0x88888888
    noise   wattle_mlkem_add_noise, 2, 4, 0x55555555, 0x33333333, 0x88888888, 1

#if !WATTLE_ARMV7EM || WATTLE_SMALL
    noise   wattle_mlkem_noise3, 3, 3, 0x249249, 0x1c71c7, 0x820820

/* The other routines take eight coefficients at a time, which fill `bits` whole bytes, so that every shift is
 * a constant. */
#define x        r2
#define buffer   r3 /* bits on their way to or from the bytes */
#define t        r4
#define fraction r5
#define rounding r6
#define factor   r7
#define end      r12

.macro begin_coding polynomial
    push    {r4-r7, lr}
    ldr     t, =512
    adds    t, \polynomial
    mov     end, t
.endm

.macro end_loop polynomial, bytes, bits
    adds    \polynomial, #16
    adds    \bytes, #\bits
    cmp     \polynomial, end
    beq     2f
    b       1b
2:  pop     {r4-r7, pc}
.endm

/* Store the polynomial at r1 to r0, in fields that the macro `field` makes from each coefficient x. */
.macro pack bits, field
    .set    .Lfilled, 0
    .set    .Lbyte, 0
1:  .irp offset, 0, 2, 4, 6, 8, 10, 12, 14
    load_signed x, r1, \offset
    .if .Lfilled == 0
    \field  buffer, \bits
    .else
    \field  x, \bits
    lsls    x, #.Lfilled
    orrs    buffer, x
    .endif
    .set    .Lfilled, .Lfilled + \bits
    .rept .Lfilled / 8
    strb    buffer, [r0, #.Lbyte]
    .set    .Lbyte, .Lbyte + 1
    .set    .Lfilled, .Lfilled - 8
    .if .Lfilled > 0
    lsrs    buffer, #8
    .endif
    .endr
    .endr
    end_loop r1, r0, \bits
.endm

/* Run `body` for the width in r2, which is one of `widths` or else 5. */
.macro for_each_width body, widths:vararg
    .irp bits, \widths
    cmp     r2, #\bits
    beq     3f
    b       4f
3:  \body   \bits
    .ltorg
4:
    .endr
    \body   5
.endm

/* void wattle_mlkem_encode(uint8_t out[384], const int16_t a[256])
 *
 * Does       takes the fractional part of x/q back to an integer, as the C twin does.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     14 a coefficient.
 */
.macro reduced out, bits
    muls    x, fraction
    adds    x, rounding
    lsrs    x, #16
    muls    x, factor
    lsrs    \out, x, #16
.endm

    routine wattle_mlkem_encode
    begin_coding r1
    ldr     fraction, =FRACTION(1, Q)
    ldr     rounding, =1 << 17
    ldr     factor, =Q
    pack    12, reduced
    end_routine wattle_mlkem_encode

/* void wattle_mlkem_compress(uint8_t *out, const int16_t a[256], uint8_t bits)
 *
 * Does       rounds the fractional part of x/q to `bits` bits, as the C twin does.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     at most 18 a coefficient.
 */
.macro compressed out, bits
    movs    t, #13
    muls    t, x
    asrs    t, #5
    muls    x, fraction
    adds    x, t
    adds    x, rounding
    lsrs    \out, x, #32 - \bits
.endm

.macro compress bits
    ldr     fraction, =FRACTION(1, Q)
    ldr     rounding, =1 << (31 - \bits)
    pack    \bits, compressed
.endm

    routine wattle_mlkem_compress
    begin_coding r1
    for_each_width compress, 10, 4, 1, 11
    end_routine wattle_mlkem_compress

/* void wattle_mlkem_decompress(int16_t a[256], const uint8_t *in, uint8_t bits)
 *
 * Does       stores (x q + 2^(bits - 1)) >> bits for each field x; `fraction` holds the field's mask.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     at most 14 a coefficient.
 */
.macro decompress bits
    ldr     fraction, =(1 << \bits) - 1
    ldr     rounding, =1 << (\bits - 1)
    ldr     factor, =Q
    .set    .Lfilled, 0
    .set    .Lbyte, 0
1:  .irp offset, 0, 2, 4, 6, 8, 10, 12, 14
    .rept (\bits - .Lfilled + 7) / 8
    .if .Lfilled == 0
    ldrb    buffer, [r1, #.Lbyte]
    .else
    ldrb    t, [r1, #.Lbyte]
    lsls    t, #.Lfilled
    orrs    buffer, t
    .endif
    .set    .Lbyte, .Lbyte + 1
    .set    .Lfilled, .Lfilled + 8
    .endr
    movs    x, fraction
    ands    x, buffer
    lsrs    buffer, #\bits
    .set    .Lfilled, .Lfilled - \bits
    muls    x, factor
    adds    x, rounding
    lsrs    x, #\bits
    strh    x, [r0, #\offset]
    .endr
    end_loop r0, r1, \bits
.endm

    routine wattle_mlkem_decompress
    begin_coding r0
    for_each_width decompress, 10, 4, 11
    end_routine wattle_mlkem_decompress
#endif
#endif
