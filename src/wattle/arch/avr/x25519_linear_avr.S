/* The operations modulo p = 2^255 - 19 that take one pass over an element, or two. */
#include "../kernel.inc"
#if WATTLE_AVR
#include "x25519_avr.inc"

/* How many bytes a turn of a loop takes. */
#if WATTLE_SMALL
    .set UNROLLED, 1
#else
    .set UNROLLED, 8
#endif

#if !WATTLE_SMALL
/* r = a op b, four bytes at a time. r18-r21 are those bytes, r22 and r23 in turn hold what is carried,
 * and r25 is the mask for the top byte. X walks a, Z is b, and Y is r. */
.macro add_or_subtract op
    save    28, 29
    movw    r28, r24
    movw    r30, r22
    ldd     r25, Z + 31
    movw    r26, r22
    movw    r30, r20
    ldd     r24, Z + 31
    plan_fold \op, r25, r24, r22
    clr     r1
    ldi     r24, 2
1:  .rept 2
    four_bytes \op, r22, r23
    four_bytes \op, r23, r22
    .endr
    repeat_from 1b, r24
    eor     r21, r25
    st      -Y, r21
    restore 28, 29
    ret
.endm

.macro four_bytes op, carried, to_carry
    .irp i, 0, 1, 2, 3
    ld      18 + \i, X+
    ld      r0, Z+
    chain   \op, \i, (18 + \i), r0
    .endr
    ldi     \to_carry, 0
    adc     \to_carry, r1
    chain   \op, 0, r18, \carried
    .irp i, 1, 2, 3
    chain   \op, \i, (18 + \i), r1
    .endr
    adc     \to_carry, r1
    .irp i, 0, 1, 2, 3
    st      Y+, 18 + \i
    .endr
.endm

/* void wattle_x25519_add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 * void wattle_x25519_subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
 *
 * Does       r = a + b or a - b, modulo p.
 * Secret     the elements.
 * Stack      2 bytes, none of them secret.
 * Cycles     323 and 324.
 */
routine wattle_x25519_add
    add_or_subtract add
end_routine wattle_x25519_add

routine wattle_x25519_subtract
    add_or_subtract sub
end_routine wattle_x25519_subtract
#endif

/* The element at Z += 19 (2 r20:r19:r18 + its bit 255), and that bit is cleared first. Needs r20 <= 1.
 * From the second entry, it += r21:r20:r19:r18, with r21 repeated upwards. Both keep Z. */
subroutine fold
    ldd     r21, Z + 31
    shift_left 1, r21, r18, r19, r20
    lsr     r21
    std     Z + 31, r21
    ldi     r21, 19
    mul     r20, r21
    mov     r20, r0
    mul     r19, r21
    movw    r22, r0
    mul     r18, r21
    movw    r18, r0
    add     r19, r22
    adc     r20, r23
    clr     r1
    clr     r21
add_small:
    .irp i, 0, 1, 2
    ld      r0, Z
    add_byte \i, r0, (18 + \i)
    st      Z+, r0
    .endr
#if WATTLE_SMALL
    ldi     r22, 29
1:  ld      r0, Z
    adc     r0, r21
    st      Z+, r0
    dec     r22
    brne    1b
#else
    .rept 29
    ld      r0, Z
    adc     r0, r21
    st      Z+, r0
    .endr
#endif
    sbiw    r30, 32
    ret
end_routine fold

/* void wattle_x25519_add_scaled(wattle_fe *r, const wattle_fe *a)
 *
 * Does       r += 121666 a modulo p, where 121666 is 0x01db42.
 * Secret     the elements.
 * Registers  r20:r19:r18 is what is carried, and r23:r22 its next value; r21 is a byte of a, r24 and r25 hold
 *            the constant, and r17 counts. X walks a, and Z walks r.
 * Stack      1 byte, left unwiped.
 * Cycles     861; 1,028 in the small build.
 */
routine wattle_x25519_add_scaled
    push    r17
    movw    r30, r24
    movw    r26, r22
    ldi     r24, 0x42
    ldi     r25, 0xdb
    .irp register, r18, r19, r20
    clr     \register
    .endr
    ldi     r17, 32 / UNROLLED
1:  .rept UNROLLED
    ld      r21, X+
    mul     r21, r25
    movw    r22, r0
    mul     r21, r24
    add     r18, r0
    adc     r22, r1
    adc     r23, r20                            /* 0xda and two carries at most */
    ld      r0, Z
    add     r0, r18
    st      Z+, r0
    adc     r22, r19
    adc     r23, r21
    ldi     r20, 0
    adc     r20, r20
    movw    r18, r22
    .endr
#if WATTLE_SMALL
    dec     r17
    brne    1b
#else
    repeat_from 1b, r17
#endif
    pop     r17
    sbiw    r30, 32
    far_jump fold
end_routine wattle_x25519_add_scaled

/* void wattle_x25519_reduce(wattle_fe *r)
 *
 * Does       r = r modulo p. One fold leaves r < 2p. Then r + 19 has bit 255 just if r >= p, and folding that
 *            bit subtracts p.
 * Secret     r.
 * Stack      2 bytes, none of them secret.
 * Cycles     743; 1,091 in the small build.
 */
routine wattle_x25519_reduce
    movw    r30, r24
    clr     r24
    clr     r25
    rcall   1f
    ldi     r18, 19
    clr     r19
    clr     r20
    far_call add_small
    rcall   1f
    ldi     r18, -19
    .irp register, r19, r20, r21
    ldi     \register, 0xff
    .endr
    far_jump add_small
1:  movw    r18, r24
    clr     r20
    far_jump fold
end_routine wattle_x25519_reduce

/* void wattle_x25519_copy_if(wattle_fe *r, const wattle_fe *a, uint8_t mask)
 *
 * Does       r = a if the mask is 0xff.
 * Secret     the elements and the mask.
 * Stack      none.
 * Cycles     306; 390 in the small build.
 */
routine wattle_x25519_copy_if
    movw    r30, r24
    movw    r26, r22
    ldi     r21, 32 / UNROLLED
1:  .rept UNROLLED
    ld      r18, Z
    ld      r0, X+
    eor     r0, r18
    and     r0, r20
    eor     r0, r18
    st      Z+, r0
    .endr
    dec     r21
    brne    1b
    ret
end_routine wattle_x25519_copy_if

#endif
