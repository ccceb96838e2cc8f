/* Plantard's products on two coefficients in a register, with the DSP instructions.
 *
 * As in wattle_ntt_multiply, SMLAWB by a twiddle's fraction leaves the fractional part of b w/q in the low
 * half, and a product by q makes that an integer again. Two fractions may be added in between. Any 16-bit b
 * gives a result within q/2 + 1 of zero.
 */
#include "../armv6m/ntt_armv6m.inc"

/* This register holds q in its high half. The low one lifts a fraction over its error, which is between -2.5
 * and 0.5 for two terms. */
#define constants    lr
#define CONSTANTS(q) (((q) << 16) | 3)

/* From the fractions in `low` and `high`. 3 cycles. */
.macro to_integers out, low, high
    smulbt  \low, \low, constants
    smulbt  \high, \high, constants
    pkhtb   \out, \high, \low, asr #16
.endm

/* b = b w. 5 cycles. */
.macro times b, w, scratch
    smlawb  \scratch, \w, \b, constants
    smlawt  \b, \w, \b, constants
    to_integers \b, \scratch, \b
.endm

/* out = b u + d v. `out` may be b. 7 cycles. */
.macro sum_of_products out, b, u, d, v, scratch
    smlawb  \scratch, \u, \b, constants
    smlawb  \scratch, \v, \d, \scratch
    smlawt  \out, \u, \b, constants
    smlawt  \out, \v, \d, \out
    to_integers \out, \scratch, \out
.endm
