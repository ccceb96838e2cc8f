/* The kernels of Streamlined NTRU Prime's sort. A link is an address here. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "sntrup_avr.inc"

/* void wattle_sntrup_make_list(sntrup_node *nodes, uint16_t p, uint16_t w)
 *
 * Does       takes the words from the last down to number w, and then the others, with their own mark.
 * Secret     the words.
 * Registers  X  walks the words    Z  walks the nodes    r19:r18  the node above    r25:r24  words left
 *            r22, r23  the bits that the mark keeps and sets
 * Stack      none.
 * Cycles     27 a node, and 25.
 */
routine wattle_sntrup_make_list
    movw    X_, r24
    movw    r24, r22
    sub16   24, 20
    add16   22, 22
    add16   X_, 22
    add16   X_, 22
    movw    Z_, X_
    add16   Z_, 22
    ldi     r22, 0xfc
    ldi     r23, 1
1:  movw    r18, Z_
    .rept 3
    ld      r0, -X
    st      -Z, r0
    .endr
    ld      r0, -X
    and     r0, r22
    or      r0, r23
    st      -Z, r0
    st      -Z, r19
    st      -Z, r18
    sbiw    r24, 1
    brne    1b
    movw    r24, r20
    ldi     r22, 0xfe
    dec     r23
    breq    1b
    ret
end_routine wattle_sntrup_make_list

/* Append the node at Z to the bucket that the low four bits of r28 name, go on to the next node, and repeat
 * from `label` while there is one. 25 cycles. */
.macro append_and_repeat label
    andi    Y_, 15
    lsl     Y_
    clr     Y_ + 1
    add16   Y_, 22
    load16  X_, Y, 0
    store16 Z_, Y, 0
    st      X+, Z_
    st      X, Z_ + 1
    ldd     r0, Z + SNTRUP_AT_NODE_NEXT
    ldd     Z_ + 1, Z + SNTRUP_AT_NODE_NEXT + 1
    mov     Z_, r0
    dec     r18
    brne    \label
    dec     r19
    brne    \label
.endm

/* void wattle_sntrup_distribute(sntrup_node *nodes, wattle_u16 *tails, uint16_t first, uint16_t count,
 *                               uint8_t bit)
 *
 * Does       has a loop for each of the eight digits, or one for all in the small build.
 * Needs      count >= 1; digits of 4 bits.
 * Secret     the words and the links, which index RAM.
 * Registers  Z  a node    Y  its bucket's tail    X  the link there    r23:r22  tails    r16  bit
 *            r18  nodes left in this turn    r19  turns left, of 256 nodes but for the first
 * Stack      2 bytes.
 * Cycles     27 or 28 a node. In the small build 32.
 */
routine wattle_sntrup_distribute
    save    28, 29
    movw    Z_, r20
    cpse    r18, r1
    inc     r19
#if WATTLE_SMALL
    mov     r20, r16
    .rept 3
    lsr     r20
    .endr
    clr     r21
1:  movw    Y_, Z_
    add16   Y_, 20
    ldd     Y_, Y + SNTRUP_AT_NODE_WORD
    sbrc    r16, 2
    swap    Y_
    append_and_repeat 1b
#else
    .irp bit, 0, 4, 8, 12, 16, 20, 24, 28
    cpi     r16, \bit
    brne    2f
1:  ldd     Y_, Z + SNTRUP_AT_NODE_WORD + \bit / 8
    .if \bit % 8
    swap    Y_
    .endif
    append_and_repeat 1b
2:
    .endr
#endif
    restore 28, 29
    ret
end_routine wattle_sntrup_distribute

#endif
