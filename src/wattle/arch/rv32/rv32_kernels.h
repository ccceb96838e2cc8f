/* The kernels of a 32-bit RISC-V with a multiplier and 32 registers, such as the ESP32-C3. */
#ifndef WATTLE_RV32_KERNELS_H
#define WATTLE_RV32_KERNELS_H

#if !defined(WATTLE_PORTABLE) && defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define WATTLE_RV32 1

#define wattle_wipe_KERNEL           WATTLE_ALWAYS
#define wattle_keccak_permute_KERNEL WATTLE_ALWAYS
#define wattle_ascon_permute_KERNEL  WATTLE_ALWAYS

#define wattle_ntt3329_forward_KERNEL WATTLE_ALWAYS
#define wattle_ntt3329_inverse_KERNEL WATTLE_ALWAYS

#define wattle_mlkem_multiply_KERNEL   WATTLE_ALWAYS
#define wattle_mlkem_noise2_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_add_noise_KERNEL  WATTLE_ALWAYS
#define wattle_mlkem_encode_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_compress_KERNEL   WATTLE_ALWAYS
#define wattle_mlkem_decompress_KERNEL WATTLE_ALWAYS

#else
#define WATTLE_RV32 0
#endif

#endif
