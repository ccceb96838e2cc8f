/* The small build's way into and out of a Keccak sponge: one loop for both, a byte at a time. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "../../sym/sym_offsets.h"

#define ABSORBING r19 /* bit 0 */
#define LEN       20
#define USED      r23

/* void wattle_keccak_absorb(wattle_keccak *sponge, const uint8_t *in, size_t len)
 * void wattle_keccak_squeeze(wattle_keccak *sponge, uint8_t *out, size_t len)
 *
 * Does       see sym/keccak.h.
 * Secret     the state and the data.
 * Registers  as named above; r25:r24 is the sponge, and X walks the data.
 * Stack      30 bytes, the permutation's included; none of them secret.
 * Cycles     about 35 a byte, and the permutations.
 */
routine wattle_keccak_absorb
    ldi     ABSORBING, 1
    rjmp    1f
    .size   wattle_keccak_absorb, . - wattle_keccak_absorb

    .global wattle_keccak_squeeze
    .type   wattle_keccak_squeeze, @function
wattle_keccak_squeeze:
    clr     ABSORBING
1:  movw    r26, r22

.Lnext:
    cp      LEN, r1                             /* at its end, only absorbing starts another block */
    cpc     LEN + 1, r1
    cpc     ABSORBING, r1
    breq    .Ldone
    movw    r30, r24
    addi16  30, KECCAK_AT_RATE
    ld      r0, Z
    ldd     USED, Z + KECCAK_AT_USED - KECCAK_AT_RATE
    cp      USED, r0
    brne    2f
    std     Z + KECCAK_AT_USED - KECCAK_AT_RATE, r1
    save    ABSORBING, LEN, (LEN + 1), 24, 25, 26, 27
    far_call wattle_keccak_permute
    restore ABSORBING, LEN, (LEN + 1), 24, 25, 26, 27
    rjmp    .Lnext

2:  addi16  LEN, -1
    brcs    .Ldone
    inc     USED
    std     Z + KECCAK_AT_USED - KECCAK_AT_RATE, USED
    movw    r30, r24
    add     r30, USED
    adc     r31, r1
    ld      r0, -Z
    sbrs    ABSORBING, 0
    st      X, r0
    ld      r18, X+
    eor     r0, r18
    sbrc    ABSORBING, 0
    st      Z, r0
    rjmp    .Lnext
.Ldone:
    ret
end_routine wattle_keccak_squeeze

#endif
