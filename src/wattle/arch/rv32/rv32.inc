/* Macros for all RV32 kernels.
 *
 * Arguments arrive in a0-a7. A kernel may clobber those and t0-t6, keeps s0-s11, and never touches gp or tp,
 * on which interrupt handlers rely. It uses RV32IM alone, and no unaligned access. Costs are in instructions.
 * Secrets enter MUL, MULH and MULHU, whose time must not depend on their factors.
 */

/* Each routine has its own section, so that the linker can drop it. */
.macro routine name
    .section .text.\name, "ax", %progbits
    .balign 2
    .global \name
    .type \name, %function
\name:
.endm

.macro end_routine name
    .size \name, . - \name
.endm

/* Apply `operation`, sw or lw, to each of the registers and the words from sp + `at` on. */
.macro on_stack operation, at, registers:vararg
    .set .Lslot, \at
    .irp register, \registers
    \operation \register, .Lslot(sp)
    .set .Lslot, .Lslot + 4
    .endr
.endm
