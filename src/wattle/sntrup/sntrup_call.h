/* A set's constants, and the state of one call.
 *
 * Polynomials have p coefficients and are multiplied modulo x^p - x - 1. They take two forms:
 *   small   coefficients -1, 0, 1, stored plus one in two bits each, as in a private key;
 *   values  16-bit words; the value v stands for the coefficient v - (q - 1) / 2, as in a public key.
 */
#ifndef WATTLE_SNTRUP_CALL_H
#define WATTLE_SNTRUP_CALL_H

#include "../core/callback.h"
#include "../core/set.h"
#include "sntrup.h"

#define SNTRUP_DIGEST_BYTES 32

/* Which products a build has: see sntrup_ring.h. With a back end's kernels Toom's beats the comb, but is
 * larger. */
#define SNTRUP_USES_TOOM                                                                                     \
    (WATTLE_LITTLE_RAM &&                                                                                    \
     (!WATTLE_SECRET_INDEXING || (!WATTLE_NEEDS_TWIN(wattle_sntrup_evaluate) && !WATTLE_SMALL)))
#define SNTRUP_USES_COMB (WATTLE_LITTLE_RAM && !SNTRUP_USES_TOOM)

/* The inverse of an odd q modulo 2^32. q is its own inverse modulo 8, and each step doubles the bits. */
#define SNTRUP_NEWTON(q, x) ((x) * (2 - (q) * (x)))
#define SNTRUP_INVERSE(q)                                                                                    \
    SNTRUP_NEWTON(q, SNTRUP_NEWTON(q, SNTRUP_NEWTON(q, SNTRUP_NEWTON(q, (uint32_t)(q)))))

/* The first byte of each hash. A rejected ciphertext's secret has 0. */
enum { SNTRUP_HASH_ACCEPT = 1, SNTRUP_HASH_CONFIRM = 2, SNTRUP_HASH_INPUT = 3, SNTRUP_HASH_KEY = 4 };

/* One level of a mixed-radix code. Its entries are joined in pairs; a pair emits its low bytes, and the
 * rest of it is an entry of the next level. The root has a zero for a partner. */
typedef struct {
    uint32_t reciprocal; /* of the bound, times 2^32 */
    uint16_t count;
    uint16_t bound, last_bound; /* of every entry but the last, and of that; below 2^14 */
    uint16_t offset;            /* of the level's first byte */
    uint8_t bytes, last_bytes;  /* emitted by each pair, and by the pair that holds the last entry */
} sntrup_level;

typedef struct {
    const sntrup_level *levels; /* in flash */
    uint8_t depth;
    uint8_t scale; /* an entry of level 0 is a value divided by this */
} sntrup_code;

typedef struct sntrup_call sntrup_call;
typedef struct sntrup_toom sntrup_toom;

/* Fetch a product's large operand from `a`, in the pieces and the form that the product's own file describes.
 * Returns WATTLE_OK or WATTLE_ERR_IO. */
typedef int sntrup_reader(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                          wattle_u16 *out, uint8_t piece);

struct wattle_sntrup_set {
    wattle_sizes sizes;
    /* What plain and prepared keys need of their own, so that firmware links only the form that it names. The
     * first checks a key of the right length, and leaves the public key's digest in the head. */
    int (*open_key)(const sntrup_call *call, const wattle_source *key);
    sntrup_reader *read_key;
    sntrup_code key, body;
    uint16_t plain_key_bytes; /* of the public key */
    uint16_t p, q, w;
    uint16_t reciprocal;      /* floor(2^28 / q) */
    uint16_t minus_q_inverse; /* modulo 2^16 */
#if SNTRUP_USES_TOOM
    const sntrup_toom *toom;
#endif
};

/* The start of every workspace. */
typedef struct WATTLE_MAY_ALIAS {
    uint8_t key_digest[SNTRUP_DIGEST_BYTES];
    uint8_t input_digest[SNTRUP_DIGEST_BYTES];
    uint8_t small[];
} sntrup_head;

struct sntrup_call {
    wattle_sntrup_set set;
    sntrup_head *head;
    void *scratch;
    const wattle_sink *heartbeat; /* takes the heartbeats; NULL if nobody does */
};

/* Copy the set and divide the workspace. Returns as wattle_set_open does. */
int wattle_sntrup_open(sntrup_call *call, const wattle_sntrup_set *set, wattle_size need, void *work,
                       size_t work_len);

/* Wipe the `need` bytes of the workspace, and the spills. */
void wattle_sntrup_close(const sntrup_call *call, wattle_size need);

int wattle_sntrup_heartbeat(const sntrup_call *call);

/* out = the first 32 bytes of SHA-512(prefix || digest || data), where the digest may be absent (NULL).
 * Uses the first 2p bytes of the scratch memory. */
int wattle_sntrup_hash(const sntrup_call *call, uint8_t *out, uint8_t prefix, const uint8_t *digest,
                       const wattle_source *data);

/* The same for data in RAM. */
int wattle_sntrup_hash_bytes(const sntrup_call *call, uint8_t *out, uint8_t prefix, const uint8_t *digest,
                             const uint8_t *data, size_t len);

/* A plain set's open_key, for a public key. */
int wattle_sntrup_hash_key(const sntrup_call *call, const wattle_source *pk);

WATTLE_INLINE int sntrup_is_prepared(const wattle_sntrup_set *set)
{
    return set->sizes.of[WATTLE_PUBLIC_KEY_BYTES] != set->plain_key_bytes;
}

WATTLE_INLINE size_t sntrup_small_bytes(const wattle_sntrup_set *set)
{
    return WATTLE_SNTRUP_SMALL_(set->p);
}

#endif
