/* An eighth of a noise polynomial's transform, for the small build. mlkem/mlkem_poly.h has the contract. */
#include "../kernel.inc"

#if WATTLE_AVR && WATTLE_SMALL
#define t0   2
#define t1   3
#define t2   4
#define zero 5
#define qh   17
#include "ntt_avr.inc"

#define Q    3329
#define BIAS 3
#define XL   26
#define YL   28
#define ZL   30

/* void wattle_mlkem_transform_part(int16_t part[32], const uint8_t nibbles[128], uint8_t index)
 *
 * Does       reduces the polynomial modulo x^32 - w by Horner's rule, where w is twiddle 4 + index/2, negated
 *            for an odd index. Then come the transform's last four layers, and wattle_mlkem_encode's loop.
 * Secret     the nibbles and the part.
 * Registers  X walks the nibbles; Y and Z walk the part; T says that w is negated; the rest as named below.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      21 bytes, none of them secret.
 * Cycles     about 12,800.
 */
#define w_low  6
#define left   16 /* terms of a sum; in the layers, bytes between a butterfly's two coefficients */
#define b      18
#define node   20 /* the twiddle of a layer's first group */
#define count  21
#define a      22
#define w_high 24
#define group  XL /* in the layers, the twiddle of this group */
#define end    27 /* and the low byte of the part's end */

    routine wattle_mlkem_transform_part
    enter_kernel
    movw    YL, r24
    movw    XL, r22
    clr     zero
    ldi     qh, Q >> 8
    bst     node, 0
    subi    node, -8
    mov     ZL, node
    lsr     ZL
    rcall   .Lload_twiddle

    clr     count
1:  addi16  XL, 128
    ldi     left, 8
    clr     r0
    clr     r1
    rjmp    3f
2:  multiply b, w_low, w_high
3:  sbiw    XL, 16
    ld      b, X
    sbrc    count, 0
    swap    b
    andi    b, 15
    subi    b, BIAS
    sbc     b + 1, b + 1
    brts    4f
    add16   b, 0
    dec     left
    brne    2b
    rjmp    5f
4:  sub16   b, 0
    dec     left
    brne    2b
5:  st      Y+, b
    st      Y+, b + 1
    sbrc    count, 0
    adiw    XL, 1
    inc     count
    sbrs    count, 5
    rjmp    1b

    mov     end, YL
    ldi     left, 32
6:  addi16  YL, -64
    mov     group, node
7:  mov     ZL, group
    rcall   .Lload_twiddle
    movw    ZL, YL
    add     ZL, left
    adc     ZL + 1, zero
    mov     count, left
8:  load16  b, Z, 0
    multiply b, w_low, w_high
    load16  a, Y, 0
    movw    b, a
    add16   a, 0
    sub16   b, 0
    st      Y+, a
    st      Y+, a + 1
    st      Z+, b
    st      Z+, b + 1
    subi    count, 2
    brne    8b
    movw    YL, ZL
    inc     group
    cp      YL, end
    brne    7b
    lsl     node
    lsr     left
    cpi     left, 2
    brne    6b

    addi16  YL, -64
    movw    r24, YL
    movw    r22, YL
    ldi     r20, 16
    far_call wattle_mlkem_encode_pairs
    leave_kernel

.Lload_twiddle:                     /* number ZL, below 128 */
    clr     ZL + 1
    shift_left 2, ZL, ZL + 1
    addi16  ZL, wattle_ntt3329_twiddles
    load_twiddle w_low, w_high
    ret
    end_routine wattle_mlkem_transform_part
#endif
