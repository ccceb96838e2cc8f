/* The kernels of x86-64. dispatch_avx2.c, mlkem_ahead_avx2.c and x25519_avx2.c choose between each and its
 * twin. */
#ifndef WATTLE_AVX2_KERNELS_H
#define WATTLE_AVX2_KERNELS_H

#if !defined(WATTLE_PORTABLE) && WATTLE_KECCAK_WAYS == 4 && !defined(__ILP32__) && defined(__GNUC__)
#define WATTLE_AVX2 1

#define wattle_keccak_permute_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_aead_seal_KERNEL         WATTLE_AT_RUN_TIME
#define wattle_aead_open_or_wipe_KERNEL WATTLE_AT_RUN_TIME
#define wattle_chacha20_xor_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_poly1305_blocks_KERNEL   WATTLE_AT_RUN_TIME
#define wattle_sha1_compress_KERNEL     WATTLE_AT_RUN_TIME
#define wattle_sha1_expand_KERNEL       WATTLE_AT_RUN_TIME
#define wattle_sha256_compress_KERNEL   WATTLE_AT_RUN_TIME
#define wattle_sha256_expand_KERNEL     WATTLE_AT_RUN_TIME
#define wattle_sha512_compress_KERNEL   WATTLE_AT_RUN_TIME

#define wattle_ntt3329_forward_KERNEL WATTLE_AT_RUN_TIME
#define wattle_ntt3329_inverse_KERNEL WATTLE_AT_RUN_TIME

#define wattle_mlkem_multiply_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_mlkem_noise2_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_mlkem_noise3_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_mlkem_encode_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_mlkem_compress_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_mlkem_decompress_KERNEL  WATTLE_AT_RUN_TIME
#define wattle_mlkem_add_scaled_KERNEL  WATTLE_AT_RUN_TIME
#define wattle_mlkem_add_noise_KERNEL   WATTLE_AT_RUN_TIME
#define wattle_mlkem_add_message_KERNEL WATTLE_AT_RUN_TIME
#define wattle_mlkem_subtract_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_mlkem_is_reduced_KERNEL  WATTLE_AT_RUN_TIME

#define wattle_mlkem_hash_ahead_KERNEL         WATTLE_AT_RUN_TIME
#define wattle_mlkem_hash_key_KERNEL           WATTLE_AT_RUN_TIME
#define wattle_mlkem_hash_rejection_KERNEL     WATTLE_AT_RUN_TIME
#define wattle_mlkem_prf_KERNEL                WATTLE_AT_RUN_TIME
#define wattle_mlkem_prf_block_KERNEL          WATTLE_AT_RUN_TIME
#define wattle_mlkem_multiply_by_sample_KERNEL WATTLE_AT_RUN_TIME

#define wattle_ntru_unpack_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_ntru_digits_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_ntru_add_message_KERNEL WATTLE_AT_RUN_TIME
#define wattle_ntru_take_trits_KERNEL  WATTLE_AT_RUN_TIME
#define wattle_ntru_hankel_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_ntru_sum_KERNEL         WATTLE_AT_RUN_TIME
#define wattle_ntru_difference_KERNEL  WATTLE_AT_RUN_TIME
#define wattle_ntru_add_at_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_ntru_mark_KERNEL        WATTLE_AT_RUN_TIME
#define wattle_ntru_close_up_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_ntru_slice_KERNEL       WATTLE_AT_RUN_TIME
#define wattle_ntru_spread_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_ntru_divsteps_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_ntru_carryless_KERNEL   WATTLE_AT_RUN_TIME

#define wattle_sntrup_join_KERNEL            WATTLE_AT_RUN_TIME
#define wattle_sntrup_split_KERNEL           WATTLE_AT_RUN_TIME
#define wattle_sntrup_small_pack_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_sntrup_small_unpack_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_sntrup_round_values_KERNEL    WATTLE_AT_RUN_TIME
#define wattle_sntrup_triple_modulo_3_KERNEL WATTLE_AT_RUN_TIME
#define wattle_sntrup_shuffle_KERNEL         WATTLE_AT_RUN_TIME
#define wattle_sntrup_make_vector_KERNEL     WATTLE_AT_RUN_TIME
#define wattle_sntrup_multiply_vector_KERNEL WATTLE_AT_RUN_TIME
#define wattle_sntrup_eliminate_KERNEL       WATTLE_AT_RUN_TIME
#define wattle_sntrup_invert3_KERNEL         WATTLE_AT_RUN_TIME

#define wattle_x25519_add_KERNEL      WATTLE_AT_RUN_TIME
#define wattle_x25519_subtract_KERNEL WATTLE_AT_RUN_TIME
#define wattle_x25519_multiply_KERNEL WATTLE_AT_RUN_TIME
#define wattle_x25519_square_KERNEL   WATTLE_AT_RUN_TIME
#define wattle_x25519_copy_if_KERNEL  WATTLE_AT_RUN_TIME
#define wattle_x25519_step_KERNEL     WATTLE_AT_RUN_TIME

/* A renamed twin has no prototype. Every other build checks it against its own. */
#ifndef __ASSEMBLER__
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#endif

#else
#define WATTLE_AVX2 0
#endif

#endif
