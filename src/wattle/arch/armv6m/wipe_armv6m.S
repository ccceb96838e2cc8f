#include "../kernel.inc"
#if WATTLE_ARMV6M

/* void wattle_wipe(void *data, size_t len)
 *
 * Stack      8 bytes.
 * Cycles     14 for each aligned 32 bytes, and about 10 for each byte around them.
 */
routine wattle_wipe
    push    {r4, r5}
    movs    r2, #0
    movs    r3, #0
    movs    r4, #0
    movs    r5, #0
1:  lsls    r2, r0, #30             /* single bytes, up to a word boundary */
    beq     4f
    subs    r1, #1
    bcc     9f
    strb    r3, [r0]
    adds    r0, #1
    b       1b
3:  stm     r0!, {r2-r5}
    stm     r0!, {r2-r5}
4:  subs    r1, #32
    bcs     3b
    adds    r1, #32
    b       6f
5:  stm     r0!, {r2}
6:  subs    r1, #4
    bcs     5b
    adds    r1, #4
    b       8f
7:  strb    r2, [r0, r1]
8:  subs    r1, #1
    bcs     7b
9:  pop     {r4, r5}
    bx      lr
end_routine wattle_wipe

#endif
