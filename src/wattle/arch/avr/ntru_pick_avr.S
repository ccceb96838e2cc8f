/* Choosing distinct indices. ntru_secret.h has the contract. */
#include "../kernel.inc"
#if WATTLE_AVR

/* Offsets in wattle_ntru_picker. */
#define LIST   0
#define SEEN   2
#define KEPT   4
#define FULL   6
#define SECOND 8
#define THIRD  10
#define N      12
#define LIMIT  14
#define STRIDE 16
#define WIDTH  18

#define kept    2  /* register pairs, by their low number */
#define full    4
#define second  6
#define third   8
#define n       10
#define limit   12
#define field   14 /* 2^width - 1 */
#define index   18
#define count   24
#define unread  r16 /* bits of the newest byte that belong to later candidates */
#define valid   r17
#define newest  r20
#define older   r21

/* Carry = a < b. */
.macro compare a, b
    cp      \a, \b
    cpc     \a + 1, \b + 1
.endm

/* void wattle_ntru_pick(wattle_ntru_picker *picker, const uint8_t *bits, uint16_t count)
 *
 * Needs      9 <= width <= 15.
 * Secret     the bits, `kept`, and so the addresses in seen and list. The position in `bits` is public.
 * Registers  Y  picker     X  bits     Z, r23:r22, r0  temporaries     the rest as named above
 * Stack      18 bytes.
 * Cycles     about 105 a candidate, and 16 more for each halving of the stride.
 */
routine wattle_ntru_pick
    save_kept
    movw    r28, r24
    movw    r26, r22
    movw    count, r20
    load16  kept, Y, KEPT
    load16  full, Y, FULL
    load16  second, Y, SECOND
    load16  third, Y, THIRD
    load16  n, Y, N
    load16  limit, Y, LIMIT
    ldd     r0, Y+WIDTH
    clr     field
    clr     field + 1
1:  sec
    rol     field
    rol     field + 1
    dec     r0
    brne    1b
    clr     unread

.Lcandidate:
    ldd     r0, Y+WIDTH
    sub     unread, r0
2:  mov     r22, older              /* read until r22:older:newest holds the candidate's last bit */
    mov     older, newest
    ld      newest, X+
    subi    unread, -8
    brmi    2b
    movw    index, newest
    mov     r0, unread
    rjmp    4f
3:  lsr     r22
    ror     index + 1
    ror     index
4:  dec     r0
    brpl    3b
    and     index + 1, field + 1

    compare index, limit
    sbc     valid, valid
    and     index, valid
    and     index + 1, valid
    load16  30, Y, STRIDE
    rjmp    6f
5:  sub16   index, 30               /* take the multiple of N, and give it back on a borrow */
    sbc     r22, r22
    mov     r23, r22
    and     r22, r30
    and     r23, r31
    add16   index, 22
    lsr     r31
    ror     r30
6:  compare 30, n
    brsh    5b

    ldi     r22, 3                  /* the factor's number, from 1 */
    compare kept, second
    sbc     r22, r1
    compare kept, third
    sbc     r22, r1
    load16  30, Y, SEEN
    add16   30, index
    ld      r0, Z
    eor     r22, r0
    and     r22, valid              /* nonzero: valid, and new to this factor */
    eor     r0, r22
    st      Z, r0

    load16  30, Y, LIST
    add16   30, kept
    add16   30, kept
    st      Z, index
    std     Z+1, index + 1
    compare full, kept
    sbc     r0, r0
    com     r0
    and     r22, r0                 /* and there is room */
    cp      r1, r22
    adc     kept, r1
    adc     kept + 1, r1
    sbiw    count, 1
    breq    7f
    rjmp    .Lcandidate

7:  std     Y+KEPT, kept
    std     Y+KEPT+1, kept + 1
    restore_kept
    ret
end_routine wattle_ntru_pick

#endif
