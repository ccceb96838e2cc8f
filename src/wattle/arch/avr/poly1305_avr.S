#include "../kernel.inc"
#if WATTLE_AVR
#include "../../sym/sym_offsets.h"

    .set AT_H, POLY1305_AT_H

    .set WINDOW, 2                              /* r2 to r18: 17 bytes of the product */
    .set DIGIT, 19                              /* a byte of h */
    .set BLOCKS, 20
    .set ZERO, 22
    .set STEPS, 23
    .set TOP, 24                                /* bits 128 and up of the new h */

#define BYTES_1_TO_15 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

/* void wattle_poly1305_blocks(wattle_poly1305 *mac, const uint8_t *data, size_t count)
 *
 * Does       h = (h + block + 2^128) r modulo 2^130 - 5, for each block. Each byte of h adds a row to a
 *            window on the product, and the byte that leaves the window takes its place.
 * Needs      count >= 1; h < 5 * 2^128, which it keeps.
 * Secret     mac and data.
 * Registers  as named above; X walks data, Y is mac, Z walks h.
 * Stack      20 bytes, none of them secret.
 * Cycles     79 + 2,955 count.
 * Small      20 bytes of stack, and 89 + 2,955 count cycles.
 */
routine wattle_poly1305_blocks
    enter_kernel
    movw    r28, r24
    movw    r26, r22
    clr     ZERO

next_block:
    movw    r30, r28
    adiw    r30, AT_H                           /* clears the carry */
    ldi     STEPS, 16
1:  ld      r0, X+
    ld      DIGIT, Z
    adc     DIGIT, r0
    st      Z+, DIGIT
    dec     STEPS
    brne    1b
    ld      DIGIT, Z
    ldi     STEPS, 1
    adc     DIGIT, STEPS
    st      Z, DIGIT
    sbiw    r30, 16

    clr     WINDOW
    clr     WINDOW + 1
    .irp i, 2, 4, 6, 8, 10, 12, 14
    movw    WINDOW + \i, WINDOW
    .endr
    clr     WINDOW + 16
    ldi     STEPS, 17

/* window = (window >> 8) + digit r. At each byte, a product and two bytes still fit 16 bits. */
next_row:
    ld      DIGIT, Z
    ldd     r0, Y + POLY1305_AT_R
    mul     r0, DIGIT
    add     r0, WINDOW + 1
    adc     r1, ZERO
    movw    WINDOW, r0
    .irp i, BYTES_1_TO_15
    ldd     r0, Y + POLY1305_AT_R + \i
    mul     r0, DIGIT
    add     r0, WINDOW + \i + 1
    adc     r1, ZERO
    add     WINDOW + \i, r0
    adc     r1, ZERO
    mov     WINDOW + \i + 1, r1
    .endr
    st      Z+, WINDOW
    repeat_from next_row, STEPS

/* The product is below 2^255, and the window holds its bits from 128 up. With high = product >> 130,
 * h = product % 2^130 + 4 high + high. */
    mov     TOP, WINDOW
    andi    TOP, 3
    eor     WINDOW, TOP
    rcall   add_window
    ldi     STEPS, 2
1:  lsr     WINDOW + 15
    .irp i, BYTES_1_TO_15
    ror     WINDOW + 15 - \i
    .endr
    dec     STEPS
    brne    1b
    rcall   add_window
    std     Y + AT_H + 16, TOP

    subi    BLOCKS, 1
    sbci    BLOCKS + 1, 0
    breq    1f
    rjmp    next_block
1:  leave_kernel

add_window:
    .irp i, 0, BYTES_1_TO_15
    ldd     r0, Y + AT_H + \i
    add_byte \i, r0, (WINDOW + \i)
    std     Y + AT_H + \i, r0
    .endr
    adc     TOP, ZERO
    ret
end_routine wattle_poly1305_blocks

#endif
