/* ML-KEM: the sets, the input checks and the Fujisaki-Okamoto transform around K-PKE.
 *
 * A public key is t, rho. A private key is s, the public key, its hash, z.
 */
#include "mlkem.h"

#include <string.h>

#include "../arch/avx2/cpu.h"
#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/io.h"
#include "../core/set.h"
#include "../core/spills.h"
#include "mlkem_batch.h"

struct wattle_mlkem_set {
    wattle_sizes sizes;
    wattle_mlkem_shape shape;
};

/* clang-format off */
const wattle_mlkem_set wattle_mlkem512 WATTLE_FLASH(wattle_mlkem512) =
    {WATTLE_KEM_SIZES(WATTLE_MLKEM512), {.k = 2, .eta1 = 3, .du = 10, .dv = 4}};
const wattle_mlkem_set wattle_mlkem768 WATTLE_FLASH(wattle_mlkem768) =
    {WATTLE_KEM_SIZES(WATTLE_MLKEM768), {.k = 3, .eta1 = 2, .du = 10, .dv = 4}};
const wattle_mlkem_set wattle_mlkem1024 WATTLE_FLASH(wattle_mlkem1024) =
    {WATTLE_KEM_SIZES(WATTLE_MLKEM1024), {.k = 4, .eta1 = 2, .du = 11, .dv = 5}};
/* clang-format on */

typedef char base_work_suffices[sizeof(wattle_mlkem_work) <= WATTLE_MLKEM_BASE_WORK_ ? 1 : -1];

size_t wattle_mlkem_size(const wattle_mlkem_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

/* Check the workspace against the size `need`, and lay out as much of it as encryption can use: the
 * wattle_mlkem_work, the batch, and all but one of the secret vector's entries. Having its own frame keeps
 * the copy of the set off the deepest stack. */
WATTLE_NOINLINE static int open_work(const wattle_mlkem_set *flash_set, wattle_size need, void *work,
                                     size_t work_len)
{
    wattle_mlkem_work *w = work;
    wattle_mlkem_set set;

    WATTLE_TRY(wattle_set_open(&set, flash_set, sizeof set, need, work, work_len));
    w->shape = set.shape;
    w->vector = (uint8_t *)work + WATTLE_MLKEM_BASE_WORK_;
    work_len -= WATTLE_MLKEM_BASE_WORK_;
#if WATTLE_AVX2
    w->batch = NULL;
    if (work_len >= WATTLE_MLKEM_BATCH_WORK_((size_t)set.shape.k) && wattle_cpu_has(WATTLE_CPU_AVX2)) {
        w->batch = w->vector;
        w->vector += WATTLE_MLKEM_BATCH_WORK_((size_t)set.shape.k);
        work_len -= WATTLE_MLKEM_BATCH_WORK_((size_t)set.shape.k);
    }
#endif
    for (w->kept = 0; work_len >= MLKEM_ENCODED_BYTES && w->kept + 1 < set.shape.k;
         work_len -= MLKEM_ENCODED_BYTES) {
        w->kept++;
    }
    return WATTLE_OK;
}

/* Wipe the workspace if it was opened, and the secret after an error. */
static int conclude(int result, uint8_t *secret, wattle_mlkem_work *w)
{
    if (w != NULL) {
        wattle_wipe_work(w, (size_t)(w->vector - (uint8_t *)w) + (size_t)w->kept * MLKEM_ENCODED_BYTES);
    }
    if (result != WATTLE_OK) {
        wattle_wipe(secret, MLKEM_SEED_BYTES);
    }
    return result;
}

/* (first, w->seed) = G(w->message, tail). */
static void hash_g(wattle_mlkem_work *w, uint8_t *first, const uint8_t *tail, uint8_t tail_len)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_keccak_init(sponge, WATTLE_SHA3_512_RATE);
    wattle_keccak_absorb(sponge, w->message, MLKEM_SEED_BYTES);
    wattle_keccak_absorb(sponge, tail, tail_len);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, first, MLKEM_SEED_BYTES);
    wattle_keccak_squeeze(sponge, w->seed, MLKEM_SEED_BYTES);
}

/* digest = H(pk). */
static void hash_key(wattle_mlkem_work *w, uint8_t *digest, const uint8_t *pk)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_keccak_init(sponge, WATTLE_SHA3_256_RATE);
    wattle_keccak_absorb(sponge, pk, wattle_mlkem_vector_bytes(w) + MLKEM_SEED_BYTES);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, digest, MLKEM_SEED_BYTES);
}

/* The modulus check of w->pk, and w->seed = H(w->pk). Returns WATTLE_OK, WATTLE_ERR_KEY or WATTLE_ERR_IO. */
WATTLE_INLINE int check_and_hash_key(wattle_mlkem_work *w)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);
    uint8_t *piece = w->scratch.bytes;

    if (MLKEM_BATCHED(w)) {
        WATTLE_TRY(wattle_read(w->pk, wattle_mlkem_batch_key(w), 0, w->pk->len));
        if (!wattle_mlkem_is_reduced(wattle_mlkem_batch_key(w), wattle_mlkem_vector_bytes(w))) {
            return WATTLE_ERR_KEY;
        }
        wattle_mlkem_batch_public(w);
        return WATTLE_OK;
    }
    wattle_keccak_init(sponge, WATTLE_SHA3_256_RATE);
    for (size_t at = 0; at < w->pk->len; at += MLKEM_PIECE_BYTES) {
        uint8_t len = at < wattle_mlkem_vector_bytes(w) ? MLKEM_PIECE_BYTES : MLKEM_SEED_BYTES;

        WATTLE_TRY(wattle_mlkem_heartbeat(w));
        WATTLE_TRY(wattle_read(w->pk, piece, at, len));
        if (len == MLKEM_PIECE_BYTES && !wattle_mlkem_is_reduced(piece, len)) {
            return WATTLE_ERR_KEY;
        }
        wattle_keccak_absorb(sponge, piece, len);
    }
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, w->seed, MLKEM_SEED_BYTES);
    return wattle_mlkem_heartbeat(w);
}

/* out = J(z, ct). */
static void hash_rejection(wattle_mlkem_work *w, uint8_t *out, const uint8_t *z, const uint8_t *ct,
                           size_t ct_len)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    wattle_keccak_absorb(sponge, z, MLKEM_SEED_BYTES);
    wattle_keccak_absorb(sponge, ct, ct_len);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    wattle_keccak_squeeze(sponge, out, MLKEM_SEED_BYTES);
}

static int open_for_keygen(const wattle_mlkem_set *set, size_t pk_cap, size_t sk_cap, void *work,
                           size_t work_len)
{
    if (pk_cap < wattle_set_size(set, WATTLE_PUBLIC_KEY_BYTES) ||
        sk_cap < wattle_set_size(set, WATTLE_PRIVATE_KEY_BYTES)) {
        return WATTLE_ERR_SIZE;
    }
    return open_work(set, WATTLE_KEYGEN_WORK, work, work_len);
}

/* `seed` may lie in the product, which is not touched until it has been read. */
static void generate(wattle_mlkem_work *w, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    size_t t_len = wattle_mlkem_vector_bytes(w), pk_len = t_len + MLKEM_SEED_BYTES;
    uint8_t *digest = sk + t_len + pk_len, *z = digest + MLKEM_SEED_BYTES;
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    memcpy(w->message, seed, MLKEM_SEED_BYTES);
    memcpy(z, seed + MLKEM_SEED_BYTES, MLKEM_SEED_BYTES);
    hash_g(w, pk + t_len, &w->shape.k, 1);
    WATTLE_DECLASSIFY(pk + t_len, MLKEM_SEED_BYTES); /* rho is part of the public key */

    if (MLKEM_BATCHED(w)) {
        wattle_mlkem_batch_keygen(w, pk + t_len);
    }
    w->pk = &source;
    w->ct = NULL;
    w->vector = sk;
    w->kept = w->shape.k;
    wattle_mlkem_pke_keygen(w, pk);
    WATTLE_DECLASSIFY(pk, t_len); /* and so is t */

    hash_key(w, digest, pk);
    memcpy(sk + t_len, pk, pk_len);
}

int wattle_mlkem_keygen(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                        const wattle_rng *rng, void *work, size_t work_len)
{
    WATTLE_TRY(open_for_keygen(set, pk_cap, sk_cap, work, work_len));
    uint8_t *seed = (uint8_t *)((wattle_mlkem_work *)work)->product.sum;
    int result = wattle_draw(rng, seed, WATTLE_MLKEM_SEED_BYTES);
    if (result == WATTLE_OK) {
        generate(work, pk, sk, seed);
    }
    wattle_wipe_work(work, wattle_set_size(set, WATTLE_KEYGEN_WORK));
    return result;
}

int wattle_mlkem_keygen_from_seed(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
                                  size_t sk_cap, const uint8_t seed[64], void *work, size_t work_len)
{
    WATTLE_TRY(open_for_keygen(set, pk_cap, sk_cap, work, work_len));
    generate(work, pk, sk, seed);
    wattle_wipe_work(work, wattle_set_size(set, WATTLE_KEYGEN_WORK));
    return WATTLE_OK;
}

WATTLE_INLINE int encapsulate(wattle_mlkem_work *w, uint8_t *secret, const wattle_rng *rng)
{
    if (w->pk->len != wattle_mlkem_vector_bytes(w) + MLKEM_SEED_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_and_hash_key(w));
    WATTLE_TRY(wattle_draw(rng, w->message, MLKEM_SEED_BYTES));
    hash_g(w, secret, w->seed, MLKEM_SEED_BYTES);
    if (MLKEM_BATCHED(w)) {
        wattle_mlkem_batch_coins(w);
    }
    return wattle_mlkem_pke_encrypt(w);
}

int wattle_mlkem_encaps_stream(const wattle_mlkem_set *set, const wattle_sink *ct, uint8_t secret[32],
                               const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_mlkem_work *w = work;
    int result = open_work(set, WATTLE_STREAM_WORK, work, work_len);

    if (result != WATTLE_OK) {
        return conclude(result, secret, NULL);
    }
    w->pk = pk;
    w->ct = ct;
    return conclude(encapsulate(w, secret, rng), secret, w);
}

int wattle_mlkem_encaps(const wattle_mlkem_set *set, uint8_t *ct, size_t ct_cap, uint8_t secret[32],
                        const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_buffer buffer = {ct, ct_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    if (ct_cap < wattle_set_size(set, WATTLE_CIPHERTEXT_BYTES) ||
        work_len < wattle_set_size(set, WATTLE_ENCRYPT_WORK)) {
        return conclude(WATTLE_ERR_SIZE, secret, NULL);
    }
    return wattle_mlkem_encaps_stream(set, &sink, secret, &source, rng, work, work_len);
}

/* A sink that compares a re-encryption with the ciphertext. */
typedef struct {
    const uint8_t *expected;
    uint8_t differs; /* a mask; secret */
} comparison;

static int compare(void *context, const uint8_t *data, size_t len)
{
    comparison *c = context;

    if (len > 0) {
        c->differs |= wattle_ct_differ(c->expected, data, len);
        c->expected += len;
    }
    return 0;
}

static int decapsulate(wattle_mlkem_work *w, uint8_t *secret, const uint8_t *ct, size_t ct_len,
                       const uint8_t *sk, size_t sk_len)
{
    size_t s_len = wattle_mlkem_vector_bytes(w), pk_len = s_len + MLKEM_SEED_BYTES;

    if (ct_len != 32u * (w->shape.k * w->shape.du + w->shape.dv) ||
        sk_len != s_len + pk_len + 2 * MLKEM_SEED_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    const uint8_t *pk = sk + s_len, *digest = pk + pk_len, *z = digest + MLKEM_SEED_BYTES;
    comparison check = {ct, 0};
    const wattle_sink sink = {compare, &check};
    const wattle_source source = {wattle_ram_read, pk, pk_len};
    uint8_t accepted[MLKEM_SEED_BYTES], *true_digest = (uint8_t *)w->product.sum;
    int result = WATTLE_ERR_KEY;

    WATTLE_DECLASSIFY(pk, pk_len + MLKEM_SEED_BYTES); /* the public key and its hash */
    wattle_mlkem_pke_decrypt(w, ct, sk);
    hash_g(w, accepted, digest, MLKEM_SEED_BYTES);

    /* The hash check comes this late so that it can share a batch with the noise. */
    if (MLKEM_BATCHED(w)) {
        memcpy(wattle_mlkem_batch_key(w), pk, pk_len);
        wattle_mlkem_batch_decaps(w, true_digest, secret, z, ct, ct_len);
    } else {
        hash_key(w, true_digest, pk);
        hash_rejection(w, secret, z, ct, ct_len);
    }
    if (!wattle_ct_differ(true_digest, digest, MLKEM_SEED_BYTES)) {
        w->pk = &source;
        w->ct = &sink;
        result = wattle_mlkem_pke_encrypt(w);
        wattle_ct_copy_if((uint8_t)~check.differs, secret, accepted, MLKEM_SEED_BYTES);
    }
    wattle_wipe(accepted, sizeof accepted);
    wattle_wipe(&check, sizeof check);
    return result;
}

int wattle_mlkem_decaps(const wattle_mlkem_set *set, uint8_t secret[32], const uint8_t *ct, size_t ct_len,
                        const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    int result = open_work(set, WATTLE_DECRYPT_WORK, work, work_len);

    if (result != WATTLE_OK) {
        return conclude(result, secret, NULL);
    }
    return conclude(decapsulate(work, secret, ct, ct_len, sk, sk_len), secret, work);
}
