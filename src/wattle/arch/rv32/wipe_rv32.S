#include "../kernel.inc"

#if WATTLE_RV32
/* void wattle_wipe(void *data, size_t len)
 *
 * Does       sets len bytes to zero.
 * Secret     the bytes. The address and the length steer branches.
 * Clobbers   a0-a2.
 * Stack      none.
 * Cost       about 15, and 10 for 32 bytes.
 */
#define at   a0
#define end  a1
#define last a2

/* Clear `size` bytes at a time, `step` to a store, while so many are left. */
.macro clear size, step, store
    sub     last, end, at
    andi    last, last, -\size
    beqz    last, 2f
    add     last, last, at
1:  .set .Lat, 0
    .rept \size / \step
    \store  zero, .Lat(at)
    .set .Lat, .Lat + \step
    .endr
    addi    at, at, \size
    bne     at, last, 1b
2:
.endm

routine wattle_wipe
    add     end, at, end
.Lto_a_word:
    andi    last, at, 3
    beqz    last, .Lwords
    beq     at, end, .Ldone
    sb      zero, (at)
    addi    at, at, 1
    j       .Lto_a_word
.Lwords:
    clear   32, 4, sw
    clear   4, 4, sw
    clear   1, 1, sb
.Ldone:
    ret
end_routine wattle_wipe
#endif
