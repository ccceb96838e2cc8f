/* Ascon's permutation. The S-box takes a byte of each word at a time, and the linear layer a
 * word. Two words cross from each to the other in registers: words 0 and 1 into the S-box, and 3 and 4 out.
 */
#include "../kernel.inc"
#if WATTLE_AVR

    .set FIRST, 2                               /* eight registers each */
    .set SECOND, 10
    .set COPY, 18                               /* a word rotated left by .Lturn bits; the S-box's scratch */
    .set FACTOR, 26
    .set ZERO, 27
    .set CONSTANT, 28                           /* this round's; they fall by 15, to 0x4b */
    .set END, 29                                /* the low byte of Z after the S-box */

#define EACH_BYTE 0, 1, 2, 3, 4, 5, 6, 7

.macro load_word to, word
    .irp i, EACH_BYTE
    ldd     \to + \i, Z + 8 * \word + \i
    .endr
.endm

.macro store_word from, word
    .irp i, EACH_BYTE
    std     Z + 8 * \word + \i, \from + \i
    .endr
.endm

/* 19 cycles. Word w ends in the register of word w + 2. In the middle is Keccak's chi, in the order of
 * keccak_avr.inc; with two inputs complemented, each and-not is an AND or an OR. */
.macro substitute x0, x1, x2, x3, x4
    com     \x0
    com     \x2
    eor     \x0, \x4
    eor     \x4, \x3
    eor     \x2, \x1
    mov     r0, \x0
    or      \x0, \x4
    eor     \x0, \x3
    and     \x3, \x2
    eor     \x3, \x1
    and     \x1, r0
    eor     \x1, \x4
    and     \x4, \x0
    eor     \x4, \x2
    or      \x2, \x3
    eor     \x2, r0
    eor     \x3, \x2
    eor     \x2, \x1
    eor     \x0, \x4
.endm

/* The S-box on byte i of the words in registers, and on the byte at Z of the others. Steps Z. */
.macro substitute_byte i, adding_constant=0
    .irp word, 2, 3, 4
    ldd     COPY + \word, Z + 8 * \word
    .endr
    .if \adding_constant
    eor     COPY + 2, CONSTANT
    .endif
    substitute (FIRST + \i), (SECOND + \i), (COPY + 2), (COPY + 3), (COPY + 4)
    std     Z + 16, COPY + 4
    std     Z + 8, COPY + 3
    st      Z+, COPY + 2
.endm

/* The small build takes two bytes in a loop, and moves the next two into their registers. */
.macro substitute_all
#if WATTLE_SMALL
    ldd     r0, Z + 16
    eor     r0, CONSTANT
    std     Z + 16, r0
3:  substitute_byte 0
    substitute_byte 1
    .irp x, FIRST, SECOND
    movw    r0, \x
    .irp i, 0, 2, 4
    movw    \x + \i, \x + \i + 2
    .endr
    movw    \x + 6, r0
    .endr
    cpse    r30, END
    rjmp    3b
#else
    .irp i, EACH_BYTE
    substitute_byte \i, (\i == 0)
    .endr
#endif
    sbiw    r30, 8
.endm

/* ---- The linear layer. Rotating by whole bytes is a choice of register. ---- */

.macro copy_word x
    .irp i, 0, 2, 4, 6
    movw    COPY + \i, \x + \i
    .endr
    .set .Lturn, 0
.endm

.macro turn_left_once                           /* 9 cycles */
    shift_left 1, COPY, COPY+1, COPY+2, COPY+3, COPY+4, COPY+5, COPY+6, COPY+7
    adc     COPY, ZERO
.endm

.macro turn_left bits
#if WATTLE_SMALL
    rcall   .Lturn_left_\bits
#else
    .rept \bits
    turn_left_once
    .endr
#endif
    .set .Lturn, .Lturn + \bits
.endm

.macro turn_right                               /* 9 cycles; r0 holds the bits that come round */
    shift_right 1, r0, COPY+7, COPY+6, COPY+5, COPY+4, COPY+3, COPY+2, COPY+1, COPY
    .set .Lturn, .Lturn - 1
.endm

/* Set .Lbytes to what a rotation right by `distance` still needs, beyond the copy's turn and `bits` more. */
.macro bytes_short_of distance, bits=0
    .set .Lbytes, (-\distance - .Lturn - \bits) & 63
    .if .Lbytes % 8
    .error "the copy is turned by the wrong number of bits"
    .endif
    .set .Lbytes, .Lbytes / 8
.endm

/* x ^= its first value rotated right by `distance`. */
.macro add_rotation x, distance
    bytes_short_of \distance
    .irp i, EACH_BYTE
    eor     \x + (\i + .Lbytes) % 8, COPY + \i
    .endr
.endm

/* The same from a copy that is `bits` short: a byte's product by 2^bits is its share of two. 33 cycles. */
.macro add_rotation_by_product x, distance, bits
    bytes_short_of \distance, \bits
    ldi     FACTOR, 1 << \bits
    .irp i, EACH_BYTE
    mul     COPY + \i, FACTOR
    eor     \x + (\i + .Lbytes) % 8, r0
    eor     \x + (\i + .Lbytes + 1) % 8, r1
    .endr
.endm

/* COPY = x rotated left by four bits. 29 cycles. */
.macro copy_turned_by_4 x
    ldi     FACTOR, 16
    .irp i, 0, 2, 4, 6
    mul     \x + \i, FACTOR
    movw    COPY + \i, r0
    .endr
    .irp i, 1, 3, 5, 7
    mul     \x + \i, FACTOR
    or      COPY + \i, r0
    or      COPY + (\i + 1) % 8, r1
    .endr
    .set .Lturn, 4
.endm

.macro copy_turned_right x
    copy_word \x
    mov     r0, COPY
    turn_right
.endm

/* void wattle_ascon_permute(wattle_ascon_state *state, uint8_t rounds)
 *
 * Does       the last `rounds` rounds, from 1 to 12.
 * Secret     the state.
 * Registers  as named above; Z is the state.
 * Stack      18 bytes, none of them secret.
 * Cycles     146 + 595 a round.
 * Small      20 bytes of stack, and 158 + 678 cycles a round.
 */
routine wattle_ascon_permute
    enter_kernel
    movw    r30, r24
    mov     CONSTANT, r22
    swap    CONSTANT
    sub     CONSTANT, r22
    subi    CONSTANT, -0x3c
    clr     ZERO
#if WATTLE_SMALL
    mov     END, r30
    subi    END, -8
#endif
    load_word FIRST, 0
    load_word SECOND, 1

1:  substitute_all

    copy_turned_right FIRST
    add_rotation FIRST, 17
    turn_right
    add_rotation FIRST, 10
    store_word FIRST, 3

    copy_turned_right SECOND
    add_rotation SECOND, 41
    turn_left 2
    add_rotation SECOND, 7
    store_word SECOND, 4

    load_word FIRST, 2
    copy_turned_right FIRST
    add_rotation FIRST, 1
    add_rotation_by_product FIRST, 6, 3
    store_word FIRST, 2

    load_word FIRST, 0
    copy_turned_by_4 FIRST
    add_rotation FIRST, 28
    turn_left 1
    add_rotation FIRST, 19

    load_word SECOND, 1
    copy_word SECOND
    turn_left 1
    add_rotation SECOND, 39
    turn_left 2
    add_rotation SECOND, 61

    subi    CONSTANT, 15
    cpi     CONSTANT, 0x3c
    breq    2f
    rjmp    1b

2:  store_word FIRST, 0
    store_word SECOND, 1
    leave_kernel

#if WATTLE_SMALL
    .irp bits, 2, 1
.Lturn_left_\bits:
    turn_left_once
    .endr
    ret
#endif
end_routine wattle_ascon_permute

#endif
