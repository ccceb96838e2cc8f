/* The small build's SipHash: the state stays in the frame, and each operation on it is a loop. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "word32_avr.inc"

    .set V0, 0                                  /* the frame */
    .set V1, 8
    .set V2, 16
    .set V3, 24
    .set MESSAGE, 32
    .set FRAME, 40

    .set ROTATED, 2                             /* eight registers */
    .set OUT, 10
    .set DATA, 12
    .set LENGTH, 14                             /* len modulo 256 */
    .set SCRATCH, 15
    .set A, 16                                  /* the subroutines' arguments: two words of the frame, */
    .set B, 17
    .set BITS, 18                               /* and a distance */
    .set COUNT, 19
    .set LEFT, 20                               /* bytes not yet taken */

.macro xor_into b, a
    ldi     A, \a
    ldi     B, \b
    rcall   .Lxor
.endm

.macro mix a, b, bits
    ldi     A, \a
    ldi     B, \b
    ldi     BITS, \bits
    rcall   .Lmix
.endm

/* "somepseudorandomlygeneratedbytes", in little-endian words. */
flash_table wattle_siphash_iv
    .ascii  "uespemos", "modnarod", "arenegyl", "setybdet"

/* void wattle_siphash(uint8_t out[8], const uint8_t *data, size_t len, const uint8_t key[16])
 *
 * Does       SipHash-2-4.
 * Secret     key, data and out. Only len steers branches.
 * Registers  as named above; Y is the frame. T is set once the data has ended.
 * Stack      68 bytes, wiped.
 * Cycles     10,126 + 3,330 for every 8 bytes.
 */
routine wattle_siphash
    enter_kernel
    open_frame FRAME
    movw    OUT, r24
    movw    DATA, r22
    mov     LENGTH, LEFT
    ldi     r30, lo8(wattle_siphash_iv)
    ldi     r31, hi8(wattle_siphash_iv)
    ldi     A, 32
1:  movw    r26, r18                            /* v2 and v3 take the key again */
2:  ld      SCRATCH, X+
    lpm     r0, Z+
    eor     r0, SCRATCH
    st      Y+, r0
    dec     A
    cpi     A, 16
    breq    1b
    cpse    A, r1
    rjmp    2b
    sbiw    r28, 32
    clt

.Lnext_word:
    ldi     B, MESSAGE
    rcall   .Lpoint
    movw    r26, DATA
1:  clr     r0
    brts    3f
    addi16  LEFT, -1
    brcc    2f
    set
    rjmp    3f
2:  ld      r0, X+
3:  st      Z+, r0
    dec     COUNT
    brne    1b
    movw    DATA, r26
    brtc    1f
    st      -Z, LENGTH
1:  xor_into V3, MESSAGE
    rcall   .Ltwo_rounds
    xor_into V0, MESSAGE
    brtc    .Lnext_word

    ldd     r0, Y + V2
    com     r0
    std     Y + V2, r0
    rcall   .Ltwo_rounds
    rcall   .Ltwo_rounds
    movw    r26, OUT
    movw    r30, r28
    ldi     COUNT, 8
1:  ld      r0, Z+
    .irp v, V1, V2, V3
    ldd     SCRATCH, Z + \v - 1
    eor     r0, SCRATCH
    .endr
    st      X+, r0
    dec     COUNT
    brne    1b
    close_frame FRAME
    leave_kernel

.Ltwo_rounds:
    rcall   1f
1:  mix     V0, V1, 13
    ldi     B, V0
    rcall   .Lswap_halves
    mix     V2, V3, 16
    mix     V0, V3, 21
    mix     V2, V1, 17
    ldi     B, V2
.Lswap_halves:
    ldi     BITS, 32

/* B <<<= BITS. */
.Lrotate:
    rcall   .Lpoint
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld      ROTATED + \i, Z+
    .endr
1:  mov     r0, ROTATED + 7
    cpi     BITS, 8
    brlo    2f
    .irp i, 7, 6, 5, 4, 3, 2, 1
    mov     ROTATED + \i, ROTATED + \i - 1
    .endr
    mov     ROTATED, r0
    subi    BITS, 8
    rjmp    1b
2:  dec     BITS
    brmi    3f
    lsl     r0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    rol     ROTATED + \i
    .endr
    rjmp    2b
3:  .irp i, 7, 6, 5, 4, 3, 2, 1, 0
    st      -Z, ROTATED + \i
    .endr
    ret

/* A += B, B = (B <<< BITS) ^ A. */
.Lmix:
    rcall   .Lpoint
1:  ld      r0, Z+
    ld      SCRATCH, X
    adc     SCRATCH, r0
    st      X+, SCRATCH
    dec     COUNT
    brne    1b
    rcall   .Lrotate

/* B ^= A. */
.Lxor:
    rcall   .Lpoint
1:  ld      r0, X+
    ld      SCRATCH, Z
    eor     SCRATCH, r0
    st      Z+, SCRATCH
    dec     COUNT
    brne    1b
    ret

/* X is at word A, Z at word B, COUNT is 8, and the carry is clear. */
.Lpoint:
    movw    r26, r28
    add     r26, A
    adc     r27, r1
    movw    r30, r28
    add     r30, B
    adc     r31, r1
    ldi     COUNT, 8
    ret
end_routine wattle_siphash

#endif
