/* The small build's Keccak-f[1600]: in place, in the standard's bit order, with a loop for each step. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SMALL
#include "../keccak_constants.inc"
#include "sym_armv6m.inc"

#define state r7
#define round r12 /* points to this round's constant */

/* Both words of the lane at `offset` from r6 take on r2 and r3. */
.macro add_to_lane offset
    ldr     r0, [r6, #\offset]
    ldr     r1, [r6, #\offset + 4]
    eors    r0, r2
    eors    r1, r3
    str     r0, [r6, #\offset]
    str     r1, [r6, #\offset + 4]
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  as named above; r6 walks the state.
 * Clobbers   r0-r3, r12, flags.
 * Stack      76 bytes; the parities are wiped.
 * Cycles     38,970.
 */
routine wattle_keccak_permute
    push    {r4-r7, lr}
    movs    state, r0
    adr     r0, round_constants
    mov     round, r0

/* Theta. The stack gets the parities of columns 4, 0, 1, 2, 3, 4 and 0. */
.Lround:
    sub     sp, #8
    movs    r6, state
    adds    r6, #40
1:  subs    r6, #8
    movs    r5, r6
    adds    r5, #80
    ldr     r0, [r6]
    ldr     r1, [r6, #4]
    ldr     r2, [r6, #40]
    ldr     r3, [r6, #44]
    .irp offset, 0, 40, 80
    eors    r0, r2
    eors    r1, r3
    ldr     r2, [r5, #\offset]
    ldr     r3, [r5, #\offset + 4]
    .endr
    eors    r0, r2
    eors    r1, r3
    push    {r0, r1}
    cmp     r6, state
    bne     1b
    str     r0, [sp, #40]
    str     r1, [sp, #44]
    ldr     r0, [sp, #32]
    ldr     r1, [sp, #36]
    push    {r0, r1}

    movs    r5, #5
2:  pop     {r2, r3}
    ldr     r0, [sp, #8]
    ldr     r1, [sp, #12]
    lsls    r4, r1, #1              /* for the carry */
    adcs    r0, r0
    adcs    r1, r1
    eors    r2, r0
    eors    r3, r1
    add_to_lane 0
    add_to_lane 40
    adds    r6, #80
    add_to_lane 0
    add_to_lane 40
    add_to_lane 80
    subs    r6, #72
    subs    r5, #1
    bne     2b
    add     sp, #16

/* Rho and pi, along pi's cycle. Each word of r2 and r3 is rotated by itself, and then the two exchange the bits
 * that came round. */
    ldr     r2, [state, #8]
    ldr     r3, [state, #12]
    adr     r6, cycle
3:  ldrh    r4, [r6]
    rors    r2, r4
    rors    r3, r4
    mvns    r1, r5                  /* r5 is zero */
    lsrs    r1, r4
    movs    r0, r2
    eors    r0, r3
    bics    r0, r1
    movs    r1, r0
    eors    r0, r2
    eors    r1, r3
    lsrs    r4, #8
    ldr     r2, [state, r4]
    str     r0, [state, r4]
    movs    r0, #4
    eors    r4, r0
    ldr     r3, [state, r4]
    str     r1, [state, r4]
    adds    r6, #2
    cmp     r4, #12                 /* the cycle ends at lane 1 */
    bhi     3b

/* Chi, on the high words of each row and then on the low ones. */
    movs    r6, state
    adds    r6, #204
4:  subs    r6, #40
    ldr     r0, [r6]
    ldr     r1, [r6, #8]
    ldr     r2, [r6, #16]
    ldr     r3, [r6, #24]
    ldr     r4, [r6, #32]
    chi_row r0, r1, r2, r3, r4, r5
    str     r2, [r6]
    str     r3, [r6, #8]
    str     r4, [r6, #16]
    str     r0, [r6, #24]
    str     r5, [r6, #32]
    subs    r0, r6, state
    cmp     r0, #4
    bhi     4b
    blo     5f
    adds    r6, #196
    b       4b

/* Iota. */
5:  mov     r4, round
    ldrh    r0, [r4]
    lsrs    r3, r0, #4              /* bits 63 and 31 wait at 4 and 5 */
    lsls    r3, #31
    lsrs    r2, r0, #5
    lsls    r2, #31
    movs    r1, #0x30
    bics    r0, r1
    orrs    r2, r0
    add_to_lane 0
    adds    r4, #2
    mov     round, r4
    adr     r0, cycle
    cmp     r4, r0
    beq     6f
    b       .Lround

6:  movs    r0, #0                  /* wipe the parities */
    movs    r1, #7
7:  push    {r0, r1}
    subs    r1, #1
    bne     7b
    add     sp, #56
    pop     {r4-r7, pc}

    .balign 4
round_constants:
    .rept 24
    next_round_constant
    .set .Llow, CONSTANT_BIT(0, 0) | CONSTANT_BIT(1, 1) | CONSTANT_BIT(2, 3) | CONSTANT_BIT(3, 7)
    .hword  .Llow | CONSTANT_BIT(4, 15) | CONSTANT_BIT(5, 5) | CONSTANT_BIT(6, 4)
    .endr

/* For each step, the rotation right modulo 32, and where its first word goes. A rotation by 32 more stores
 * the words the other way round, and so loads the next two that way. */
cycle:
    .set .Llane, 1
    .set .Lswapped, 0
    .irp t, LANES_UP
    .if \t < 24
    .set .Lright, (32 * .Lswapped - RHO_AT(\t)) & 63
    .set .Lswapped, .Lright / 32
    .set .Llane, PI(.Llane)
    .byte   .Lright % 32, 8 * .Llane + 4 * .Lswapped
    .endif
    .endr
end_routine wattle_keccak_permute

#endif
