/* ML-KEM (FIPS 203), the standard key encapsulation. Choose mlkem768 unless you have a reason not to.
 *
 * Time depends on the set and the public key only. Every call wipes the workspace that it used.
 */
#ifndef WATTLE_MLKEM_H
#define WATTLE_MLKEM_H

#include "../core/base.h"

typedef struct wattle_mlkem_set wattle_mlkem_set;

WATTLE_API const wattle_mlkem_set wattle_mlkem512;
WATTLE_API const wattle_mlkem_set wattle_mlkem768;
WATTLE_API const wattle_mlkem_set wattle_mlkem1024;

#define WATTLE_MLKEM_SEED_BYTES   64
#define WATTLE_MLKEM_SECRET_BYTES 32

/* Internal: the least workspace, and on x86-64 the room for hashing four streams at a time. */
#if WATTLE_8_BIT
#define WATTLE_MLKEM_BASE_WORK_ 1178
#else
#define WATTLE_MLKEM_BASE_WORK_ 1216
#endif
#if WATTLE_KECCAK_WAYS > 1
#define WATTLE_MLKEM_BATCH_WORK_(k) (504 * (k) * (k) + 768 * (k) + 224)
#else
#define WATTLE_MLKEM_BATCH_WORK_(k) 0
#endif
#define WATTLE_MLKEM_KEYGEN_WORK_(k) (WATTLE_MLKEM_BASE_WORK_ + WATTLE_MLKEM_BATCH_WORK_(k))
#define WATTLE_MLKEM_ENCAPS_WORK_(k) (WATTLE_MLKEM_KEYGEN_WORK_(k) + 384 * ((k)-1))

#define WATTLE_MLKEM512_PUBLIC_KEY_BYTES  800
#define WATTLE_MLKEM512_PRIVATE_KEY_BYTES 1632
#define WATTLE_MLKEM512_CIPHERTEXT_BYTES  768
#define WATTLE_MLKEM512_KEYGEN_WORK       WATTLE_MLKEM_KEYGEN_WORK_(2)
#define WATTLE_MLKEM512_ENCAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(2)
#define WATTLE_MLKEM512_DECAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(2)
#define WATTLE_MLKEM512_STREAM_WORK       WATTLE_MLKEM_BASE_WORK_

#define WATTLE_MLKEM768_PUBLIC_KEY_BYTES  1184
#define WATTLE_MLKEM768_PRIVATE_KEY_BYTES 2400
#define WATTLE_MLKEM768_CIPHERTEXT_BYTES  1088
#define WATTLE_MLKEM768_KEYGEN_WORK       WATTLE_MLKEM_KEYGEN_WORK_(3)
#define WATTLE_MLKEM768_ENCAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(3)
#define WATTLE_MLKEM768_DECAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(3)
#define WATTLE_MLKEM768_STREAM_WORK       WATTLE_MLKEM_BASE_WORK_

#define WATTLE_MLKEM1024_PUBLIC_KEY_BYTES  1568
#define WATTLE_MLKEM1024_PRIVATE_KEY_BYTES 3168
#define WATTLE_MLKEM1024_CIPHERTEXT_BYTES  1568
#define WATTLE_MLKEM1024_KEYGEN_WORK       WATTLE_MLKEM_KEYGEN_WORK_(4)
#define WATTLE_MLKEM1024_ENCAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(4)
#define WATTLE_MLKEM1024_DECAPS_WORK       WATTLE_MLKEM_ENCAPS_WORK_(4)
#define WATTLE_MLKEM1024_STREAM_WORK       WATTLE_MLKEM_BASE_WORK_

/* The value of one of the set's macros; 0 if `what` names none. */
WATTLE_API size_t wattle_mlkem_size(const wattle_mlkem_set *set, wattle_size what);

/* Make a key pair (ML-KEM.KeyGen). `sk` receives the expanded private key.
 *
 * Draws 64 bytes, the seed of wattle_mlkem_keygen_from_seed. Needs WATTLE_<SET>_KEYGEN_WORK bytes of work.
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE or WATTLE_ERR_RNG with pk and sk untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_keygen(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap,
                                                     uint8_t *sk, size_t sk_cap, const wattle_rng *rng,
                                                     void *work, size_t work_len);

/* Expand a seed, d then z, into its key pair. The seed is the private key in its shortest form, and cannot be
 * recovered from `sk`. Returns WATTLE_OK or WATTLE_ERR_SIZE. */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_keygen_from_seed(const wattle_mlkem_set *set, uint8_t *pk,
                                                               size_t pk_cap, uint8_t *sk, size_t sk_cap,
                                                               const uint8_t seed[64], void *work,
                                                               size_t work_len);

/* Make a fresh shared secret and the ciphertext that carries it (ML-KEM.Encaps).
 *
 * Draws 32 bytes. Needs WATTLE_<SET>_ENCAPS_WORK bytes of work.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_RNG, or WATTLE_ERR_KEY if pk fails the modulus check. After
 * an error `ct` is untouched and `secret` is all zero.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_encaps(const wattle_mlkem_set *set, uint8_t *ct, size_t ct_cap,
                                                     uint8_t secret[32], const uint8_t *pk, size_t pk_len,
                                                     const wattle_rng *rng, void *work, size_t work_len);

/* The same in little RAM.
 *
 * ct      Receives WATTLE_<SET>_CIPHERTEXT_BYTES in order, in pieces of at most 352; most are empty.
 * secret  Receives the shared secret; all zero after any error.
 * pk      The peer's key, in RAM, flash or elsewhere. It is read several times, at most 192 bytes at a time
 *         on a microcontroller.
 * work    At least WATTLE_<SET>_STREAM_WORK bytes. Every further 384, up to _ENCAPS_WORK, make it faster.
 *
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_RNG before any byte reaches ct. After
 * WATTLE_ERR_IO, discard what ct has received.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_encaps_stream(const wattle_mlkem_set *set,
                                                            const wattle_sink *ct, uint8_t secret[32],
                                                            const wattle_source *pk, const wattle_rng *rng,
                                                            void *work, size_t work_len);

/* Recover the shared secret (ML-KEM.Decaps). A forged ciphertext is no error: it gives an unrelated secret.
 *
 * `sk` is the expanded private key. Needs WATTLE_<SET>_DECAPS_WORK bytes of work.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, or WATTLE_ERR_KEY if sk fails the hash check. After an error `secret`
 * is all zero.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_decaps(const wattle_mlkem_set *set, uint8_t secret[32],
                                                     const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                                     size_t sk_len, void *work, size_t work_len);

#endif
