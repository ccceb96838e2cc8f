/* The kernels of a Cortex-M0 or M0+. Every larger Cortex-M has them too, but for those that armv7m/ replaces.
 * No kernel's body depends on WATTLE_SECRET_INDEXING, which the assembler may see otherwise than C does. */
#ifndef WATTLE_ARMV6M_KERNELS_H
#define WATTLE_ARMV6M_KERNELS_H

#if !defined(WATTLE_PORTABLE) && (WATTLE_CPU_ARMV6M || WATTLE_CPU_CORTEX_M) && !defined(__ARMEB__)
#define WATTLE_ARMV6M 1

#define wattle_wipe_KERNEL            WATTLE_ALWAYS
#define wattle_keccak_permute_KERNEL  WATTLE_ALWAYS
#define wattle_ascon_permute_KERNEL   WATTLE_ALWAYS
#define wattle_chacha20_block_KERNEL  WATTLE_ALWAYS
#define wattle_poly1305_blocks_KERNEL WATTLE_ALWAYS
#define wattle_sha1_compress_KERNEL   WATTLE_ALWAYS
#define wattle_sha256_compress_KERNEL WATTLE_ALWAYS
#define wattle_sha256_expand_KERNEL   WATTLE_ALWAYS
#define wattle_sha512_compress_KERNEL WATTLE_ALWAYS
#define wattle_siphash_KERNEL         WATTLE_ALWAYS
#define wattle_poly1305_finish_KERNEL WATTLE_ALWAYS
#define wattle_sha1_expand_KERNEL     WATTLE_ALWAYS

#define wattle_ntt3329_forward_KERNEL  WATTLE_ALWAYS
#define wattle_ntt3329_inverse_KERNEL  WATTLE_ALWAYS
#define wattle_ntt7681_forward_KERNEL  WATTLE_ALWAYS
#define wattle_ntt7681_inverse_KERNEL  WATTLE_ALWAYS
#define wattle_ntt12289_forward_KERNEL WATTLE_ALWAYS
#define wattle_ntt12289_inverse_KERNEL WATTLE_ALWAYS

#define wattle_mlkem_multiply_KERNEL   WATTLE_ALWAYS
#define wattle_mlkem_noise2_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_noise3_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_encode_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_compress_KERNEL   WATTLE_ALWAYS
#define wattle_mlkem_decompress_KERNEL WATTLE_ALWAYS
#define wattle_mlkem_add_scaled_KERNEL WATTLE_ALWAYS
#define wattle_mlkem_add_noise_KERNEL  WATTLE_ALWAYS

#define wattle_ntru_unpack_KERNEL       WATTLE_ALWAYS
#define wattle_ntru_add_message_KERNEL  WATTLE_ALWAYS
#define wattle_ntru_pack_KERNEL         WATTLE_ALWAYS
#define wattle_ntru_pack_mod4_KERNEL    WATTLE_ALWAYS
#define wattle_ntru_digits_KERNEL       WATTLE_ALWAYS
#define wattle_ntru_take_message_KERNEL WATTLE_ALWAYS
#define wattle_ntru_mismatch_KERNEL     WATTLE_ALWAYS
#define wattle_ntru_take_trits_KERNEL   WATTLE_ALWAYS

#define wattle_rlwe_products_KERNEL WATTLE_ALWAYS

#define wattle_x25519_add_KERNEL        WATTLE_ALWAYS
#define wattle_x25519_subtract_KERNEL   WATTLE_ALWAYS
#define wattle_x25519_multiply_KERNEL   WATTLE_ALWAYS
#define wattle_x25519_square_KERNEL     WATTLE_ALWAYS
#define wattle_x25519_add_scaled_KERNEL WATTLE_ALWAYS
#define wattle_x25519_copy_if_KERNEL    WATTLE_ALWAYS
#define wattle_x25519_divide_KERNEL     WATTLE_ALWAYS
#if !WATTLE_SMALL
#define wattle_x25519_step_KERNEL WATTLE_ALWAYS
#endif

#if WATTLE_SECRET_INDEXING
#define wattle_ntru_indices_offer_KERNEL WATTLE_ALWAYS
#define wattle_ntru_repeat_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_gather_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_scatter_KERNEL       WATTLE_ALWAYS
#define wattle_ntru_advance_KERNEL       WATTLE_ALWAYS

#define wattle_sntrup_tabulate_KERNEL   WATTLE_ALWAYS
#define wattle_sntrup_add_rows_KERNEL   WATTLE_ALWAYS
#define wattle_sntrup_add_rows3_KERNEL  WATTLE_ALWAYS
#define wattle_sntrup_distribute_KERNEL WATTLE_ALWAYS
#define wattle_sntrup_eliminate_KERNEL  WATTLE_ALWAYS

#define wattle_rlwe_cdt_search_KERNEL WATTLE_ALWAYS
#endif

#else
#define WATTLE_ARMV6M 0
#endif

#endif
