#include "mlkem_batch.h"

#if WATTLE_AVX2

#include <string.h>

#include "../arch/avx2/keccak_avx2.h"

#define WAYS        4
#define NOISE_BYTES 192
#define MAX_K       4
#define MAX_JOBS    (2 + MAX_K * MAX_K + 2 * MAX_K + 1)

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
} job;

/* Jobs start in order as ways fall free, so the long ones go first. */
typedef struct {
    job jobs[MAX_JOBS];
    unsigned count;
} queue;

/* Every tail of one or two small numbers. */
static const uint8_t indices[MAX_K][2 * MAX_K + 1][2] = {
    {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}},
    {{0, 1}, {1, 1}, {2, 1}, {3, 1}},
    {{0, 2}, {1, 2}, {2, 2}, {3, 2}},
    {{0, 3}, {1, 3}, {2, 3}, {3, 3}},
};

/* The batch holds k^2 entries, the noise of 2k + 1 polynomials, and the key: WATTLE_MLKEM_BATCH_WORK_. */
uint8_t *wattle_mlkem_batch_entry(const wattle_mlkem_work *w, uint8_t first, uint8_t second)
{
    return w->batch + (size_t)(first * w->shape.k + second) * MLKEM_BATCH_ENTRY_BYTES;
}

uint8_t *wattle_mlkem_batch_noise(const wattle_mlkem_work *w, uint8_t nonce)
{
    return wattle_mlkem_batch_entry(w, w->shape.k, 0) + (size_t)nonce * NOISE_BYTES;
}

uint8_t *wattle_mlkem_batch_key(const wattle_mlkem_work *w)
{
    return wattle_mlkem_batch_noise(w, (uint8_t)(2 * w->shape.k + 1));
}

/* Give a way its job's next block of input, if there is one. */
static void absorb(wattle_keccak4 *states, unsigned way, job *j)
{
    size_t first_lane = 0;

    if (j->tail == NULL) {
        return;
    }
    if (j->head != NULL) {
        wattle_keccak4_clear(states, way);
        for (; first_lane < MLKEM_SEED_BYTES / 8; first_lane++) {
            memcpy(&states->lanes[first_lane][way], j->head + 8 * first_lane, 8);
        }
        j->head = NULL;
    }
    size_t room = j->function.rate - 8 * first_lane, len = j->tail_len < room ? j->tail_len : room;
    wattle_keccak4_absorb((wattle_keccak4 *)&states->lanes[first_lane], way, (uint8_t)room, j->tail, len,
                          j->function.suffix);
    j->tail = len < room ? NULL : j->tail + len;
    j->tail_len -= len;
}

/* Take a block of output from a way whose input has ended; returns whether the job is done. */
static int squeeze(const wattle_keccak4 *states, unsigned way, job *j)
{
    if (j->tail != NULL) {
        return 0;
    }
    size_t len = j->out_len < j->function.rate ? j->out_len : j->function.rate;
    uint8_t *out = j->out;
    for (size_t lane = 0; lane < len / 8; lane++) {
        memcpy(out + 8 * lane, &states->lanes[lane][way], 8);
    }
    j->out += len;
    j->out_len -= len;
    return j->out_len == 0;
}

static void run(queue *q)
{
    wattle_keccak4 states __attribute__((aligned(32))) = {0};
    job *running[WAYS] = {NULL};

    for (unsigned started = 0, finished = 0; finished < q->count;) {
        for (unsigned way = 0; way < WAYS; way++) {
            if (running[way] == NULL && started < q->count) {
                running[way] = &q->jobs[started++];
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
    q->jobs[q->count++] = (job){head, tail, out, tail_len, out_len, function};
}

static void add_matrix(queue *q, const wattle_mlkem_work *w, const uint8_t *rho)
{
    for (uint8_t first = 0; first < w->shape.k; first++) {
        for (uint8_t second = 0; second < w->shape.k; second++) {
            uint8_t *entry = wattle_mlkem_batch_entry(w, first, second);
            add(q, shake128, entry, MLKEM_BATCH_ENTRY_BYTES, rho, indices[second][first], 2);
        }
    }
}

/* Noise for `count` nonces, of which the first `wide` have eta1. */
static void add_noise(queue *q, const wattle_mlkem_work *w, int count, int wide)
{
    for (uint8_t nonce = 0; nonce < count; nonce++) {
        size_t eta = nonce < wide ? w->shape.eta1 : MLKEM_ETA2;
        add(q, shake256, wattle_mlkem_batch_noise(w, nonce), 64 * eta, w->seed, indices[0][nonce], 1);
    }
}

static void add_key(queue *q, const wattle_mlkem_work *w, uint8_t *digest)
{
    const uint8_t *key = wattle_mlkem_batch_key(w);
    size_t t_len = wattle_mlkem_vector_bytes(w);

    add(q, sha3_256, digest, MLKEM_SEED_BYTES, key, key + MLKEM_SEED_BYTES, t_len);
    add_matrix(q, w, key + t_len);
}

void wattle_mlkem_batch_keygen(wattle_mlkem_work *w, const uint8_t *rho)
{
    queue q;

    q.count = 0;
    add_matrix(&q, w, rho);
    add_noise(&q, w, 2 * w->shape.k, 2 * w->shape.k);
    run(&q);
}

void wattle_mlkem_batch_public(wattle_mlkem_work *w)
{
    queue q;

    q.count = 0;
    add_key(&q, w, w->seed);
    run(&q);
}

void wattle_mlkem_batch_coins(wattle_mlkem_work *w)
{
    queue q;

    q.count = 0;
    add_noise(&q, w, 2 * w->shape.k + 1, w->shape.k);
    run(&q);
}

void wattle_mlkem_batch_decaps(wattle_mlkem_work *w, uint8_t *digest, uint8_t *rejection, const uint8_t *z,
                               const uint8_t *ct, size_t ct_len)
{
    queue q;

    q.count = 0;
    add(&q, shake256, rejection, MLKEM_SEED_BYTES, z, ct, ct_len);
    add_key(&q, w, digest);
    add_noise(&q, w, 2 * w->shape.k + 1, w->shape.k);
    run(&q);
}

#endif
