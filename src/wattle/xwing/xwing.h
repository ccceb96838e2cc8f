/* Public header. */
/* X-Wing (MLKEM768-X25519), the hybrid key encapsulation: its secret is safe while either ML-KEM-768 or
 * X25519 is unbroken.
 *
 * Time depends on the public key only. Every call wipes the workspace that it used. On AVR any call may also
 * return WATTLE_ERR_FLASH.
 */
#ifndef WATTLE_XWING_H
#define WATTLE_XWING_H

#include "../mlkem/mlkem.h"

typedef struct wattle_xwing_set wattle_xwing_set;

WATTLE_API const wattle_xwing_set wattle_xwing;

/* The same set for prepared keys, which are longer and about twice as fast. Every call but key generation
 * takes it, and gives the ciphertexts and secrets of the plain set. A public key is read faster from an
 * address that is a multiple of 4. */
WATTLE_API const wattle_xwing_set wattle_xwing_prepared;

#define WATTLE_XWING_SEED_BYTES   32
#define WATTLE_XWING_SECRET_BYTES 32

/* Internal: what a call keeps while ML-KEM runs; that with the expanded ML-KEM private key. */
#define WATTLE_XWING_KEPT_WORK_     64
#define WATTLE_XWING_EXPANDED_WORK_ (WATTLE_XWING_KEPT_WORK_ + 96 + WATTLE_MLKEM768_PRIVATE_KEY_BYTES)

#define WATTLE_XWING_PUBLIC_KEY_BYTES  1216
#define WATTLE_XWING_PRIVATE_KEY_BYTES 32
#define WATTLE_XWING_CIPHERTEXT_BYTES  1120
#define WATTLE_XWING_KEYGEN_WORK       (WATTLE_XWING_EXPANDED_WORK_ + WATTLE_MLKEM768_KEYGEN_WORK)
#define WATTLE_XWING_ENCAPS_WORK       (WATTLE_XWING_KEPT_WORK_ + WATTLE_MLKEM768_ENCAPS_WORK)
#define WATTLE_XWING_DECAPS_WORK       (WATTLE_XWING_KEYGEN_WORK + WATTLE_MLKEM768_PUBLIC_KEY_BYTES)
#define WATTLE_XWING_STREAM_WORK       (WATTLE_XWING_KEPT_WORK_ + WATTLE_MLKEM768_STREAM_WORK)

#define WATTLE_XWING_PREPARED_PUBLIC_KEY_BYTES  7088
#define WATTLE_XWING_PREPARED_PRIVATE_KEY_BYTES 5904
#define WATTLE_XWING_PREPARED_CIPHERTEXT_BYTES  1120
#define WATTLE_XWING_PREPARED_KEYGEN_WORK       WATTLE_XWING_KEYGEN_WORK
#define WATTLE_XWING_PREPARED_ENCAPS_WORK       (WATTLE_XWING_KEPT_WORK_ + WATTLE_MLKEM768_PREPARED_ENCAPS_WORK)
#define WATTLE_XWING_PREPARED_DECAPS_WORK       (WATTLE_XWING_KEPT_WORK_ + WATTLE_MLKEM768_PREPARED_DECAPS_WORK)
#define WATTLE_XWING_PREPARED_STREAM_WORK       (WATTLE_XWING_KEPT_WORK_ + WATTLE_MLKEM768_PREPARED_STREAM_WORK)

/* The value of one of the set's macros; 0 if `what` names none. */
WATTLE_API size_t wattle_xwing_size(const wattle_xwing_set *set, wattle_size what);

/* Make a key pair. `sk` receives the seed, which is the private key.
 *
 * Draws those 32 bytes. Needs WATTLE_XWING_KEYGEN_WORK bytes of work.
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_RNG or, for the prepared set, WATTLE_ERR_KEY, with pk and
 * sk untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_keygen(const wattle_xwing_set *set, uint8_t *pk, size_t pk_cap,
                                                     uint8_t *sk, size_t sk_cap, const wattle_rng *rng,
                                                     void *work, size_t work_len);

/* The same for a given seed: this finds a private key's public key. */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_keygen_from_seed(const wattle_xwing_set *set, uint8_t *pk,
                                                               size_t pk_cap, uint8_t *sk, size_t sk_cap,
                                                               const uint8_t seed[32], void *work,
                                                               size_t work_len);

/* Make a fresh shared secret and the ciphertext that carries it.
 *
 * Draws 64 bytes: ML-KEM's message, then the X25519 scalar. Needs WATTLE_<SET>_ENCAPS_WORK bytes of work.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_RNG, or WATTLE_ERR_KEY if pk fails ML-KEM's modulus check or
 * makes X25519 give zero. After an error `ct` is untouched and `secret` is all zero.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_encaps(const wattle_xwing_set *set, uint8_t *ct, size_t ct_cap,
                                                     uint8_t secret[32], const uint8_t *pk, size_t pk_len,
                                                     const wattle_rng *rng, void *work, size_t work_len);

/* The same in little RAM.
 *
 * ct      Receives WATTLE_XWING_CIPHERTEXT_BYTES in order, in pieces of at most 320; most are empty.
 * secret  Receives the shared secret; all zero after any error. It is scratch until the call returns.
 * pk      The peer's key, in RAM, flash or elsewhere. It is read several times, at most 192 bytes at a time
 *         on a microcontroller.
 * work    At least WATTLE_<SET>_STREAM_WORK bytes. More, up to _ENCAPS_WORK, makes it faster.
 *
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_RNG before any byte reaches ct. After
 * WATTLE_ERR_IO, discard what ct has received.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_encaps_stream(const wattle_xwing_set *set,
                                                            const wattle_sink *ct, uint8_t secret[32],
                                                            const wattle_source *pk, const wattle_rng *rng,
                                                            void *work, size_t work_len);

/* Recover the shared secret. A forged ciphertext is no error, and gives an unrelated secret, unless it makes
 * X25519 give zero.
 *
 * Needs WATTLE_<SET>_DECAPS_WORK bytes of work.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_KEY for a prepared key's header, or WATTLE_ERR_DECRYPT for
 * that zero. After an error `secret` is all zero.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_decaps(const wattle_xwing_set *set, uint8_t secret[32],
                                                     const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                                     size_t sk_len, void *work, size_t work_len);

/* Turn a plain key into the prepared key of `set`, which is wattle_xwing_prepared. The bytes are the same on
 * every target. Besides the keys that encapsulation refuses, this refuses one whose X25519 point is not on
 * the curve; key generation never makes such a key.
 *
 * Needs WATTLE_XWING_PREPARED_KEYGEN_WORK bytes of work. Returns WATTLE_OK, or WATTLE_ERR_SIZE or
 * WATTLE_ERR_KEY with `out` untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_prepare_public_key(const wattle_xwing_set *set, uint8_t *out,
                                                                 size_t out_cap, const uint8_t *pk,
                                                                 size_t pk_len, void *work, size_t work_len);
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_prepare_private_key(const wattle_xwing_set *set, uint8_t *out,
                                                                  size_t out_cap, const uint8_t *sk,
                                                                  size_t sk_len, void *work, size_t work_len);

/* As wattle_mlkem_check_prepared_public_key and _private_key. */
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_check_prepared_public_key(const wattle_xwing_set *set,
                                                                        const wattle_source *pk);
WATTLE_API WATTLE_MUST_CHECK int wattle_xwing_check_prepared_private_key(const wattle_xwing_set *set,
                                                                         const wattle_source *sk);

#endif
