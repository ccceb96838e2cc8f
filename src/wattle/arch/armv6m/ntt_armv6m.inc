/* Arithmetic modulo q = 3329, 7681 or 12289 for ARMv6-M kernels. */

/* WATTLE_NTT_FRACTION, for the assembler. */
#define FRACTION(w, q) ((((w) << 32) + (q) / 2) / (q))

/* b = b w mod q, as wattle_ntt_multiply does it. Either of the first two may hold the fraction. 5 cycles. */
.macro multiply b, fraction, q
    muls    \b, \fraction
    asrs    \b, #16
    adds    \b, #3
    muls    \b, \q
    asrs    \b, #16
.endm

/* Leave a within q + |a|/15 of zero. `modulus` holds q. 5 cycles. */
.macro reduce a, q, modulus, scratch
    movs    \scratch, #(65536 + \q / 2) / \q
    muls    \scratch, \a
    asrs    \scratch, #16
    muls    \scratch, \modulus
    subs    \a, \scratch
.endm

/* Load a signed coefficient, for which there is no immediate offset. 3 cycles. */
.macro load_signed a, pointer, offset=0
    ldrh    \a, [\pointer, #\offset]
    sxth    \a, \a
.endm
