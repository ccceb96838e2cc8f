/* The small build's transforms modulo 3329: one loop that does a butterfly, for all seven layers. */
#include "../kernel.inc"

#if WATTLE_AVR && WATTLE_SMALL
/* void wattle_ntt3329_forward(int16_t *a), void wattle_ntt3329_inverse(int16_t *a)
 *
 * Does       see core/ntt.h, which also gives the ranges.
 * Secret     the coefficients. Nothing but the pointer steers an address, and nothing a branch.
 * Registers  Y walks the first half of a block, and Z the second. The rest are named below.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      18 bytes, none of them secret.
 * Cycles     43,490 forward, 52,353 inverse.
 */
#define t0   2
#define t1   3
#define t2   4
#define zero 5
#define qh   19
#include "ntt_avr.inc"

#define Q     3329
#define TABLE wattle_ntt3329_twiddles

#define count      6
#define w_low      8
#define array_end  10
#define twiddle    12 /* the table's entry for the next block */
#define a          16
#define half       18 /* coefficients in half a block */
#define b          20
#define w_high     22
#define reciprocal 24
#define scratch    25
#define reducing   26 /* a bit for each layer to come */
#define YL         28
#define ZL         30

.macro begin_transform name, first_half, first_entry
    routine \name
    enter_kernel
    movw    YL, r24
    subi    r25, -2
    movw    array_end, r24
    clr     zero
    ldi     qh, Q >> 8
    ldi     half, \first_half
    ldi     ZL, lo8(TABLE + 4 * \first_entry)
    ldi     ZL + 1, hi8(TABLE + 4 * \first_entry)
.endm

/* Repeat what lies between these two for each butterfly of a layer. Z comes and goes at the table's next entry,
 * and Y at the first coefficient. */
.macro begin_layer step
1:  load_twiddle w_low, w_high
    .if \step < 0
    sbiw    ZL, 8
    .endif
    movw    twiddle, ZL
    movw    ZL, YL
    .rept 2
    add     ZL, half
    adc     ZL + 1, zero
    .endr
    mov     count, half
2:  load16  a, Y, 0
    load16  b, Z, 0
.endm

.macro end_layer second
    st      Y+, a
    st      Y+, a + 1
    st      Z+, \second
    st      Z+, \second + 1
    dec     count
    brne    2b
    movw    YL, ZL
    movw    ZL, twiddle
    cp      YL, array_end
    cpc     YL + 1, array_end + 1
    brne    1b
    subi    YL + 1, 2
.endm

/* 16 bits hold 9.8q, and q + 7 * 5q/4 fits. */
    begin_transform wattle_ntt3329_forward, 128, 1
    begin_layer 1
    multiply b, w_low, w_high
    movw    b, a
    add16   a, 0
    sub16   b, 0
    end_layer b
    lsr     half
    sbrs    half, 0
    rjmp    1b
    leave_kernel
    end_routine wattle_ntt3329_forward

/* A twiddle's inverse is the negative of its mirror image in the layer, so the table is read backwards. Every
 * other layer reduces its sums to 5q/4, so that none passes 2^15 or 5q. */
    begin_transform wattle_ntt3329_inverse, 2, 127
    ldi     reciprocal, RECIPROCAL(Q)
    ldi     reducing, 0x15
3:  bst     reducing, 0
    lsr     reducing
    begin_layer -1
    movw    t0, b
    sub16   b, a
    add16   a, t0
    brtc    4f
    reduce  a, reciprocal, scratch
4:  multiply b, w_low, w_high
    end_layer 0
    lsl     half
    brcs    5f
    brpl    3b
    addi16  ZL, 4 * 127                         /* the last twiddle includes the scale */
    rjmp    3b

5:  addi16  ZL, -4 * 127                        /* which the sums still lack: entry 0 */
    load_twiddle w_low, w_high
    ldi     half, 128
6:  load16  b, Y, 0
    multiply b, w_low, w_high
    st      Y+, r0
    st      Y+, r1
    dec     half
    brne    6b
    leave_kernel
    end_routine wattle_ntt3329_inverse
#endif
