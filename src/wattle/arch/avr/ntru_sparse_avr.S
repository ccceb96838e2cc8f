/* The sparse product. ntru_sparse.h has the contracts.
 *
 * Twelve coefficients stay in r2-r25 while every window passes them, so that an addition costs its two
 * loads and two adds and little else. Windows are secret; only counts steer branches.
 */
#include "../kernel.inc"
#if WATTLE_AVR

#define BLOCK_BYTES 24
#define offset      r1 /* of the current block within each window, in bytes */

.macro for_each_coefficient step, arguments:vararg
    .irp low, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24
    \step   \low, \arguments
    .endr
.endm

.macro load_block low, pointer
    ld      \low, \pointer+
    ld      \low + 1, \pointer+
.endm

.macro store_block low, pointer
    st      \pointer+, \low
    st      \pointer+, \low + 1
.endm

/* high:low = the next window in the list at Z, plus the offset. 6 cycles. */
.macro next_window low, high, zero
    ld      \low, Z+
    ld      \high, Z+
    add     \low, offset
    adc     \high, \zero
.endm

/* From the arguments (block, windows, pairs, count): Z = windows, `end` = the low byte of the list's end,
 * r0 = the offset at which to stop. */
.macro start_list end, zero
    movw    r30, r22
    mov     \end, r20
    lsl     \end
    lsl     \end
    add     \end, r30
    clr     \zero
    mov     r0, r18
    lsl     r0
.endm

.macro next_block label
    ldi     r24, BLOCK_BYTES
    add     offset, r24
    cp      offset, r0
    brsh    9f
    rjmp    \label
9:  clr     r1
.endm

.macro accumulate low, first, second
    ld      r0, X+
    \first  \low, r0
    ld      r0, X+
    \second \low + 1, r0
.endm

.macro copy_r2 low, unused
    .if \low != 2
    movw    \low, r2
    .endif
.endm

/* void wattle_ntru_gather(u16 *result, u16 *const *windows, uint8_t pairs, uint8_t count, uint8_t add)
 *
 * Registers  r2-r25  the sums       X  a window, or result     Z  the list
 *            r28     list's end     r29  zero                  T  add
 * Stack      23 bytes.
 * Cycles     about 95, and for each block of 12, 160 a pair and 90 (125 to add).
 */
routine wattle_ntru_gather
    save_kept
    movw    r26, r24
    start_list r28, r29
    bst     r16, 0
.Lgather_block:
    save    0, 26, 27, 30, 31
    brts    1f
    clr     r2
    clr     r3
    for_each_coefficient copy_r2
    rjmp    2f
1:  for_each_coefficient load_block, X
2:  next_window r26, r27, r29
    for_each_coefficient accumulate, add, adc
    next_window r26, r27, r29
    for_each_coefficient accumulate, sub, sbc
    cpse    r30, r28
    rjmp    2b
    restore 0, 26, 27, 30, 31
    for_each_coefficient store_block, X
    next_block .Lgather_block
    restore_kept
    ret
end_routine wattle_ntru_gather

.macro update low, first, second
    ld      r0, Y
    \first  r0, \low
    st      Y+, r0
    ld      r0, Y
    \second r0, \low + 1
    st      Y+, r0
.endm

/* void wattle_ntru_scatter(const u16 *run, u16 *const *windows, uint8_t pairs, uint8_t count)
 *
 * Registers  r2-r25  the terms      Y  a window, or run     Z  the list
 *            r26     list's end     r27  zero
 * Stack      23 bytes.
 * Cycles     about 95, and for each block of 12, 256 a pair and 75.
 */
routine wattle_ntru_scatter
    save_kept
    movw    r28, r24
    start_list r26, r27
.Lscatter_block:
    for_each_coefficient load_block, Y
    save    0, 28, 29, 30, 31
1:  next_window r28, r29, r27
    for_each_coefficient update, add, adc
    next_window r28, r29, r27
    for_each_coefficient update, sub, sbc
    cpse    r30, r26
    rjmp    1b
    restore 0, 28, 29, 30, 31
    next_block .Lscatter_block
    restore_kept
    ret
end_routine wattle_ntru_scatter

/* void wattle_ntru_advance(u16 **windows, uint8_t pairs, uint8_t step, u16 *poly, uint16_t period)
 *
 * Registers  r21:r20  the first window that wraps     r27:r26  the period in bytes
 *            r25:r24  a window                        r23, r0  the period, if it does not wrap
 * Stack      none.
 * Cycles     42 a pair, and 17.
 */
routine wattle_ntru_advance
    movw    r30, r24
    movw    r26, r16
    lsl     r26
    rol     r27
    mov     r0, r20
    lsl     r0
    movw    r20, r18
    add     r20, r26
    adc     r21, r27
    sub     r20, r0
    sbc     r21, r1
    lsl     r22
1:  ld      r24, Z
    ldd     r25, Z+1
    sub     r24, r20
    sbc     r25, r21
    sbc     r0, r0
    mov     r23, r0
    and     r0, r26
    and     r23, r27
    add     r24, r0
    adc     r25, r23
    add     r24, r18
    adc     r25, r19
    st      Z+, r24
    st      Z+, r25
    dec     r22
    brne    1b
    ret
end_routine wattle_ntru_advance

/* void wattle_ntru_repeat(u16 *poly, uint16_t n, uint16_t count)
 *
 * Needs      count a multiple of 4, below 256.
 * Stack      none.
 * Cycles     8.75 a coefficient, and 8.
 */
routine wattle_ntru_repeat
    movw    r26, r24
    movw    r30, r22
    lsl     r30
    rol     r31
    add     r30, r24
    adc     r31, r25
1:  .rept 8
    ld      r0, X+
    st      Z+, r0
    .endr
    subi    r20, 4
    brne    1b
    ret
end_routine wattle_ntru_repeat

/* void wattle_ntru_take_digits(u16 *run, u16 *poly, uint8_t count, uint16_t digit)
 *
 * Registers  r23:r22  a coefficient     r25:r24  its digit     r21  32
 * Stack      none.
 * Cycles     26 a coefficient, and 7.
 */
routine wattle_ntru_take_digits
    movw    r26, r24
    movw    r30, r22
    ldi     r21, 32
1:  ld      r22, Z
    ldd     r23, Z+1
    movw    r24, r18
    and     r24, r22
    and     r25, r23
    eor     r22, r24
    eor     r23, r25
    st      Z+, r22
    st      Z+, r23
    mul     r25, r21
    mov     r25, r0
    mul     r24, r21
    or      r25, r1
    st      X+, r0
    st      X+, r25
    dec     r20
    brne    1b
    clr     r1
    ret
end_routine wattle_ntru_take_digits

#endif
