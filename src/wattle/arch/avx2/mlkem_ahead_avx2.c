/* Hashing ahead. Four sponges cost little more than one, so an operation first runs all the hashes whose
 * inputs it has, side by side, and keeps their outputs at the end of the workspace. The kernels of
 * mlkem/mlkem_hash.h hand those out, and leave what was not hashed ahead to their twins.
 */
#include "cpu.h"

#if WATTLE_AVX2

#include "../../mlkem/mlkem_hash.h"
#include "../../mlkem/mlkem_vector.h"
#include "keccak_avx2.h"

/* Three blocks of each matrix entry's stream are made ahead; one entry in 120 needs more. */
#define ENTRY_BLOCKS 3
#define ENTRY_BYTES  (ENTRY_BLOCKS * WATTLE_SHAKE128_RATE)

#define WAYS        WATTLE_KECCAK_WAYS
#define NOISE_BYTES 192
#define MAX_K       4
#define MAX_HASHES  (2 + MAX_K * MAX_K + 2 * MAX_K + 1)

typedef struct {
    uint8_t rate, suffix;
} hash;

static const hash shake128 = {WATTLE_SHAKE128_RATE, WATTLE_SHAKE_SUFFIX};
static const hash shake256 = {WATTLE_SHAKE256_RATE, WATTLE_SHAKE_SUFFIX};
static const hash sha3_256 = {WATTLE_SHA3_256_RATE, WATTLE_SHA3_SUFFIX};

/* Each of ML-KEM's hashes takes 32 bytes and a tail. */
typedef struct {
    const uint8_t *head, *tail; /* head is NULL once it is absorbed, and tail likewise */
    uint8_t *out;
    size_t tail_len, out_len;
    hash function;
} pending_hash;

/* Hashes start in order as ways fall free, so the long ones go first. */
typedef struct {
    pending_hash hashes[MAX_HASHES];
    unsigned count;
} queue;

/* Every tail of one or two small numbers. */
static const uint8_t indices[MAX_K][2 * MAX_K + 1][2] = {
    {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}},
    {{0, 1}, {1, 1}, {2, 1}, {3, 1}},
    {{0, 2}, {1, 2}, {2, 2}, {3, 2}},
    {{0, 3}, {1, 3}, {2, 3}, {3, 3}},
};

/* WATTLE_MLKEM_AHEAD_WORK_ holds two digests, k^2 entries, and the noise of 2k + 1 polynomials. */
static uint8_t *key_digest(wattle_mlkem_work *w)
{
    return (uint8_t *)w + w->len / 8 * 8 - WATTLE_MLKEM_AHEAD_WORK_((size_t)w->shape.k);
}

static uint8_t *rejection(wattle_mlkem_work *w)
{
    return key_digest(w) + MLKEM_SEED_BYTES;
}

static uint8_t *matrix_entry(wattle_mlkem_work *w, uint8_t first, uint8_t second)
{
    return rejection(w) + MLKEM_SEED_BYTES + (size_t)(first * w->shape.k + second) * ENTRY_BYTES;
}

static uint8_t *noise(wattle_mlkem_work *w, uint8_t nonce)
{
    return matrix_entry(w, w->shape.k, 0) + (size_t)nonce * NOISE_BYTES;
}

/* Give a way its hash's next block of input, if there is one. */
static void absorb(wattle_keccak4 *states, unsigned way, pending_hash *h)
{
    size_t first_lane = 0;

    if (h->tail == NULL) {
        return;
    }
    if (h->head != NULL) {
        wattle_keccak4_clear(states, way);
        for (; first_lane < MLKEM_SEED_BYTES / 8; first_lane++) {
            memcpy(&states->lanes[first_lane][way], h->head + 8 * first_lane, 8);
        }
        h->head = NULL;
    }
    size_t room = h->function.rate - 8 * first_lane, len = h->tail_len < room ? h->tail_len : room;
    wattle_keccak4_absorb((wattle_keccak4 *)&states->lanes[first_lane], way, (uint8_t)room, h->tail, len,
                          h->function.suffix);
    h->tail = len < room ? NULL : h->tail + len;
    h->tail_len -= len;
}

/* Take a block of output from a way whose input has ended; returns whether the hash is done. */
static int squeeze(const wattle_keccak4 *states, unsigned way, pending_hash *h)
{
    if (h->tail != NULL) {
        return 0;
    }
    size_t len = h->out_len < h->function.rate ? h->out_len : h->function.rate;
    uint8_t *out = h->out;
    for (size_t lane = 0; lane < len / 8; lane++) {
        memcpy(out + 8 * lane, &states->lanes[lane][way], 8);
    }
    h->out += len;
    h->out_len -= len;
    return h->out_len == 0;
}

static void run(queue *q)
{
    wattle_keccak4 states __attribute__((aligned(32))) = {0};
    pending_hash *running[WAYS] = {NULL};

    for (unsigned started = 0, finished = 0; finished < q->count;) {
        for (unsigned way = 0; way < WAYS; way++) {
            if (running[way] == NULL && started < q->count) {
                running[way] = &q->hashes[started++];
            }
            if (running[way] != NULL) {
                absorb(&states, way, running[way]);
            }
        }
        wattle_keccak4_permute(&states);
        for (unsigned way = 0; way < WAYS; way++) {
            if (running[way] != NULL && squeeze(&states, way, running[way])) {
                running[way] = NULL;
                finished++;
            }
        }
    }
    wattle_wipe(&states, sizeof states);
}

static void add(queue *q, hash function, uint8_t *out, size_t out_len, const uint8_t *head,
                const uint8_t *tail, size_t tail_len)
{
    q->hashes[q->count++] = (pending_hash){head, tail, out, tail_len, out_len, function};
}

static void add_matrix(queue *q, wattle_mlkem_work *w, const uint8_t *rho)
{
    for (uint8_t first = 0; first < w->shape.k; first++) {
        for (uint8_t second = 0; second < w->shape.k; second++) {
            add(q, shake128, matrix_entry(w, first, second), ENTRY_BYTES, rho, indices[second][first], 2);
        }
    }
}

/* Noise for `count` nonces, of which the first `wide` have eta1. */
static void add_noise(queue *q, wattle_mlkem_work *w, int count, int wide)
{
    for (uint8_t nonce = 0; nonce < count; nonce++) {
        size_t eta = nonce < wide ? w->set->eta1 : MLKEM_ETA2;
        add(q, shake256, noise(w, nonce), 64 * eta, w->seed, indices[0][nonce], 1);
    }
}

/* Those of the wanted hashes that have room, and inputs in memory. A prepared key needs none of its own. */
static unsigned possible(const wattle_mlkem_work *w, unsigned wanted, const wattle_source *ct)
{
    const size_t in_use = WATTLE_MLKEM_BASE_WORK_ + (size_t)w->kept * MLKEM_ENTRY_BYTES;

    if (w->len - in_use < WATTLE_MLKEM_AHEAD_WORK_((size_t)w->shape.k) || !wattle_cpu_has(WATTLE_CPU_AVX2)) {
        return 0;
    }
    if (wattle_in_memory(w->key) == NULL || w->set->prepared_id != 0) {
        wanted &= ~(unsigned)(MLKEM_AHEAD_DIGEST | MLKEM_AHEAD_MATRIX);
    }
    if (ct == NULL || wattle_in_memory(ct) == NULL || wattle_in_memory(w->key) == NULL) {
        wanted &= ~(unsigned)MLKEM_AHEAD_REJECTION;
    }
    return wanted;
}

/* clang-format off */
void wattle_mlkem_hash_ahead(wattle_mlkem_work *w, unsigned wanted, const wattle_source *ct)
{
    const uint8_t *key = w->key->ctx;
    const size_t t_len = wattle_mlkem_vector_bytes(w);
    queue q;

    q.count = 0;
    wanted = possible(w, wanted, ct);
    if (wanted & MLKEM_AHEAD_REJECTION) {
        add(&q, shake256, rejection(w), MLKEM_SEED_BYTES, key + wattle_mlkem_z_at(w), ct->ctx, ct->len);
    }
    if (wanted & MLKEM_AHEAD_DIGEST) {
        const uint8_t *ek = key + w->key_at;
        add(&q, sha3_256, key_digest(w), MLKEM_SEED_BYTES, ek, ek + MLKEM_SEED_BYTES, t_len);
    }
    if (wanted & MLKEM_AHEAD_MATRIX) {
        add_matrix(&q, w, key + w->key_at + t_len);
    }
    if (wanted & MLKEM_AHEAD_KEY_NOISE) {
        add_noise(&q, w, 2 * w->shape.k, 2 * w->shape.k);
    }
    if (wanted & MLKEM_AHEAD_NOISE) {
        add_noise(&q, w, 2 * w->shape.k + 1, w->shape.k);
    }
    if (q.count != 0) {
        run(&q);
        w->ahead |= (uint8_t)wanted;
    }
}

KERNEL(void, wattle_mlkem_hash_key)(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus)
{
    if (!(w->ahead & MLKEM_AHEAD_DIGEST)) {
        wattle_mlkem_hash_key_twin(w, digest, check_modulus);
    } else if (check_modulus &&
               !wattle_mlkem_is_reduced(wattle_in_memory(w->key) + w->key_at, wattle_mlkem_vector_bytes(w))) {
        wattle_mlkem_note(w, WATTLE_ERR_KEY);
    } else {
        memcpy(digest, key_digest(w), MLKEM_SEED_BYTES);
    }
}

KERNEL(const uint8_t *, wattle_mlkem_hash_rejection)(wattle_mlkem_work *w, const wattle_source *ct)
{
    return w->ahead & MLKEM_AHEAD_REJECTION ? rejection(w) : wattle_mlkem_hash_rejection_twin(w, ct);
}

KERNEL(const uint8_t *, wattle_mlkem_prf_block)(wattle_mlkem_work *w, uint8_t nonce)
{
    return w->ahead & MLKEM_AHEAD_NOISE ? noise(w, nonce) : wattle_mlkem_prf_block_twin(w, nonce);
}

KERNEL(const uint8_t *, wattle_mlkem_prf)(wattle_mlkem_work *w, uint8_t nonce, uint8_t eta)
{
    const unsigned either = MLKEM_AHEAD_NOISE | MLKEM_AHEAD_KEY_NOISE;

    return w->ahead & either ? noise(w, nonce) : wattle_mlkem_prf_twin(w, nonce, eta);
}

KERNEL(void, wattle_mlkem_multiply_by_sample)(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                              uint8_t second)
{
    if (!(w->ahead & MLKEM_AHEAD_MATRIX)) {
        wattle_mlkem_multiply_by_sample_twin(w, entry, first, second);
        return;
    }
    wattle_mlkem_multiply(&w->product, entry, matrix_entry(w, first, second), ENTRY_BYTES, MLKEM_Q);
    if (w->product.count < MLKEM_N) {
        wattle_keccak *sponge = wattle_mlkem_start_xof(w, first, second);

        for (unsigned block = 0; w->product.count < MLKEM_N; block++) {
            const uint8_t *stream = wattle_keccak_squeeze_block(sponge);
            if (block >= ENTRY_BLOCKS) {
                wattle_mlkem_multiply_entry(&w->product, entry, stream, WATTLE_SHAKE128_RATE, MLKEM_Q);
            }
        }
    }
}
/* clang-format on */

#endif
