/* Keccak-f[1600] in place, with one load and one store of each byte a round.
 *
 * Inside the routine each lane is transposed, so that slice z holds its bits z, z + 8, ... z + 56. Rho then
 * sends a byte whole to another slice, and rotates it within itself. So a round can take one slice after
 * another through pi, chi and iota, and the next round's theta and rho.
 *
 * A slice is stored where it was loaded from, whichever slices its bytes now belong to. So a round that finds
 * slice z at byte z of each 8-byte *place* leaves the places skewed, each by the rho of the lane that it got.
 * The next round gives each place a lane of opposite rho modulo 8, which straightens it again.
 *
 * Theta needs the parities of the slice before. Slice 0 goes first, so it gets those, and its rho, at the end.
 */
#include "../kernel.inc"
#if WATTLE_AVR && !WATTLE_SMALL
#include "keccak_avr.inc"

/* Apply `do` to the byte of slice .Lslice in each place, whose address is .Lat. The triples are a place, the
 * lane that skews it, and the lane that straightens it. */
.macro over_places do, first=0, last=24
    .set .Lfirst, \first
    .set .Llast, \last
    places  \do, 0, 19, 19,  1, 23, 23,  2, 0, 0,  3, 15, 17,  4, 17, 15,  5, 21, 24,  6, 24, 21
    places  \do, 7, 20, 2,  8, 2, 20,  9, 11, 7,  10, 7, 11,  11, 1, 8,  12, 13, 14,  13, 8, 1,  14, 14, 13
    places  \do, 15, 4, 16,  16, 10, 18,  17, 12, 22,  18, 3, 3,  19, 5, 5,  20, 6, 6,  21, 9, 9
    places  \do, 22, 16, 4,  23, 18, 10,  24, 22, 12
.endm

.macro places do, place, skewing, straightening, rest:vararg
    .if \place >= .Lfirst && \place <= .Llast
    .if .Lskewed
    .set .Lat, 8 * \place + ((.Lslice - .Lrho\skewing) & 7)
    \do     \skewing, \straightening
    .else
    .set .Lat, 8 * \place + .Lslice
    \do     \straightening, \skewing
    .endif
    .endif
    .ifnb \rest
    places  \do, \rest
    .endif
.endm

.macro over_places_down do
    .irp place, LANES_DOWN
    over_places \do, \place, \place
    .endr
.endm

/* The parities of the last slice's columns. Those of columns 2 and 3 wait on the stack. */
#define PARITY_2 r0
#define PARITY_3 r1
#define PARITY_4 r2
#define PARITY_0 r3
#define PARITY_1 r4

/* The first two lanes that a slice stores leave their registers to these. */
#define SCRATCH AFTER(19)
#define ZERO    AFTER(23)

/* ---- Rho. MUL needs its factor in r16-r31; bit n of .Lfree says that register n could keep one. ---- */

.macro forget_factors free
    .set .Lfree, \free
    .irp bits, 2, 3, 6, 7
    .set .Lfactor\bits, SCRATCH
    .endr
.endm

.macro multiply_by_power register, bits
    .if .Lfactor\bits == SCRATCH
    .irp n, 16, 17, 18, 19, 20, 22, 23, 24, 26, 27, 28, 29
    .if .Lfactor\bits == SCRATCH && (.Lfree >> \n & 1)
    .set .Lfactor\bits, \n
    .set .Lfree, .Lfree ^ (1 << \n)
    .endif
    .endr
    ldi     .Lfactor\bits, 1 << \bits
    .endif
    mul     \register, .Lfactor\bits
    or      r0, r1
.endm

/* Rotate a lane's byte of this slice, in up to 3 cycles, and store it. */
.macro rho_and_store register, lane
    .set .Lbits, (.Lslice + .Lrho\lane) / 8 % 8
    .set .Lresult, \register
    .if .Lbits == 4 || .Lbits == 5
    swap    \register
    .endif
    .if .Lbits == 1 || .Lbits == 5
    lsl     \register
    adc     \register, ZERO
    .endif
    .irp bits, 2, 3, 6, 7
    .if .Lbits == \bits
    multiply_by_power \register, \bits
    .set .Lresult, 0
    .endif
    .endr
    store_byte .Lresult, .Lat, .Lhighest
.endm

/* ---- What is done at a place, given the lane that is there and the lane that is to be ---- */

.macro load_lane old, new
    load_byte BEFORE(\old), .Lat
.endm

.macro store_lane old, new
    .if .Lslice == 0
    store_byte AFTER(\new), .Lat, .Lhighest
    .else
    rho_and_store AFTER(\new), \new
    .set .Lfree, .Lfree | (1 << AFTER(\new))
    .endif
.endm

/* Lanes 19 and 23 rotate by one bit either way, while no other register is free. */
.macro store_early old, new
    .if .Lslice != 0 && \new == 19
    subi    AFTER(19), 0x80
    cpi     AFTER(19), 0x80                     /* the carry is the old bit 7 */
    rol     AFTER(19)
    .elseif .Lslice != 0
    mov     SCRATCH, AFTER(23)
    shift_right 1, SCRATCH, AFTER(23)
    .endif
    store_byte AFTER(\new), .Lat, .Lhighest
.endm

/* The parities of columns 4, 0, 1, 2 and 3 are in r2-r6. */
.macro finish_lane old, new
    load_byte 7, .Lat
    eor     7, 2 + (\new + 2) % 5
    rho_and_store 7, \new
.endm

/* ---- A round ---- */

/* The shared subroutine leaves theta on columns 2 and 1 to do: those need the stack, and a free register.
 * Slice 0 takes the parities before it as zero. */
.macro do_slice z
    .set .Lslice, \z
    .set .Lhighest, TOP(\z + 1)
    .if \z == 0
    clr     PARITY_4
    clr     PARITY_0
    clr     PARITY_1
    .endif
    .if .Lskewed
    over_places_down load_lane
    rcall   .Lchi_and_theta
    .else
    move_window TOP(\z)
    rcall   .Lload_chi_and_theta
    .set .Lwindow, \z
    .endif

    over_places store_early, 0, 1
    .if \z == 0
    add_to_column 2, PARITY_1
    .else
    pop     SCRATCH
    eor     SCRATCH, PARITY_1
    add_to_column 2, SCRATCH
    pop     SCRATCH
    .endif
    .if \z == 0 || \z == 1 || \z == 3 || \z == 7
    pop     ZERO                                /* iota */
    eor     AFTER(0), ZERO
    eor     PARITY_0, ZERO
    .endif
    .if \z == 0
    add_to_column 1, PARITY_0
    .else
    eor     SCRATCH, PARITY_0
    add_to_column 1, SCRATCH
    clr     ZERO
    .endif
    save    PARITY_2, PARITY_3
    forget_factors 0
    over_places store_lane, 2, 24
.endm

/* Takes the offset of the round's constant in r24, and leaves the next one there. */
.macro round skewed
    .set .Lskewed, \skewed
    push    r24
    movw    r26, r30
    mov     r30, r24
    clr     r31
    addi16  30, round_constants
    .rept 4
    lpm     r0, Z+
    push    r0
    .endr
    movw    r30, r26
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    do_slice \z
    .endr

    restore 5, 6                                /* slice 0 can now be finished */
    .irp parity, 2, 3, 4, 5, 6                  /* from slice 7 to slice 0 is a rotation */
    lsl     \parity
    adc     \parity, ZERO
    .endr
    .set .Lslice, 0
    forget_factors 0x1f0000
    over_places_down finish_lane
    pop     r24
    subi    r24, -4
    clt
.endm

/* Exchange the bits of b under the mask with those of a that lie `distance` higher. `copy` holds a. */
.macro exchange_bits copy, a, b, distance, mask
    shift_right \distance, \copy
    eor     \copy, \b
    andi    \copy, \mask
    eor     \b, \copy
    shift_left \distance, \copy
    eor     \a, \copy
.endm

.macro flip_bits at, bits
    ldd     r0, Z + \at
    ldi     r24, \bits
    eor     r0, r24
    std     Z + \at, r0
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  as named above and in keccak_avr.inc. T is set in the first round, which has no chi, and for the
 *            last chi, which has no theta.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      26 bytes; the parities are wiped.
 * Cycles     69,642.
 */
routine wattle_keccak_permute
    save_kept
    movw    r30, r24
    far_call .Ltranspose_lanes
    .set .Lwindow, 200
    move_window TOP(0)
    clr     r24
    set

.Ltwo_rounds:
    round   0
    rjmp    1f

/* From Z = TOP(z), load a slice that is not skewed. Leaves Z = z. */
.Lload_chi_and_theta:
    .set .Lwindow_kept, .Lwindow
    brtc    .Lload
    .set .Lwindow, TOP(0)
    load_standard_slice
    complement_lanes
    rjmp    .Ltheta
.Lload:
    .set .Lwindow, TOP(0)
    over_places_down load_lane
    move_window 0
.Lchi_and_theta:
    chi
    brts    2f

/* Theta on columns 3, 4 and 0, each new parity in place of the last slice's. */
.Ltheta:
    column_parity PARITY_2, 2
    column_parity PARITY_3, 3
    eor     PARITY_4, PARITY_2
    add_to_column 3, PARITY_4
    column_parity PARITY_4, 4
    eor     PARITY_0, PARITY_3
    add_to_column 4, PARITY_0
    column_parity PARITY_0, 0
    eor     PARITY_1, PARITY_4
    add_to_column 0, PARITY_1
    column_parity PARITY_1, 1
2:  ret
    .set .Lwindow, .Lwindow_kept

1:  round   1
    move_window TOP(0)
    cpi     r24, 4 * 24
    breq    1f
    far_jump .Ltwo_rounds

1:  set                                         /* the last chi, which puts the lanes back in order */
    ldi     r24, 8
    mov     r1, r24
2:  rcall   .Lload
    .set .Lwindow, 0
    complement_lanes
    .irp lane, LANES_UP
    store_byte AFTER(\lane), (8 * \lane), TOP(1)
    .endr
    dec     r1
    brne    2b
    .set .Lwindow, TOP(8)
    move_window 0
    flip_bits 3, 0x01                           /* the last constant, 0x8000000080008008 */
    flip_bits 7, 0x8a
    rcall   .Ltranspose_lanes

    .rept 6                                     /* as deep as the parities went */
    push    r1
    .endr
    .rept 6
    pop     r1
    .endr
    restore_kept
    ret

/* Transpose the 25 lanes from Z as matrices of 8 by 8 bits, leaving Z behind them. */
.Ltranspose_lanes:
    ldi     r26, 25
1:  .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     16 + \z, Z + \z
    .endr
    .irp a, 16, 18                              /* the corners of 4 by 4 bits change places */
    .irp i, 0, 1
    swap    \a + \i
    .endr
    movw    r24, \a
    .irp i, 0, 1
    eor     24 + \i, \a + \i + 4
    andi    24 + \i, 0x0f
    eor     \a + \i + 4, 24 + \i
    eor     \a + \i, 24 + \i
    swap    \a + \i
    .endr
    .endr
    .irp a, 16, 20                              /* then those of 2 by 2 */
    movw    r24, \a
    exchange_bits 24, \a, (\a + 2), 2, 0x33
    exchange_bits 25, (\a + 1), (\a + 3), 2, 0x33
    .endr
    .irp a, 16, 18, 20, 22                      /* then single bits */
    mov     r24, \a
    exchange_bits 24, \a, (\a + 1), 1, 0x55
    .endr
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    st      Z+, 16 + \z
    .endr
    repeat_from 1b, r26
    ret
end_routine wattle_keccak_permute

/* For each round, the bytes of slices 7, 3, 1 and 0. The first has no iota, and the last is in the code. */
flash_table round_constants
    .byte   0, 0, 0, 0
    .rept 23
    next_round_constant
    .byte   CONSTANT_BIT(3, 0) | CONSTANT_BIT(4, 1) | CONSTANT_BIT(5, 3) | CONSTANT_BIT(6, 7)
    .byte   CONSTANT_BIT(2, 0), CONSTANT_BIT(1, 0), CONSTANT_BIT(0, 0)
    .endr

#endif
