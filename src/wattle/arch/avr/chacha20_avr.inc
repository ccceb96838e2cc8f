/* ChaCha20's quarter round, for both kernels. Y points at the state. The kernel sets VAR_D to four registers,
 * and keeps 16 in SIXTEEN; b takes r18-r23. */
#include "../../sym/sym_offsets.h"
#include "word32_avr.inc"

/* b's bytes, least significant first. They start so that MUL can rotate them with one spare pair. */
#define B_LOADED  18, 20, 19, 21
#define B_BY_12   19, 22, 23, 18
#define B_BY_19   18, 19, 22, 23

.macro add_b to, b0, b1, b2, b3
    add     \to, \b0
    adc     \to + 1, \b1
    adc     \to + 2, \b2
    adc     \to + 3, \b3
.endm

.macro xor_into_b from, b0, b1, b2, b3
    eor     \b0, \from
    eor     \b1, \from + 1
    eor     \b2, \from + 2
    eor     \b3, \from + 3
.endm

.macro load_b word, b0, b1, b2, b3
    ldd     \b0, Y + 4 * \word
    ldd     \b1, Y + 4 * \word + 1
    ldd     \b2, Y + 4 * \word + 2
    ldd     \b3, Y + 4 * \word + 3
.endm

.macro store_b word, b0, b1, b2, b3
    std     Y + 4 * \word, \b0
    std     Y + 4 * \word + 1, \b1
    std     Y + 4 * \word + 2, \b2
    std     Y + 4 * \word + 3, \b3
.endm

/* d is VAR_D rotated right by TURN bytes. */
.macro load_d base, offset, turn=0
    .set TURN, \turn
    .irp i, 0, 1, 2, 3
    ldd     VAR_D + ((\i + TURN) & 3), \base + \offset + \i
    .endr
.endm

.macro store_d base, offset
    .irp i, 0, 1, 2, 3
    std     \base + \offset + \i, VAR_D + ((\i + TURN) & 3)
    .endr
.endm

/* A quarter round on the registers a and c, the word b of the state, and d. 68 cycles. */
.macro quarter a, b, c
    load_b  \b, B_LOADED
    add_b   \a, B_LOADED
    word_op eor, VAR_D, \a, -TURN
    .set TURN, TURN + 2                         /* d <<< 16 */
    word_add \c, VAR_D, TURN
    xor_into_b \c, B_LOADED
    mul     r18, SIXTEEN                        /* b <<< 12: four bits, and a byte by renaming */
    movw    r22, r0
    mul     r19, SIXTEEN
    movw    r18, r0
    mul     r20, SIXTEEN
    or      r23, r0
    or      r18, r1
    mul     r21, SIXTEEN
    or      r19, r0
    or      r22, r1
    add_b   \a, B_BY_12
    word_op eor, VAR_D, \a, -TURN
    .set TURN, TURN + 3                         /* d <<< 8 */
    word_add \c, VAR_D, TURN
    xor_into_b \c, B_BY_12
    mov     r0, r18                             /* b <<< 7: a byte by renaming, and a bit back */
    lsr     r0
    .irp byte, 23, 22, 19, 18
    ror     \byte
    .endr
    store_b \b, B_BY_19
.endm

/* "expand 32-byte k". As immediates, so that the generator works wherever it lies in flash. */
#define CONSTANT_WORDS 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574
