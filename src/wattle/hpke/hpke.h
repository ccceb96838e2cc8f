/* Public header. */
/* HPKE (RFC 9180 with draft-ietf-hpke-pq-04) in base and PSK mode, with ChaCha20-Poly1305.
 *
 *     sender      wattle_hpke_encap, wattle_hpke_schedule, then wattle_hpke_seal for each message
 *     recipient   wattle_hpke_decap, wattle_hpke_schedule, then wattle_hpke_open or _open_at
 *
 * Set-up takes two calls so that `info` may depend on `enc`, and so that the PSK need not be in RAM while
 * the KEM runs. A call out of this order, or on a context whose set-up failed, returns WATTLE_ERR_KEY.
 * A pointer may be NULL where its length is zero. Every workspace is wiped before return.
 */
#ifndef WATTLE_HPKE_H
#define WATTLE_HPKE_H

#include "../core/base.h"

#define WATTLE_HPKE_TAG_BYTES 16

/* The workspace of wattle_hpke_schedule and wattle_hpke_export. */
#define WATTLE_HPKE_KDF_WORK 320

/* A workspace for a whole set-up, from the KEM's: a set's _STREAM_WORK for a sender (_ENCAPS_WORK or
 * _ENCRYPT_WORK is faster), and its _DECAPS_WORK or _DECRYPT_WORK for a recipient. */
#define WATTLE_HPKE_WORK(kem_work) WATTLE_HPKE_MAX_(kem_work, WATTLE_HPKE_KDF_WORK)

/* The same for a recipient whose ML-KEM key is a seed: WATTLE_HPKE_SEED_WORK(WATTLE_MLKEM768). */
#define WATTLE_HPKE_SEED_WORK(SET)                                                                           \
    (SET##_PRIVATE_KEY_BYTES +                                                                               \
     WATTLE_HPKE_MAX_(SET##_PUBLIC_KEY_BYTES + SET##_KEYGEN_WORK, SET##_DECAPS_WORK))

#define WATTLE_HPKE_MAX_(a, b) ((a) + ((b) > (a)) * ((b) - (a)))

/* Firmware links only the descriptors that it names, and what they need. */
typedef struct wattle_hpke_sender_kem wattle_hpke_sender_kem;
typedef struct wattle_hpke_recipient_kem wattle_hpke_recipient_kem;
typedef struct wattle_hpke_kdf wattle_hpke_kdf;

WATTLE_API const wattle_hpke_kdf wattle_hpke_shake256;
WATTLE_API const wattle_hpke_kdf wattle_hpke_hkdf_sha256;

/* The sets, as X(set, KEM id). Macros that end in an underscore are not public.
 * ML-KEM's and X-Wing's ids are the draft's. The others are Wattle's own, and only Wattle reads them. */
/* clang-format off */
#define WATTLE_HPKE_MLKEM_SETS_(X) X(mlkem512, 0x0040) X(mlkem768, 0x0041) X(mlkem1024, 0x0042)
#define WATTLE_HPKE_XWING_SETS_(X) X(xwing, 0x647A)
#define WATTLE_HPKE_SNTRUP_SETS_(X)                                                                           \
    X(sntrup653, 0xF000 + 653) X(sntrup761, 0xF000 + 761)   X(sntrup857, 0xF000 + 857)                       \
    X(sntrup953, 0xF000 + 953) X(sntrup1013, 0xF000 + 1013) X(sntrup1277, 0xF000 + 1277)
#define WATTLE_HPKE_NTRU_SETS_(X)                                                                             \
    X(ees401ep1, 0xE204)  X(ees541ep1, 0xE205)  X(ees659ep1, 0xE206)  X(ees401ep2, 0xE210)                   \
    X(ees449ep1, 0xE303)  X(ees613ep1, 0xE304)  X(ees761ep1, 0xE305)  X(ees439ep1, 0xE310)                   \
    X(ees443ep1, 0xE311)  X(ees677ep1, 0xE503)  X(ees887ep1, 0xE504)  X(ees1087ep1, 0xE505)                  \
    X(ees593ep1, 0xE510)  X(ees587ep1, 0xE511)  X(ees1087ep2, 0xE603) X(ees1171ep1, 0xE604)                  \
    X(ees1499ep1, 0xE605) X(ees743ep1, 0xE610)

/* Each set has two descriptors, such as wattle_hpke_mlkem768_sender and wattle_hpke_mlkem768_recipient. */
#define WATTLE_HPKE_DECLARE_(set, id)                                                                         \
    WATTLE_API const wattle_hpke_sender_kem wattle_hpke_##set##_sender;                                      \
    WATTLE_API const wattle_hpke_recipient_kem wattle_hpke_##set##_recipient;
WATTLE_HPKE_MLKEM_SETS_(WATTLE_HPKE_DECLARE_)
WATTLE_HPKE_XWING_SETS_(WATTLE_HPKE_DECLARE_)
WATTLE_HPKE_SNTRUP_SETS_(WATTLE_HPKE_DECLARE_)
WATTLE_HPKE_NTRU_SETS_(WATTLE_HPKE_DECLARE_)

/* So has each prepared set, such as wattle_hpke_mlkem768_prepared_sender, with the plain set's id. */
#define WATTLE_HPKE_DECLARE_PREPARED_(set, id) WATTLE_HPKE_DECLARE_(set##_prepared, id)
WATTLE_HPKE_MLKEM_SETS_(WATTLE_HPKE_DECLARE_PREPARED_)
WATTLE_HPKE_XWING_SETS_(WATTLE_HPKE_DECLARE_PREPARED_)
WATTLE_HPKE_SNTRUP_SETS_(WATTLE_HPKE_DECLARE_PREPARED_)
#undef WATTLE_HPKE_DECLARE_PREPARED_
#undef WATTLE_HPKE_DECLARE_
/* clang-format on */

/* One direction of one exchange. Secret, and its members are private. Wipe it with wattle_wipe when done.
 * Never copy or restore a sender's: it would use a nonce twice. */
typedef struct {
    uint8_t key[32]; /* the KEM's secret, until the schedule replaces it */
    uint8_t nonce[12];
    uint8_t seq[8]; /* big-endian */
    uint8_t kem_id[2];
    uint8_t state;
} wattle_hpke;

/* What wattle_hpke_export needs, kept apart so that a small device can do without. Secret and private. */
typedef struct {
    uint8_t secret[64];
    uint8_t suite[10];
} wattle_hpke_exporter;

/* Each is at most 65,535 bytes. Base mode: psk and psk_id are both empty. PSK mode: neither is, and psk is
 * at least 32 random bytes. */
typedef struct {
    const uint8_t *info;
    size_t info_len;
    const uint8_t *psk;
    size_t psk_len;
    const uint8_t *psk_id;
    size_t psk_id_len;
} wattle_hpke_inputs;

/* For bindings: a workspace size that serves every call of that side at full speed, with any form of key. */
WATTLE_API size_t wattle_hpke_sender_work(const wattle_hpke_sender_kem *kem);
WATTLE_API size_t wattle_hpke_recipient_work(const wattle_hpke_recipient_kem *kem);

/* Begin a sender's context. `enc` receives the set's _CIPHERTEXT_BYTES, with heartbeats between.
 * Results, randomness and timing are those of the set's _stream call; NTRU draws 32 bytes before its salts.
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_encap(const wattle_hpke_sender_kem *kem, wattle_hpke *ctx,
                                                   const wattle_sink *enc, const wattle_source *pk,
                                                   const wattle_rng *rng, void *work, size_t work_len);

/* Begin a recipient's context. An ML-KEM `sk` is the 64-byte seed or the expanded key.
 * A damaged `enc` is WATTLE_ERR_DECRYPT with NTRU; with the others it succeeds, and no message opens.
 * X-Wing gives that error only for an `enc` that makes X25519 give zero. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_decap(const wattle_hpke_recipient_kem *kem, wattle_hpke *ctx,
                                                   const uint8_t *enc, size_t enc_len, const uint8_t *sk,
                                                   size_t sk_len, void *work, size_t work_len);

/* Finish either side's set-up. `exporter` may be NULL.
 * Returns WATTLE_ERR_SIZE for inputs that fit neither mode. Any error wipes the context. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_schedule(const wattle_hpke_kdf *kdf, wattle_hpke *ctx,
                                                      wattle_hpke_exporter *exporter,
                                                      const wattle_hpke_inputs *inputs, void *work,
                                                      size_t work_len);

/* Encrypt the next message into msg_len + WATTLE_HPKE_TAG_BYTES bytes. `ct` may be `msg` itself.
 * Returns WATTLE_ERR_LIMIT after 2^64 - 1 messages. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_seal(wattle_hpke *ctx, uint8_t *ct, size_t ct_cap,
                                                  const uint8_t *msg, size_t msg_len, const uint8_t *aad,
                                                  size_t aad_len);

/* Decrypt the next message into ct_len - WATTLE_HPKE_TAG_BYTES bytes. `msg` may be `ct` itself.
 * After WATTLE_ERR_DECRYPT, `msg` holds no plaintext and the context still expects the same message. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_open(wattle_hpke *ctx, uint8_t *msg, size_t msg_cap,
                                                  const uint8_t *ct, size_t ct_len, const uint8_t *aad,
                                                  size_t aad_len);

/* The same for message number `seq`, counted from 0, in any order. The caller must refuse replays. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_open_at(const wattle_hpke *ctx, uint64_t seq, uint8_t *msg,
                                                     size_t msg_cap, const uint8_t *ct, size_t ct_len,
                                                     const uint8_t *aad, size_t aad_len);

/* Derive a secret that both sides share: at most 8,160 bytes with HKDF-SHA256, and 65,535 with SHAKE256.
 * `kdf` is the one that filled `exporter`; any other is WATTLE_ERR_KEY. */
WATTLE_API WATTLE_MUST_CHECK int wattle_hpke_export(const wattle_hpke_kdf *kdf,
                                                    const wattle_hpke_exporter *exporter, uint8_t *out,
                                                    size_t out_len, const uint8_t *context,
                                                    size_t context_len, void *work, size_t work_len);

#endif
