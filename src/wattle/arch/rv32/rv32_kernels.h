/* The kernels of a 32-bit RISC-V with a multiplier and 32 registers, such as the ESP32-C3. */
#ifndef WATTLE_RV32_KERNELS_H
#define WATTLE_RV32_KERNELS_H

#if !defined(WATTLE_PORTABLE) && defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define WATTLE_RV32 1

#define wattle_wipe_KERNEL WATTLE_ALWAYS

#else
#define WATTLE_RV32 0
#endif

#endif
