/* Ring-LWE encryption. With every polynomial in the NTT domain:
 *
 *     public key   (a, p = r1 - a r2)                  private key   r2
 *     ciphertext   (c1 = a e1 + e2, c2 = p e1 + e3 + message)
 *     decryption   c1 r2 + c2 = message + e1 r1 + e2 r2 + e3
 *
 * Only the noise is ever held whole. Keys and ciphertexts pass through one chunk at a time.
 */
#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/spills.h"
#include "rlwe_set.h"

/* Two streams, so that even one seed would not give both the same noise. */
enum { FOR_KEYGEN, FOR_ENCRYPTION };

/* An encryption's key and ciphertext: two buffers, or else a source and a sink. */
typedef struct {
    const uint8_t *pk;
    uint8_t *ct;
    const wattle_source *source;
    const wattle_sink *sink;
    size_t offset; /* into both, as they are equally long */
} channel;

WATTLE_INLINE int draw_coins(wattle_rlwe_work *work, uint8_t purpose, const wattle_rng *rng)
{
    wattle_rlwe_coins_start(&work->coins, purpose);
    return wattle_draw(rng, work->coins.seed, sizeof work->coins.seed);
}

/* A Gaussian polynomial. Any sink gets heartbeats. */
static int draw_noise(const wattle_rlwe_set *set, wattle_i16 *out, wattle_rlwe_coins *coins,
                      const wattle_sink *sink)
{
    for (const wattle_i16 *end = out + set->n; out != end; out += RLWE_SAMPLES) {
        set->noise(out, coins, set->noise_table);
        if (sink != NULL) {
            WATTLE_TRY(wattle_heartbeat(sink));
        }
    }
    return WATTLE_OK;
}

WATTLE_OWN_FRAME static void generate(const wattle_rlwe_set *set, uint8_t *pk, uint8_t *sk,
                                      wattle_rlwe_work *work)
{
    wattle_i16 *a = work->chunk, *r1 = work->noise, *r2 = r1 + set->n;
    uint8_t *p = pk + set->sizes.of[WATTLE_PUBLIC_KEY_BYTES] / 2;

    (void)draw_noise(set, r1, &work->coins, NULL);
    (void)draw_noise(set, r2, &work->coins, NULL);
    set->forward(r1);
    set->forward(r2);
    for (size_t i = 0, at = 0; i < set->n; i += RLWE_CHUNK, at += set->chunk_bytes) {
        set->uniform(a, &work->coins, set->q);
        set->pack(pk + at, a);
        for (uint8_t j = 0; j < RLWE_CHUNK; j++) {
            a[j] = (int16_t)-a[j];
        }
        set->multiply_add(r1 + i, a, r2 + i);
        set->pack(p + at, r1 + i);
        set->pack(sk + at, r2 + i);
    }
    WATTLE_DECLASSIFY(pk, set->sizes.of[WATTLE_PUBLIC_KEY_BYTES]); /* the public key */
}

int wattle_rlwe_keygen(const wattle_rlwe_set *rom, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                       const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_rlwe_set set;

    WATTLE_TRY(wattle_set_open(&set, rom, sizeof set, WATTLE_KEYGEN_WORK, work, work_len));
    if (pk_cap < set.sizes.of[WATTLE_PUBLIC_KEY_BYTES] || sk_cap < set.sizes.of[WATTLE_PRIVATE_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = draw_coins(work, FOR_KEYGEN, rng);
    if (result == WATTLE_OK) {
        generate(&set, pk, sk, work);
    }
    wattle_wipe_work(work, set.sizes.of[WATTLE_KEYGEN_WORK]);
    return result;
}

/* Send c1 or c2: the next half of the key, times e1, plus the addend. A streamed chunk passes through
 * `buffer`. */
static int send_half(const wattle_rlwe_set *set, channel *io, uint8_t *buffer, const wattle_i16 *e1,
                     wattle_i16 *addend)
{
    for (const wattle_i16 *end = addend + set->n; addend != end; addend += RLWE_CHUNK, e1 += RLWE_CHUNK) {
        const uint8_t *key = buffer;
        uint8_t *out = buffer;

        if (io->sink == NULL) {
            key = io->pk + io->offset;
            out = io->ct + io->offset;
        } else {
            WATTLE_TRY(wattle_read(io->source, buffer, io->offset, set->chunk_bytes));
        }
        io->offset += set->chunk_bytes;
        if (set->encrypt_chunk(out, key, e1, addend) != 0) {
            return WATTLE_ERR_KEY;
        }
        WATTLE_DECLASSIFY(out, set->chunk_bytes); /* the ciphertext */
        if (io->sink != NULL) {
            WATTLE_TRY(wattle_write(io->sink, out, set->chunk_bytes));
        }
    }
    return WATTLE_OK;
}

/* The caller draws the coins, since a generator may need much stack. */
static WATTLE_NOINLINE int encrypt(const wattle_rlwe_set *set, channel *io, const uint8_t *msg,
                                   wattle_rlwe_work *work)
{
    wattle_i16 *e1 = work->noise, *addend = e1 + set->n;

    WATTLE_TRY(draw_noise(set, e1, &work->coins, io->sink));
    set->transform_noise(e1, NULL);
    WATTLE_TRY(draw_noise(set, addend, &work->coins, io->sink));
    set->transform_noise(addend, NULL);
    WATTLE_TRY(send_half(set, io, (uint8_t *)work->chunk, e1, addend));
    WATTLE_TRY(draw_noise(set, addend, &work->coins, io->sink));
    set->transform_noise(addend, msg);
    return send_half(set, io, (uint8_t *)work->chunk, e1, addend);
}

int wattle_rlwe_encrypt(const wattle_rlwe_set *rom, uint8_t *ct, size_t ct_cap, const uint8_t *msg,
                        size_t msg_len, const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work,
                        size_t work_len)
{
    wattle_rlwe_set set;
    channel io = {pk, ct, NULL, NULL, 0};

    WATTLE_TRY(wattle_set_open(&set, rom, sizeof set, WATTLE_ENCRYPT_WORK, work, work_len));
    if (ct_cap < set.sizes.of[WATTLE_CIPHERTEXT_BYTES] || msg_len != set.sizes.of[WATTLE_MESSAGE_BYTES] ||
        pk_len != set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = draw_coins(work, FOR_ENCRYPTION, rng);
    if (result == WATTLE_OK) {
        result = encrypt(&set, &io, msg, work);
    }
    if (result != WATTLE_OK) {
        wattle_wipe(ct, io.offset);
    }
    wattle_wipe_work(work, set.sizes.of[WATTLE_ENCRYPT_WORK]);
    return result;
}

/* What a sink has received cannot be taken back, so a streamed key is read once beforehand. */
static WATTLE_NOINLINE int check_key(const wattle_rlwe_set *set, const wattle_source *pk, wattle_i16 *chunk)
{
    uint8_t *packed = (uint8_t *)(chunk + RLWE_CHUNK) - set->chunk_bytes;

    for (size_t at = 0; at < set->sizes.of[WATTLE_PUBLIC_KEY_BYTES]; at += set->chunk_bytes) {
        WATTLE_TRY(wattle_read(pk, packed, at, set->chunk_bytes));
        if (set->unpack(chunk, packed) != 0) {
            return WATTLE_ERR_KEY;
        }
    }
    return WATTLE_OK;
}

int wattle_rlwe_encrypt_stream(const wattle_rlwe_set *rom, const wattle_sink *ct, const uint8_t *msg,
                               size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
                               size_t work_len)
{
    wattle_rlwe_set set;
    channel io = {NULL, NULL, pk, ct, 0};

    WATTLE_TRY(wattle_set_open(&set, rom, sizeof set, WATTLE_STREAM_WORK, work, work_len));
    if (msg_len != set.sizes.of[WATTLE_MESSAGE_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(wattle_check_length(pk, set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]));
    if (ct == NULL) {
        return WATTLE_ERR_IO; /* further in, no sink means a buffer */
    }
    int result = check_key(&set, pk, ((wattle_rlwe_work *)work)->chunk);
    if (result == WATTLE_OK) {
        result = draw_coins(work, FOR_ENCRYPTION, rng);
    }
    if (result == WATTLE_OK) {
        result = encrypt(&set, &io, msg, work);
        if (result == WATTLE_ERR_KEY) {
            result = WATTLE_ERR_IO; /* the source has changed its answer */
        }
    }
    wattle_wipe_work(work, set.sizes.of[WATTLE_STREAM_WORK]);
    return result;
}

WATTLE_OWN_FRAME static int decrypt(const wattle_rlwe_set *set, uint8_t *msg, const uint8_t *ct,
                                    const uint8_t *sk, wattle_i16 *sum)
{
    const uint8_t *c2 = ct + set->sizes.of[WATTLE_CIPHERTEXT_BYTES] / 2;
    uint16_t refused = 0;

    for (size_t i = 0, at = 0; i < set->n; i += RLWE_CHUNK, at += set->chunk_bytes) {
        refused |= set->decrypt_chunk(sum + i, ct + at, c2 + at, sk + at);
    }
    set->inverse(sum);

    uint8_t bad_key = wattle_ct_nonzero8((uint8_t)(refused >> 8));
    WATTLE_DECLASSIFY(&bad_key, sizeof bad_key); /* the result says so, and it is 0 for every real key */
    if (bad_key) {
        return WATTLE_ERR_KEY;
    }
    if ((uint8_t)refused != 0) {
        return WATTLE_ERR_DECRYPT;
    }
    wattle_rlwe_decode(msg, sum, set->n, set->q);
    return WATTLE_OK;
}

int wattle_rlwe_decrypt(const wattle_rlwe_set *rom, uint8_t *msg, size_t msg_cap, size_t *msg_len,
                        const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work,
                        size_t work_len)
{
    wattle_rlwe_set set;

    *msg_len = 0;
    WATTLE_TRY(wattle_set_open(&set, rom, sizeof set, WATTLE_DECRYPT_WORK, work, work_len));
    if (msg_cap < set.sizes.of[WATTLE_MESSAGE_BYTES] || ct_len != set.sizes.of[WATTLE_CIPHERTEXT_BYTES] ||
        sk_len != set.sizes.of[WATTLE_PRIVATE_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = decrypt(&set, msg, ct, sk, work);
    if (result == WATTLE_OK) {
        *msg_len = set.sizes.of[WATTLE_MESSAGE_BYTES];
    }
    wattle_wipe_work(work, set.sizes.of[WATTLE_DECRYPT_WORK]);
    return result;
}
