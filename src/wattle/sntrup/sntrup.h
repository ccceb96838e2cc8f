/* Public header. */
/* Streamlined NTRU Prime (round 3), a CCA-secure KEM. sntrup761 is the set that OpenSSH uses.
 *
 * Every call returns WATTLE_ERR_SIZE for a wrong length, too little room, or a short or misaligned
 * workspace, and wipes what it used of the workspace. Its timing depends on the set alone.
 *
 * Each set has a second form, such as wattle_sntrup653_prepared, for keys that are already decoded and
 * hashed. Every call but key generation takes it, and gives the ciphertexts and secrets of the plain set in
 * less time. A prepared key of another set or version is WATTLE_ERR_KEY.
 */
#ifndef WATTLE_SNTRUP_H
#define WATTLE_SNTRUP_H

#include "../core/base.h"
#include "sntrup_work.h"

typedef struct wattle_sntrup_set wattle_sntrup_set;

WATTLE_API const wattle_sntrup_set wattle_sntrup653;
#define WATTLE_SNTRUP653_PUBLIC_KEY_BYTES  994
#define WATTLE_SNTRUP653_PRIVATE_KEY_BYTES 1518
#define WATTLE_SNTRUP653_CIPHERTEXT_BYTES  897
#define WATTLE_SNTRUP653_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(653)
#define WATTLE_SNTRUP653_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(653)
#define WATTLE_SNTRUP653_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(653)
#define WATTLE_SNTRUP653_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(653)

WATTLE_API const wattle_sntrup_set wattle_sntrup653_prepared;
#define WATTLE_SNTRUP653_PREPARED_PUBLIC_KEY_BYTES  1346
#define WATTLE_SNTRUP653_PREPARED_PRIVATE_KEY_BYTES 1706
#define WATTLE_SNTRUP653_PREPARED_CIPHERTEXT_BYTES  897
#define WATTLE_SNTRUP653_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(653)
#define WATTLE_SNTRUP653_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(653)
#define WATTLE_SNTRUP653_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(653)
#define WATTLE_SNTRUP653_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(653)

WATTLE_API const wattle_sntrup_set wattle_sntrup761;
#define WATTLE_SNTRUP761_PUBLIC_KEY_BYTES  1158
#define WATTLE_SNTRUP761_PRIVATE_KEY_BYTES 1763
#define WATTLE_SNTRUP761_CIPHERTEXT_BYTES  1039
#define WATTLE_SNTRUP761_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(761)
#define WATTLE_SNTRUP761_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(761)
#define WATTLE_SNTRUP761_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(761)
#define WATTLE_SNTRUP761_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(761)

WATTLE_API const wattle_sntrup_set wattle_sntrup761_prepared;
#define WATTLE_SNTRUP761_PREPARED_PUBLIC_KEY_BYTES  1562
#define WATTLE_SNTRUP761_PREPARED_PRIVATE_KEY_BYTES 1976
#define WATTLE_SNTRUP761_PREPARED_CIPHERTEXT_BYTES  1039
#define WATTLE_SNTRUP761_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(761)
#define WATTLE_SNTRUP761_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(761)
#define WATTLE_SNTRUP761_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(761)
#define WATTLE_SNTRUP761_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(761)

WATTLE_API const wattle_sntrup_set wattle_sntrup857;
#define WATTLE_SNTRUP857_PUBLIC_KEY_BYTES  1322
#define WATTLE_SNTRUP857_PRIVATE_KEY_BYTES 1999
#define WATTLE_SNTRUP857_CIPHERTEXT_BYTES  1184
#define WATTLE_SNTRUP857_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(857)
#define WATTLE_SNTRUP857_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(857)
#define WATTLE_SNTRUP857_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(857)
#define WATTLE_SNTRUP857_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(857)

WATTLE_API const wattle_sntrup_set wattle_sntrup857_prepared;
#define WATTLE_SNTRUP857_PREPARED_PUBLIC_KEY_BYTES  1754
#define WATTLE_SNTRUP857_PREPARED_PRIVATE_KEY_BYTES 2216
#define WATTLE_SNTRUP857_PREPARED_CIPHERTEXT_BYTES  1184
#define WATTLE_SNTRUP857_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(857)
#define WATTLE_SNTRUP857_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(857)
#define WATTLE_SNTRUP857_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(857)
#define WATTLE_SNTRUP857_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(857)

WATTLE_API const wattle_sntrup_set wattle_sntrup953;
#define WATTLE_SNTRUP953_PUBLIC_KEY_BYTES  1505
#define WATTLE_SNTRUP953_PRIVATE_KEY_BYTES 2254
#define WATTLE_SNTRUP953_CIPHERTEXT_BYTES  1349
#define WATTLE_SNTRUP953_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(953)
#define WATTLE_SNTRUP953_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(953)
#define WATTLE_SNTRUP953_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(953)
#define WATTLE_SNTRUP953_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(953)

WATTLE_API const wattle_sntrup_set wattle_sntrup953_prepared;
#define WATTLE_SNTRUP953_PREPARED_PUBLIC_KEY_BYTES  1946
#define WATTLE_SNTRUP953_PREPARED_PRIVATE_KEY_BYTES 2456
#define WATTLE_SNTRUP953_PREPARED_CIPHERTEXT_BYTES  1349
#define WATTLE_SNTRUP953_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(953)
#define WATTLE_SNTRUP953_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(953)
#define WATTLE_SNTRUP953_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(953)
#define WATTLE_SNTRUP953_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(953)

WATTLE_API const wattle_sntrup_set wattle_sntrup1013;
#define WATTLE_SNTRUP1013_PUBLIC_KEY_BYTES  1623
#define WATTLE_SNTRUP1013_PRIVATE_KEY_BYTES 2417
#define WATTLE_SNTRUP1013_CIPHERTEXT_BYTES  1455
#define WATTLE_SNTRUP1013_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(1013)
#define WATTLE_SNTRUP1013_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1013)
#define WATTLE_SNTRUP1013_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1013)
#define WATTLE_SNTRUP1013_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1013)

WATTLE_API const wattle_sntrup_set wattle_sntrup1013_prepared;
#define WATTLE_SNTRUP1013_PREPARED_PUBLIC_KEY_BYTES  2066
#define WATTLE_SNTRUP1013_PREPARED_PRIVATE_KEY_BYTES 2606
#define WATTLE_SNTRUP1013_PREPARED_CIPHERTEXT_BYTES  1455
#define WATTLE_SNTRUP1013_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1013)
#define WATTLE_SNTRUP1013_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1013)
#define WATTLE_SNTRUP1013_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1013)
#define WATTLE_SNTRUP1013_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1013)

WATTLE_API const wattle_sntrup_set wattle_sntrup1277;
#define WATTLE_SNTRUP1277_PUBLIC_KEY_BYTES  2067
#define WATTLE_SNTRUP1277_PRIVATE_KEY_BYTES 3059
#define WATTLE_SNTRUP1277_CIPHERTEXT_BYTES  1847
#define WATTLE_SNTRUP1277_KEYGEN_WORK       WATTLE_SNTRUP_KEYGEN_WORK_(1277)
#define WATTLE_SNTRUP1277_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1277)
#define WATTLE_SNTRUP1277_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1277)
#define WATTLE_SNTRUP1277_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1277)

WATTLE_API const wattle_sntrup_set wattle_sntrup1277_prepared;
#define WATTLE_SNTRUP1277_PREPARED_PUBLIC_KEY_BYTES  2594
#define WATTLE_SNTRUP1277_PREPARED_PRIVATE_KEY_BYTES 3266
#define WATTLE_SNTRUP1277_PREPARED_CIPHERTEXT_BYTES  1847
#define WATTLE_SNTRUP1277_PREPARED_KEYGEN_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1277)
#define WATTLE_SNTRUP1277_PREPARED_ENCAPS_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1277)
#define WATTLE_SNTRUP1277_PREPARED_DECAPS_WORK       WATTLE_SNTRUP_DECAPS_WORK_(1277)
#define WATTLE_SNTRUP1277_PREPARED_STREAM_WORK       WATTLE_SNTRUP_ENCAPS_WORK_(1277)

/* The value of one of the macros above, for a set chosen at run time. */
WATTLE_API size_t wattle_sntrup_size(const wattle_sntrup_set *set, wattle_size what);

/* Make a key pair. `work` holds at least WATTLE_<SET>_KEYGEN_WORK bytes.
 *
 * Up to one draw in twenty is unusable and is repeated; the time shows how many were, and nothing else.
 * After WATTLE_ERR_RNG, which a generator stuck on unusable draws also gets, both keys are all zero.
 * A prepared set is WATTLE_ERR_KEY.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_keygen(const wattle_sntrup_set *set, uint8_t *pk,
                                                      size_t pk_cap, uint8_t *sk, size_t sk_cap,
                                                      const wattle_rng *rng, void *work, size_t work_len);

/* Make a fresh shared secret and the ciphertext that carries it.
 *
 * secret  Receives the shared secret; all zero after any error.
 * pk      The peer's key. For a plain set, every string of the right length is one.
 * work    At least WATTLE_<SET>_ENCAPS_WORK bytes.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_encaps(const wattle_sntrup_set *set, uint8_t *ct,
                                                      size_t ct_cap, uint8_t secret[32], const uint8_t *pk,
                                                      size_t pk_len, const wattle_rng *rng, void *work,
                                                      size_t work_len);

/* The same bytes, with neither the key nor the ciphertext in the caller's RAM.
 *
 * ct      Receives heartbeats, and then WATTLE_<SET>_CIPHERTEXT_BYTES.
 * pk      Is read in pieces, twice unless it is prepared, and must give the same bytes each time.
 * work    At least WATTLE_<SET>_STREAM_WORK bytes.
 *
 * WATTLE_ERR_SIZE, WATTLE_ERR_KEY and WATTLE_ERR_RNG come before any byte reaches ct. After WATTLE_ERR_IO,
 * discard what ct has received.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_encaps_stream(const wattle_sntrup_set *set,
                                                             const wattle_sink *ct, uint8_t secret[32],
                                                             const wattle_source *pk, const wattle_rng *rng,
                                                             void *work, size_t work_len);

/* Recover the shared secret. `work` holds at least WATTLE_<SET>_DECAPS_WORK bytes.
 *
 * A forged or damaged ciphertext is no error: it gives an unrelated secret, in the same time. A private key
 * with a coefficient outside -1, 0, 1 is WATTLE_ERR_KEY. The secret is all zero after any error.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_decaps(const wattle_sntrup_set *set, uint8_t secret[32],
                                                      const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                                      size_t sk_len, void *work, size_t work_len);

/* Turn a plain key into the prepared key of `set`, which is a prepared set. The bytes are the same on every
 * target. A private key is checked as decapsulation checks it.
 *
 * Needs WATTLE_<SET>_PREPARED_KEYGEN_WORK bytes of work. Returns WATTLE_OK, or WATTLE_ERR_SIZE or
 * WATTLE_ERR_KEY with `out` untouched.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_prepare_public_key(const wattle_sntrup_set *set, uint8_t *out,
                                                                  size_t out_cap, const uint8_t *pk,
                                                                  size_t pk_len, void *work, size_t work_len);
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_prepare_private_key(const wattle_sntrup_set *set, uint8_t *out,
                                                                   size_t out_cap, const uint8_t *sk,
                                                                   size_t sk_len, void *work,
                                                                   size_t work_len);

/* Verify a prepared key's length, version, set and checksum. The operations check only the first three. This
 * finds damage, not forgery: prepare a key yourself, or take it from whoever you take firmware from.
 *
 * Returns WATTLE_OK, WATTLE_ERR_SIZE, WATTLE_ERR_KEY or WATTLE_ERR_IO.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_check_prepared_public_key(const wattle_sntrup_set *set,
                                                                         const wattle_source *pk);
WATTLE_API WATTLE_MUST_CHECK int wattle_sntrup_check_prepared_private_key(const wattle_sntrup_set *set,
                                                                          const wattle_source *sk);

#endif
