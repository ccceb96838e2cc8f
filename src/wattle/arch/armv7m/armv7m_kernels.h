/* The kernels of a Cortex-M3, M4, M7 or M33, beyond those that it borrows from armv6m/.
 *
 * WATTLE_ARMV7M    Thumb-2. No secret enters a long multiply, which the Cortex-M3 ends early.
 * WATTLE_ARMV7EM   the DSP instructions too, and long multiplies of one cycle.
 *
 * A kernel that replaces one of armv6m/ has its name and contract, and each stands under the opposite guard
 * of the other. A kernel that armv6m/ lacks is listed here, and is assembled under WATTLE_UNKNOWN_ARM too.
 * No kernel's body depends on WATTLE_SECRET_INDEXING.
 *
 * These load and store words at any address. Under -mno-unaligned-access armv6m/ does all the work.
 */
#ifndef WATTLE_ARMV7M_KERNELS_H
#define WATTLE_ARMV7M_KERNELS_H

/* Where the assembler is not told the processor, these Arduino cores' macros tell. */
#if WATTLE_UNKNOWN_ARM && (defined(__SAMD51__) || defined(NRF52) || defined(NRF52833_XXAA))
#define WATTLE_ARMV7M  WATTLE_ARMV6M
#define WATTLE_ARMV7EM WATTLE_ARMV6M
#elif WATTLE_CPU_CORTEX_M && __ARM_ARCH_ISA_THUMB == 2 && WATTLE_UNALIGNED_WORDS
#define WATTLE_ARMV7M  WATTLE_ARMV6M
#define WATTLE_ARMV7EM (WATTLE_ARMV6M && !WATTLE_LONG_PRODUCTS_LEAK)
#else
#define WATTLE_ARMV7M  0
#define WATTLE_ARMV7EM 0
#endif

/* The guards of the kernels that armv6m/ lacks. */
#define WATTLE_OFFERS_ARMV7M  (WATTLE_ARMV7M || (WATTLE_ARMV6M && WATTLE_UNKNOWN_ARM))
#define WATTLE_OFFERS_ARMV7EM (WATTLE_ARMV7EM || (WATTLE_ARMV6M && WATTLE_UNKNOWN_ARM))

/* A sponge's state has a form of its own, so whatever reads it is a kernel. */
#if WATTLE_ARMV7M && !WATTLE_SMALL
#define wattle_keccak_absorb_KERNEL            WATTLE_ALWAYS
#define wattle_keccak_absorb_written_KERNEL    WATTLE_ALWAYS
#define wattle_keccak_finish_KERNEL            WATTLE_ALWAYS
#define wattle_keccak_squeeze_KERNEL           WATTLE_ALWAYS
#define wattle_keccak_squeeze_last_KERNEL      WATTLE_ALWAYS
#define wattle_mlkem_multiply_by_sample_KERNEL WATTLE_ALWAYS
#endif

#if WATTLE_ARMV7EM && !WATTLE_SMALL
#define wattle_mlkem_multiply_encoded_KERNEL WATTLE_ALWAYS
#define wattle_mlkem_multiply_poly_KERNEL    WATTLE_ALWAYS
#define wattle_mlkem_multiply_vectors_KERNEL WATTLE_ALWAYS
#define wattle_mlkem_sample_eta2_KERNEL      WATTLE_ALWAYS
#define wattle_mlkem_add_error_KERNEL        WATTLE_ALWAYS
#define wattle_mlkem_add_message_KERNEL      WATTLE_ALWAYS
#define wattle_mlkem_subtract_KERNEL         WATTLE_ALWAYS
#define wattle_mlkem_is_reduced_KERNEL       WATTLE_ALWAYS
#endif

#if WATTLE_ARMV7EM && !WATTLE_SMALL
#define wattle_x25519_scan_KERNEL WATTLE_ALWAYS
#endif

#if WATTLE_ARMV7EM
#define wattle_sntrup_evaluate_KERNEL        WATTLE_ALWAYS /* and the other two of each set */
#define wattle_sntrup_separate_KERNEL        WATTLE_ALWAYS
#define wattle_sntrup_lift_KERNEL            WATTLE_ALWAYS
#define wattle_sntrup_centre_KERNEL          WATTLE_ALWAYS
#define wattle_sntrup_remainder_KERNEL       WATTLE_ALWAYS
#define wattle_sntrup_multiply_words_KERNEL  WATTLE_ALWAYS
#define wattle_sntrup_eliminate_KERNEL       WATTLE_ALWAYS
#define wattle_sntrup_small_pack_KERNEL      WATTLE_ALWAYS
#define wattle_sntrup_check_smalls_KERNEL    WATTLE_ALWAYS
#define wattle_sntrup_force_short_KERNEL     WATTLE_ALWAYS
#define wattle_sntrup_split_KERNEL           WATTLE_ALWAYS
#define wattle_sntrup_join_KERNEL            WATTLE_ALWAYS
#define wattle_sntrup_round_values_KERNEL    WATTLE_ALWAYS
#define wattle_sntrup_triple_modulo_3_KERNEL WATTLE_ALWAYS
#endif

#if WATTLE_ARMV7M
#define wattle_ntru_make_page_KERNEL    WATTLE_ALWAYS
#define wattle_ntru_test_and_set_KERNEL WATTLE_ALWAYS
#define wattle_sntrup_sort_KERNEL       WATTLE_ALWAYS
#endif

#if WATTLE_ARMV7EM
#define wattle_ntru_hankel6_KERNEL     WATTLE_ALWAYS
#define wattle_ntru_sum6_KERNEL        WATTLE_ALWAYS
#define wattle_ntru_difference6_KERNEL WATTLE_ALWAYS
#endif

#endif
