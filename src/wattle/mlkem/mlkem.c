/* ML-KEM: the input checks and the Fujisaki-Okamoto transform around K-PKE.
 *
 * A plain public key is t, rho. A plain private key is s, the public key, its hash, z.
 */
#include "mlkem.h"

#include "../core/ct.h"
#include "mlkem_hash.h"
#include "mlkem_pke.h"
#include "mlkem_prepared.h"

static int open_for_keygen(const wattle_mlkem_set *set, size_t pk_cap, size_t sk_cap, void *work,
                           size_t work_len)
{
    wattle_mlkem_work *w = work;

    WATTLE_TRY(wattle_mlkem_open(set, WATTLE_KEYGEN_WORK, work, work_len));
    if (wattle_mlkem_prepared_id(w) != 0) {
        w->status = WATTLE_ERR_KEY;
    } else if (pk_cap < wattle_mlkem_set_size(set, WATTLE_PUBLIC_KEY_BYTES) ||
               sk_cap < wattle_mlkem_set_size(set, WATTLE_PRIVATE_KEY_BYTES)) {
        w->status = WATTLE_ERR_SIZE;
    }
    return w->status == WATTLE_OK ? WATTLE_OK : wattle_mlkem_close(w);
}

/* `seed` may lie in the product, which is not touched until it has been read. */
static void generate(wattle_mlkem_work *w, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    const size_t t_len = wattle_mlkem_vector_bytes(w), pk_len = t_len + MLKEM_SEED_BYTES;
    const wattle_source source = {wattle_ram_read, pk, pk_len};
    uint8_t *digest = sk + t_len + pk_len, *z = digest + MLKEM_SEED_BYTES;

    memcpy(w->message, seed, MLKEM_SEED_BYTES);
    memcpy(z, seed + MLKEM_SEED_BYTES, MLKEM_SEED_BYTES);
    wattle_mlkem_hash_g(w, pk + t_len, &w->shape.k, 1);
    WATTLE_DECLASSIFY(pk + t_len, MLKEM_SEED_BYTES); /* rho is part of the public key */

    w->key = &source;
    w->kept = 0; /* the vector lies in `sk` */
    wattle_mlkem_hash_ahead(w, MLKEM_AHEAD_MATRIX | MLKEM_AHEAD_KEY_NOISE, NULL);
    wattle_mlkem_pke_keygen(w, pk, sk);
    WATTLE_DECLASSIFY(pk, t_len); /* and so is t */

    wattle_mlkem_hash_key(w, digest, 0);
    memcpy(sk + t_len, pk, pk_len);
    w->key = NULL;
}

int wattle_mlkem_keygen(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                        const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_mlkem_work *w = work;

    WATTLE_TRY(open_for_keygen(set, pk_cap, sk_cap, work, work_len));
    w->status = (int8_t)wattle_draw(rng, wattle_mlkem_buffer(w), WATTLE_MLKEM_SEED_BYTES);
    if (w->status == WATTLE_OK) {
        generate(w, pk, sk, wattle_mlkem_buffer(w));
    }
    return wattle_mlkem_close(w);
}

int wattle_mlkem_keygen_from_seed(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
                                  size_t sk_cap, const uint8_t seed[64], void *work, size_t work_len)
{
    WATTLE_TRY(open_for_keygen(set, pk_cap, sk_cap, work, work_len));
    generate(work, pk, sk, seed);
    return wattle_mlkem_close(work);
}

/* Every call that gives a secret returns through this. */
static int conclude(int result, uint8_t *secret)
{
    if (result != WATTLE_OK) {
        wattle_wipe(secret, MLKEM_SEED_BYTES);
    }
    return result;
}

WATTLE_INLINE int encapsulate(wattle_mlkem_work *w, uint8_t *secret, const wattle_rng *rng)
{
    WATTLE_TRY(wattle_check_length(w->key, wattle_mlkem_set_size(w->set, WATTLE_PUBLIC_KEY_BYTES)));
    wattle_mlkem_hash_ahead(w, MLKEM_AHEAD_DIGEST | MLKEM_AHEAD_MATRIX, NULL);
    wattle_mlkem_digest_key(w, w->seed, 1);
    wattle_mlkem_heartbeat(w);
    WATTLE_TRY(w->status);
    WATTLE_TRY(wattle_draw(rng, w->message, MLKEM_SEED_BYTES));
    wattle_mlkem_hash_g(w, secret, w->seed, MLKEM_SEED_BYTES);
    wattle_mlkem_hash_ahead(w, MLKEM_AHEAD_NOISE, NULL);
    wattle_mlkem_pke_encrypt(w);
    return w->status;
}

int wattle_mlkem_encaps_stream(const wattle_mlkem_set *set, const wattle_sink *ct, uint8_t secret[32],
                               const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_mlkem_work *w = work;
    int result = wattle_mlkem_open(set, WATTLE_STREAM_WORK, work, work_len);

    if (result == WATTLE_OK) {
        w->key = pk;
        w->sink = ct;
        w->status = (int8_t)encapsulate(w, secret, rng);
        result = wattle_mlkem_close(w);
    }
    return conclude(result, secret);
}

int wattle_mlkem_encaps(const wattle_mlkem_set *set, uint8_t *ct, size_t ct_cap, uint8_t secret[32],
                        const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_buffer buffer = {ct, ct_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    if (ct_cap < wattle_set_size(set, WATTLE_CIPHERTEXT_BYTES) ||
        work_len < wattle_set_size(set, WATTLE_ENCRYPT_WORK)) {
        return conclude(WATTLE_ERR_SIZE, secret);
    }
    return wattle_mlkem_encaps_stream(set, &sink, secret, &source, rng, work, work_len);
}

/* A sink that compares a re-encryption with the ciphertext, and passes heartbeats on. */
typedef struct {
    wattle_mlkem_work *w;
    const wattle_source *ct;
    const wattle_sink *heartbeat;
    size_t compared;
    uint8_t differs; /* a mask; secret */
} comparison;

static int compare(void *context, const uint8_t *data, size_t len)
{
    comparison *c = context;

    if (len == 0) {
        return c->heartbeat == NULL || c->heartbeat->write == NULL ? WATTLE_OK
                                                                   : wattle_heartbeat(c->heartbeat);
    }
    for (size_t take; len != 0; len -= take, data += take, c->compared += take) {
        uint8_t *buffer = wattle_mlkem_sponge(c->w)->state.bytes;

        take = wattle_mlkem_piece(c->ct, len, MLKEM_PIECE_BYTES);
        c->differs |=
            wattle_ct_differ(wattle_mlkem_fetch(c->w, c->ct, buffer, c->compared, take), data, take);
    }
    return c->w->status;
}

static int decapsulate(wattle_mlkem_work *w, uint8_t *secret, const comparison *c)
{
    WATTLE_TRY(wattle_check_length(c->ct, wattle_mlkem_set_size(w->set, WATTLE_CIPHERTEXT_BYTES)));
    WATTLE_TRY(wattle_check_length(w->key, wattle_mlkem_set_size(w->set, WATTLE_PRIVATE_KEY_BYTES)));

    const size_t z_at = wattle_mlkem_z_at(w);
    size_t s_at = 0, digest_at = z_at - MLKEM_SEED_BYTES;
    uint8_t *true_digest = wattle_mlkem_buffer(w), *stated_digest = true_digest + MLKEM_SEED_BYTES;

    w->key_at = wattle_mlkem_vector_bytes(w);
    if (wattle_mlkem_prepared_id(w) != 0) {
        s_at = z_at - wattle_mlkem_vector_bytes(w);
        digest_at = MLKEM_PREPARED_DIGEST_AT;
    }
    wattle_mlkem_pke_decrypt(w, c->ct, s_at);
    wattle_mlkem_read_seed(w, w->seed, digest_at);
    wattle_mlkem_hash_g(w, secret, w->seed, MLKEM_SEED_BYTES);

    /* The hash check comes this late so that it can run beside the other hashes. */
    wattle_mlkem_hash_ahead(
        w, MLKEM_AHEAD_REJECTION | MLKEM_AHEAD_DIGEST | MLKEM_AHEAD_MATRIX | MLKEM_AHEAD_NOISE, c->ct);
    wattle_mlkem_digest_key(w, true_digest, 0);
    wattle_mlkem_read_seed(w, stated_digest, digest_at);
    WATTLE_TRY(w->status);
    if (wattle_ct_differ(true_digest, stated_digest, MLKEM_SEED_BYTES)) {
        return WATTLE_ERR_KEY;
    }
    wattle_mlkem_pke_encrypt(w);
    const uint8_t *rejection = wattle_mlkem_hash_rejection(w, c->ct);
    wattle_ct_copy_if(c->differs, secret, rejection, MLKEM_SEED_BYTES);
    return w->status;
}

int wattle_mlkem_decaps_stream(const wattle_mlkem_set *set, uint8_t secret[32], const wattle_source *ct,
                               const wattle_source *sk, const wattle_sink *heartbeat, void *work,
                               size_t work_len)
{
    wattle_mlkem_work *w = work;
    comparison c = {w, ct, heartbeat, 0, 0};
    const wattle_sink sink = {compare, &c};
    int result = wattle_check_work(WATTLE_MLKEM_WHOLE_WORK_, work, work_len);

    if (result == WATTLE_OK) {
        result = wattle_mlkem_open(set, WATTLE_STREAM_WORK, work, work_len);
    }
    if (result == WATTLE_OK) {
        w->key = sk;
        w->sink = &sink;
        w->status = (int8_t)decapsulate(w, secret, &c);
        wattle_wipe(&c, sizeof c);
        result = wattle_mlkem_close(w);
    }
    return conclude(result, secret);
}

int wattle_mlkem_decaps(const wattle_mlkem_set *set, uint8_t secret[32], const uint8_t *ct, size_t ct_len,
                        const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    const wattle_source ct_source = {wattle_ram_read, ct, ct_len}, sk_source = {wattle_ram_read, sk, sk_len};

    if (work_len < wattle_set_size(set, WATTLE_DECRYPT_WORK)) {
        return conclude(WATTLE_ERR_SIZE, secret);
    }
    return wattle_mlkem_decaps_stream(set, secret, &ct_source, &sk_source, NULL, work, work_len);
}
