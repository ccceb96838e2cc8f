/* Public header. */
/* NTRUEncrypt SVES as EESS #1 v3.1 has it, byte-compatible with Security Innovation's reference.
 *
 * `set` is the address of a constant in ntru_sets.h, which also has the sizes. `work` is wiped before
 * return. Timing depends on the set, on public lengths and alignments, and on the number of retries only.
 */
#ifndef WATTLE_NTRU_H
#define WATTLE_NTRU_H

#include "ntru_sets.h"

/* The value of a WATTLE_<SET>_* macro, at run time. */
WATTLE_API size_t wattle_ntru_size(const wattle_ntru_set *set, wattle_size what);

/* Make a key pair. The private key contains the public one.
 *
 * rng     Gives the seed of F, again if that has no inverse, and then the seed of g.
 * work    At least WATTLE_<SET>_KEYGEN_WORK bytes.
 *
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE or WATTLE_ERR_RNG with pk and sk untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_ntru_keygen(const wattle_ntru_set *set, uint8_t *pk, size_t pk_cap,
                                                    uint8_t *sk, size_t sk_cap, const wattle_rng *rng,
                                                    void *work, size_t work_len);

/* Encrypt 0 to WATTLE_<SET>_MESSAGE_BYTES bytes.
 *
 * ct      Receives WATTLE_<SET>_CIPHERTEXT_BYTES.
 * rng     Gives one salt for each try. If 64 tries in a row fail, it is taken to be stuck.
 * work    At least WATTLE_<SET>_ENCRYPT_WORK bytes.
 *
 * Returns WATTLE_OK, or WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_RNG with ct untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_ntru_encrypt(const wattle_ntru_set *set, uint8_t *ct, size_t ct_cap,
                                                     const uint8_t *msg, size_t msg_len, const uint8_t *pk,
                                                     size_t pk_len, const wattle_rng *rng, void *work,
                                                     size_t work_len);

/* The same bytes as wattle_ntru_encrypt, in less RAM.
 *
 * ct      Receives heartbeats, and the ciphertext once every retry is over.
 * pk      The key, in RAM, flash or elsewhere. It is read several times.
 * work    At least WATTLE_<SET>_STREAM_WORK bytes. With _ENCRYPT_WORK bytes, the call is faster.
 *
 * Returns as wattle_ntru_encrypt does, or WATTLE_ERR_IO, after which discard what ct has received.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_ntru_encrypt_stream(const wattle_ntru_set *set, const wattle_sink *ct,
                                                            const uint8_t *msg, size_t msg_len,
                                                            const wattle_source *pk, const wattle_rng *rng,
                                                            void *work, size_t work_len);

/* Decrypt and verify.
 *
 * msg     At least WATTLE_<SET>_MESSAGE_BYTES of room. Receives the message, then zeros up to that size.
 * msg_len Receives the message's length; 0 after any error.
 * sk      In the set's default form, or in the other that its tag names.
 * work    At least WATTLE_<SET>_DECRYPT_WORK bytes.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_DECRYPT. Every message length and every
 * kind of refused ciphertext takes the same time.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_ntru_decrypt(const wattle_ntru_set *set, uint8_t *msg, size_t msg_cap,
                                                     size_t *msg_len, const uint8_t *ct, size_t ct_len,
                                                     const uint8_t *sk, size_t sk_len, void *work,
                                                     size_t work_len);

#endif
