/* Keccak-f[1600]. Lane (x, y) is number x + 5y.
 *
 * A round goes from the caller's state to a copy on the stack, or back, and loads and stores each lane once: it
 * gathers a row through theta, rho and pi, applies chi, and adds the row to the next round's column parities.
 * Lanes keep their two plain halves. Without a rotate instruction, splitting them into even and odd bits would
 * save 18 instructions a round, and cost 1,500.
 */
#include "../kernel.inc"
#if WATTLE_RV32
#include "../keccak_constants.inc"
#include "chi_rv32.inc"

/* The lanes that are held complemented, and the word of each row at which chi starts. Of all such choices this
 * takes the fewest NOTs: three for each half of the state. */
#define COMPLEMENTED 0x314223
#define CHI_STARTS   1, 3, 0, 2, 4

#define ROW_MASK(y)    ((COMPLEMENTED >> (5 * (y))) & 31)
#define PARITIES_MASK  (ROW_MASK(0) ^ ROW_MASK(1) ^ ROW_MASK(2) ^ ROW_MASK(3) ^ ROW_MASK(4))
#define EFFECT_MASK(x) (IS_SET(PARITIES_MASK, (x) + 4) ^ IS_SET(PARITIES_MASK, (x) + 1))

/* A lane is a pair of registers, the low half first. B is a row, and between rounds the column parities. D is
 * theta's effect on each column. C sums two columns; the other three are loaded again. */
#define B0 s0, s1
#define B1 a2, a3
#define B2 a4, a5
#define B3 a6, a7
#define B4 t0, t1
#define C0 t2, t3
#define C1 t4, t5
#define D0 s2, s3
#define D1 s4, s5
#define D2 s6, s7
#define D3 s8, s9
#define D4 s10, s11

#define one       a0
#define other     a1
#define state     t6
#define constants ra

#define SAVED       ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define COPY_BYTES  200
#define FRAME_BYTES 256

/* ---- Lanes ---- */

.macro lane operation, low, high, base, number
    \operation \low, 8 * (\number)(\base)
    \operation \high, 8 * (\number) + 4(\base)
.endm

.macro add_to low, high, from_low, from_high
    xor     \low, \low, \from_low
    xor     \high, \high, \from_high
.endm

.macro add_stored low, high, base, number
    lane    lw, one, other, \base, \number
    add_to  \low, \high, one, other
.endm

/* Left, by a distance that is not 32. 6 instructions. */
.macro rotate low, high, distance
    .if \distance > 32
    slli    one, \high, \distance - 32
    slli    other, \low, \distance - 32
    srli    \low, \low, 64 - \distance
    srli    \high, \high, 64 - \distance
    .else
    srli    one, \high, 32 - \distance
    srli    other, \low, 32 - \distance
    slli    \low, \low, \distance
    slli    \high, \high, \distance
    .endif
    add_to  \low, \high, one, other
.endm

/* ---- A round ---- */

/* The effect on a column, from the parities of its neighbours. 8 instructions. */
.macro effect low, high, left_low, left_high, right_low, right_high
    slli    \low, \right_low, 1
    slli    \high, \right_high, 1
    srli    one, \right_high, 31
    srli    other, \right_low, 31
    add_to  \low, \high, one, other
    add_to  \low, \high, \left_low, \left_high
.endm

/* Lane x of row .Ly, through theta, rho and pi. It may take the place of its column's effect. */
.macro gather from, x, low, high, effect_low, effect_high
    .set .Lsource, (\x + 3 * .Ly) % 5 + 5 * \x
    .ifc \low, \effect_low
    add_stored \low, \high, \from, .Lsource
    .else
    lane    lw, \low, \high, \from, .Lsource
    add_to  \low, \high, \effect_low, \effect_high
    .endif
    .set .Lon_cycle, 1
    .irp t, LANES_UP
    .if .Lon_cycle == .Lsource && \t < 24
    .set .Ldistance, RHO_AT(\t)
    rotate  \low, \high, .Ldistance
    .endif
    .set .Lon_cycle, PI(.Lon_cycle)
    .endr
    .set .Lbefore, .Lbefore | ((((COMPLEMENTED >> .Lsource) & 1) ^ EFFECT_MASK(.Lsource)) << \x)
.endm

/* Make row y in the first five lanes, with the effects of the other five, and store it. */
.macro row to, from, y, first, l0, h0, l1, h1, l2, h2, l3, h3, l4, h4, dl0, dh0, dl1, dh1, dl2, dh2, dl3, dh3, dl4, dh4
    .set .Ly, \y
    .set .Lbefore, 0
    .set .Lafter, ROW_MASK(\y)
    gather  \from, 0, \l0, \h0, \dl0, \dh0
    gather  \from, 1, \l1, \h1, \dl1, \dh1
    gather  \from, 2, \l2, \h2, \dl2, \dh2
    gather  \from, 3, \l3, \h3, \dl3, \dh3
    gather  \from, 4, \l4, \h4, \dl4, \dh4
    chi     \first, \l0, \l1, \l2, \l3, \l4, one, other
    chi     \first, \h0, \h1, \h2, \h3, \h4, one, other
    .if \y == 0
    add_stored \l0, \h0, constants, .Lround
    .endif
    lane    sw, \l0, \h0, \to, 5*\y
    lane    sw, \l1, \h1, \to, 5*\y+1
    lane    sw, \l2, \h2, \to, 5*\y+2
    lane    sw, \l3, \h3, \to, 5*\y+3
    lane    sw, \l4, \h4, \to, 5*\y+4
.endm

/* In and out: the column parities in B. 502 instructions. */
.macro round to, from, number, first0, first1, first2, first3, first4
    .set .Lround, \number
    effect  D0, B4, B1
    effect  D1, B0, B2
    effect  D2, B1, B3
    effect  D3, B2, B4
    effect  D4, B3, B0
    row     \to, \from, 0, \first0, C0, C1, B2, B3, B4, D0, D1, D2, D3, D4
    row     \to, \from, 1, \first1, B0, B1, B2, B3, B4, D3, D4, D0, D1, D2
    add_to  C0, B0
    add_to  C1, B1
    row     \to, \from, 2, \first2, B0, B1, B2, B3, B4, D1, D2, D3, D4, D0
    add_to  C0, B0
    add_to  C1, B1
    row     \to, \from, 3, \first3, B0, B1, B2, B3, B4, D4, D0, D1, D2, D3
    row     \to, \from, 4, \first4, D2, D3, D4, D0, D1, D2, D3, D4, D0, D1
    add_to  B0, C0
    add_to  B1, C1
    add_to  B0, D2
    add_to  B1, D3
    add_to  B2, D4
    add_to  B3, D0
    add_to  B4, D1
    .irp y, 0, 1, 2
    add_stored B2, \to, 5*\y+2
    add_stored B3, \to, 5*\y+3
    add_stored B4, \to, 5*\y+4
    .endr
.endm

/* ---- Entry and exit ---- */

/* Load a lane of the caller's. If it is one of the complemented ones, complement it there too. */
.macro toggle_lane low, high, number
    lane    lw, \low, \high, state, \number
    .if (COMPLEMENTED >> (\number)) & 1
    not     \low, \low
    not     \high, \high
    lane    sw, \low, \high, state, \number
    .endif
.endm

.macro enter_column low, high, x
    toggle_lane \low, \high, \x
    .irp y, 1, 2, 3, 4
    toggle_lane one, other, \x+5*\y
    add_to  \low, \high, one, other
    .endr
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Secret     the state.
 * Registers  as above.
 * Stack      256 bytes. The copy is wiped.
 * Cost       12,336.
 */
routine wattle_keccak_permute
    addi    sp, sp, -FRAME_BYTES
    on_stack sw, COPY_BYTES, SAVED
    mv      state, a0
    lla     constants, .Lround_constants
    enter_column B0, 0
    enter_column B1, 1
    enter_column B2, 2
    enter_column B3, 3
    enter_column B4, 4

1:  round   sp, state, 0, CHI_STARTS
    round   state, sp, 1, CHI_STARTS
    addi    constants, constants, 16
    lw      one, (constants)
    bnez    one, 1b

    .irp number, LANES_UP
    .if (COMPLEMENTED >> \number) & 1
    toggle_lane one, other, \number
    .endif
    lane    sw, zero, zero, sp, \number
    .endr
    on_stack lw, COPY_BYTES, SAVED
    addi    sp, sp, FRAME_BYTES
    ret
end_routine wattle_keccak_permute

/* No constant has a low half of zero, so that ends them. */
    .section .rodata.wattle_keccak_permute, "a", %progbits
    .balign 4
.Lround_constants:
    .rept 24
    next_round_constant
    .word   CONSTANT_BIT(0, 0) | CONSTANT_BIT(1, 1) | CONSTANT_BIT(2, 3) | CONSTANT_BIT(3, 7) | \
            CONSTANT_BIT(4, 15) | CONSTANT_BIT(5, 31)
    .word   CONSTANT_BIT(6, 31)
    .endr
    .word   0
#endif
