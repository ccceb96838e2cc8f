/* The kernels of an AVR with MUL. */
#ifndef WATTLE_AVR_KERNELS_H
#define WATTLE_AVR_KERNELS_H

#if !defined(WATTLE_PORTABLE) && defined(__AVR_HAVE_MUL__)
#define WATTLE_AVR 1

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

#if WATTLE_SMALL
#define wattle_keccak_absorb_KERNEL  WATTLE_ALWAYS
#define wattle_keccak_squeeze_KERNEL WATTLE_ALWAYS
#define wattle_node_draw_KERNEL      WATTLE_ALWAYS
#define wattle_node_encode_KERNEL    WATTLE_ALWAYS
#define wattle_node_derive_KERNEL    WATTLE_ALWAYS
#define wattle_node_cipher_KERNEL    WATTLE_ALWAYS
#define wattle_journal_stamp_KERNEL  WATTLE_ALWAYS
#endif

#define wattle_ntt3329_forward_KERNEL  WATTLE_ALWAYS
#define wattle_ntt3329_inverse_KERNEL  WATTLE_ALWAYS
#define wattle_ntt7681_forward_KERNEL  WATTLE_ALWAYS
#define wattle_ntt7681_inverse_KERNEL  WATTLE_ALWAYS
#define wattle_ntt12289_forward_KERNEL WATTLE_ALWAYS
#define wattle_ntt12289_inverse_KERNEL WATTLE_ALWAYS

#define wattle_mlkem_multiply_KERNEL       WATTLE_ALWAYS
#define wattle_mlkem_transform_part_KERNEL WATTLE_ALWAYS
#define wattle_mlkem_noise2_KERNEL         WATTLE_ALWAYS
#define wattle_mlkem_noise3_KERNEL         WATTLE_ALWAYS
#define wattle_mlkem_encode_KERNEL         WATTLE_ALWAYS
#define wattle_mlkem_compress_KERNEL       WATTLE_ALWAYS
#define wattle_mlkem_decompress_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_add_scaled_KERNEL     WATTLE_ALWAYS
#define wattle_mlkem_add_noise_KERNEL      WATTLE_ALWAYS

#define wattle_ntru_unpack_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_pack_KERNEL          WATTLE_ALWAYS
#define wattle_ntru_pack_mod4_KERNEL     WATTLE_ALWAYS
#define wattle_ntru_digits_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_add_message_KERNEL   WATTLE_ALWAYS
#define wattle_ntru_take_message_KERNEL  WATTLE_ALWAYS
#define wattle_ntru_mismatch_KERNEL      WATTLE_ALWAYS
#define wattle_ntru_take_trits_KERNEL    WATTLE_ALWAYS
#define wattle_ntru_indices_offer_KERNEL WATTLE_ALWAYS
#define wattle_ntru_repeat_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_gather_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_scatter_KERNEL       WATTLE_ALWAYS
#define wattle_ntru_advance_KERNEL       WATTLE_ALWAYS
#define wattle_ntru_take_digits_KERNEL   WATTLE_ALWAYS

#define wattle_sntrup_make_patterns_KERNEL WATTLE_ALWAYS
#define wattle_sntrup_tabulate_KERNEL      WATTLE_ALWAYS
#define wattle_sntrup_add_rows_KERNEL      WATTLE_ALWAYS
#define wattle_sntrup_fold_KERNEL          WATTLE_ALWAYS
#define wattle_sntrup_reduce_lane_KERNEL   WATTLE_ALWAYS
#define wattle_sntrup_tabulate3_KERNEL     WATTLE_ALWAYS
#define wattle_sntrup_add_rows3_KERNEL     WATTLE_ALWAYS
#define wattle_sntrup_make_list_KERNEL     WATTLE_ALWAYS
#define wattle_sntrup_distribute_KERNEL    WATTLE_ALWAYS
#define wattle_sntrup_eliminate_KERNEL     WATTLE_ALWAYS
#define wattle_sntrup_join_KERNEL          WATTLE_ALWAYS
#define wattle_sntrup_split_KERNEL         WATTLE_ALWAYS

#define wattle_rlwe_packing_KERNEL     WATTLE_ALWAYS
#define wattle_rlwe_products_KERNEL    WATTLE_ALWAYS
#define wattle_rlwe_encryption_KERNEL  WATTLE_ALWAYS
#define wattle_rlwe_decryption_KERNEL  WATTLE_ALWAYS
#define wattle_rlwe_start_walks_KERNEL WATTLE_ALWAYS
#define wattle_rlwe_decode_KERNEL      WATTLE_ALWAYS
#define wattle_rlwe_cdt_search_KERNEL  WATTLE_ALWAYS

#define wattle_x25519_add_KERNEL        WATTLE_ALWAYS
#define wattle_x25519_subtract_KERNEL   WATTLE_ALWAYS
#define wattle_x25519_multiply_KERNEL   WATTLE_ALWAYS
#define wattle_x25519_square_KERNEL     WATTLE_ALWAYS
#define wattle_x25519_add_scaled_KERNEL WATTLE_ALWAYS
#define wattle_x25519_copy_if_KERNEL    WATTLE_ALWAYS
#define wattle_x25519_reduce_KERNEL     WATTLE_ALWAYS
#define wattle_x25519_divide_KERNEL     WATTLE_ALWAYS
#if !WATTLE_SMALL && WATTLE_SECRET_INDEXING
#define wattle_x25519_step_KERNEL WATTLE_ALWAYS
#endif
#define WATTLE_X25519_STACK (WATTLE_SMALL ? 112 : 168)

/* They take the NTT's twiddle factors in the form that ntt_avr.inc describes. */
#define WATTLE_BYTEWISE_TWIDDLES

#else
#define WATTLE_AVR 0
#endif

#endif
