/* 32-bit words in four consecutive registers, least significant first, each named by its first register.
 *
 * `turn` rotates a source right by that many bytes, which costs nothing. ZERO names a register that holds
 * zero, since MUL takes r1.
 */
.macro word_copy to, from                       /* 2 cycles */
    movw    \to, \from
    movw    \to + 2, \from + 2
.endm

.macro word_op op, to, from, turn=0             /* 4 cycles; op is eor, and or or */
    .irp i, 0, 1, 2, 3
    \op     \to + \i, \from + ((\i + \turn) & 3)
    .endr
.endm

.macro word_add to, from, turn=0                /* 4 cycles */
    .irp i, 0, 1, 2, 3
    add_byte \i, (\to + \i), (\from + ((\i + \turn) & 3))
    .endr
.endm

/* In memory, byte i lies at offset + (i ^ order). */
    .set LITTLE, 0
    .set BIG, 3

.macro word_load to, base, offset, order=LITTLE /* 8 cycles */
    .irp i, 0, 1, 2, 3
    ldd     \to + \i, \base + \offset + (\i ^ \order)
    .endr
.endm

.macro word_store from, base, offset, order=LITTLE
    .irp i, 0, 1, 2, 3
    std     \base + \offset + (\i ^ \order), \from + \i
    .endr
.endm

.macro word_add_memory to, base, offset, order=LITTLE   /* 12 cycles; clobbers r0 */
    .irp i, 0, 1, 2, 3
    ldd     r0, \base + \offset + (\i ^ \order)
    add_byte \i, (\to + \i), r0
    .endr
.endm

.macro word_rol1 x                              /* 5 cycles */
    lsl     \x
    rol     \x + 1
    rol     \x + 2
    rol     \x + 3
    adc     \x, ZERO
.endm

.macro word_ror x, bits                         /* 1 + 5 bits cycles; clobbers r0 */
    mov     r0, \x
    .rept \bits
    lsr     r0
    ror     \x + 3
    ror     \x + 2
    ror     \x + 1
    ror     \x
    .endr
.endm

/* Reserve `bytes` of stack, with Y at the first. Clobbers r0. */
.macro open_frame bytes
    in      r28, SPL
    in      r29, SPH
    subi    r28, lo8(\bytes)
    sbci    r29, hi8(\bytes)
    set_sp  r28, r29
    adiw    r28, 1
.endm

/* Wipe and release the frame at Y, and clear r1. */
.macro close_frame bytes
    clr     r1
    movw    r24, r28
    ldi     r22, lo8(\bytes)
    ldi     r23, hi8(\bytes)
    far_call wattle_wipe
    subi    r28, lo8(1 - (\bytes))
    sbci    r29, hi8(1 - (\bytes))
    set_sp  r28, r29
.endm
