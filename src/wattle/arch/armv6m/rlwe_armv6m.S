/* Ring-LWE's products and its constant-time sampler: see rlwe_chunk.h and rlwe_sample.h for what each does and
 * needs. The compiler does well enough with the other kernels.
 *
 * All data is secret. Only counters and pointers steer branches; the search reads RAM at secret addresses.
 */
#include "../kernel.inc"
#if WATTLE_ARMV6M
#include "../../rlwe/rlwe_offsets.h"
#include "ntt_armv6m.inc"

/* void wattle_rlwe<q>_multiply_add[_scaled](int16_t *c, const int16_t *a, const int16_t *b)
 *
 * Registers  r3 the offset into all three, downwards; r4 the sum; r5 scratch; r6 q; r7 the inverse of q
 *            modulo 2^16; r12 the fraction 2^16 / q, if the result is exact.
 * Clobbers   r3, r12, flags.
 * Stack      20 bytes.
 * Cycles     788, or 593 if scaled.
 */
.macro multiply_add name, q, exact
routine \name
    push    {r4-r7, lr}
    ldr     r6, =\q
    movs    r7, #2
    subs    r7, r6
    .if \exact
    ldr     r3, =FRACTION(65536 % \q, \q)
    mov     r12, r3
    .endif
    movs    r3, #2 * RLWE_CHUNK
1:  .rept 4
    subs    r3, #2
    ldrsh   r4, [r1, r3]
    ldrsh   r5, [r2, r3]
    muls    r4, r5
    ldrsh   r5, [r0, r3]
    adds    r5, r4
    movs    r4, r7                  /* Montgomery's step */
    muls    r4, r5
    sxth    r4, r4
    muls    r4, r6
    subs    r4, r5, r4
    asrs    r4, #16
    .if \exact
    mov     r5, r12
    multiply r4, r5, r6
    .endif
    strh    r4, [r0, r3]
    .endr
    cmp     r3, #0
    bne     1b
    pop     {r4-r7, pc}
end_routine \name
.endm

    .irp q, 7681, 12289
    multiply_add wattle_rlwe\q\()_multiply_add, \q, 1
    multiply_add wattle_rlwe\q\()_multiply_add_scaled, \q, 0
    .endr

/* The frame: the table between two entries that tie with nothing. */
#define FRAME_BYTES (4 * (RLWE_CDT_ENTRIES + 2))

/* Set the register's top bit if the entry at r4 + offset has the word's high half. */
.macro find_tie register, offset
    ldr     \register, [r4, #\offset]
    eors    \register, r3
    lsrs    \register, #16
    subs    \register, #1
.endm

/* void wattle_rlwe_cdt_search(int16_t *chunk, const uint8_t *low_halves, const wattle_rlwe_cdt *cdt)
 *
 * A binary search, in a copy of the table: flash may have a cache.
 *
 * Needs      low_halves at an even address.
 * Registers  r0 walks the chunk to r12; r2 twice the number of ties, modulo 8; r3 a word without its sign,
 *            which r5 has as a mask; r4 the last entry that it is known to reach; r6, r7 scratch.
 * Clobbers   r0-r3, r12, flags.
 * Stack      152 bytes.
 * Cycles     2,438.
 */
#if WATTLE_SECRET_INDEXING
routine wattle_rlwe_cdt_search
    push    {r4-r7, lr}
    sub     sp, #FRAME_BYTES
    movs    r4, #0
    mvns    r4, r4
    str     r4, [sp, #FRAME_BYTES - 4]
    mov     r3, sp
    ldm     r2!, {r5-r7}
    stm     r3!, {r4-r7}
    .rept 7
    ldm     r2!, {r4-r7}
    stm     r3!, {r4-r7}
    .endr
    movs    r2, #2 * RLWE_CHUNK
    adds    r2, r0
    mov     r12, r2
    movs    r2, #0

1:  ldrh    r3, [r0]
    lsls    r5, r3, #16
    asrs    r5, #31
    lsls    r3, #17
    lsrs    r3, #1
    ldrh    r6, [r1, r2]
    orrs    r3, r6
    mov     r4, sp
    .irp log_step, 4, 3, 2, 1, 0
    ldr     r6, [r4, #4 << \log_step]
    cmp     r3, r6
    movs    r6, #0
    adcs    r6, r6
    lsls    r6, #2 + \log_step
    adds    r4, r6
    .endr

    find_tie r6, 0
    find_tie r7, 4
    orrs    r6, r7
    lsrs    r6, #31
    lsls    r6, #1
    adds    r2, r6
    movs    r6, #6
    ands    r2, r6

    mov     r6, sp
    subs    r4, r6
    lsrs    r4, #2
    eors    r4, r5
    subs    r4, r5
    strh    r4, [r0]
    adds    r0, #2
    cmp     r0, r12
    bne     1b
    add     sp, #FRAME_BYTES
    pop     {r4-r7, pc}
end_routine wattle_rlwe_cdt_search
#endif

#endif
