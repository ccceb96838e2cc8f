/* Keccak-f[1600]. Lane (x, y) is number x + 5y.
 *
 * Inside the routine a lane is two words, its even bits and its odd bits, so that a rotation is two RORS
 * (Bertoni et al., "Keccak implementation overview"). A round goes from one copy of the state on the stack to
 * another, in a single pass: it gathers five words through theta, rho and pi, applies chi, and stores them
 * with one STM. Six of theta's ten words wait in the high registers.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M

#define EVEN 0
#define ODD  1

/* The frame. A copy of the state is 25 even words, then 25 odd ones. */
#define HALF_BYTES  100
#define FIRST       0
#define SECOND      200
#define EVEN_PARITY 400 /* five words */
#define ODD_EFFECT  416 /* of columns 1 to 4, at 4x */
#define CONSTANTS   436 /* points to those of this pair of rounds */
#define FRAME_BYTES 440 /* the caller's pointer lies above */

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

/* r0-r4 hold row 4 of one half of a copy; add rows 0 to 3. 51 cycles. */
.macro column_parities half_at
    add     r7, sp, #\half_at
    .rept 2
    add_pair r0, r1
    add_pair r2, r3
    add_pair r4, r0
    add_pair r1, r2
    add_pair r3, r4
    .endr
.endm

.macro add_pair first, second
    ldm     r7!, {r5, r6}
    eors    \first, r5
    eors    \second, r6
.endm

.macro finish_even_parities copy
    column_parities \copy
    add     r7, sp, #EVEN_PARITY
    stm     r7!, {r0-r4}
.endm

/* Theta's effect on half a column. `verb` is keep or fetch. */
.macro effect verb, register, x, half
    .set place, 0
    .irp high, r8, r9, r10, r11, r12, lr
    .if place == (\x) + 5 * (\half)
    .ifc \verb, keep
    mov     \high, \register
    .else
    mov     \register, \high
    .endif
    .endif
    .set place, place + 1
    .endr
    .if (\x) + 5 * (\half) >= place
    .ifc \verb, keep
    str     \register, [sp, #ODD_EFFECT + 4 * (\x)]
    .else
    ldr     \register, [sp, #ODD_EFFECT + 4 * (\x)]
    .endif
    .endif
.endm

/* The two effects that take the even parity of column x. `ahead` is the odd parity of column x + 2, which is
 * used up, and `behind` that of x - 2. r7 is 31. */
.macro two_effects x, ahead, behind
    ldr     r5, [sp, #EVEN_PARITY + 4 * \x]
    rors    \ahead, r7
    eors    \ahead, r5
    effect  keep, \ahead, ((\x+1)%5), EVEN
    eors    r5, \behind
    effect  keep, r5, ((\x+4)%5), ODD
.endm

/* All ten effects, from the last row of the odd half in r0-r4. 92 cycles. */
.macro theta_effects copy
    column_parities \copy + HALF_BYTES
    movs    r7, #31
    movs    r6, r2
    two_effects 0, r6, r3
    two_effects 1, r3, r4
    two_effects 2, r4, r0
    two_effects 3, r0, r1
    two_effects 4, r1, r2
.endm

/* ---- The rest of a round, from the copy at `source` to r7, one `half` at a time ---- */

/* One word of a lane after theta and rho. An odd rotation makes the halves change places. r4 keeps the last
 * count, which the assembler remembers in `held`. */
.macro gather register, lane, rho
    .set from, half ^ (\rho & 1)
    .set count, -((\rho + 1 - half) / 2) & 31
    ldr     \register, [sp, #source + HALF_BYTES * from + 4 * \lane]
    effect  fetch, r3, (\lane%5), from
    eors    \register, r3
    .if count != 0
    .if count != held
    movs    r4, #count
    .set held, count
    .endif
    rors    \register, r4
    .endif
.endm

/* r0-r4 = chi of five lanes, each given with its rotation. From x = 4 down, only two inputs need a copy. */
.macro half_row lane0, rho0, lane1, rho1, lane2, rho2, lane3, rho3, lane4, rho4
    .set held, 0
    gather  r5, \lane0, \rho0
    gather  r6, \lane1, \rho1
    gather  r0, \lane2, \rho2
    gather  r1, \lane3, \rho3
    gather  r2, \lane4, \rho4
    movs    r4, r6
    chi     r4, r5, r2
    movs    r3, r5
    chi     r3, r2, r1
    chi     r2, r1, r0
    chi     r1, r0, r6
    chi     r0, r6, r5
.endm

.macro chi after_next, next, own
    bics    \after_next, \next
    eors    \after_next, \own
.endm

/* Leaves row 4 in r0-r4. `second` is 1 in the second round of a pair. */
.macro half_round which, target, second
    .set half, \which
    add     r7, sp, #\target + HALF_BYTES * half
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

.macro round from_copy, to_copy, second
    .set source, \from_copy
    theta_effects \from_copy
    half_round EVEN, \to_copy, \second
    finish_even_parities \to_copy
    half_round ODD, \to_copy, \second
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  r0-r6 words at work; r7 walks a copy; r8-r12 and lr theta's effects.
 * Clobbers   r0-r3, r12, flags.
 * Stack      480 bytes; the frame is wiped.
 * Cycles     18,142, of which 2,000 change the bit order.
 */
routine wattle_keccak_permute
    save_all
    push    {r0}
    sub     sp, #FRAME_BYTES
    mov     r8, r0
    add     r7, sp, #FIRST + HALF_BYTES
    mov     r9, r7
    add     r7, sp, #FIRST
    ldr     r0, =round_constants
    str     r0, [sp, #CONSTANTS]
    load_masks
    b       1f
    .ltorg
1:  .rept 5
    mov     r2, r8
    ldm     r2!, {r0, r1}
    mov     r8, r2
    split_lane
    str     r1, [r7, #HALF_BYTES]
    stm     r7!, {r0}
    .endr
    cmp     r7, r9
    beq     2f
    b       1b

2:  subs    r7, #20
    ldm     r7!, {r0-r4}
    finish_even_parities FIRST
    add     r7, sp, #FIRST + HALF_BYTES + 80
    ldm     r7!, {r0-r4}

.Ltwo_rounds:
    round   FIRST, SECOND, 0
    round   SECOND, FIRST, 1
    ldr     r5, [sp, #CONSTANTS]
    adds    r5, #16
    str     r5, [sp, #CONSTANTS]
    ldr     r6, =round_constants + 8 * 24
    cmp     r5, r6
    beq     3f
    bl      .Ltwo_rounds /* too far for B */

3:  ldr     r0, [sp, #FRAME_BYTES]
    mov     r8, r0
    add     r7, sp, #FIRST + HALF_BYTES
    mov     r9, r7
    add     r7, sp, #FIRST
    load_masks
4:  .rept 5
    ldr     r1, [r7, #HALF_BYTES]
    ldm     r7!, {r0}
    join_lane
    mov     r2, r8
    stm     r2!, {r0, r1}
    mov     r8, r2
    .endr
    cmp     r7, r9
    beq     5f
    b       4b

    /* Wipe the frame by pushing it again, with the masks and the pointer: they are no secret. */
5:  mov     r0, r3
    mov     r1, r3
    mov     r2, r3
    mov     r12, r3
    add     sp, #FRAME_BYTES
    .rept FRAME_BYTES / 32
    push    {r0-r7}
    .endr
    push    {r0-r5}
    add     sp, #FRAME_BYTES + 4
    restore_all_and_return
end_routine wattle_keccak_permute

/* The even and the odd bits of each constant. */
    .balign 4
round_constants:
    .word   1, 0x00000000,  0, 0x00000089,  0, 0x8000008b,  0, 0x80008080
    .word   1, 0x0000008b,  1, 0x00008000,  1, 0x80008088,  1, 0x80000082
    .word   0, 0x0000000b,  0, 0x0000000a,  1, 0x00008082,  0, 0x00008003
    .word   1, 0x0000808b,  1, 0x8000000b,  1, 0x8000008a,  1, 0x80000081
    .word   0, 0x80000081,  0, 0x80000008,  0, 0x00000083,  0, 0x80008003
    .word   1, 0x80008088,  0, 0x80000088,  1, 0x00008000,  0, 0x80008082

#endif
