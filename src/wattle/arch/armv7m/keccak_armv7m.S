/* The 24 rounds of Keccak-f[1600], on a state in the form of keccak_armv7m.inc.
 *
 * A round needs 200 operations, and the rest is traffic. So the schedule below is built on three facts:
 *
 *  - N loads in a row take N + 1 cycles, but then a store is free. Every run of loads ends with a store that
 *    was held back for it. Every instruction is 32 bits wide and aligned, or that would not work.
 *  - A half row, the even or the odd words of five lanes, needs five of the ten words of theta's effect. In
 *    the order chosen, seven registers serve them all with five reloads.
 *  - The last two half rows stay in registers, and start the next round's parities.
 *
 * Rounds go from the caller's state to a copy on the stack, and back. The assembler follows what each
 * register holds and owes, so the schedule names only registers.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7M && !WATTLE_SMALL
#include "armv7m.inc"
#include "keccak_armv7m.inc"

#define CONSTANTS   200 /* in the frame, above the copy: points to those of the next pair of rounds */
#define FRAME_BYTES 204

/* A word of the effect that must leave its register waits where the round stores last. */
#define EFFECT(x, half)      (50 + 2 * (x) + (half))
#define EFFECT_PLACE(effect) WORD(((effect) - 50) / 2, 3 - (effect) % 2, (effect) % 2)

/* ---- Bookkeeping ---- */

.macro holds register, word, owed
    .set .Lword_in_\register, \word
    .set .Lowed_by_\register, \owed
.endm

/* out = a op b. It owes what a owes, and b pays the difference. */
.macro combine op, out, a, b
    .if (.Lowed_by_\a - .Lowed_by_\b) & 31
    \op     \out, \a, \b, ror #(.Lowed_by_\a - .Lowed_by_\b) & 31
    .else
    \op     \out, \a, \b
    .endif
    holds   \out, -1, .Lowed_by_\a
.endm

.macro fetch register, word, from
    ldr.w   \register, [\from, #4 * (\word)]
    find_debt \word
    holds   \register, \word, .Lowed
.endm

.macro fetch_effect register, x, half, to
    ldr.w   \register, [\to, #4 * EFFECT_PLACE(EFFECT(\x, \half))]
    find_debt_of_effect \x, \half
    holds   \register, EFFECT(\x, \half), .Lowed
.endm

/* Store a word of the state in `state`, or one of the effect in `to`. */
.macro put register, state, to
    .if .Lword_in_\register >= 50
    str.w   \register, [\to, #4 * EFFECT_PLACE(.Lword_in_\register)]
    .else
    str.w   \register, [\state, #4 * .Lword_in_\register]
    .endif
.endm

/* ---- Theta ---- */

/* sum = the parity of the half column of which `first` holds a word. The four others pass through t0-t3. */
.macro parity from, to, sum, first, held_back, t0, t1, t2, t3
    .set .Lmember, .Lword_in_\first % 10
    .irp t, \t0, \t1, \t2, \t3
    .if .Lmember == .Lword_in_\first
    .set .Lmember, .Lmember + 10
    .endif
    fetch   \t, .Lmember, \from
    .set .Lmember, .Lmember + 10
    .endr
    put     \held_back, \from, \to
    combine eor, \sum, \first, \t0
    .irp t, \t1, \t2, \t3
    combine eor, \sum, \sum, \t
    .endr
.endm

/* The effect on a half of column x, from the parity on its left and the other half of that on its right. */
.macro effect out, x, half, left, right
    holds   \right, -1, (.Lowed_by_\right + 1 - \half)
    find_debt_of_effect \x, \half
    .set .Lright_owed, .Lowed_by_\right - 1 + \half
    .if (.Lowed_by_\left - .Lowed) & 31
    combine eor, \out, \right, \left
    .else
    combine eor, \out, \left, \right
    .endif
    .if (.Lowed_by_\out - .Lowed) & 31
    .error "EFFECT_DEBTS do not come back"
    .endif
    holds   \right, -1, .Lright_owed
    holds   \out, EFFECT(\x, \half), .Lowed
.endm

/* out = the input of chi at (x, y, half), from its word in `register` and the effect in r7-r12 or lr. */
.macro theta_rho_pi out, register, x, y, half
    trace_back \x, \y, \half
    .set .Lfound, 0
    .irp each, r7, r8, r9, r10, r11, r12, lr
    .if .Lword_in_\each == EFFECT(.Lcolumn, .Lsource % 2)
    combine eor, \out, \each, \register
    .set .Lfound, .Lfound + 1
    .endif
    .endr
    .if .Lfound != 1
    .error "no register holds this word of the effect"
    .endif
    holds   \out, -1, .Lowed
.endm

/* ---- Rows ---- */

/* Load the words that come to a half row, from its place `first` on. */
.macro gather from, y, half, first, registers:vararg
    .set .Lplace, \first
    .irp register, \registers
    trace_back .Lplace, \y, \half
    .set .Lwanted, .Lsource
    fetch   \register, .Lwanted, \from
    .set .Lplace, .Lplace + 1
    .endr
.endm

/* out = own ^ (~next & after_next). */
.macro chi out, word, own, next, after_next
    combine bic, \out, \after_next, \next
    combine eor, \out, \out, \own
    holds   \out, \word, .Lowed_by_\out
.endm

.macro row_inputs y, half, registers:vararg
    .set .Lplace, 0
    .irp register, \registers
    theta_rho_pi \register, \register, .Lplace, \y, \half
    .set .Lplace, .Lplace + 1
    .endr
.endm

/* Chi on a half row. Words 1 to 4 are stored, and word 0 is held back in r6. */
.macro row_outputs to, y, half, b0, b1, b2, b3, b4
    chi     r6, WORD(3, \y, \half), \b3, \b4, \b0
    put     r6, \to
    chi     r6, WORD(4, \y, \half), \b4, \b0, \b1
    put     r6, \to
    chi     \b4, WORD(2, \y, \half), \b2, \b3, \b4
    chi     \b3, WORD(1, \y, \half), \b1, \b2, \b3
    chi     r6, WORD(0, \y, \half), \b0, \b1, \b2
    .if \y != 0
    put     \b4, \to
    put     \b3, \to
    .elseif \half == EVEN
    iota_even \to, \b4, \b3
    .else
    iota_odd \to, \b4, \b3
    .endif
.endm

/* The same for a half row that stays in registers: words 0 to 4 end in b2, b3, b4, out3 and out4. */
.macro kept_outputs y, half, b0, b1, b2, b3, b4, out3, out4
    chi     \out3, WORD(3, \y, \half), \b3, \b4, \b0
    chi     \out4, WORD(4, \y, \half), \b4, \b0, \b1
    chi     \b4, WORD(2, \y, \half), \b2, \b3, \b4
    chi     \b3, WORD(1, \y, \half), \b1, \b2, \b3
    chi     \b2, WORD(0, \y, \half), \b0, \b1, \b2
.endm

/* A half row's inputs, in r1-r5. `reload` may bring back a word of the effect: register, x, half. */
.macro begin_row from, to, y, half, reload:vararg
    gather  \from, \y, \half, 0, r1, r2, r3, r4, r5
    .ifnb \reload
    fetch_effect \reload, \to
    .endif
    put     r6, \to
    row_inputs \y, \half, r1, r2, r3, r4, r5
.endm

.macro row from, to, y, half, reload:vararg
    begin_row \from, \to, \y, \half, \reload
    row_outputs \to, \y, \half, r1, r2, r3, r4, r5
.endm

/* ---- Iota, on r6, among the row's last two stores ----
 *
 * A constant has one even bit, which waits in the carry flag. A word of the table has the odd bits of a
 * round's constant, then the even bit of the next round's, then a bit that marks the last round. */

.macro iota_even to, first, second
    put     \first, \to
    str.n   \second, [\to, #4 * .Lword_in_\second] /* after 16 bits, IT is free */
    it      cs
    eorcs.w r6, r6, #1 << (-.Lowed_by_r6 & 31)
.endm

.macro iota_odd to, first, second
    ldr.w   r1, [sp, #CONSTANTS]
    put     \first, \to
    .ifc \to, sp
    ldr.w   r2, [r1], #8
    put     \second, \to
    str.w   r1, [sp, #CONSTANTS]
    eors.w  r6, r6, r2, lsr #2
    .else
    ldr.w   r2, [r1, #-4]
    put     \second, \to
    eors.w  r6, r6, r2, lsr #2
    tst.w   r2, #1                  /* for the loop: nothing else changes a flag */
    .endif
.endm

.macro round_constants
    find_debt WORD(0, 0, ODD)
    next_round_constant
    .set .Lround, 0
    .rept 24
    .set .Lodd_bits, 0
    .irp j, 1, 2, 3, 4, 5, 6
    .set .Lodd_bits, .Lodd_bits | CONSTANT_BIT(\j, ((1 << (\j - 1)) - 1 - .Lowed) & 31)
    .endr
    next_round_constant
    .word   (.Lodd_bits << 2) | CONSTANT_BIT(0, 1) | (.Lround / 23)
    .set .Lround, .Lround + 1
    .endr
.endm

/* ---- The schedule ---- */

/* Between rounds these registers hold words of the state. All but r4's have yet to be stored. */
.macro for_kept_words action, state
    \action r9, WORD(0, 3, EVEN), \state
    \action r10, WORD(1, 3, EVEN), \state
    \action r11, WORD(2, 3, EVEN), \state
    \action r1, WORD(3, 3, EVEN), \state
    \action r2, WORD(4, 3, EVEN), \state
    \action r4, WORD(1, 2, ODD), \state
    \action r5, WORD(2, 2, ODD), \state
    \action r12, WORD(3, 2, ODD), \state
    \action r8, WORD(4, 2, ODD), \state
.endm

.macro put_kept register, word, state
    put     \register, \state
.endm

/* The ten parities form a ring, with a word of the effect between each two. Three of those words come first
 * and wait in memory; two more are stored now and evicted later. r3 and r5 end with words of the first row. */
.macro theta from, to
    /*                  sum  first held back, and four for the loads */
    parity  \from, \to, r8,  r8,  r8,  r3, r6, r7, lr
    parity  \from, \to, r10, r10, r10, r3, r6, r7, lr
    parity  \from, \to, r12, r12, r12, r3, r6, r7, lr
    effect  r3, 0, ODD, r8, r10
    put     r3, \from, \to
    effect  r10, 2, EVEN, r10, r12
    parity  \from, \to, r4,  r4,  r10, r3, r6, r7, lr
    parity  \from, \to, r7,  r9,  r9,  r7, r3, r6, lr
    effect  r12, 4, ODD, r12, r7
    fetch   lr, WORD(0, 0, ODD), \from
    parity  \from, \to, lr,  lr,  r12, r3, r6, r9, r10
    parity  \from, \to, r11, r11, r11, r3, r6, r9, r10
    effect  r9, 1, ODD, lr, r11
    effect  r11, 3, EVEN, r11, r8
    parity  \from, \to, r1,  r1,  r1,  r3, r6, r8, r12
    effect  lr, 4, EVEN, r1, lr
    effect  r10, 2, ODD, r4, r1
    parity  \from, \to, r2,  r2,  r2,  r1, r6, r8, r3
    parity  \from, \to, r1,  r5,  r10, r1, r6, r8, r12
    effect  r8, 1, EVEN, r7, r1
    effect  r12, 3, ODD, r1, r2
    effect  r7, 0, EVEN, r2, r4
.endm

.macro round from, to
    theta   \from, \to

    gather  \from, 0, EVEN, 0, r1, r2
    gather  \from, 0, EVEN, 3, r4
    put     r8, \from, \to
    row_inputs 0, EVEN, r1, r2, r5, r4, r3
    row_outputs \to, 0, EVEN, r1, r2, r5, r4, r3

    /*                  row      the word of the effect that comes back */
    row     \from, \to, 1, EVEN, r8, 0, ODD
    row     \from, \to, 4, ODD
    row     \from, \to, 2, EVEN, r10, 2, EVEN
    row     \from, \to, 3, ODD
    row     \from, \to, 0, ODD,  lr, 4, ODD
    row     \from, \to, 1, ODD,  r9, 1, EVEN
    row     \from, \to, 4, EVEN

    begin_row \from, \to, 2, ODD, r10, 2, ODD
    kept_outputs 2, ODD, r1, r2, r3, r4, r5, r12, r8

    /* With three registers left, the last inputs take the places of the effect. */
    gather  \from, 3, EVEN, 0, r1, r2, r6
    put     r3, \to
    theta_rho_pi lr, r1, 0, 3, EVEN
    theta_rho_pi r7, r2, 1, 3, EVEN
    theta_rho_pi r9, r6, 2, 3, EVEN
    gather  \from, 3, EVEN, 3, r1, r2
    put     r4, \to
    theta_rho_pi r10, r1, 3, 3, EVEN
    theta_rho_pi r11, r2, 4, 3, EVEN
    kept_outputs 3, EVEN, lr, r7, r9, r10, r11, r1, r2
.endm

/* void wattle_keccak_rounds(wattle_keccak_state *state)
 *
 * Secret     the state, which steers nothing. Its copy on the stack is wiped.
 * Registers  r0 the state; r1-r6 a half row; r7-r12 and lr the effect; the carry a bit of iota.
 * Clobbers   r1-r3, r12, flags.
 * Stack      240 bytes.
 * Cycles     8,602.
 */
    routine wattle_keccak_rounds
    push.w  {r4-r11, lr}
    sub.w   sp, #FRAME_BYTES
    adr.w   r3, .Lconstants
    cmp.w   r3, r3                  /* sets the carry: the first round's even bit */
    for_kept_words fetch, r0
    str.w   r3, [sp, #CONSTANTS]
1:  round   r0, sp
    round   sp, r0
    beq.w   1b
    for_kept_words put_kept, r0
    movs    r1, #0
    .set .Lword, 0
    .rept 50
    str     r1, [sp, #4 * .Lword]
    .set .Lword, .Lword + 1
    .endr
    add     sp, #FRAME_BYTES
    pop     {r4-r11, pc}
    .balign 4
.Lconstants:
    round_constants
    end_routine wattle_keccak_rounds
#endif
