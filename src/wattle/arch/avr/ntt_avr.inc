/* Arithmetic modulo q = 3329, 7681 or 12289 for AVR kernels.
 *
 * Each prime is 256 qh + 1, so a Montgomery step of one byte needs no inverse: for T = 256 high + low,
 * -T/256 = low qh - high modulo q.
 *
 * Values are signed 16-bit. A macro takes one as the number of its even register, as in `load16 16, Y, 0`.
 * The kernel #defines these register numbers before it includes this file:
 *
 *     t0, t1   an even register and the next: scratch, as is t2
 *     zero     holds 0, since r1 does not
 *     qh       holds q >> 8
 */

/* A twiddle w is two pairs: what the low and the high byte of the other factor are multiplied by.
 *
 *     low    -256w mod q, from 0 to q - 1
 *     high   -65536w mod q, within q/2 of zero, as two signed bytes; it needs r16-r31
 *
 * Read one from flash at Z, and step past it. 12 cycles. */
.macro load_twiddle low, high
    lpm     \low, Z+
    lpm     \low + 1, Z+
    lpm     \high, Z+
    lpm     \high + 1, Z+
.endm

/* The same for a constant w. 5 cycles. */
.macro constant_twiddle low, high, w, q
    ldi     \high, lo8((\q - \w) * 256 % \q)
    ldi     \high + 1, hi8((\q - \w) * 256 % \q)
    movw    \low, \high
    ldi     \high, lo8(((\q - \w) * 65536 + \q / 2) % \q - \q / 2)
    ldi     \high + 1, hi8(((\q - \w) * 65536 + \q / 2) % \q - \q / 2 + 128)
.endm

/* r1:r0 = b w mod q, for any b in r16-r31. 21 cycles.
 * The low byte of b adds up to q to the magnitude, or the Montgomery step does; the high byte adds at most
 * |b| q / 2^17. So the result lies within 5q/4 of zero, and within 9q/8 if |b| < 2^14. */
.macro multiply b, low, high
    mul     \b, \low                /* t2:t1:t0 = -256 b w mod q */
    movw    t0, r0
    muls    \b + 1, \high
    sbc     t2, t2
    add     t0, r0
    adc     t1, r1
    adc     t2, zero
    mul     \b, \low + 1
    add     t1, r0
    adc     t2, r1
    muls    \b + 1, \high + 1
    add     t1, r0
    adc     t2, r1
    mul     t0, qh                  /* divide by -256 */
    sub     r0, t1
    sbc     r1, t2
.endm

/* What `reduce` multiplies by: 2^16 / q, rounded. */
#define RECIPROCAL(q) ((65536 + (q) / 2) / (q))

/* Subtract from any a the multiple of q that its high byte suggests, leaving -q/4 < a < 5q/4.
 * `reciprocal` holds RECIPROCAL(q); it and `scratch` are in r16-r31. 8 cycles, or 9 for a below r16. */
.macro reduce a, reciprocal, scratch
    .if \a < 16
    mov     \scratch, \a + 1
    muls    \scratch, \reciprocal
    .else
    muls    \a + 1, \reciprocal
    .endif
    sbc     \scratch, \scratch
    sub     \a, r1
    sbc     \a + 1, \scratch
    mul     r1, qh
    sub     \a + 1, r0
.endm
