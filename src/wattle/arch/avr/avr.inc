/* Macros for all AVR kernels.
 *
 * Arguments arrive in r25:r24, r23:r22 and so on downwards. A kernel may clobber r0, r18-r27, r30, r31 and
 * the flags; it keeps r2-r17, r28 and r29, and returns with r1 zero. Interrupts may stay on. Stated cycles
 * are the ATmega328P's and stated stack excludes the return address.
 */
#undef SPL /* avr/io.h has these by their addresses in RAM, and the pointers by their names */
#undef SPH
#undef SREG
#undef XL
#undef YL
#undef ZL
#define SPL  0x3d
#define SPH  0x3e
#define SREG 0x3f

/* Each routine has its own section, so that the linker can drop it. */
.macro routine name
    .section .text.\name, "ax", @progbits
    .global \name
    .type \name, @function
\name:
.endm

.macro end_routine name
    .size \name, . - \name
.endm

/* A table within reach of LPM: see WATTLE_FLASH. */
.macro flash_table name
    .section .progmem.gcc_wattle.\name, "a", @progbits
\name:
.endm

/* Call a routine in another section. */
.macro far_call name
#ifdef __AVR_HAVE_JMP_CALL__
    call    \name
#else
    rcall   \name
#endif
.endm

.macro far_jump name
#ifdef __AVR_HAVE_JMP_CALL__
    jmp     \name
#else
    rjmp    \name
#endif
.endm

/* save 2, 3, 28 ... restore 2, 3, 28: both take the register numbers in the same order. */
.macro save first, rest:vararg
    push    \first
    .ifnb \rest
    save    \rest
    .endif
.endm

.macro restore first, rest:vararg
    .ifnb \rest
    restore \rest
    .endif
    pop     \first
.endm

/* Every register that a kernel must keep: 18 bytes of stack, 36 cycles each way. */
.macro save_kept
    save    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
.endm

.macro restore_kept
    restore 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
.endm

/* save_kept at a kernel's start, and at its end clr r1, restore_kept and ret. In the small build all kernels
 * share one copy of each, which saves 64 bytes a kernel, costs 10 cycles, and clobbers Z. */
.macro enter_kernel
#if WATTLE_SMALL
    ldi     r30, lo8(gs(.Lentered\@))
    ldi     r31, hi8(gs(.Lentered\@))
    far_jump wattle_enter_kernel
.Lentered\@:
#else
    save_kept
#endif
.endm

.macro leave_kernel
#if WATTLE_SMALL
    far_jump wattle_leave_kernel
#else
    clr     r1
    restore_kept
    ret
#endif
.endm

/* Count down from a loop too long for BRNE. */
.macro repeat_from label, counter
    dec     \counter
    breq    .Ldone\@
    rjmp    \label
.Ldone\@:
.endm

/* Byte i of an addition. Loads, stores and logic between the bytes keep the carry. */
.macro add_byte i, to, from
    .if \i == 0
    add     \to, \from
    .else
    adc     \to, \from
    .endif
.endm

/* Shift the listed registers, given from the one that bits enter. */
.macro shift_left count, first, rest:vararg
    .rept \count
    lsl     \first
    .ifnb \rest
    .irp register, \rest
    rol     \register
    .endr
    .endif
    .endr
.endm

.macro shift_right count, first, rest:vararg
    .rept \count
    lsr     \first
    .ifnb \rest
    .irp register, \rest
    ror     \register
    .endr
    .endif
    .endr
.endm

/* On register pairs, named by their low number. The sums take 2 cycles, a load or a store 4. */
.macro add16 a, b
    add     \a, \b
    adc     \a + 1, \b + 1
.endm

.macro sub16 a, b
    sub     \a, \b
    sbc     \a + 1, \b + 1
.endm

.macro addi16 a, constant /* a is in r16-r31 */
    subi    \a, lo8(-(\constant))
    sbci    \a + 1, hi8(-(\constant))
.endm

.macro load16 a, pointer, offset
    ldd     \a, \pointer + \offset
    ldd     \a + 1, \pointer + \offset + 1
.endm

.macro store16 a, pointer, offset
    std     \pointer + \offset, \a
    std     \pointer + \offset + 1, \a + 1
.endm

/* SP = high:low, safe against interrupts. Clobbers r0. 5 cycles. */
.macro set_sp low, high
#ifdef __AVR_XMEGA__ /* there a write to SPL holds interrupts off until SPH follows */
    out     SPL, \low
    out     SPH, \high
#else
    in      r0, SREG
    cli
    out     SPH, \high
    out     SREG, r0
    out     SPL, \low
#endif
.endm
