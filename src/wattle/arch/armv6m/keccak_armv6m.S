/* Keccak-f[1600]. Lane (x, y) is number x + 5y.
 *
 * Inside the routine a lane is two words, its even bits and its odd bits, so that a rotation is two RORS
 * (Bertoni et al., "Keccak implementation overview"). A round goes from one copy of the state on the stack to
 * another, in a single pass: it gathers five words through theta, rho and pi, applies chi, and stores them
 * with one STM. Seven of theta's ten words wait in registers.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7M && !WATTLE_SMALL
#include "sym_armv6m.inc"

#define EVEN 0
#define ODD  1

/* The frame. A copy of the state is 25 odd words, then 25 even ones. */
#define HALF_BYTES  100
#define HALF(half)  (HALF_BYTES * (1 - (half)))
#define FIRST       0
#define SECOND      200
#define ODD_EFFECT  400 /* of columns 0 to 2 */
#define CONSTANTS   412 /* points to those of this pair of rounds */
#define FRAME_BYTES 416 /* the caller's pointer lies above */

/* ---- Between the standard's bit order and ours ---- */

/* Exchange the bits of r1 under the mask with those of r0 that lie `distance` higher. 6 cycles. */
.macro exchange distance, mask
    lsrs    r2, r0, #\distance
    eors    r2, r1
    .ifb \mask
    uxth    r2, r2
    .else
    ands    r2, \mask
    .endif
    eors    r1, r2
    lsls    r2, r2, #\distance
    eors    r0, r2
.endm

.macro load_masks
    ldr     r3, =0x00ff00ff
    ldr     r4, =0x0f0f0f0f
    ldr     r5, =0x33333333
    ldr     r6, =0x55555555
.endm

/* (r0, r1) = (low, high) becomes (even, odd). */
.macro split_lane
    exchange 16
    exchange 8, r3
    exchange 4, r4
    exchange 2, r5
    exchange 1, r6
.endm

.macro join_lane
    exchange 1, r6
    exchange 2, r5
    exchange 4, r4
    exchange 8, r3
    exchange 16
.endm

/* ---- Theta ---- */

/* Add the four rows at r7 to the one in r0-r4, two words at a time. The first two are in r5 and r6 already. */
.macro add_four_rows
    add_pairs r0, r1, r2, r3, r4, r0, r1, r2, r3, r4, r0, r1, r2, r3, r4, r0, r1, r2, r3, r4
.endm

.macro add_pairs first, second, rest:vararg
    eors    \first, r5
    eors    \second, r6
    .ifnb \rest
    ldm     r7!, {r5, r6}
    add_pairs \rest
    .endif
.endm

/* Theta's effect on a column is two words. The even one takes the place of the even parity of the column
 * before it, in r8-r12. The odd one is in the frame, or for column 3 in r6 and for column 4 in lr. */
.macro apply_effect register, x, half
    .if \half == EVEN
    .set column, 1
    .irp high, r8, r9, r10, r11, r12
    .if column % 5 == \x
    mov     r4, \high
    .endif
    .set column, column + 1
    .endr
    .elseif \x < 3
    ldr     r4, [sp, #ODD_EFFECT + 4 * \x]
    .elseif \x == 4
    mov     r4, lr
    .endif
    .if \half == ODD && \x == 3
    eors    \register, r6
    .else
    eors    \register, r4
    .endif
.endm

/* The two effects that take `even`, the even parity of column x: that on column x + 1 replaces it, and that
 * on x - 1 goes to `out`. `ahead` is the odd parity of column x + 2, which is used up, and `behind` that of
 * x - 2. r7 is 31. */
.macro two_effects even, ahead, behind, out
    mov     \out, \even
    rors    \ahead, r7
    eors    \ahead, \out
    mov     \even, \ahead
    eors    \out, \behind
.endm

/* All ten effects, from the last row of the even half in r0-r4. 146 cycles. */
.macro theta_effects copy
    add     r7, sp, #\copy + HALF(EVEN)
    ldm     r7!, {r5, r6}
    add_four_rows
    mov     r8, r0
    mov     r9, r1
    mov     r10, r2
    mov     r11, r3
    mov     r12, r4
    add     r7, sp, #\copy + HALF(ODD)
    ldm     r7!, {r0-r6}
    add_four_rows
    movs    r7, #31
    movs    r6, r2
    two_effects r8, r6, r3, r5
    mov     lr, r5
    two_effects r9, r3, r4, r5
    str     r5, [sp, #ODD_EFFECT]
    two_effects r10, r4, r0, r5
    str     r5, [sp, #ODD_EFFECT + 4]
    two_effects r11, r0, r1, r5
    str     r5, [sp, #ODD_EFFECT + 8]
    two_effects r12, r1, r2, r6
.endm

/* ---- The rest of a round, from the copy at `source` to r7, one `half` at a time ---- */

/* One word of a lane after theta. An odd rotation by rho will make the halves change places. */
.macro gather register, lane, rho
    .set from, half ^ (\rho & 1)
    ldr     \register, [sp, #source + HALF(from) + 4 * \lane]
    apply_effect \register, (\lane%5), from
.endm

/* r4 keeps the last count, which the assembler remembers in `held`. */
.macro rotate register, rho
    .set count, -((\rho + 1 - half) / 2 + turn) & 31
    .if count != 0
    .if count != held
    movs    r4, #count
    .set held, count
    .endif
    rors    \register, r4
    .endif
.endm

/* r0-r4 = chi of five lanes, each given with its rotation. */
.macro half_row lane0, rho0, lane1, rho1, lane2, rho2, lane3, rho3, lane4, rho4
    gather  r3, \lane0, \rho0
    gather  r5, \lane1, \rho1
    gather  r0, \lane2, \rho2
    gather  r1, \lane3, \rho3
    gather  r2, \lane4, \rho4
    .set held, 0
    rotate  r3, \rho0
    rotate  r5, \rho1
    rotate  r0, \rho2
    rotate  r1, \rho3
    rotate  r2, \rho4
    chi_row r3, r5, r0, r1, r2, r4
.endm

/* Leaves row 4 in r0-r4. `second` is 1 in the second round of a pair. */
.macro half_round which, second
    .set half, \which
    half_row 0, 0, 6, 44, 12, 43, 18, 21, 24, 14
    ldr     r5, [sp, #CONSTANTS]
    ldr     r5, [r5, #8 * \second + 4 * half]
    eors    r0, r5
    stm     r7!, {r0-r4}
    half_row 3, 28, 9, 20, 10, 3, 16, 45, 22, 61
    stm     r7!, {r0-r4}
    half_row 1, 1, 7, 6, 13, 25, 19, 8, 20, 18
    stm     r7!, {r0-r4}
    half_row 4, 27, 5, 36, 11, 10, 17, 15, 23, 56
    stm     r7!, {r0-r4}
    half_row 2, 62, 8, 55, 14, 39, 15, 41, 21, 2
    stm     r7!, {r0-r4}
.endm

/* The words of the second copy are kept rotated right by one bit. That cancels more of rho's rotations. */
.macro round from_copy, to_copy, second
    .set turn, 2 * \second - 1
    .set source, \from_copy
    theta_effects \from_copy
    add     r7, sp, #\to_copy
    half_round ODD, \second
    half_round EVEN, \second
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  r0-r5 words at work; r7 walks a copy; r6, r8-r12 and lr theta's effects.
 * Clobbers   r0-r3, r12, flags.
 * Stack      456 bytes; the frame is wiped.
 * Cycles     17,339, of which 1,900 change the bit order.
 */
routine wattle_keccak_permute
    save_all
    push    {r0}
    sub     sp, #FRAME_BYTES - HALF_BYTES
    subs    r0, #40
    mov     r8, r0
    movs    r7, r0
    adds    r7, #200
    ldr     r0, =round_constants
    str     r0, [sp, #CONSTANTS - HALF_BYTES]
    load_masks
1:  sub     sp, #20                 /* the frame grows by a row, from the last one down */
    .irp x, 0, 1, 2, 3, 4
    ldm     r7!, {r0, r1}
    split_lane
    str     r0, [sp, #HALF(EVEN) + 4 * \x]
    str     r1, [sp, #HALF(ODD) + 4 * \x]
    .endr
    subs    r7, #80
    cmp     r7, r8
    beq     2f
    b       1b
    .ltorg

2:  add     r7, sp, #FIRST + HALF(EVEN) + 80
    ldm     r7!, {r0-r4}
.Ltwo_rounds:
    round   FIRST, SECOND, 0
    round   SECOND, FIRST, 1
    ldr     r5, [sp, #CONSTANTS]
    adds    r5, #16
    ldr     r6, =round_constants + 8 * 24
    cmp     r5, r6
    beq     3f
    str     r5, [sp, #CONSTANTS]
    b       .Ltwo_rounds

3:  ldr     r7, [sp, #FRAME_BYTES]
    movs    r0, #200
    adds    r0, r7
    mov     r8, r0
    load_masks
4:  .rept 5
    ldr     r0, [sp, #HALF(EVEN)]
    pop     {r1}
    join_lane
    stm     r7!, {r0, r1}
    .endr
    cmp     r7, r8
    beq     5f
    b       4b

    /* Wipe the frame by pushing it again, with the masks and the pointer: they are no secret. */
5:  mov     r0, r3
    mov     r1, r3
    mov     r2, r3
    mov     r12, r3
    add     sp, #FRAME_BYTES - HALF_BYTES
    .rept FRAME_BYTES / 32
    push    {r0-r7}
    .endr
    add     sp, #FRAME_BYTES + 4
    restore_all_and_return
end_routine wattle_keccak_permute

/* The even and the odd bits of two constants. The first goes into the second copy. */
#define TURNED(word) ((word) >> 1 | ((word) & 1) << 31)
.macro constants first_even, first_odd, second_even, second_odd
    .word   TURNED(\first_even), TURNED(\first_odd), \second_even, \second_odd
.endm

    .balign 4
round_constants:
    constants 1, 0x00000000,  0, 0x00000089
    constants 0, 0x8000008b,  0, 0x80008080
    constants 1, 0x0000008b,  1, 0x00008000
    constants 1, 0x80008088,  1, 0x80000082
    constants 0, 0x0000000b,  0, 0x0000000a
    constants 1, 0x00008082,  0, 0x00008003
    constants 1, 0x0000808b,  1, 0x8000000b
    constants 1, 0x8000008a,  1, 0x80000081
    constants 0, 0x80000081,  0, 0x80000008
    constants 0, 0x00000083,  0, 0x80008003
    constants 1, 0x80008088,  0, 0x80000088
    constants 1, 0x00008000,  0, 0x80008082

#endif
