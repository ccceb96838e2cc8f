/* Keys and ciphertexts of every set.
 *
 *     input    set's name 16, zero-padded | operation 1 | key's length 2 | key | message or ciphertext
 *
 * Beyond the sanitizers: only the documented codes, nothing left in the workspace, no output after an error,
 * and the same result from the plain call and the streamed one.
 */
#include "fuzz.h"

enum { NAME_BYTES = 16, HEADER_BYTES = NAME_BYTES + 3, SECRET_BYTES = 32 };

typedef enum { PLAIN, STREAM, OPEN } operation;

typedef struct {
    const uint8_t *key, *data;
    size_t key_len, data_len;
    uint8_t *ct, *out, *work; /* `out` receives the message or the secret */
    size_t ct_cap, out_cap, work_len;
    wattle_rng rng;
    wattle_source source;
    wattle_sink sink;
} call;

#define SIZE_FUNCTION(X)                                                                                     \
    static size_t X##_size(const void *set, wattle_size what)                                                \
    {                                                                                                        \
        return wattle_##X##_size(set, what);                                                                 \
    }

#define KEM(X)                                                                                               \
    SIZE_FUNCTION(X)                                                                                         \
    static int X##_run(const void *set, operation what, const call *c)                                       \
    {                                                                                                        \
        if (what == PLAIN) {                                                                                 \
            return wattle_##X##_encaps(set, c->ct, c->ct_cap, c->out, c->key, c->key_len, &c->rng, c->work,  \
                                       c->work_len);                                                         \
        }                                                                                                    \
        if (what == STREAM) {                                                                                \
            return wattle_##X##_encaps_stream(set, &c->sink, c->out, &c->source, &c->rng, c->work,           \
                                              c->work_len);                                                  \
        }                                                                                                    \
        return wattle_##X##_decaps(set, c->out, c->data, c->data_len, c->key, c->key_len, c->work,           \
                                   c->work_len);                                                             \
    }

#define ENCRYPTION(X)                                                                                        \
    SIZE_FUNCTION(X)                                                                                         \
    static int X##_run(const void *set, operation what, const call *c)                                       \
    {                                                                                                        \
        size_t len = 0;                                                                                      \
        if (what == PLAIN) {                                                                                 \
            return wattle_##X##_encrypt(set, c->ct, c->ct_cap, c->data, c->data_len, c->key, c->key_len,     \
                                        &c->rng, c->work, c->work_len);                                      \
        }                                                                                                    \
        if (what == STREAM) {                                                                                \
            return wattle_##X##_encrypt_stream(set, &c->sink, c->data, c->data_len, &c->source, &c->rng,     \
                                               c->work, c->work_len);                                        \
        }                                                                                                    \
        int result = wattle_##X##_decrypt(set, c->out, c->out_cap, &len, c->data, c->data_len, c->key,       \
                                          c->key_len, c->work, c->work_len);                                 \
        REQUIRE(len <= (result == WATTLE_OK ? c->out_cap : 0));                                              \
        return result;                                                                                       \
    }

KEM(mlkem)
KEM(xwing)
KEM(sntrup)
ENCRYPTION(ntru)
ENCRYPTION(rlwe)

typedef struct {
    char name[NAME_BYTES];
    const void *set;
    size_t (*size)(const void *set, wattle_size what);
    int (*run)(const void *set, operation what, const call *c);
} entry;

/* clang-format off */
#define SET(X, name) {#name, &wattle_##name, X##_size, X##_run}
static const entry sets[] = {
    SET(mlkem, mlkem512),   SET(mlkem, mlkem768),    SET(mlkem, mlkem1024),
    SET(xwing, xwing),
    SET(sntrup, sntrup653), SET(sntrup, sntrup761),  SET(sntrup, sntrup857),
    SET(sntrup, sntrup953), SET(sntrup, sntrup1013), SET(sntrup, sntrup1277),
    SET(ntru, ees401ep1),   SET(ntru, ees401ep2),    SET(ntru, ees439ep1),
    SET(ntru, ees443ep1),   SET(ntru, ees449ep1),    SET(ntru, ees541ep1),
    SET(ntru, ees587ep1),   SET(ntru, ees593ep1),    SET(ntru, ees613ep1),
    SET(ntru, ees659ep1),   SET(ntru, ees677ep1),    SET(ntru, ees743ep1),
    SET(ntru, ees761ep1),   SET(ntru, ees887ep1),    SET(ntru, ees1087ep1),
    SET(ntru, ees1087ep2),  SET(ntru, ees1171ep1),   SET(ntru, ees1499ep1),
    SET(rlwe, rlwe256),     SET(rlwe, rlwe256_vartime),
    SET(rlwe, rlwe512),     SET(rlwe, rlwe512_vartime),
};
/* clang-format on */

/* One fixed stream, however the calls divide it. */
static int fill(void *state, uint8_t *out, size_t len)
{
    uint32_t *x = state;

    for (size_t i = 0; i < len; i++) {
        *x = *x * 1664525u + 1013904223u;
        out[i] = (uint8_t)(*x >> 24);
    }
    return 0;
}

/* Run one operation with exactly its published workspace, into c->ct and c->out. */
static int run(const entry *set, operation what, call c)
{
    static const wattle_size work[] = {WATTLE_ENCRYPT_WORK, WATTLE_STREAM_WORK, WATTLE_DECRYPT_WORK};
    uint32_t state = 1;
    wattle_buffer buffer = {c.ct, c.ct_cap, 0};

    c.rng = (wattle_rng){fill, &state};
    c.source = (wattle_source){wattle_ram_read, c.key, c.key_len};
    c.sink = (wattle_sink){wattle_buffer_write, &buffer};
    c.work_len = set->size(set->set, work[what]);
    c.work = exact(NULL, c.work_len);
    int result = set->run(set->set, what, &c);
    REQUIRE(result == WATTLE_OK || result == WATTLE_ERR_SIZE || result == WATTLE_ERR_KEY ||
            (result == WATTLE_ERR_DECRYPT && what == OPEN));
    REQUIRE(is_zero(c.work, c.work_len));
    REQUIRE(result == WATTLE_OK || (is_zero(c.out, c.out_cap) && buffer.len == 0));
    free(c.work);
    return result;
}

static void try_set(const entry *set, int open, const uint8_t *input, size_t key_len, size_t data_len)
{
    size_t ct_cap = set->size(set->set, WATTLE_CIPHERTEXT_BYTES);
    size_t message_bytes = set->size(set->set, WATTLE_MESSAGE_BYTES);
    size_t out_cap = message_bytes != 0 ? message_bytes : SECRET_BYTES;
    uint8_t *key = exact(input, key_len), *data = exact(input + key_len, data_len);
    call first = {.key = key, .key_len = key_len, .data = data, .data_len = data_len};

    first.ct = exact(NULL, first.ct_cap = ct_cap);
    first.out = exact(NULL, first.out_cap = out_cap);
    int result = run(set, open ? OPEN : PLAIN, first);
    if (!open) {
        call second = first;

        second.ct = exact(NULL, ct_cap);
        second.out = exact(NULL, out_cap);
        REQUIRE(run(set, STREAM, second) == result);
        REQUIRE(result != WATTLE_OK || memcmp(first.ct, second.ct, ct_cap) == 0);
        REQUIRE(memcmp(first.out, second.out, out_cap) == 0);
        free(second.ct);
        free(second.out);
    }
    free(first.ct);
    free(first.out);
    free(key);
    free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t len)
{
    if (len < HEADER_BYTES) {
        return 0;
    }
    size_t body_len = len - HEADER_BYTES;
    size_t key_len = (size_t)input[NAME_BYTES + 1] << 8 | input[NAME_BYTES + 2];

    for (size_t i = 0; i < sizeof sets / sizeof sets[0] && key_len <= body_len; i++) {
        if (memcmp(input, sets[i].name, NAME_BYTES) == 0) {
            try_set(&sets[i], input[NAME_BYTES] & 1, input + HEADER_BYTES, key_len, body_len - key_len);
        }
    }
    return 0;
}
