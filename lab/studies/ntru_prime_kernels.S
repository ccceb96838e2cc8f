/* The inner loops of Cheng et al., written from their description. */
#include "wattle/arch/kernel.inc"
#if WATTLE_AVR

/* uint32_t study_column(const uint16_t *a, const uint16_t *b_end, uint8_t count, uint16_t carry)
 *
 * Product scanning: carry plus the sum of a[i] * b_end[-1 - i], for i < count. 33 cycles a term.
 */
routine study_column
    save    15, 16, 17
    movw    r26, r24
    movw    r30, r22
    movw    r22, r18
    clr     r24
    clr     r25
    clr     r15
1:  ld      r16, X+
    ld      r17, X+
    ld      r19, -Z
    ld      r18, -Z
    mul     r16, r18
    add     r22, r0
    adc     r23, r1
    adc     r24, r15
    adc     r25, r15
    .irp pair, "r16, r19", "r17, r18"
    mul     \pair
    add     r23, r0
    adc     r24, r1
    adc     r25, r15
    .endr
    mul     r17, r19
    add     r24, r0
    adc     r25, r1
    dec     r20
    brne    1b
    clr     r1
    restore 15, 16, 17
    ret
end_routine study_column

/* void study_hybrid_column(uint8_t sums[7], const uint8_t *a, const uint8_t *b_end, uint8_t count)
 *
 * The hybrid method with d = 4: add the products of `count` pairs of four coefficients, a's going up and
 * b's going down, to seven sums. 67 cycles for 16 terms.
 */
routine study_hybrid_column
    save    9, 10, 11, 12, 13, 14, 15, 28, 29
    movw    r28, r24
    movw    r26, r22
    movw    r30, r20
    .irp i, 0, 1, 2, 3, 4, 5, 6
    ldd     9 + \i, Y + \i
    .endr
1:  .irp j, 3, 2, 1, 0
    ld      20 + \j, -Z
    .endr
    .irp i, 0, 1, 2, 3
    ld      r19, X+
    .irp j, 0, 1, 2, 3
    mul     r19, 20 + \j
    add     9 + \i + \j, r0
    .endr
    .endr
    dec     r18
    brne    1b
    .irp i, 0, 1, 2, 3, 4, 5, 6
    std     Y + \i, 9 + \i
    .endr
    restore 9, 10, 11, 12, 13, 14, 15, 28, 29
    ret                                 /* the last product left r1 zero */
end_routine study_hybrid_column

/* void study_windows(uint16_t sums[8], const uint16_t **windows, uint8_t count)
 *
 * The sparse product: sum eight coefficients from each window, and move the windows on.
 */
routine study_windows
    save    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    movw    r30, r22
    clr     r0
    .irp sum, 2, 4, 6, 8, 10, 12, 14, 16
    movw    \sum, r0
    .endr
1:  ld      r26, Z
    ldd     r27, Z + 1
    .irp sum, 2, 4, 6, 8, 10, 12, 14, 16
    ld      r0, X+
    add     \sum, r0
    ld      r0, X+
    adc     \sum + 1, r0
    .endr
    st      Z+, r26
    st      Z+, r27
    dec     r20
    brne    1b
    movw    r26, r24
    .irp sum, 2, 4, 6, 8, 10, 12, 14, 16
    st      X+, \sum
    st      X+, \sum + 1
    .endr
    restore 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    ret
end_routine study_windows

#endif
