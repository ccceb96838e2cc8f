/* Ring-LWE's Gaussian samplers: see rlwe_sample.h for what each does and needs. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "../../rlwe/rlwe_offsets.h"

/* Z = the pair `base` plus a byte. */
.macro index base, byte
    movw    r30, \base
    add     r30, \byte
    adc     r31, r1
.endm

/* Add 1 to `count` unless the word 0x7fff:`low` lies below the entry r13:r1:r0. r14 holds 0x7f. */
.macro count_if_reached count, low
    cp      \low, r0
    cpc     \low + 1, r1
    cpc     r14, r13
    sbci    \count, -1
.endm

.macro mask_unless_carry register
    sbc     \register, \register
    com     \register
.endm

/* void wattle_rlwe_cdt_search(int16_t *chunk, const uint8_t *low_halves, const wattle_rlwe_cdt *cdt)
 *
 * The guide names the one entry that a word may or may not reach. Only the high half 0x7fff has more, and how
 * many of those it reaches depends on the low half alone. So each low half first gets a record on the stack:
 * its two bytes, that number, and a byte of padding.
 *
 * Secret     the halves, which steer addresses in flash and on the stack, but no branch.
 * Registers  Y walks the chunk; r21:r20 the entries, r17:r16 the guide; r15:r14 the records, r22 the offset
 *            of the current one; r19:r18 a high half without its sign, which r13 keeps; r25 the magnitude;
 *            r24 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      22 bytes.
 * Cycles     2,877.
 */
routine wattle_rlwe_cdt_search
    save    13, 14, 15, 16, 17, 28, 29
    movw    r28, r24
    movw    r26, r22
    movw    r30, r20
    addi16  30, RLWE_AT_GUIDE + RLWE_CDT_RANGES - 1
    lpm     r24, Z                  /* the guide's entry for 0x7fff; those after it are counted here */
    subi    r24, -1
    shift_left 2, r24
    index   20, r24
    subi    r20, -RLWE_AT_GUIDE
    mov     r15, r20                /* where the entries end */
    ldi     r16, 0x7f
    mov     r14, r16
    .irp register, 18, 19, 20, 21, 22, 23, 24, 25
    ld      \register, X+
    .endr
    clr     r16
    clr     r17
    movw    r26, r16
1:  lpm     r0, Z+
    lpm     r1, Z
    adiw    r30, 2
    lpm     r13, Z+                 /* 0x7f, or 0x80 in an entry that nothing reaches */
    count_if_reached 16, 18
    count_if_reached 17, 20
    count_if_reached 26, 22
    count_if_reached 27, 24
    cpse    r30, r15
    rjmp    1b
    clr     r1
    save    27, 25, 24, 1, 26, 23, 22, 1, 17, 21, 20, 1, 16, 19, 18

    movw    r16, r30
    movw    r20, r30
    addi16  20, -RLWE_AT_GUIDE
    in      r24, SPL
    in      r25, SPH
    adiw    r24, 1
    movw    r14, r24
    clr     r22
    ldi     r24, RLWE_CHUNK
2:  load16  18, Y, 0
    mov     r13, r19
    andi    r19, 0x7f
    cpi     r19, 0x7f               /* the range: the top byte, plus the next if that is 0x7f */
    mask_unless_carry r23
    and     r23, r18
    index   16, r19
    add     r30, r23
    adc     r31, r1
    lpm     r25, Z

    mov     r23, r25
    shift_left 2, r23
    index   20, r23
    movw    r26, r14
    add     r26, r22
    adc     r27, r1
    ld      r23, X+
    lpm     r0, Z+
    cp      r23, r0
    ld      r23, X+
    lpm     r0, Z+
    cpc     r23, r0
    lpm     r0, Z+
    cpc     r18, r0
    lpm     r23, Z
    cpc     r19, r23
    sbci    r25, -1

    cp      r18, r0                 /* after a tie, take the next record */
    cpc     r19, r23
    in      r23, SREG
    andi    r23, 2                  /* the zero flag */
    lsl     r23
    add     r22, r23
    andi    r22, 4 * (RLWE_CDT_LOW_HALVES - 1)

    addi16  18, -0x7fff
    mask_unless_carry r23
    ld      r0, X
    and     r0, r23
    add     r25, r0

    lsl     r13
    sbc     r23, r23
    eor     r25, r23
    sub     r25, r23                /* borrows if the sample is below 0 */
    sbc     r23, r23
    st      Y+, r25
    st      Y+, r23
    dec     r24
    brne    2b

    movw    r30, r14
    .rept 4 * RLWE_CDT_LOW_HALVES - 1
    st      Z+, r1
    .endr
    sbiw    r30, 1
    set_sp  r30, r31
    restore 13, 14, 15, 16, 17, 28, 29
    ret
end_routine wattle_rlwe_cdt_search

/* r20 = the first table's entry for the byte at X+. Leaves the carry clear. */
.macro look_up_byte
    ld      r0, X+
    index   12, r0
    lpm     r20, Z
.endm

/* void wattle_rlwe_start_walks(int16_t *out, wattle_rlwe_coins *coins, const wattle_rlwe_walk *walk,
 *                              uint8_t (*finish)(...))
 *
 * Not constant time. While it runs, coins->left, which follows the block, holds 0xff. No walk that starts so
 * ends in the first table, so the one test for a long walk also finds the end of the block.
 *
 * Registers  Y walks out, X the block; r15:r14 the block's end; r13:r12 the tables; r11:r10 finish;
 *            r16 signs; r17 counts.
 * Clobbers   r0, r18-r27, r30, r31, flags.
 * Stack      49 bytes at most, with the routines that it calls compiled at -O2.
 * Small      51 bytes, with them compiled at -Os.
 * Cycles     17 for a sample that ends in the first table, and 9 more for each byte of signs.
 */
routine wattle_rlwe_start_walks
    save    10, 11, 12, 13, 14, 15, 16, 17, 28, 29
    movw    r28, r24
    addi16  22, RLWE_AT_LEFT
    movw    r14, r22
    movw    r12, r20
    movw    r10, r18
    ldi     r17, RLWE_SAMPLES / 8
    rcall   .Lresume
1:  cp      r26, r14
    brne    2f
    rcall   .Lrefill
2:  ld      r16, X+
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    look_up_byte
    sbrc    r20, 7
    rcall   .Llong_walk
    sbrc    r16, \i
    neg     r20
    sbc     r21, r21
    st      Y+, r20
    st      Y+, r21
    .endr
    repeat_from 1b, r17
    movw    r30, r14
    sub     r14, r26
    st      Z, r14
    restore 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
    ret

/* Turn the entry r20 into a magnitude, and clear the carry. */
.Llong_walk:
    mov     r18, r14
    sub     r18, r26
    brpl    3f
    rcall   .Lrefill
    look_up_byte
    sbrc    r20, 7
    rjmp    .Llong_walk
    ret
3:  movw    r30, r14
    st      Z, r18
    movw    r24, r14
    addi16  24, -RLWE_AT_LEFT
    movw    r22, r12
    movw    r30, r10
#ifdef __AVR_HAVE_EIJMP_EICALL__
    eicall
#else
    icall
#endif
    mov     r20, r24
.Lresume:                           /* X = the first unread byte, by coins->left */
    movw    r30, r14
    movw    r26, r14
    ld      r18, Z
    sub     r26, r18
    sbc     r27, r1                 /* never borrows */
    ldi     r18, 0xff
    st      Z, r18
    ret

.Lrefill:
    movw    r24, r14
    adiw    r24, RLWE_AT_CIPHER - RLWE_AT_LEFT
    movw    r22, r14
    addi16  22, -RLWE_AT_LEFT
    far_call wattle_chacha20_block
    movw    r26, r14
    addi16  26, -RLWE_AT_LEFT
    ret
end_routine wattle_rlwe_start_walks

#endif
