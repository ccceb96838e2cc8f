/* The small build's Keccak-f[1600], in place. Slice z is byte z of each lane. A round is two passes:
 *
 *   by slice   pi, chi and iota, then the next round's theta. Theta rotates the parities by a bit, which
 *              each slice leaves in CARRIES for the next. So slice 0 still lacks five bits at the end.
 *   by lane    those bits, and rho.
 *
 * Of the 25 passes by slice, the first does only theta, and the last leaves it out.
 */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "keccak_avr.inc"

#define IOTA    r1  /* this slice's byte of the round constant */
#define CARRIES r4  /* from bit 7 down, for columns 0, 3, 1, 4 and 2. Bit 0 marks the last pass. */
#define ROUND   r24 /* the offset of the next constant. It waits on the stack, as does: */
#define SLICES  r25 /* for each slice to come, bit 7 of IOTA; then a one */

/* Registers of the pass by lane. */
#define LANE     6  /* eight */
#define PRODUCTS 18 /* eight */
#define MISSING  r5 /* the bit that this lane lacks */
#define FACTOR   r27

    .set .Lmissing0, 2
    .set .Lmissing1, 3
    .set .Lmissing2, 14
    .set .Lmissing3, 15
    .set .Lmissing4, 16

/* Theta on column x: `ahead` is the parity of column x + 1, and is used up; `behind` is that of x - 1. */
.macro theta_column x, ahead, behind
    rol     \ahead
    rol     CARRIES
    eor     \ahead, \behind
    add_to_column \x, \ahead
.endm

/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       Keccak-f[1600].
 * Secret     the state. Only its address and the round number steer branches and addresses.
 * Registers  as named above and in keccak_avr.inc. T is set in the first pass.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      21 bytes, none of them secret.
 * Cycles     92,181.
 */
routine wattle_keccak_permute
    enter_kernel
    movw    r30, r24
    .set .Lwindow, 0
    move_window TOP(0)
    set
    clr     ROUND
    ldi     SLICES, 0x80

.Lpass:
    clr     CARRIES
    cpi     ROUND, 2 * 24
    brne    1f
    inc     CARRIES
1:  push    ROUND
.Lslice:
    push    SLICES
    brtc    1f
    load_standard_slice
.Lcomplement:
    complement_lanes
    brtc    2f
    rjmp    .Ltheta
2:  store_byte AFTER(0), 0, 0
    rjmp    .Lstore

1:  .set .Lwindow, TOP(0)
    .irp lane, LANES_DOWN
    load_byte BEFORE(\lane), (8 * \lane)
    .endr
    chi
    eor     AFTER(0), IOTA
    sbrc    CARRIES, 0
    rjmp    .Lcomplement

.Ltheta:
    column_parity r0, 1
    column_parity r1, 4
    column_parity r2, 0
    mov     r3, r0
    lsl     CARRIES
    theta_column 0, r3, r1
    store_byte AFTER(0), 0, 0                   /* which frees a register */
    column_parity r3, 2
    column_parity AFTER(0), 3
    theta_column 3, r1, r3
    theta_column 1, r3, r2
    theta_column 4, r2, AFTER(0)
    theta_column 2, AFTER(0), r0
    shift_left 3, CARRIES

.Lstore:
    .irp lane, LANES_UP
    .if \lane != 0
    store_byte AFTER(\lane), (8 * \lane), TOP(1)
    .endif
    .endr
    clr     IOTA
    pop     SLICES
    lsr     SLICES
    breq    1f
    ror     IOTA
    rjmp    .Lslice

1:  sbrs    CARRIES, 0
    rjmp    1f
    pop     ROUND
    leave_kernel

1:  .set .Lwindow, TOP(8)
    move_window 0
    .irp x, 0, 3, 1, 4, 2
    clr     .Lmissing\x
    shift_left 1, CARRIES, .Lmissing\x
    .endr
    ld      r0, Z                               /* lane 0 does not rotate */
    eor     r0, .Lmissing0
    st      Z, r0
    adiw    r30, 8
    .irp lane, LANES_UP
    .if \lane != 0
    .irp x, 0, 1, 2, 3, 4
    .if \x == \lane % 5
    mov     MISSING, .Lmissing\x
    .endif
    .endr
    ldi     FACTOR, 1 << (.Lrho\lane % 8)
    rcall   .Lrotate_lane + .Lrho\lane / 8 * .Lentry_bytes
    .endif
    .endr

    pop     ROUND
    movw    r26, r30
    mov     r30, ROUND
    clr     r31
    addi16  30, round_constants
    lpm     IOTA, Z+
    lpm     SLICES, Z
    movw    r30, r26
    .set .Lwindow, 200
    move_window TOP(0)
    subi    ROUND, -2
    clt
    rjmp    .Lpass

/* Rotate the lane at Z, and step past it. Entry n rotates by n bytes as it loads, and FACTOR = 2^bits does the
 * rest: a byte's product is its share of two neighbours. */
    .set .Lentry_bytes, 20
.Lrotate_lane:
    .irp bytes, 0, 1, 2, 3, 4, 5, 6, 7
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     LANE + (\z + \bytes) % 8, Z + \z
    .endr
    eor     LANE + \bytes, MISSING
    .if \bytes != 7
    rjmp    1f
    .endif
    .endr
1:  .irp z, 1, 3, 5, 7
    mul     LANE + \z, FACTOR
    movw    PRODUCTS + \z - 1, r0
    .endr
    .irp z, 0, 2, 4, 6
    mul     LANE + \z, FACTOR
    or      r0, PRODUCTS + (\z + 7) % 8
    or      r1, PRODUCTS + \z
    st      Z+, r0
    st      Z+, r1
    .endr
    ret
end_routine wattle_keccak_permute

/* For each round, IOTA and SLICES as slice 0 needs them. */
flash_table round_constants
    .rept 24
    next_round_constant
    .byte   CONSTANT_BIT(0, 0) | CONSTANT_BIT(1, 1) | CONSTANT_BIT(2, 3) | CONSTANT_BIT(3, 7)
    .byte   CONSTANT_BIT(4, 0) | CONSTANT_BIT(5, 2) | CONSTANT_BIT(6, 6) | 0x80
    .endr

#endif
