/* Ascon's permutation, with the whole state in registers: word i has its low half in r<2i>, and its high half
 * in r<2i + 1>.
 */
#include "../kernel.inc"
#if WATTLE_ARMV7M
#include "armv7m.inc"

t0       .req r10
t1       .req r11
t2       .req r12
constant .req lr                    /* the round's. They fall by 15, to 0x4b. */

/* The S-box on five halves, in 15 instructions. With a = x0 ^ x4, c = x1 ^ x2 and e = x3 ^ x4, it gives
 *
 *     y4 = e ^ (x1 & ~a)    y0 = y4 ^ a ^ (c & ~x1)    y1 = a ^ (c | (x1 ^ x3))
 *     y3 = c ^ (x0 | e)     y2 = c ^ (x3 | ~e)
 */
.macro substitute x0, x1, x2, x3, x4
    eor     t0, \x0, \x4
    eor     \x2, \x1
    eor     \x4, \x3
    orr     \x0, \x4
    orn     t1, \x3, \x4
    eor     \x3, \x1
    orr     \x3, \x2
    bic     t2, \x1, t0
    eor     \x4, t2
    bic     t2, \x2, \x1
    eor     t2, t0
    eor     \x1, t0, \x3
    eor     \x3, \x0, \x2
    eor     \x0, t2, \x4
    eor     \x2, t1
.endm

/* to = sum ^ what a rotation right by `distance` keeps of a half in that half, or if `crossing`, sends to the
 * other. */
.macro add_share to, sum, half, distance, crossing
    .if \distance / 32 == \crossing
    eor     \to, \sum, \half, lsr #\distance % 32
    .else
    eor     \to, \sum, \half, lsl #32 - \distance % 32
    .endif
.endm

/* The linear layer on one word. */
.macro diffuse low, high, first, second
    add_share t0, \low, \low, \first, 0
    add_share t0, t0, \low, \second, 0
    add_share t1, \high, \low, \first, 1
    add_share t1, t1, \low, \second, 1
    add_share t0, t0, \high, \first, 1
    add_share \low, t0, \high, \second, 1
    add_share t1, t1, \high, \first, 0
    add_share \high, t1, \high, \second, 0
.endm

/* void wattle_ascon_permute(wattle_ascon_state *state, uint8_t rounds)
 *
 * Does       the last `rounds` rounds, from 1 to 12.
 * Secret     the state.
 * Registers  as above.
 * Stack      40 bytes, none of them secret.
 * Cycles     47 + 76 a round.
 */
routine wattle_ascon_permute
    push    {r0, r4-r11, lr}
    rsb     constant, r1, r1, lsl #4
    add     constant, #0x3c
    ldm     r0, {r0-r9}
1:  eor     r4, constant
    substitute r0, r2, r4, r6, r8
    substitute r1, r3, r5, r7, r9
    diffuse r0, r1, 19, 28
    diffuse r2, r3, 61, 39
    diffuse r4, r5, 1, 6
    diffuse r6, r7, 10, 17
    diffuse r8, r9, 7, 41
    sub     constant, #15
    cmp     constant, #0x3c
    bne     1b
    ldr     t2, [sp], #4
    stm     t2, {r0-r9}
    pop     {r4-r11, pc}
end_routine wattle_ascon_permute

#endif
