/* Public header. */
/* Ring-LWE encryption (Liu et al., "Efficient Ring-LWE Encryption on 8-bit AVR Processors").
 *
 * For study only. It is not CCA-secure: whoever can submit ciphertexts and learn how they decrypt recovers
 * the key. And 0.9% (n = 256) or 2.5% (n = 512) of messages decrypt with a wrong bit, without any error.
 *
 * The _vartime sets draw their noise with the paper's Knuth-Yao sampler, whose timing reveals it. They share
 * keys and ciphertexts with the other two, which are constant time. Decryption is constant time in all four.
 */
#ifndef WATTLE_RLWE_H
#define WATTLE_RLWE_H

#include "../core/base.h"

typedef struct wattle_rlwe_set wattle_rlwe_set;

WATTLE_API const wattle_rlwe_set wattle_rlwe256;
WATTLE_API const wattle_rlwe_set wattle_rlwe512;
WATTLE_API const wattle_rlwe_set wattle_rlwe256_vartime;
WATTLE_API const wattle_rlwe_set wattle_rlwe512_vartime;

#if WATTLE_8_BIT
#define WATTLE_RLWE_WORK_(n) (4 * (n) + 179)
#else
#define WATTLE_RLWE_WORK_(n) (4 * (n) + 192)
#endif

#define WATTLE_RLWE256_PUBLIC_KEY_BYTES  832
#define WATTLE_RLWE256_PRIVATE_KEY_BYTES 416
#define WATTLE_RLWE256_CIPHERTEXT_BYTES  832
#define WATTLE_RLWE256_MESSAGE_BYTES     32
#define WATTLE_RLWE256_KEYGEN_WORK       WATTLE_RLWE_WORK_(256)
#define WATTLE_RLWE256_ENCRYPT_WORK      WATTLE_RLWE_WORK_(256)
#define WATTLE_RLWE256_DECRYPT_WORK      640
#define WATTLE_RLWE256_STREAM_WORK       WATTLE_RLWE_WORK_(256)

#define WATTLE_RLWE512_PUBLIC_KEY_BYTES  1792
#define WATTLE_RLWE512_PRIVATE_KEY_BYTES 896
#define WATTLE_RLWE512_CIPHERTEXT_BYTES  1792
#define WATTLE_RLWE512_MESSAGE_BYTES     64
#define WATTLE_RLWE512_KEYGEN_WORK       WATTLE_RLWE_WORK_(512)
#define WATTLE_RLWE512_ENCRYPT_WORK      WATTLE_RLWE_WORK_(512)
#define WATTLE_RLWE512_DECRYPT_WORK      1152
#define WATTLE_RLWE512_STREAM_WORK       WATTLE_RLWE_WORK_(512)

#define WATTLE_RLWE256_VARTIME_PUBLIC_KEY_BYTES  WATTLE_RLWE256_PUBLIC_KEY_BYTES
#define WATTLE_RLWE256_VARTIME_PRIVATE_KEY_BYTES WATTLE_RLWE256_PRIVATE_KEY_BYTES
#define WATTLE_RLWE256_VARTIME_CIPHERTEXT_BYTES  WATTLE_RLWE256_CIPHERTEXT_BYTES
#define WATTLE_RLWE256_VARTIME_MESSAGE_BYTES     WATTLE_RLWE256_MESSAGE_BYTES
#define WATTLE_RLWE256_VARTIME_KEYGEN_WORK       WATTLE_RLWE256_KEYGEN_WORK
#define WATTLE_RLWE256_VARTIME_ENCRYPT_WORK      WATTLE_RLWE256_ENCRYPT_WORK
#define WATTLE_RLWE256_VARTIME_DECRYPT_WORK      WATTLE_RLWE256_DECRYPT_WORK
#define WATTLE_RLWE256_VARTIME_STREAM_WORK       WATTLE_RLWE256_STREAM_WORK

#define WATTLE_RLWE512_VARTIME_PUBLIC_KEY_BYTES  WATTLE_RLWE512_PUBLIC_KEY_BYTES
#define WATTLE_RLWE512_VARTIME_PRIVATE_KEY_BYTES WATTLE_RLWE512_PRIVATE_KEY_BYTES
#define WATTLE_RLWE512_VARTIME_CIPHERTEXT_BYTES  WATTLE_RLWE512_CIPHERTEXT_BYTES
#define WATTLE_RLWE512_VARTIME_MESSAGE_BYTES     WATTLE_RLWE512_MESSAGE_BYTES
#define WATTLE_RLWE512_VARTIME_KEYGEN_WORK       WATTLE_RLWE512_KEYGEN_WORK
#define WATTLE_RLWE512_VARTIME_ENCRYPT_WORK      WATTLE_RLWE512_ENCRYPT_WORK
#define WATTLE_RLWE512_VARTIME_DECRYPT_WORK      WATTLE_RLWE512_DECRYPT_WORK
#define WATTLE_RLWE512_VARTIME_STREAM_WORK       WATTLE_RLWE512_STREAM_WORK

/* The value of one of the set's macros, or 0 if `what` names none. */
WATTLE_API size_t wattle_rlwe_size(const wattle_rlwe_set *set, wattle_size what);

/* Make a key pair from 32 random bytes.
 *
 * work    At least WATTLE_<SET>_KEYGEN_WORK bytes; wiped before return.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE or WATTLE_ERR_RNG.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_rlwe_keygen(const wattle_rlwe_set *set, uint8_t *pk, size_t pk_cap,
                                                    uint8_t *sk, size_t sk_cap, const wattle_rng *rng,
                                                    void *work, size_t work_len);

/* Encrypt exactly WATTLE_<SET>_MESSAGE_BYTES, with 32 random bytes.
 *
 * work    At least WATTLE_<SET>_ENCRYPT_WORK bytes; wiped before return.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_RNG, or WATTLE_ERR_KEY if the key has a coefficient of q or
 * more.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_rlwe_encrypt(const wattle_rlwe_set *set, uint8_t *ct, size_t ct_cap,
                                                     const uint8_t *msg, size_t msg_len, const uint8_t *pk,
                                                     size_t pk_len, const wattle_rng *rng, void *work,
                                                     size_t work_len);

/* The same, with neither the key nor the ciphertext in RAM.
 *
 * ct      Receives WATTLE_<SET>_CIPHERTEXT_BYTES in order, in pieces; some are empty.
 * pk      Is read twice, and must give the same bytes each time.
 * work    At least WATTLE_<SET>_STREAM_WORK bytes; wiped before return.
 *
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_RNG before any byte reaches ct. After
 * WATTLE_ERR_IO, discard what ct has received.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_rlwe_encrypt_stream(const wattle_rlwe_set *set, const wattle_sink *ct,
                                                            const uint8_t *msg, size_t msg_len,
                                                            const wattle_source *pk, const wattle_rng *rng,
                                                            void *work, size_t work_len);

/* Decrypt. Success does not show that the ciphertext is intact, or that it was meant for this key.
 *
 * msg_len Receives WATTLE_<SET>_MESSAGE_BYTES, or 0 after an error.
 * work    At least WATTLE_<SET>_DECRYPT_WORK bytes; wiped before return.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, or for a coefficient of q or more WATTLE_ERR_KEY or WATTLE_ERR_DECRYPT.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_rlwe_decrypt(const wattle_rlwe_set *set, uint8_t *msg, size_t msg_cap,
                                                     size_t *msg_len, const uint8_t *ct, size_t ct_len,
                                                     const uint8_t *sk, size_t sk_len, void *work,
                                                     size_t work_len);

#endif
