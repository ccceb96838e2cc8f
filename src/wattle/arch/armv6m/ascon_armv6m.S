/* Ascon's permutation, with the whole state in registers. Between rounds the words' low halves are in r0-r4,
 * and their high halves in r8-r12.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M && !WATTLE_ARMV7M
#include "sym_armv6m.inc"

/* The S-box on five halves. Words 0 to 4 end in x2, x3, x4, x0 and `spare`, and x1 is free. 18 cycles. */
.macro substitute x0, x1, x2, x3, x4, spare
    eors    \x0, \x4
    eors    \x4, \x3
    eors    \x2, \x1
    chi_row \x0, \x1, \x2, \x3, \x4, \spare
    eors    \x3, \x2
    eors    \x2, \spare
    eors    \x0, \x4
    mvns    \x4, \x4
.endm

/* Put a low half aside in `upper`, and fetch the high half from there. */
.macro exchange high, upper, low
    mov     \high, \upper
    mov     \upper, \low
.endm

/* What a rotation right by `distance` keeps of a half in that half, or if `crossing`, sends to the other. */
.macro share to, from, distance, crossing
    .if \distance / 32 == \crossing
    lsrs    \to, \from, #\distance % 32
    .else
    lsls    \to, \from, #32 - \distance % 32
    .endif
.endm

.macro add_shares to, from, first, second, crossing, scratch
    share   \scratch, \from, \first, \crossing
    eors    \to, \scratch
    share   \scratch, \from, \second, \crossing
    eors    \to, \scratch
.endm

/* The linear layer on a word whose high half is in `high` and low half in `upper`. It leaves the low half in
 * `low`, and the high half in `upper`. 18 cycles. */
.macro diffuse low, high, upper, first, second, old_low, scratch
    share   \low, \high, \first, 1
    share   \scratch, \high, \second, 1
    eors    \low, \scratch
    share   \old_low, \high, \first, 0
    share   \scratch, \high, \second, 0
    eors    \high, \old_low
    eors    \high, \scratch
    mov     \old_low, \upper
    eors    \low, \old_low
    add_shares \low, \old_low, \first, \second, 0, \scratch
    add_shares \high, \old_low, \first, \second, 1, \scratch
    mov     \upper, \high
.endm

/* void wattle_ascon_permute(wattle_ascon_state *state, uint8_t rounds)
 *
 * Does       the last `rounds` rounds, from 1 to 12.
 * Secret     the state.
 * Registers  as above; r5-r7 are scratch, and lr holds the round's constant. Those fall by 15, to 0x4b.
 * Stack      40 bytes, none of them secret.
 * Cycles     79 + 145 a round.
 */
routine wattle_ascon_permute
    save_all
    push    {r0}
    movs    r6, #15
    muls    r6, r1
    adds    r6, #0x3c
    movs    r7, r0
    ldm     r7!, {r0, r5}
    mov     r8, r5
    ldm     r7!, {r1, r5}
    mov     r9, r5
    ldm     r7!, {r2, r5}
    mov     r10, r5
    ldm     r7!, {r3, r5}
    mov     r11, r5
    ldm     r7!, {r4, r5}
    mov     r12, r5

1:  eors    r2, r6
    mov     lr, r6
    substitute r0, r1, r2, r3, r4, r5
    exchange r6, r8, r2
    exchange r7, r9, r3
    exchange r2, r10, r4
    exchange r3, r11, r0
    exchange r4, r12, r5
    substitute r6, r7, r2, r3, r4, r5
    diffuse r0, r2, r8, 19, 28, r1, r7
    diffuse r1, r3, r9, 61, 39, r2, r7
    diffuse r2, r4, r10, 1, 6, r3, r7
    diffuse r3, r6, r11, 10, 17, r4, r7
    diffuse r4, r5, r12, 7, 41, r6, r7
    mov     r6, lr
    subs    r6, #15
    cmp     r6, #0x3c
    beq     2f
    b       1b

2:  pop     {r7}
    mov     r5, r8
    stm     r7!, {r0, r5}
    mov     r5, r9
    stm     r7!, {r1, r5}
    mov     r5, r10
    stm     r7!, {r2, r5}
    mov     r5, r11
    stm     r7!, {r3, r5}
    mov     r5, r12
    stm     r7!, {r4, r5}
    restore_all_and_return
end_routine wattle_ascon_permute

#endif
