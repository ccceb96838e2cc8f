/* What both Keccak kernels share. Lane (x, y) is number x + 5y; a slice is one byte of each of the 25 lanes.
 *
 * A slice fits the registers r5-r29, so pi is only a choice of register, and chi and the next round's theta
 * need no memory. That leaves Z as the only pointer, and r0-r4.
 *
 * AVR has no and-not. Eight lanes are kept complemented, which turns a slice's 25 and-nots into plain ANDs and
 * ORs at the price of 4 COMs (Bertoni et al., "Keccak implementation overview"). A search over all sets of
 * lanes, and all columns to start a row from, found none cheaper. The macros work out where the COMs go.
 */
#include "../keccak_constants.inc"

#define COMPLEMENTED_LANES 21, 20, 16, 14, 9, 6, 5, 0

/* Chi takes its input (x, y) from one register, and leaves that output two further on in the row. */
#define INPUT(x, y)  (5 + 5 * (y) + (x) % 5)
#define OUTPUT(x, y) INPUT((x) + 2, y)
#define SPARE        0

/* A lane's register before pi, and after chi. */
#define BEFORE(lane) (5 + PI(lane))
#define AFTER(lane)  OUTPUT(lane, (lane) / 5)

/* Bit n of `stored` says that lane n is complemented after chi. Theta spreads that to whole columns. */
    .set .Lstored, 0
    .irp lane, COMPLEMENTED_LANES
    .set .Lstored, .Lstored | (1 << \lane)
    .endr
    .set .Lcolumns, (.Lstored ^ (.Lstored >> 5) ^ (.Lstored >> 10) ^ (.Lstored >> 15) ^ (.Lstored >> 20)) & 31
    .set .Lcolumns, (((.Lcolumns << 1) | (.Lcolumns >> 4)) ^ ((.Lcolumns >> 1) | (.Lcolumns << 4))) & 31
    .set .Lafter_theta, .Lstored ^ (.Lcolumns * 0x108421)

/* .Lrho0 to .Lrho24. */
    .set .Lrho0, 0
    .set .Llane, 1
    .irp t, LANES_UP
    .irp lane, LANES_UP
    .if \t < 24 && \lane == .Llane
    .set .Lrho\lane, RHO_AT(\t)
    .endif
    .endr
    .set .Llane, PI(.Llane)
    .endr

/* ---- Z points .Lwindow bytes into the state, and the assembler keeps track of that ---- */

.macro move_window offset
    .set .Lstep, (\offset) - .Lwindow
    .if .Lstep < -63 || .Lstep > 63
    addi16  30, .Lstep
    .elseif .Lstep < 0
    sbiw    r30, -.Lstep
    .elseif .Lstep > 0
    adiw    r30, .Lstep
    .endif
    .set .Lwindow, .Lwindow + .Lstep
.endm

/* Loads go down through the state, to `lowest`, and stores go up. Stepping Z in an access makes a window
 * reach nine lanes. From TOP, the next slice's loads can start. */
#define TOP(slice) (129 + (slice))

.macro load_byte register, at, lowest=0
    .if (\at) < .Lwindow - 1 || (\at) > .Lwindow + 63
    .if (\at) - 63 < (\lowest)
    move_window (\lowest)
    .else
    move_window ((\at) - 63)
    .endif
    .endif
    .if (\at) < .Lwindow
    ld      \register, -Z
    .set .Lwindow, .Lwindow - 1
    .else
    ldd     \register, Z + (\at) - .Lwindow
    .endif
.endm

.macro store_byte register, at, highest
    .if (\at) < .Lwindow || (\at) > .Lwindow + 63
    .if (\at) >= (\highest) && (\at) <= (\highest) + 63
    move_window (\highest)
    .else
    move_window (\at)
    .endif
    .endif
    .if (\at) == .Lwindow
    st      Z+, \register
    .set .Lwindow, .Lwindow + 1
    .else
    std     Z + (\at) - .Lwindow, \register
    .endif
.endm

/* Load a slice of the standard's state as if chi had made it. The complements are still to do. */
.macro load_standard_slice
    .irp lane, LANES_DOWN
    load_byte AFTER(\lane), (8 * \lane)
    .endr
.endm

.macro complement_lanes
    .irp lane, COMPLEMENTED_LANES
    com     AFTER(\lane)
    .endr
.endm

/* ---- Chi ---- */

/* Whether the input (x, y) of chi is complemented. */
#define FLIPPED(x, y) (.Lafter_theta >> (((x) + 3 * (y)) % 5 + 5 * ((x) % 5)) & 1)

/* Whether its output (x, y) is to be. */
#define STORED(x, y) (.Lstored >> ((x) % 5 + 5 * (y)) & 1)

/* Output x = b[x] ^ (~b[x + 1] & b[x + 2]), in place of b[x + 2]. `next` has b[x + 1], complemented if
 * `flipped`, and `own` has b[x]. */
.macro chi_lane x, y, own, next, flipped
    .if \flipped == FLIPPED(\x + 2, \y)
    com     OUTPUT(\x, \y)
    .endif
    .if \flipped
    and     OUTPUT(\x, \y), \next
    .else
    or      OUTPUT(\x, \y), \next /* the complement of the and-not */
    .endif
    eor     OUTPUT(\x, \y), \own
    .if (FLIPPED(\x, \y) ^ \flipped) == STORED(\x, \y)
    com     OUTPUT(\x, \y)
    .endif
.endm

/* Output x differs from input x only where input x + 1 is zero, so it can stand in for it in
 * ~b[x] & b[x + 1]. Taking the outputs two apart from column x, only one input then needs a copy. */
.macro chi_row y, x
    mov     SPARE, INPUT(\x + 2, \y)
    chi_lane (\x + 0), \y, INPUT(\x + 0, \y), INPUT(\x + 1, \y), (FLIPPED(\x + 1, \y))
    chi_lane (\x + 3), \y, INPUT(\x + 3, \y), INPUT(\x + 4, \y), (FLIPPED(\x + 4, \y))
    chi_lane (\x + 1), \y, INPUT(\x + 1, \y), SPARE, (FLIPPED(\x + 2, \y))
    chi_lane (\x + 4), \y, INPUT(\x + 4, \y), OUTPUT(\x, \y), (STORED(\x, \y))
    chi_lane (\x + 2), \y, SPARE, OUTPUT(\x + 3, \y), (STORED(\x + 3, \y))
.endm

.macro chi                                      /* 59 cycles */
    chi_row 0, 0
    chi_row 1, 0
    chi_row 2, 2
    chi_row 3, 4
    chi_row 4, 1
.endm

/* ---- Theta, on chi's outputs; 5 cycles each ---- */

.macro column_parity to, x
    mov     \to, OUTPUT(\x, 0)
    .irp y, 1, 2, 3, 4
    eor     \to, OUTPUT(\x, \y)
    .endr
.endm

.macro add_to_column x, effect
    .irp y, 0, 1, 2, 3, 4
    eor     OUTPUT(\x, \y), \effect
    .endr
.endm
