/* For all ARMv7-M kernels, after the macros and conventions of armv6m.inc.
 *
 * Stated cycles are the Cortex-M4 model's. Where __ARM_FP is defined a kernel may also clobber s0-s15, and
 * leaves no secret in them. It keeps s16-s31 and FPSCR.
 */
#if WATTLE_UNKNOWN_ARM
    .arch   armv7e-m
    .object_arch armv4t
#endif

/* Wipe and release `words` words at sp. Clobbers r0-r7. */
.macro wipe_stack_words words
    .irp word, r0, r1, r2, r3, r4, r5, r6, r7
    movs    \word, #0
    .endr
    add     sp, #4 * (\words)
    .rept (\words) / 8
    push    {r0-r7}
    .endr
    .rept (\words) % 8
    push    {r0}
    .endr
    add     sp, #4 * (\words)
.endm
