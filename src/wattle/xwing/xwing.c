/* X-Wing: a public key is ML-KEM-768's, then pk_x. A ciphertext is ML-KEM-768's, then ct_x. */
#include "xwing.h"

#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/set.h"
#include "../core/spills.h"
#include "../sym/keccak.h"
#include "x25519.h"

#define PK_M_BYTES WATTLE_MLKEM768_PUBLIC_KEY_BYTES
#define SK_M_BYTES WATTLE_MLKEM768_PRIVATE_KEY_BYTES
#define CT_M_BYTES WATTLE_MLKEM768_CIPHERTEXT_BYTES

struct wattle_xwing_set {
    wattle_sizes sizes;
};

const wattle_xwing_set wattle_xwing WATTLE_FLASH(wattle_xwing) = {WATTLE_KEM_SIZES(WATTLE_XWING)};

typedef struct WATTLE_MAY_ALIAS {
    uint8_t ours[32], shared[32];
    union {
        wattle_x25519 ladder;
        wattle_keccak sponge;
        struct {
            uint8_t seed_m[64], sk_x[32], sk_m[SK_M_BYTES];
            union {
                wattle_x25519 ladder;
                wattle_keccak sponge;
            } rest;
        } key;
    } rest;
} xwing_work;

size_t wattle_xwing_size(const wattle_xwing_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

static int exchange(xwing_work *w, wattle_x25519 *s, const uint8_t *scalar, const wattle_sink *heartbeat,
                    int refusal)
{
    uint8_t any = 0;

    if (refusal != WATTLE_OK) {
        WATTLE_TRY(wattle_x25519_ladder(s, scalar, heartbeat));
        for (uint8_t i = 0; i < 32; i++) {
            any |= s->x2.bytes[i];
        }
        any = wattle_ct_nonzero8(any);
        WATTLE_DECLASSIFY(&any, 1);
        if (!any) {
            return refusal;
        }
    }
    memcpy(w->shared, &s->x2, 32);
    memset(&s->x1, 0, 32);
    s->x1.bytes[0] = 9;
    WATTLE_TRY(wattle_x25519_ladder(s, scalar, heartbeat));
    memcpy(w->ours, &s->x2, 32);
    WATTLE_DECLASSIFY(w->ours, 32);
    return WATTLE_OK;
}

static void combine(xwing_work *w, uint8_t *secret, const uint8_t *ct_x, const uint8_t *pk_x)
{
    static const uint8_t label[6] WATTLE_FLASH(xwing_label) = {'\\', '.', '/', '/', '^', '\\'};
    wattle_keccak *sponge = &w->rest.sponge;

    wattle_keccak_init(sponge, WATTLE_SHA3_256_RATE);
    wattle_keccak_absorb(sponge, secret, 32);
    wattle_keccak_absorb(sponge, w->shared, 32);
    wattle_keccak_absorb(sponge, ct_x, 32);
    wattle_keccak_absorb(sponge, pk_x, 32);
    wattle_rom_copy(secret, label, sizeof label);
    wattle_keccak_absorb(sponge, secret, sizeof label);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, secret, 32);
}

static void expand(xwing_work *w, const uint8_t *seed)
{
    wattle_keccak *sponge = &w->rest.key.rest.sponge;

    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    wattle_keccak_absorb(sponge, seed, 32);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    wattle_keccak_squeeze(sponge, w->rest.key.seed_m, 64);
    wattle_keccak_squeeze(sponge, w->rest.key.sk_x, 32);
}

static int copy(void *from, uint8_t *out, size_t len)
{
    memcpy(out, from, len);
    return 0;
}

int wattle_xwing_keygen(const wattle_xwing_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                        const wattle_rng *rng, void *work, size_t work_len)
{
    xwing_work *w = work;

    WATTLE_TRY(wattle_check_work(wattle_set_size(set, WATTLE_KEYGEN_WORK), work, work_len));
    if (pk_cap < WATTLE_XWING_PUBLIC_KEY_BYTES || sk_cap < 32) {
        return WATTLE_ERR_SIZE;
    }
    int result = wattle_draw(rng, w->ours, 32);
    if (result == WATTLE_OK) {
        memcpy(sk, w->ours, 32);
        expand(w, sk);
        (void)exchange(w, &w->rest.key.rest.ladder, w->rest.key.sk_x, NULL, WATTLE_OK);
        memcpy(pk + PK_M_BYTES, w->ours, 32);
        result =
            wattle_mlkem_keygen_from_seed(&wattle_mlkem768, pk, pk_cap, w->rest.key.sk_m, SK_M_BYTES,
                                          w->rest.key.seed_m, &w->rest.key.rest, WATTLE_MLKEM768_KEYGEN_WORK);
    }
    wattle_wipe_work(work, WATTLE_XWING_KEYGEN_WORK);
    return result;
}

int wattle_xwing_keygen_from_seed(const wattle_xwing_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
                                  size_t sk_cap, const uint8_t seed[32], void *work, size_t work_len)
{
    const wattle_rng rng = {copy, (void *)(uintptr_t)seed};

    return wattle_xwing_keygen(set, pk, pk_cap, sk, sk_cap, &rng, work, work_len);
}

static int conclude(int result, uint8_t *secret)
{
    if (result != WATTLE_OK) {
        wattle_wipe(secret, 32);
    }
    return result;
}

static int encapsulate(xwing_work *w, const wattle_sink *ct, uint8_t *secret, const wattle_source *pk,
                       const wattle_rng *rng, size_t work_len)
{
    WATTLE_TRY(wattle_check_length(pk, WATTLE_XWING_PUBLIC_KEY_BYTES));
    const wattle_source pk_m = {pk->read, pk->ctx, PK_M_BYTES};
    const wattle_rng message = {copy, secret};
    uint8_t *spare = (uint8_t *)(&w->rest.ladder + 1);

    WATTLE_TRY(wattle_draw(rng, secret, 32));
    WATTLE_TRY(wattle_draw(rng, spare, 32));
    WATTLE_TRY(wattle_read(pk, w->rest.ladder.x1.bytes, PK_M_BYTES, 32));
    WATTLE_TRY(wattle_heartbeat(ct));
    WATTLE_TRY(exchange(w, &w->rest.ladder, spare, ct, WATTLE_ERR_KEY));
    WATTLE_TRY(wattle_mlkem_encaps_stream(&wattle_mlkem768, ct, secret, &pk_m, &message, &w->rest,
                                          work_len - WATTLE_XWING_KEPT_WORK_));
    WATTLE_TRY(wattle_write(ct, w->ours, 32));
    WATTLE_TRY(wattle_read(pk, spare, PK_M_BYTES, 32));
    combine(w, secret, w->ours, spare);
    return WATTLE_OK;
}

int wattle_xwing_encaps_stream(const wattle_xwing_set *set, const wattle_sink *ct, uint8_t secret[32],
                               const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    int result = wattle_check_work(wattle_set_size(set, WATTLE_STREAM_WORK), work, work_len);

    if (result == WATTLE_OK) {
        result = encapsulate(work, ct, secret, pk, rng, work_len);
        wattle_wipe_work(work, WATTLE_XWING_STREAM_WORK);
    }
    return conclude(result, secret);
}

int wattle_xwing_encaps(const wattle_xwing_set *set, uint8_t *ct, size_t ct_cap, uint8_t secret[32],
                        const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_buffer buffer = {ct, ct_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    if (ct_cap < wattle_set_size(set, WATTLE_CIPHERTEXT_BYTES) ||
        work_len < wattle_set_size(set, WATTLE_ENCRYPT_WORK)) {
        return conclude(WATTLE_ERR_SIZE, secret);
    }
    return wattle_xwing_encaps_stream(set, &sink, secret, &source, rng, work, work_len);
}

static int decapsulate(xwing_work *w, uint8_t *secret, const uint8_t *ct, const uint8_t *seed)
{
    uint8_t *rest = (uint8_t *)&w->rest.key.rest;

    expand(w, seed);
    memcpy(&w->rest.key.rest.ladder.x1, ct + CT_M_BYTES, 32);
    WATTLE_TRY(exchange(w, &w->rest.key.rest.ladder, w->rest.key.sk_x, NULL, WATTLE_ERR_DECRYPT));
    WATTLE_TRY(wattle_mlkem_keygen_from_seed(&wattle_mlkem768, rest, PK_M_BYTES, w->rest.key.sk_m, SK_M_BYTES,
                                             w->rest.key.seed_m, rest + PK_M_BYTES,
                                             WATTLE_MLKEM768_KEYGEN_WORK));
    WATTLE_TRY(wattle_mlkem_decaps(&wattle_mlkem768, secret, ct, CT_M_BYTES, w->rest.key.sk_m, SK_M_BYTES,
                                   rest, WATTLE_MLKEM768_DECAPS_WORK));
    combine(w, secret, ct + CT_M_BYTES, w->ours);
    return WATTLE_OK;
}

int wattle_xwing_decaps(const wattle_xwing_set *set, uint8_t secret[32], const uint8_t *ct, size_t ct_len,
                        const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    int result = wattle_check_work(wattle_set_size(set, WATTLE_DECRYPT_WORK), work, work_len);

    if (result == WATTLE_OK && (ct_len != WATTLE_XWING_CIPHERTEXT_BYTES || sk_len != 32)) {
        result = WATTLE_ERR_SIZE;
    }
    if (result == WATTLE_OK) {
        result = decapsulate(work, secret, ct, sk);
        wattle_wipe_work(work, WATTLE_XWING_DECAPS_WORK);
    }
    return conclude(result, secret);
}
