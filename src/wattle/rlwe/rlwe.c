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

/* The transform of a Gaussian polynomial, plus any message, encoded. Any sink gets heartbeats. */
static int transformed_noise(const wattle_rlwe_set *set, wattle_i16 *out, wattle_rlwe_coins *coins,
                             const uint8_t *msg, const wattle_sink *sink)
{
    for (size_t i = 0; i < set->n; i += RLWE_SAMPLES) {
        set->noise(out + i, coins, set->noise_table);
        if (sink != NULL) {
            WATTLE_TRY(wattle_heartbeat(sink));
        }
    }
    if (msg != NULL) {
        wattle_rlwe_encode(out, msg, set->n, set->q);
    }
    set->forward(out);
    return WATTLE_OK;
}

WATTLE_OWN_FRAME static void generate(const wattle_rlwe_set *set, uint8_t *pk, uint8_t *sk,
                                      wattle_rlwe_work *work)
{
    wattle_i16 *a = work->chunk, *r1 = work->noise, *r2 = r1 + set->n;
    uint8_t *p = pk + set->sizes.of[WATTLE_PUBLIC_KEY_BYTES] / 2;

    (void)transformed_noise(set, r1, &work->coins, NULL, NULL);
    (void)transformed_noise(set, r2, &work->coins, NULL, NULL);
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

/* Unpack the chunk of the public key at io->offset. */
static int read_key(const wattle_rlwe_set *set, wattle_i16 *chunk, const channel *io)
{
    const uint8_t *packed;

    if (io->source == NULL) {
        packed = io->pk + io->offset;
    } else {
        uint8_t *tail = (uint8_t *)(chunk + RLWE_CHUNK) - set->chunk_bytes;
        WATTLE_TRY(wattle_read(io->source, tail, io->offset, set->chunk_bytes));
        packed = tail;
    }
    return set->unpack(chunk, packed) == 0 ? WATTLE_OK : WATTLE_ERR_KEY;
}

/* Send c1 or c2: the next half of the key, times e1, plus `sum`. */
static int send_half(const wattle_rlwe_set *set, channel *io, wattle_i16 *chunk, const wattle_i16 *e1,
                     wattle_i16 *sum)
{
    for (const wattle_i16 *end = sum + set->n; sum != end; sum += RLWE_CHUNK, e1 += RLWE_CHUNK) {
        uint8_t *packed = io->sink == NULL ? io->ct + io->offset : (uint8_t *)chunk;

        WATTLE_TRY(read_key(set, chunk, io));
        set->multiply_add(sum, chunk, e1);
        set->pack(packed, sum);
        WATTLE_DECLASSIFY(packed, set->chunk_bytes); /* the ciphertext */
        if (io->sink != NULL) {
            WATTLE_TRY(wattle_write(io->sink, packed, set->chunk_bytes));
        }
        io->offset += set->chunk_bytes;
    }
    return WATTLE_OK;
}

/* The caller draws the coins, since a generator may need much stack. */
static WATTLE_NOINLINE int encrypt(const wattle_rlwe_set *set, channel *io, const uint8_t *msg,
                                   wattle_rlwe_work *work)
{
    wattle_i16 *e1 = work->noise, *addend = e1 + set->n;

    WATTLE_TRY(transformed_noise(set, e1, &work->coins, NULL, io->sink));
    WATTLE_TRY(transformed_noise(set, addend, &work->coins, NULL, io->sink));
    WATTLE_TRY(send_half(set, io, work->chunk, e1, addend));
    WATTLE_TRY(transformed_noise(set, addend, &work->coins, msg, io->sink));
    return send_half(set, io, work->chunk, e1, addend);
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
static int check_key(const wattle_rlwe_set *set, channel *io, wattle_rlwe_work *work)
{
    for (; io->offset < io->source->len; io->offset += set->chunk_bytes) {
        WATTLE_TRY(read_key(set, work->chunk, io));
    }
    io->offset = 0;
    return WATTLE_OK;
}

int wattle_rlwe_encrypt_stream(const wattle_rlwe_set *rom, const wattle_sink *ct, const uint8_t *msg,
                               size_t msg_len, const wattle_source *pk, const wattle_rng *rng, void *work,
                               size_t work_len)
{
    wattle_rlwe_set set;
    channel io = {NULL, NULL, pk, ct, 0};

    WATTLE_TRY(wattle_set_open(&set, rom, sizeof set, WATTLE_STREAM_WORK, work, work_len));
    if (msg_len != set.sizes.of[WATTLE_MESSAGE_BYTES] || pk->len != set.sizes.of[WATTLE_PUBLIC_KEY_BYTES]) {
        return WATTLE_ERR_SIZE;
    }
    int result = check_key(&set, &io, work);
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
                                    const uint8_t *sk, wattle_rlwe_decrypt_work *work)
{
    const uint8_t *c2 = ct + set->sizes.of[WATTLE_CIPHERTEXT_BYTES] / 2;
    uint8_t ct_faults = 0, sk_faults = 0;

    for (size_t i = 0, at = 0; i < set->n; i += RLWE_CHUNK, at += set->chunk_bytes) {
        sk_faults |= set->unpack(work->r2, sk + at);
        ct_faults |= set->unpack(work->c1, ct + at);
        ct_faults |= set->unpack(work->sum + i, c2 + at);
        set->multiply_add_scaled(work->sum + i, work->c1, work->r2);
    }
    set->inverse(work->sum);

    uint8_t bad_key = wattle_ct_nonzero8(sk_faults);
    WATTLE_DECLASSIFY(&bad_key, sizeof bad_key); /* the result says so, and it is 0 for every real key */
    if (bad_key) {
        return WATTLE_ERR_KEY;
    }
    if (ct_faults != 0) {
        return WATTLE_ERR_DECRYPT;
    }
    wattle_rlwe_decode(msg, work->sum, set->n, set->q);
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
