#include "../core/io.h"
#include "ntru_product.h"
#include "ntru_sves.h"

static int check_public_key(wattle_ntru_job *job, const wattle_source *pk)
{
    uint8_t header[NTRU_HEADER_BYTES], last;

    if (pk->len != job->set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(wattle_read(pk, header, 0, sizeof header));
    WATTLE_TRY(wattle_read(pk, &last, pk->len - 1, 1));
    return header[0] == NTRU_TAG_PUBLIC && wattle_ntru_key_is_of(&job->set, header, last) ? WATTLE_OK
                                                                                          : WATTLE_ERR_KEY;
}

/* The blinding seed: the hash of OID || message || salt || the start of h. */
static WATTLE_NOINLINE void hash_seed(wattle_ntru_job *job, const uint8_t *msg, uint8_t msg_len,
                                      const wattle_source *pk)
{
    const wattle_ntru_set *set = &job->set;
    wattle_md_ctx *hash = wattle_ntru_seed_hash(job);
    uint8_t *seed = wattle_ntru_seed(job);

    wattle_md_start(&set->md, hash);
    wattle_md_update(&set->md, hash, set->oid + 1, NTRU_OID_BYTES);
    wattle_md_update(&set->md, hash, msg, msg_len);
    wattle_md_update(&set->md, hash, job->salt, set->salt_bytes);
    wattle_ntru_read(job, pk, seed, NTRU_HEADER_BYTES, set->trunc_bytes);
    wattle_md_update(&set->md, hash, seed, set->trunc_bytes);
    wattle_md_finish(&set->md, hash, seed);
    wattle_ntru_beat(job);
}

static int try_salts(wattle_ntru_job *job, wattle_ntru_product *multiply, const wattle_sink *ct,
                     const uint8_t *msg, uint8_t msg_len, const wattle_source *pk, const wattle_rng *rng)
{
    job->salt[job->set.salt_bytes] = msg_len;
    for (uint8_t tries = 0; tries < NTRU_MOST_TRIES; tries++) {
        WATTLE_TRY(wattle_draw(rng, job->salt, job->set.salt_bytes));
        hash_seed(job, msg, msg_len, pk);
        uint8_t accepted = wattle_ntru_sample(job);
        multiply(job, pk, NTRU_HEADER_BYTES);
        accepted &= wattle_ntru_make_mask(job, job->poly);
        accepted &= wattle_ntru_add_masked(job, msg, msg_len);
        WATTLE_TRY(job->status);

        /* A salt that fails is thrown away, so the number of tries tells nothing. */
        WATTLE_DECLASSIFY(&accepted, sizeof accepted);
        if (accepted) {
            const uint8_t *packed = wattle_ntru_pack_poly(job);
            size_t len = job->set.sizes.of[WATTLE_CIPHERTEXT_BYTES];

            WATTLE_DECLASSIFY(packed, len); /* the ciphertext */
            return wattle_write(ct, packed, len);
        }
    }
    return WATTLE_ERR_RNG;
}

/* The one body of both forms. Naming the product here lets the linker drop the one that is not used. */
static int encrypt(wattle_ntru_job *job, wattle_ntru_product *multiply, const wattle_sink *ct,
                   const uint8_t *msg, size_t msg_len, const wattle_source *pk, const wattle_rng *rng)
{
    if (msg_len > job->set.sizes.of[WATTLE_MESSAGE_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_public_key(job, pk));

    int result = try_salts(job, multiply, ct, msg, (uint8_t)msg_len, pk, rng);
    wattle_ntru_close(job, job->spare != NULL ? WATTLE_ENCRYPT_WORK : WATTLE_STREAM_WORK);
    return result;
}

int wattle_ntru_encrypt(const wattle_ntru_set *set, uint8_t *ct, size_t ct_cap, const uint8_t *msg,
                        size_t msg_len, const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
                        size_t work_len)
{
    wattle_ntru_job job;
    wattle_buffer buffer = {NULL, ct_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    buffer.data = ct;
    WATTLE_TRY(wattle_ntru_open(&job, set, WATTLE_ENCRYPT_WORK, work, work_len));
    if (ct_cap < job.set.sizes.of[WATTLE_CIPHERTEXT_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    return encrypt(&job, wattle_ntru_multiply, &sink, msg, msg_len, &source, rng);
}

int wattle_ntru_encrypt_stream(const wattle_ntru_set *set, const wattle_sink *ct, const uint8_t *msg,
                               size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
                               size_t work_len)
{
    wattle_ntru_job job;
    wattle_ntru_product *multiply = wattle_ntru_multiply;

    WATTLE_TRY(wattle_ntru_open(&job, set, WATTLE_STREAM_WORK, work, work_len));
    job.beat = ct;
#if WATTLE_SECRET_INDEXING
    if (job.spare == NULL) {
        multiply = wattle_ntru_multiply_in_place;
    }
#endif
    return encrypt(&job, multiply, ct, msg, msg_len, pk, rng);
}
