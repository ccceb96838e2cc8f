/* Macros for the kernels of the hashes, the ciphers and Poly1305. */

/* One output of the chi of Keccak and Ascon, in place of an input. */
.macro chi after_next, next, own
    bics    \after_next, \next
    eors    \after_next, \own
.endm

/* Chi on a row. Outputs 0 to 4 end in x2, x3, x4, x0 and `spare`, and x1 is free. 11 cycles.
 *
 * Output x differs from input x only where input x + 1 is zero, so it can stand in for it in
 * ~b[x] & b[x + 1]. Taking the outputs two apart, each then replaces an input, and only one needs a copy. */
.macro chi_row x0, x1, x2, x3, x4, spare
    movs    \spare, \x1
    chi     \spare, \x0, \x4
    chi     \x4, \x3, \x2
    chi     \x2, \x1, \x0
    chi     \x0, \spare, \x3
    chi     \x3, \x4, \x1
.endm

/* Store four big-endian words from r1 at r0, advancing both. Clobbers r4-r7. 14 cycles. */
.macro load_big_endian_4
    ldm     r1!, {r4-r7}
    rev     r4, r4
    rev     r5, r5
    rev     r6, r6
    rev     r7, r7
    stm     r0!, {r4-r7}
.endm

/* Step the counter of an `expand`, and repeat from `label` until it reaches its end. Both are in the frame. */
.macro next_counter counter_at, end_at, label
    ldr     r2, [sp, #\counter_at]
    ldr     r3, [sp, #\end_at]
    adds    r2, #1
    str     r2, [sp, #\counter_at]
    cmp     r2, r3
    bne     \label
.endm

/* Wipe and release `words` words at sp, then return as restore_all_and_return does. */
.macro wipe_frame_and_return words
    mov     r0, sp
    .irp register, r1, r2, r3, r4, r5, r6, r7
    movs    \register, #0
    .endr
    .rept (\words) / 7
    stm     r0!, {r1-r7}
    .endr
    .rept (\words) % 7
    stm     r0!, {r1}
    .endr
    mov     sp, r0
    restore_all_and_return
.endm

/* to = the little-endian word at base + offset, at any alignment. 14 cycles. */
.macro load_unaligned to, temp, base, offset
    ldrb    \to, [\base, #\offset]
    .irp i, 1, 2, 3
    ldrb    \temp, [\base, #\offset + \i]
    lsls    \temp, #8 * \i
    orrs    \to, \temp
    .endr
.endm
