/* The entry point and the calls of system_calls.c: Linux's under qemu-riscv32, and the simulator's own under
 * qemu-system-xtensa. Both load and clear the program's data. */
.macro system_call name, number
    .balign 4
    .global \name
\name:
#ifdef __riscv
    li      a7, \number
    ecall
#else
    mov     a5, a4
    mov     a4, a3
    mov     a3, a2
    movi    a2, \number
    simcall
#endif
    ret
.endm

    .text
#ifdef __riscv
    system_call lab_read, 63
    system_call lab_write, 64
    system_call lab_exit, 93

    .global _start
_start:
    .option norelax
    la      gp, __global_pointer$
    call    monitor_serve
#else
    system_call lab_read, 3
    system_call lab_write, 4
    system_call lab_exit, 1

    .literal_position
    .balign 4
    .global _start
_start:
    movi    sp, 0x40000000          /* the end of the ESP8266's data RAM */
    call0   monitor_serve
#endif
