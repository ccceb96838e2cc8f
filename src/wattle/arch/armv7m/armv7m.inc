/* For all ARMv7-M kernels, after the macros and conventions of armv6m.inc.
 *
 * Stated cycles are the Cortex-M4 model's. Where __ARM_FP is defined a kernel may also clobber s0-s15, and
 * leaves no secret in them. It keeps s16-s31 and FPSCR.
 */
#if WATTLE_UNKNOWN_ARM
    .arch   armv7e-m
    .object_arch armv4t
#endif
