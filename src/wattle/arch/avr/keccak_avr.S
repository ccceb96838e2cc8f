/* Keccak-f[1600] in place. Lane (x, y) is number x + 5y; slice z is byte z of all 25 lanes.
 *
 * A round is two passes over the state:
 *
 *   by lane    theta and rho. Rotating by whole bytes costs nothing: the bytes are stored elsewhere.
 *   by slice   pi and chi. A slice fits the registers, so pi is only a choice of register. This pass also
 *              pushes the column parities that the next round's theta needs.
 *
 * AVR has no and-not. Eight lanes are kept complemented, which turns a slice's 25 and-nots into plain ANDs and
 * ORs at the price of 4 COMs (Bertoni et al., "Keccak implementation overview"). A search over all sets of
 * lanes, and all columns to start a row from, found none cheaper. The macros work out where the COMs go.
 */
#include "../kernel.inc"
#if WATTLE_AVR

#define COMPLEMENTED_LANES 21, 20, 16, 14, 9, 6, 5, 0

/* The frame, from Y = SP. */
#define PARITY(x, z) (40 - 5 * (z) - (x))
#define PARITY_BYTES 40
#define ROUND        41 /* offset of the next round constant */

/* Registers of the pass by lane; the first three name eight each. */
#define LANE   2
#define FIRST  10
#define SECOND 18
#define FACTOR r26
#define ZERO   r27

/* Registers of the pass by slice. ROWy + x takes lane (x, y) after pi, and chi leaves its output two further
 * on. Row 4 goes first, and its outputs are the start of the parities. Row 0 shares two registers with row 3,
 * and fills them late. */
#define INPUT(row, x)  ((row) + (x) % 5)
#define OUTPUT(row, x) INPUT(row, (x) + 2)
#define SUM(x)         OUTPUT(ROW4, x)

#define ROW4  0
#define SPARE 5
#define ROW3  7
#define ROW0  10
#define ROW2  15
#define ROW1  20
#define END   r25

/* Bit n of `stored` says that lane n is complemented in memory. Theta spreads that to whole columns. */
    .set stored, 0
    .irp lane, COMPLEMENTED_LANES
    .set stored, stored | (1 << \lane)
    .endr
    .set columns, (stored ^ (stored >> 5) ^ (stored >> 10) ^ (stored >> 15) ^ (stored >> 20)) & 31
    .set columns, (((columns << 1) | (columns >> 4)) ^ ((columns >> 1) | (columns << 4))) & 31
    .set after_theta, stored ^ (columns * 0x108421)

/* Z = state + offset. The assembler keeps track of it in `window`. */
.macro move_window offset
    .if (\offset) != window
    subi    r30, lo8(window - (\offset))
    sbci    r31, hi8(window - (\offset))
    .set window, \offset
    .endif
.endm

/* ---- The pass by lane ---- */

/* Rotate eight registers left by one bit. 9 cycles. */
.macro rotate_left lane
    lsl     \lane
    .irp z, 1, 2, 3, 4, 5, 6, 7
    rol     \lane + \z
    .endr
    adc     \lane, ZERO
.endm

/* And right. 10 cycles. */
.macro rotate_right lane
    bst     \lane, 0
    .irp z, 7, 6, 5, 4, 3, 2, 1, 0
    ror     \lane + \z
    .endr
    bld     \lane + 7, 7
.endm

.macro load_parity lane, x
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     \lane + \z, Y + PARITY(\x, \z)
    .endr
.endm

/* Theta's effect on column x. `effect` holds the parity of column x + 1, and `next` gets that of x - 1. */
.macro theta_effect x, effect, next
    load_parity \next, (\x + 4) % 5
    rotate_left \effect
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    eor     \effect + \z, \next + \z
    .endr
    .set effect, \effect
.endm

.macro load_with_theta register, z
    ldd     \register, Z + at + \z
    eor     \register, effect + \z
.endm

/* Lane `number` = (itself ^ effect) <<< rho. 40 cycles, and up to 29 for the bits. */
.macro theta_rho number, rho
    .if 8 * \number < window
    move_window 8 * \number - 56
    .elseif 8 * \number > window + 56
    move_window 8 * \number
    .endif
    .set at, 8 * \number - window
    .set bytes, (\rho + 2) / 8
    .set bits, \rho - 8 * bytes /* -2 to 5 */

    .if bits >= 4
    /* A product by 2^bits is a byte's share of two neighbours. Those of the even bytes do not overlap. */
    ldi     FACTOR, 1 << bits
    .irp z, 0, 2, 4, 6
    load_with_theta r0, \z
    mul     r0, FACTOR
    movw    LANE + \z, r0
    .endr
    .irp z, 1, 3, 5, 7
    load_with_theta r0, \z
    mul     r0, FACTOR
    or      LANE + \z, r0
    or      LANE + (\z + 1) % 8, r1
    .endr
    .else
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    load_with_theta LANE + \z, \z
    .endr
    .if bits >= 0
    .rept bits
    rotate_left LANE
    .endr
    .else
    .rept -bits
    rotate_right LANE
    .endr
    .endif
    .endif

    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    std     Z + at + (\z + bytes) % 8, LANE + \z
    .endr
.endm

/* ---- The pass by slice: X is at lane 0, Y at lane 1, and Z at lane 9 or 17 ---- */

.macro first_slice
    move_window 0
    movw    r26, r30
    movw    r28, r30
    adiw    r28, 8
    mov     END, r28
    move_window 8 * 9
.endm

/* Repeat from `label` until X has passed through lane 0. */
.macro until_last_slice label
    cpse    r26, END
    rjmp    \label
.endm

.macro load_byte register, lane
    .if \lane == 0
    ld      \register, X
    .elseif \lane <= 8
    ldd     \register, Y + 8 * (\lane - 1)
    .else
    move_window 8 * (1 + (\lane - 1) / 8 * 8)
    ldd     \register, Z + 8 * (\lane) - window
    .endif
.endm

/* Storing lanes 9, 1 and 0 moves their pointers on to the next slice, so stores go from 24 down. */
.macro store_byte lane, register
    .if \lane == 0
    st      X+, \register
    .elseif \lane == 1
    st      Y+, \register
    .elseif \lane <= 8
    std     Y + 8 * (\lane - 1), \register
    .else
    move_window 8 * (1 + (\lane - 1) / 8 * 8)
    .if \lane == 9
    st      Z+, \register
    .else
    std     Z + 8 * (\lane) - window, \register
    .endif
    .endif
.endm

/* The same step without the stores. */
.macro next_slice
    adiw    r26, 1
    adiw    r28, 1
    subi    r30, lo8(window - 8 * 9 - 1)
    sbci    r31, hi8(window - 8 * 9 - 1)
    .set window, 8 * 9
.endm

/* Load each lane where pi sends it: (x, y) goes to (y, 2x + 3y). */
.macro load_with_pi lanes:vararg
    .irp lane, \lanes
    .set y, 0
    .irp row, ROW0, ROW1, ROW2, ROW3, ROW4
    .if y == (2 * \lane + 3 * (\lane / 5)) % 5
    load_byte \row + \lane / 5, \lane
    .endif
    .set y, y + 1
    .endr
    .endr
.endm

/* Whether the input (x, y) of chi is complemented. */
#define FLIPPED(x, y) (after_theta >> (((x) + 3 * (y)) % 5 + 5 * ((x) % 5)) & 1)

/* Whether its output (x, y) is to be. */
#define STORED(x, y) (stored >> ((x) % 5 + 5 * (y)) & 1)

/* Output x = b[x] ^ (~b[x + 1] & b[x + 2]), in place of b[x + 2]. `next` has b[x + 1], complemented if
 * `flipped`, and `own` has b[x]. */
.macro chi_lane x, y, row, own, next, flipped
    .if \flipped == FLIPPED(\x + 2, \y)
    com     OUTPUT(\row, \x)
    .endif
    .if \flipped
    and     OUTPUT(\row, \x), \next
    .else
    or      OUTPUT(\row, \x), \next /* the complement of the and-not */
    .endif
    eor     OUTPUT(\row, \x), \own
    .if (FLIPPED(\x, \y) ^ \flipped) == STORED(\x, \y)
    com     OUTPUT(\row, \x)
    .endif
.endm

/* Output x differs from input x only where input x + 1 is zero, so it can stand in for it in
 * ~b[x] & b[x + 1]. Taking the outputs two apart from column x, only one input then needs a copy. */
.macro chi_row y, row, x
    mov     SPARE, INPUT(\row, \x + 2)
    chi_lane (\x + 0), \y, \row, INPUT(\row, \x + 0), INPUT(\row, \x + 1), (FLIPPED(\x + 1, \y))
    chi_lane (\x + 3), \y, \row, INPUT(\row, \x + 3), INPUT(\row, \x + 4), (FLIPPED(\x + 4, \y))
    chi_lane (\x + 1), \y, \row, INPUT(\row, \x + 1), SPARE, (FLIPPED(\x + 2, \y))
    chi_lane (\x + 4), \y, \row, INPUT(\row, \x + 4), OUTPUT(\row, \x), (STORED(\x, \y))
    chi_lane (\x + 2), \y, \row, SPARE, OUTPUT(\row, \x + 3), (STORED(\x + 3, \y))
    store_row \y, \row
.endm

.macro store_row y, row
    .irp x, 4, 3, 2, 1, 0
    store_byte (\x + 5 * \y), OUTPUT(\row, \x)
    .if \y != 4
    eor     SUM(\x), OUTPUT(\row, \x)
    .endif
    .endr
.endm

.macro push_parities
    .irp x, 0, 1, 2, 3, 4
    push    SUM(\x)
    .endr
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  as named above. Z keeps hold of the state throughout, at the offset `window`.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      59 bytes: 18 saved registers, the round and 40 parities, which are wiped.
 * Cycles     81,161.
 */
routine wattle_keccak_permute
    save_kept
    movw    r30, r24
    rcall   complement_lanes
    push    r1 /* ROUND */

    .set window, 0
    first_slice
1:  .set lane_number, 0
    .rept 25
    .if lane_number < 5
    load_byte SUM(lane_number), lane_number
    .else
    load_byte SPARE, lane_number
    eor     SUM(lane_number), SPARE
    .endif
    .set lane_number, lane_number + 1
    .endr
    push_parities
    next_slice
    until_last_slice 1b
    in      r28, SPL
    in      r29, SPH
    movw    r30, r26
    sbiw    r30, 8

    /* Each column leaves the parity that the next one rotates. They are walked up and down by turns, so
     * that Z moves least. */
.Lround:
    .set window, 0
    clr     ZERO
    load_parity FIRST, 1
    theta_effect 0, FIRST, SECOND
    theta_rho 0, 0
    theta_rho 5, 36
    theta_rho 10, 3
    theta_rho 15, 41
    theta_rho 20, 18
    theta_effect 3, SECOND, FIRST
    theta_rho 23, 56
    theta_rho 18, 21
    theta_rho 13, 25
    theta_rho 8, 55
    theta_rho 3, 28
    theta_effect 1, FIRST, SECOND
    theta_rho 1, 1
    theta_rho 6, 44
    theta_rho 11, 10
    theta_rho 16, 45
    theta_rho 21, 2
    theta_effect 4, SECOND, FIRST
    theta_rho 24, 14
    theta_rho 19, 8
    theta_rho 14, 39
    theta_rho 9, 20
    theta_rho 4, 27
    theta_effect 2, FIRST, SECOND
    theta_rho 2, 62
    theta_rho 7, 6
    theta_rho 12, 43
    theta_rho 17, 15
    theta_rho 22, 61
    adiw    r28, PARITY_BYTES
    set_sp  r28, r29

    /* Every byte is loaded before a row's output replaces it. */
    first_slice
2:  load_with_pi 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 2, 8
    chi_row 4, ROW4, 1
    load_with_pi 4, 5
    chi_row 3, ROW3, 4
    load_with_pi 1, 7
    chi_row 2, ROW2, 2
    load_with_pi 3, 6, 0
    chi_row 1, ROW1, 0
    chi_row 0, ROW0, 0
    push_parities
    until_last_slice 2b

    /* Iota, on lane 0 and on the parity of its column. */
    in      r28, SPL
    in      r29, SPH
    ldd     r24, Y + ROUND
    mov     r30, r24
    clr     r31
    addi16  30, round_constants
    .irp z, 0, 1, 3, 7
    lpm     LANE + \z, Z+
    .endr
    movw    r30, r26
    sbiw    r30, 8
    .irp z, 0, 1, 3, 7
    ldd     r0, Z + \z
    eor     r0, LANE + \z
    std     Z + \z, r0
    ldd     r0, Y + PARITY(0, \z)
    eor     r0, LANE + \z
    std     Y + PARITY(0, \z), r0
    .endr
    subi    r24, -4
    std     Y + ROUND, r24
    cpi     r24, 4 * 24
    breq    3f
    rjmp    .Lround

3:  clr     r1
    adiw    r28, 1
    .rept PARITY_BYTES
    st      Y+, r1
    .endr
    set_sp  r28, r29
    rcall   complement_lanes
    restore_kept
    ret

/* Z = the state, before and after. Lanes 9 and 0 are among them, and move Z and X on. */
complement_lanes:
    .set window, 0
    first_slice
1:  .irp lane, COMPLEMENTED_LANES
    load_byte r0, \lane
    com     r0
    store_byte \lane, r0
    .endr
    adiw    r28, 1
    until_last_slice 1b
    movw    r30, r26
    sbiw    r30, 8
    ret
end_routine wattle_keccak_permute

/* Bytes 0, 1, 3 and 7 of each constant; the others are zero. */
flash_table round_constants
    .byte   0x01, 0x00, 0x00, 0x00,  0x82, 0x80, 0x00, 0x00,  0x8a, 0x80, 0x00, 0x80,  0x00, 0x80, 0x80, 0x80
    .byte   0x8b, 0x80, 0x00, 0x00,  0x01, 0x00, 0x80, 0x00,  0x81, 0x80, 0x80, 0x80,  0x09, 0x80, 0x00, 0x80
    .byte   0x8a, 0x00, 0x00, 0x00,  0x88, 0x00, 0x00, 0x00,  0x09, 0x80, 0x80, 0x00,  0x0a, 0x00, 0x80, 0x00
    .byte   0x8b, 0x80, 0x80, 0x00,  0x8b, 0x00, 0x00, 0x80,  0x89, 0x80, 0x00, 0x80,  0x03, 0x80, 0x00, 0x80
    .byte   0x02, 0x80, 0x00, 0x80,  0x80, 0x00, 0x00, 0x80,  0x0a, 0x80, 0x00, 0x00,  0x0a, 0x00, 0x80, 0x80
    .byte   0x81, 0x80, 0x80, 0x80,  0x80, 0x80, 0x00, 0x80,  0x01, 0x00, 0x80, 0x00,  0x08, 0x80, 0x80, 0x80

#endif
