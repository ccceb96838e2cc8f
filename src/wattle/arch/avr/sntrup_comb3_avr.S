/* The kernels of Streamlined NTRU Prime's product modulo 3.
 * A pair of registers holds eight coefficients: their `nonzero` bits, then their `negative` ones. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "sntrup_avr.inc"

/* sum = the word at `pointer` + `at`, plus `other`, which it destroys. 10 cycles. */
.macro load_and_add sum, pointer, at, other
    ldd     \sum, \pointer + \at + 1
    ldd     \sum + 1, \pointer + \at
    eor     \sum + 1, \other + 1
    eor     \other, \sum
    eor     \sum, \sum + 1
    eor     \other + 1, \other
    and     \sum + 1, \other
    or      \sum, \other + 1
.endm

.macro take_modulo_3 term
    movw    \term, r0
.endm

.macro extend_modulo_3 term, at
    movw    r0, \term
    load_and_add 24, Z, \at, 0
.endm

.macro negate_modulo_3
    movw    r0, r24
    eor     r1, r0
.endm

/* void wattle_sntrup_tabulate3(sntrup_row3 *table, const sntrup_trits *block)
 *
 * Secret     the block.
 * Registers  as grow_table says.
 * Stack      18 bytes.
 * Cycles     about 7,400: 21 for an entry and its negative. In the small build about 10,400.
 */
routine wattle_sntrup_tabulate3
    grow_table take_modulo_3, extend_modulo_3, negate_modulo_3
end_routine wattle_sntrup_tabulate3

/* Add a complete sum to the next one in memory. 14 cycles. */
.macro retire3 sum
    load_and_add 0, Y, 0, \sum
    st      Y+, r0
    st      Y+, r1
.endm

/* void wattle_sntrup_add_rows3(sntrup_trits *sums, const uint8_t *patterns, uint8_t steps, const void *table)
 *
 * Does       adds one row at a time to seven sums under way, oldest first. Each addition moves a sum on by
 *            one pair of registers, and the oldest is complete.
 * Secret     sums, patterns and the table. Patterns index the table, which is in RAM.
 * Registers  r2-r15  seven sums    r19:r18  table    r25:r24  a complete sum    r20  steps left    r22  16
 *            X       walks the patterns    Y  walks the sums    Z  a row
 * Stack      18 bytes.
 * Cycles     99 a step, and 180. In the small build 102 a step, and 870.
 */
routine wattle_sntrup_add_rows3
    begin_rows
#if WATTLE_SMALL
    subi    r20, -7                     /* seven zero rows complete the last sums */
1:  ldi     r24, ZERO_ROW / ROW
    mov     r0, r24
    cpi     r20, 8
    brlo    2f
    ld      r0, X+
#else
1:  ld      r0, X+
#endif
2:  select_row
    load_and_add 24, Z, 0, 2
    retire3 24
    .irp group, 1, 2, 3, 4, 5, 6
    load_and_add (2 * \group), Z, (2 * \group), (2 + 2 * \group)
    .endr
    load16  14, Z, (2 * 7)
    repeat_from 1b, r20
#if !WATTLE_SMALL
    .irp sum, 2, 4, 6, 8, 10, 12, 14
    retire3 \sum
    .endr
#endif
    leave_kernel
end_routine wattle_sntrup_add_rows3

#endif
