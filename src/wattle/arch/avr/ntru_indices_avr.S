/* Choosing distinct indices. ntru_secret.h has the contract. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "../../ntru/ntru_offsets.h"

#define seen     2 /* register pairs, by their low number */
#define kept     4
#define full     6
#define second   8
#define third    10
#define n        12
#define limit    14
#define stride   16
#define index    18
#define count    24
#define newest   r20 /* the last byte read */
#define taken    r21 /* 2^(k - 1), when k bits of it are taken */
#define step     r22 /* 2^(width - 8) */
#define scratch  r23

/* Carry = a < b. */
.macro compare a, b
    cp      \a, \b
    cpc     \a + 1, \b + 1
.endm

/* void wattle_ntru_indices_offer(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count)
 *
 * Needs      9 <= width <= 15.
 * Secret     the bits, `kept`, and so the addresses in seen and list. The position in `bits` is public.
 * Registers  Y  indices     X  bits     Z, r0, r1  temporaries     the rest as named above
 * Stack      18 bytes.
 * Cycles     about 75 a candidate, and 16 more for each halving of the stride.
 */
routine wattle_ntru_indices_offer
    enter_kernel
    movw    r28, r24
    movw    r26, r22
    movw    count, r20
    load16  seen, Y, NTRU_AT_SEEN
    load16  kept, Y, NTRU_AT_KEPT
    load16  full, Y, NTRU_AT_FULL
    load16  second, Y, NTRU_AT_SECOND
    load16  third, Y, NTRU_AT_THIRD
    load16  n, Y, NTRU_AT_N
    load16  limit, Y, NTRU_AT_LIMIT
    load16  stride, Y, NTRU_AT_STRIDE
    ldd     scratch, Y + NTRU_AT_WIDTH
    ldi     step, 1
1:  lsl     step
    dec     scratch
    cpi     scratch, 8
    brne    1b
    ldi     taken, 128

.Lcandidate:
    clr     scratch
    mul     taken, step
    mov     taken, r0
    tst     r1
    breq    2f
    mov     taken, r1               /* the candidate ends in the byte after the next */
    fmul    newest, taken
    mov     scratch, r0
    ld      newest, X+
2:  fmul    newest, taken
    movw    index, r0
    ld      newest, X+
    fmul    newest, taken
    or      index, r1
    or      index + 1, scratch
    mov     scratch, step
    dec     scratch
    and     index + 1, scratch

    compare index, limit
    sbc     scratch, scratch        /* the mask: it is valid */
    and     index, scratch
    and     index + 1, scratch
    movw    r30, stride
    rjmp    4f
3:  sub16   index, 30               /* take the multiple of N, and give it back on a borrow */
    sbc     r0, r0
    mov     r1, r0
    and     r0, r30
    and     r1, r31
    add16   index, 0
    shift_right 1, r31, r30
4:  compare 30, n
    brsh    3b

    ldi     r30, 3                  /* the factor's number, from 1 */
    compare kept, second
    sbci    r30, 0
    compare kept, third
    sbci    r30, 0
    mov     r1, r30
    movw    r30, seen
    add16   30, index
    ld      r0, Z
    eor     r1, r0
    and     scratch, r1             /* nonzero: valid, and new to this factor */
    eor     r0, scratch
    st      Z, r0

    load16  30, Y, NTRU_AT_LIST
    add16   30, kept
    add16   30, kept
    store16 index, Z, 0
    clr     r1
    sec
    cpc     kept, full
    cpc     kept + 1, full + 1
    sbc     r0, r0
    and     scratch, r0             /* and there is room */
    cp      r1, scratch
    adc     kept, r1
    adc     kept + 1, r1
    sbiw    count, 1
    breq    5f
    rjmp    .Lcandidate

5:  store16 kept, Y, NTRU_AT_KEPT
    leave_kernel
end_routine wattle_ntru_indices_offer

#endif
