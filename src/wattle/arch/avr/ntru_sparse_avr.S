/* The sparse product. ntru_sparse.h has the contracts.
 *
 * Twelve coefficients stay in r2-r25 while every window passes them, so that an addition costs its two
 * loads and two adds and little else. Windows are secret; only counts steer branches.
 */
#include "../kernel.inc"
#if WATTLE_AVR
#include "../../ntru/ntru_offsets.h"

#define BLOCK_BYTES 24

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

.macro accumulate low, first, second
    ld      r0, X+
    \first  \low, r0
    ld      r0, X+
    \second \low + 1, r0
.endm

/* X = the next window in the list at Z, which names the end of a run, less the bytes that are left of it.
 * The list ends with zero, which sets the carry. 6 cycles. */
.macro window_from_end
    ld      r26, Z+
    ld      r27, Z+
    sub     r26, r1
    sbci    r27, 0
.endm

/* Push the window of the index at `pointer`: that many coefficients before r25:r24, the operand's end. */
.macro push_window pointer
    movw    r26, r24
    ld      r0, \pointer+
    ld      r17, \pointer+
    .rept 2
    sub     r26, r0
    sbc     r27, r17
    .endr
    save    27, 26
.endm

.macro point_at_stack offset
    in      r30, SPL
    in      r31, SPH
    adiw    r30, 1 + \offset
.endm

/* void wattle_ntru_gather(u16 *result, u16 *operand, uint16_t n, const u16 *indices, uint8_t d,
 *                         uint8_t pairs, uint8_t add)
 *
 * The windows are a list on the stack. Below it wait the registers that steer the runs.
 *
 * Registers  in a run:      r2-r25  the sums     r1  its bytes left     X  a window     Y  result
 *                           Z  the list          T  add
 *            between runs:  r23:r22  operand     r21:r20  N in bytes    r19:r18  the bytes left
 * Stack      86 bytes, wiped.
 * Cycles     for each block of 12, 159 a pair and about 45 (120 to add); about 50 a pair for each run.
 */
    .set RUN_BYTES, 2 * NTRU_GATHER_RUN
    .set RUN_STATE, 6

routine wattle_ntru_gather
    enter_kernel
    bst     r12, 0
    movw    r2, r24
    add16   20, 20
    movw    r24, r22
    add16   24, 20
    movw    r28, r18
    movw    r30, r18
    .rept 2
    add     r30, r16
    adc     r31, r1
    .endr
    save    1, 1
1:  push_window Z
    push_window Y
    dec     r14
    brne    1b
    movw    r28, r2
    movw    r18, r20

.Lrun:
    ldi     r16, RUN_BYTES
    subi    r18, RUN_BYTES
    sbci    r19, 0
    brcc    1f
    add     r16, r18                /* the last run is shorter, and leaves the count negative */
1:  movw    r2, r22
    add16   2, 20                   /* the operand's end */
    movw    r4, r22
    add     r4, r16
    adc     r5, r1
    point_at_stack 0
    rjmp    3f
2:  sub16   24, 2                   /* wrap the window, and move it to the end of this run */
    sbc     r26, r26
    mov     r27, r26
    and     r26, r20
    and     r27, r21
    add16   24, 26
    add16   24, 4
    st      Z+, r24
    st      Z+, r25
3:  load16  24, Z, 0
    sbiw    r24, 0
    brne    2b
    save    18, 19, 20, 21, 22, 23
    mov     r1, r16

.Lblock:
    point_at_stack RUN_STATE
    movw    r26, r28
    brts    1f
    window_from_end
1:  for_each_coefficient load_block, X
    brts    1f
    rjmp    2f
1:  rjmp    3f
.Lplus:
    for_each_coefficient accumulate, add, adc
2:  window_from_end
    for_each_coefficient accumulate, sub, sbc
3:  window_from_end
    brcs    4f
    rjmp    .Lplus
4:  for_each_coefficient store_block, Y
    ldi     r24, BLOCK_BYTES
    cp      r24, r1
    brsh    5f
    sub     r1, r24
    rjmp    .Lblock

5:  clr     r1
    restore 18, 19, 20, 21, 22, 23
    sbrs    r19, 7
    rjmp    .Lrun

    movw    r28, r30                /* the list's end */
    in      r24, SPL
    inc     r24
6:  st      -Z, r1
    cpse    r30, r24
    rjmp    6b
    sbiw    r28, 1
    set_sp  r28, r29
    leave_kernel
end_routine wattle_ntru_gather

/* Y = the next window in the list at Z, plus the block's offset. 6 cycles. */
.macro next_window
    ld      r28, Z+
    ld      r29, Z+
    add     r28, r1
    adc     r29, r27
.endm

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
 *            r26     list's end     r27  zero               r1  the block's offset, up to r0
 * Stack      23 bytes.
 * Cycles     about 95, and for each block of 12, 256 a pair and 75.
 */
routine wattle_ntru_scatter
    enter_kernel
    movw    r28, r24
    movw    r30, r22
    mov     r26, r20
    lsl     r26
    lsl     r26
    add     r26, r30
    clr     r27
    mov     r0, r18
    lsl     r0
.Lscatter_block:
    for_each_coefficient load_block, Y
    save    0, 28, 29, 30, 31
1:  next_window
    for_each_coefficient update, add, adc
    next_window
    for_each_coefficient update, sub, sbc
    cpse    r30, r26
    rjmp    1b
    restore 0, 28, 29, 30, 31
    ldi     r24, BLOCK_BYTES
    add     r1, r24
    cp      r1, r0
    brsh    2f
    rjmp    .Lscatter_block
2:  leave_kernel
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
