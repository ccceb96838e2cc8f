/* Public header. */
/* ML-KEM (FIPS 203), the standard key encapsulation. Choose mlkem768 unless you have a reason not to.
 *
 * Time depends on the set and the public key only. Every call wipes the workspace that it used. On AVR any
 * call may also return WATTLE_ERR_FLASH.
 */
#ifndef WATTLE_MLKEM_H
#define WATTLE_MLKEM_H

#include "../core/base.h"

typedef struct wattle_mlkem_set wattle_mlkem_set;

WATTLE_API const wattle_mlkem_set wattle_mlkem512;
WATTLE_API const wattle_mlkem_set wattle_mlkem768;
WATTLE_API const wattle_mlkem_set wattle_mlkem1024;

/* The same sets for prepared keys, which are four times as long and about three times as fast. Every call but
 * key generation takes them, and gives the ciphertexts and secrets of the plain set. */
WATTLE_API const wattle_mlkem_set wattle_mlkem512_prepared;
WATTLE_API const wattle_mlkem_set wattle_mlkem768_prepared;
WATTLE_API const wattle_mlkem_set wattle_mlkem1024_prepared;

#define WATTLE_MLKEM_SEED_BYTES   64
#define WATTLE_MLKEM_SECRET_BYTES 32

/* Internal: an entry of the secret vector; the least workspace; that with a whole second polynomial; and the
 * room for hashing several streams at a time. */
#if WATTLE_SMALL
#define WATTLE_MLKEM_ENTRY_BYTES_ 128
#else
#define WATTLE_MLKEM_ENTRY_BYTES_ 384
#endif
#if WATTLE_8_BIT
#define WATTLE_MLKEM_BASE_WORK_ (800 + WATTLE_MLKEM_ENTRY_BYTES_)
#elif SIZE_MAX <= 0xffffffffUL
#define WATTLE_MLKEM_BASE_WORK_ (824 + WATTLE_MLKEM_ENTRY_BYTES_)
#else
#define WATTLE_MLKEM_BASE_WORK_ (848 + WATTLE_MLKEM_ENTRY_BYTES_)
#endif
#if WATTLE_SMALL
#define WATTLE_MLKEM_WHOLE_WORK_ (WATTLE_MLKEM_BASE_WORK_ + 184)
#else
#define WATTLE_MLKEM_WHOLE_WORK_ WATTLE_MLKEM_BASE_WORK_
#endif
#if WATTLE_KECCAK_WAYS > 1
#define WATTLE_MLKEM_AHEAD_WORK_(k) (504 * (k) * (k) + 384 * (k) + 256)
#else
#define WATTLE_MLKEM_AHEAD_WORK_(k) 0
#endif
#define WATTLE_MLKEM_FAST_WORK_(k)   (WATTLE_MLKEM_AHEAD_WORK_(k) + WATTLE_MLKEM_ENTRY_BYTES_ * ((k)-1))
#define WATTLE_MLKEM_KEYGEN_WORK_(k) (WATTLE_MLKEM_WHOLE_WORK_ + WATTLE_MLKEM_AHEAD_WORK_(k))
#define WATTLE_MLKEM_ENCAPS_WORK_(k) (WATTLE_MLKEM_BASE_WORK_ + WATTLE_MLKEM_FAST_WORK_(k))
#define WATTLE_MLKEM_DECAPS_WORK_(k) (WATTLE_MLKEM_WHOLE_WORK_ + WATTLE_MLKEM_FAST_WORK_(k))

#define WATTLE_MLKEM512_PUBLIC_KEY_BYTES   800
#define WATTLE_MLKEM512_PRIVATE_KEY_BYTES  1632
#define WATTLE_MLKEM512_CIPHERTEXT_BYTES   768
#define WATTLE_MLKEM512_KEYGEN_WORK        WATTLE_MLKEM_KEYGEN_WORK_(2)
#define WATTLE_MLKEM512_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(2)
#define WATTLE_MLKEM512_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(2)
#define WATTLE_MLKEM512_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM512_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

#define WATTLE_MLKEM512_PREPARED_PUBLIC_KEY_BYTES   2344
#define WATTLE_MLKEM512_PREPARED_PRIVATE_KEY_BYTES  3144
#define WATTLE_MLKEM512_PREPARED_CIPHERTEXT_BYTES   768
#define WATTLE_MLKEM512_PREPARED_KEYGEN_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM512_PREPARED_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(2)
#define WATTLE_MLKEM512_PREPARED_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(2)
#define WATTLE_MLKEM512_PREPARED_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM512_PREPARED_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

#define WATTLE_MLKEM768_PUBLIC_KEY_BYTES   1184
#define WATTLE_MLKEM768_PRIVATE_KEY_BYTES  2400
#define WATTLE_MLKEM768_CIPHERTEXT_BYTES   1088
#define WATTLE_MLKEM768_KEYGEN_WORK        WATTLE_MLKEM_KEYGEN_WORK_(3)
#define WATTLE_MLKEM768_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(3)
#define WATTLE_MLKEM768_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(3)
#define WATTLE_MLKEM768_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM768_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

#define WATTLE_MLKEM768_PREPARED_PUBLIC_KEY_BYTES   4648
#define WATTLE_MLKEM768_PREPARED_PRIVATE_KEY_BYTES  5832
#define WATTLE_MLKEM768_PREPARED_CIPHERTEXT_BYTES   1088
#define WATTLE_MLKEM768_PREPARED_KEYGEN_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM768_PREPARED_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(3)
#define WATTLE_MLKEM768_PREPARED_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(3)
#define WATTLE_MLKEM768_PREPARED_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM768_PREPARED_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

#define WATTLE_MLKEM1024_PUBLIC_KEY_BYTES   1568
#define WATTLE_MLKEM1024_PRIVATE_KEY_BYTES  3168
#define WATTLE_MLKEM1024_CIPHERTEXT_BYTES   1568
#define WATTLE_MLKEM1024_KEYGEN_WORK        WATTLE_MLKEM_KEYGEN_WORK_(4)
#define WATTLE_MLKEM1024_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(4)
#define WATTLE_MLKEM1024_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(4)
#define WATTLE_MLKEM1024_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM1024_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

#define WATTLE_MLKEM1024_PREPARED_PUBLIC_KEY_BYTES   7720
#define WATTLE_MLKEM1024_PREPARED_PRIVATE_KEY_BYTES  9288
#define WATTLE_MLKEM1024_PREPARED_CIPHERTEXT_BYTES   1568
#define WATTLE_MLKEM1024_PREPARED_KEYGEN_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM1024_PREPARED_ENCAPS_WORK        WATTLE_MLKEM_ENCAPS_WORK_(4)
#define WATTLE_MLKEM1024_PREPARED_DECAPS_WORK        WATTLE_MLKEM_DECAPS_WORK_(4)
#define WATTLE_MLKEM1024_PREPARED_STREAM_WORK        WATTLE_MLKEM_BASE_WORK_
#define WATTLE_MLKEM1024_PREPARED_DECAPS_STREAM_WORK WATTLE_MLKEM_WHOLE_WORK_

/* The value of one of the set's macros; 0 if `what` names none. */
WATTLE_API size_t wattle_mlkem_size(const wattle_mlkem_set *set, wattle_size what);

/* Make a key pair (ML-KEM.KeyGen). `sk` receives the expanded private key.
 *
 * Draws 64 bytes, the seed of wattle_mlkem_keygen_from_seed. Needs WATTLE_<SET>_KEYGEN_WORK bytes of work.
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_RNG or, for a prepared set, WATTLE_ERR_KEY, with pk and
 * sk untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_keygen(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap,
                                                     uint8_t *sk, size_t sk_cap, const wattle_rng *rng,
                                                     void *work, size_t work_len);

/* Expand a seed, d then z, into its key pair. The seed is the private key in its shortest form, and cannot be
 * recovered from `sk`. Returns WATTLE_OK, WATTLE_ERR_SIZE or, for a prepared set, WATTLE_ERR_KEY. */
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
 * work    At least WATTLE_<SET>_STREAM_WORK bytes. More, up to _ENCAPS_WORK, makes it faster.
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

/* The same in little RAM, holding neither the key nor the ciphertext.
 *
 * ct         It is read three times, at most 352 bytes at a time. It MUST give the same bytes each time: keep
 *            it where its sender cannot reach it. Otherwise the sender chooses what is compared, and can work
 *            out the private key.
 * sk         The expanded private key, in RAM, flash or elsewhere. It is read several times.
 * heartbeat  Receives empty writes all through the call. It, or its `write`, may be NULL.
 * work       At least WATTLE_<SET>_DECAPS_STREAM_WORK bytes. More, up to _DECAPS_WORK, makes it faster.
 *
 * `secret` holds a value that must not be used until the call returns. Returns as wattle_mlkem_decaps, or
 * WATTLE_ERR_IO.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_decaps_stream(const wattle_mlkem_set *set, uint8_t secret[32],
                                                            const wattle_source *ct, const wattle_source *sk,
                                                            const wattle_sink *heartbeat, void *work,
                                                            size_t work_len);

/* Turn a plain key into the prepared key of `set`, which is a prepared set. The bytes are the same on every
 * target. These run FIPS 203's checks of the key, so that the operations need not.
 *
 * Needs WATTLE_<SET>_PREPARED_KEYGEN_WORK bytes of work. Returns WATTLE_OK, or WATTLE_ERR_SIZE or
 * WATTLE_ERR_KEY with `out` untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_prepare_public_key(const wattle_mlkem_set *set, uint8_t *out,
                                                                 size_t out_cap, const uint8_t *pk,
                                                                 size_t pk_len, void *work, size_t work_len);
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_prepare_private_key(const wattle_mlkem_set *set, uint8_t *out,
                                                                  size_t out_cap, const uint8_t *sk,
                                                                  size_t sk_len, void *work, size_t work_len);

/* Verify a prepared key's length, version, set and checksum. The operations check only the first three. This
 * finds damage, not forgery: prepare a key yourself, or take it from whoever you take firmware from.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_IO.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_check_prepared_public_key(const wattle_mlkem_set *set,
                                                                        const wattle_source *pk);
WATTLE_API WATTLE_MUST_CHECK int wattle_mlkem_check_prepared_private_key(const wattle_mlkem_set *set,
                                                                         const wattle_source *sk);

#endif
