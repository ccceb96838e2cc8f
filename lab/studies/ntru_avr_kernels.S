/* The kernels of Cheng et al., written from their description. */
#include "wattle/arch/kernel.inc"
#if WATTLE_AVR

.macro for_width width, step, arguments:vararg
    .set low, 2
    .rept \width
    \step   low, \arguments
    .set low, low + 2
    .endr
.endm

.macro clear_sum low, unused
    clr     \low
    clr     \low + 1
.endm

.macro accumulate low, first, second
    ld      r0, X+
    \first  \low, r0
    ld      r0, X+
    \second \low + 1, r0
.endm

.macro store_sum low, unused
    st      X+, \low
    st      X+, \low + 1
.endm

/* Add or subtract the window at Z, then wrap its pointer by a mask and store it back. */
.macro term width, first, second
    ld      r26, Z
    ldd     r27, Z+1
    for_width \width, accumulate, \first, \second
    cp      r22, r26
    cpc     r23, r27
    sbc     r0, r0
    mov     r1, r0
    and     r0, r24
    and     r1, r25
    sub     r26, r0
    sbc     r27, r1
    st      Z+, r26
    st      Z+, r27
.endm

/* void hybrid_<width>(u16 *result, u16 **windows, uint8_t pairs, u16 *last, uint16_t period, u16 *end)
 *
 * Does       result[k] = the signed sum of the windows, `width` at a time, until result reaches `end`.
 *            A window beyond `last` goes back by `period` bytes.
 * Registers  r2-r21  the sums     r23:r22  last     r25:r24  period     r28  the list's end
 */
.macro hybrid width
routine hybrid_\width
    save_kept
    movw    r26, r24
    movw    r30, r22
    mov     r28, r20
    lsl     r28
    lsl     r28
    add     r28, r30
    movw    r22, r18
    movw    r24, r16
    movw    r2, r14
1:  save    2, 3, 26, 27, 30, 31
    for_width \width, clear_sum
2:  term    \width, add, adc
    term    \width, sub, sbc
    cpse    r30, r28
    rjmp    2b
    restore 0, 1, 26, 27, 30, 31
    for_width \width, store_sum
    movw    r2, r0
    cp      r26, r2
    cpc     r27, r3
    brsh    3f
    rjmp    1b
3:  clr     r1
    restore_kept
    ret
end_routine hybrid_\width
.endm

    .irp width, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
    hybrid  \width
    .endr

/* The four base-3 digits of 0 to 80, two bits each. */
flash_table four_trits
    .set x, 0
    .rept 81
    .byte (x % 3) | (x / 3 % 3) << 2 | (x / 9 % 3) << 4 | (x / 27) << 6
    .set x, x + 1
    .endr
    .balign 2

/* void digits_by_table(uint8_t *trits, const uint8_t *bytes, uint16_t count), as wattle_ntru_digits. */
routine digits_by_table
    save    28, 29
    movw    r28, r24
    movw    r26, r22
    movw    r24, r20
1:  ld      r30, X+
    ldi     r18, 2                  /* the top digit: take 81 twice, giving it back on a borrow */
    .rept 2
    subi    r30, 81
    sbc     r19, r19
    add     r18, r19
    andi    r19, 81
    add     r30, r19
    .endr
    clr     r31
    subi    r30, lo8(-(four_trits))
    sbci    r31, hi8(-(four_trits))
    lpm     r20, Z
    .rept 3
    mov     r21, r20
    andi    r21, 3
    st      Y+, r21
    lsr     r20
    lsr     r20
    .endr
    st      Y+, r20
    st      Y+, r18
    sbiw    r24, 1
    brne    1b
    restore 28, 29
    ret
end_routine digits_by_table

#endif
