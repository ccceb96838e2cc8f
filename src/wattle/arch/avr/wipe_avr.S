#include "../kernel.inc"
#if WATTLE_AVR

/* void wattle_wipe(void *data, size_t len)
 *
 * Clobbers   r22, r23, r30, r31.
 * Stack      none.
 * Cycles     about 2.25 a byte.
 */
routine wattle_wipe
    movw    r30, r24
    rjmp    2f
1:  .rept 16
    st      Z+, r1
    .endr
2:  subi    r22, 16
    sbci    r23, 0
    brcc    1b
    andi    r22, 15
    breq    4f
3:  st      Z+, r1
    dec     r22
    brne    3b
4:  ret
end_routine wattle_wipe

#endif
