/* X-Wing's operations. xwing_work.h has the layouts. */
#include "../core/ct.h"
#include "../core/spills.h"
#include "xwing_work.h"

#define KEPT_WORK     WATTLE_XWING_KEPT_WORK_
#define EXPANDED_WORK WATTLE_XWING_EXPANDED_WORK_

WATTLE_STATIC_ASSERT(work_is_laid_out,
                     offsetof(wattle_xwing_work, seed_m) == KEPT_WORK &&
                         offsetof(wattle_xwing_work, rest) + XWING_SK_M_BYTES == EXPANDED_WORK);
WATTLE_STATIC_ASSERT(stream_work_suffices, sizeof(wattle_xwing_work) <= WATTLE_XWING_STREAM_WORK);
WATTLE_STATIC_ASSERT(decaps_work_suffices,
                     EXPANDED_WORK + WATTLE_MLKEM768_DECAPS_WORK <= WATTLE_XWING_DECAPS_WORK);

/* The plain set. */

static int open_plain(wattle_source *pk_m, const wattle_source *pk)
{
    WATTLE_TRY(wattle_check_length(pk, WATTLE_XWING_PUBLIC_KEY_BYTES));
    *pk_m = (wattle_source){pk->read, pk->ctx, XWING_PK_M_BYTES};
    return WATTLE_OK;
}

/* A ciphertext ends with its point too, and so may stand for the key. */
static int multiply_plain(wattle_xwing_work *w, const wattle_source *pk, const wattle_sink *heartbeat)
{
    wattle_x25519 *ladder = &w->rest.curve.ladder;

    WATTLE_TRY(wattle_read(pk, ladder->x1.bytes, pk->len - WATTLE_X25519_BYTES, WATTLE_X25519_BYTES));
    return wattle_x25519_climb(ladder, w->scalar, heartbeat);
}

const wattle_xwing_set wattle_xwing WATTLE_FLASH(wattle_xwing) = {
    WATTLE_KEM_SIZES(WATTLE_XWING), &wattle_mlkem768, XWING_PK_M_BYTES, open_plain, multiply_plain};

size_t wattle_xwing_size(const wattle_xwing_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

/* The steps. */

static int multiply_base(wattle_xwing_work *w, const wattle_sink *heartbeat)
{
    wattle_source table; /* on AVR, an initialiser of constants would take RAM for good */

    table.read = wattle_flash_read;
    table.ctx = wattle_x25519_base_table;
    table.len = X25519_TABLE_BYTES;
    return wattle_x25519_comb(&w->rest.curve, w->scalar, &table, 0, heartbeat);
}

/* w->ss_x = X25519(w->scalar, the peer's point), and w->own = X25519(w->scalar, 9). Both are fractions, which
 * share one inversion. If the first's denominator is zero, so are both results. */
static WATTLE_NOINLINE int exchange(wattle_xwing_work *w, const wattle_xwing_set *set,
                                    const wattle_source *peer, const wattle_sink *heartbeat)
{
    wattle_x25519 *product = &w->rest.curve.ladder;

    WATTLE_TRY(wattle_rom_word(wattle_xwing_multiply *, &set->multiply)(w, peer, heartbeat));
    w->ss_x = product->x2;
    w->own = product->z2;
    WATTLE_TRY(multiply_base(w, heartbeat));
    wattle_x25519_multiply(&w->ss_x, &w->ss_x, &product->z2);
    wattle_x25519_multiply(&product->z2, &product->z2, &w->own);
    wattle_x25519_multiply(&w->own, &w->own, &product->x2);
    WATTLE_TRY(wattle_x25519_invert(product, heartbeat));
    wattle_x25519_multiply(&w->ss_x, &w->ss_x, &product->x2);
    wattle_x25519_multiply(&w->own, &w->own, &product->x2);
    wattle_x25519_reduce(&w->own);
    WATTLE_DECLASSIFY(&w->own, sizeof w->own);
    return WATTLE_OK;
}

/* Reduce ss_x, and end X25519's part. Whether ss_x is zero depends on the peer's point alone. */
WATTLE_INLINE int end_exchange(wattle_xwing_work *w, int result, int error_if_zero)
{
    if (result == WATTLE_OK) {
        uint8_t zero = wattle_x25519_is_zero(&w->ss_x);

        WATTLE_DECLASSIFY(&zero, sizeof zero);
        result = zero ? error_if_zero : WATTLE_OK;
    }
    wattle_x25519_wipe_frames();
    return result;
}

/* Turn ss_m, in `secret`, into X-Wing's secret. */
static void combine(wattle_xwing_work *w, uint8_t *secret, const uint8_t *ct_x, const uint8_t *pk_x)
{
    static const uint8_t label[] WATTLE_FLASH(xwing_label) = {'\\', '.', '/', '/', '^', '\\'};
    wattle_keccak *sponge = &w->rest.sponge;

    wattle_keccak_init(sponge, WATTLE_SHA3_256_RATE);
    wattle_keccak_absorb(sponge, secret, WATTLE_MLKEM_SECRET_BYTES);
    wattle_keccak_absorb(sponge, w->ss_x.bytes, WATTLE_X25519_BYTES);
    wattle_keccak_absorb(sponge, ct_x, WATTLE_X25519_BYTES);
    wattle_keccak_absorb(sponge, pk_x, WATTLE_X25519_BYTES);
    wattle_rom_copy(secret, label, sizeof label);
    wattle_keccak_absorb(sponge, secret, sizeof label);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, secret, WATTLE_XWING_SECRET_BYTES);
}

/* A generator that hands over bytes which are drawn already. */
static int hand_over(void *drawn, uint8_t *out, size_t len)
{
    memcpy(out, drawn, len);
    return 0;
}

/* Every call that gives a secret returns through this. */
static int conclude(int result, uint8_t *secret)
{
    if (result != WATTLE_OK) {
        wattle_wipe(secret, WATTLE_XWING_SECRET_BYTES);
    }
    return result;
}

/* Key generation. */

static void split_seed(wattle_xwing_work *w, const uint8_t *seed)
{
    wattle_keccak *sponge = &w->rest.sponge;

    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    wattle_keccak_absorb(sponge, seed, WATTLE_XWING_SEED_BYTES);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    wattle_keccak_squeeze(sponge, w->seed_m, sizeof w->seed_m);
    wattle_keccak_squeeze(sponge, w->scalar, sizeof w->scalar);
}

static int generate_mlkem_pair(wattle_xwing_work *w, uint8_t *pk_m)
{
    return wattle_mlkem_keygen_from_seed(&wattle_mlkem768, pk_m, XWING_PK_M_BYTES, (uint8_t *)&w->rest,
                                         XWING_SK_M_BYTES, w->seed_m, (uint8_t *)w + EXPANDED_WORK,
                                         WATTLE_MLKEM768_KEYGEN_WORK);
}

int wattle_xwing_expand(wattle_xwing_work *w, uint8_t *pk_m, const uint8_t seed[WATTLE_XWING_SEED_BYTES])
{
    split_seed(w, seed);
    WATTLE_TRY(multiply_base(w, NULL));
    WATTLE_TRY(wattle_x25519_finish(&w->rest.curve.ladder, NULL));
    wattle_x25519_wipe_frames();
    w->own = w->rest.curve.ladder.x2;
    WATTLE_DECLASSIFY(&w->own, sizeof w->own);
    return generate_mlkem_pair(w, pk_m);
}

static int generate(wattle_xwing_work *w, uint8_t *pk, uint8_t *sk, const wattle_rng *rng)
{
    uint8_t *seed = w->ss_x.bytes;

    WATTLE_TRY(wattle_draw(rng, seed, WATTLE_XWING_SEED_BYTES));
    WATTLE_TRY(wattle_xwing_expand(w, pk, seed));
    memcpy(pk + XWING_PK_M_BYTES, &w->own, WATTLE_X25519_BYTES);
    memcpy(sk, seed, WATTLE_XWING_SEED_BYTES);
    return WATTLE_OK;
}

int wattle_xwing_keygen(const wattle_xwing_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk, size_t sk_cap,
                        const wattle_rng *rng, void *work, size_t work_len)
{
    WATTLE_TRY(wattle_check_work(WATTLE_XWING_KEYGEN_WORK, work, work_len));
    if (wattle_xwing_is_prepared(set)) {
        return WATTLE_ERR_KEY;
    }
    if (pk_cap < WATTLE_XWING_PUBLIC_KEY_BYTES || sk_cap < WATTLE_XWING_PRIVATE_KEY_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    const int result = generate(work, pk, sk, rng);

    wattle_wipe_work(work, EXPANDED_WORK);
    return result;
}

int wattle_xwing_keygen_from_seed(const wattle_xwing_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
                                  size_t sk_cap, const uint8_t seed[32], void *work, size_t work_len)
{
    const wattle_rng rng = {hand_over, (void *)(uintptr_t)seed};

    return wattle_xwing_keygen(set, pk, pk_cap, sk, sk_cap, &rng, work, work_len);
}

/* Encapsulation. X25519 comes first, so that no byte is written for a key that it refuses. Meanwhile ML-KEM's
 * message waits in `secret`. */

WATTLE_INLINE int encapsulate(const wattle_xwing_set *set, const wattle_sink *ct, uint8_t *secret,
                              const wattle_source *pk, const wattle_rng *rng, wattle_xwing_work *w,
                              size_t work_len)
{
    const wattle_rng message = {hand_over, secret};
    uint8_t *pk_x = w->scalar; /* once that is done with */
    wattle_source pk_m;

    WATTLE_TRY(wattle_rom_word(wattle_xwing_open_key *, &set->open_key)(&pk_m, pk));
    WATTLE_TRY(wattle_draw(rng, secret, WATTLE_XWING_SECRET_BYTES));
    WATTLE_TRY(wattle_draw(rng, w->scalar, sizeof w->scalar));
    WATTLE_TRY(end_exchange(w, exchange(w, set, pk, ct), WATTLE_ERR_KEY));
    WATTLE_TRY(wattle_mlkem_encaps_stream(wattle_rom_word(const wattle_mlkem_set *, &set->mlkem), ct, secret,
                                          &pk_m, &message, (uint8_t *)w + KEPT_WORK, work_len - KEPT_WORK));
    WATTLE_TRY(wattle_write(ct, w->own.bytes, WATTLE_X25519_BYTES));
    WATTLE_TRY(wattle_read(pk, pk_x, wattle_rom_u16(&set->pk_x_at), WATTLE_X25519_BYTES));
    combine(w, secret, w->own.bytes, pk_x);
    return WATTLE_OK;
}

int wattle_xwing_encaps_stream(const wattle_xwing_set *set, const wattle_sink *ct, uint8_t secret[32],
                               const wattle_source *pk, const wattle_rng *rng, void *work, size_t work_len)
{
    int result = wattle_check_work(wattle_set_size(set, WATTLE_STREAM_WORK), work, work_len);

    if (result == WATTLE_OK) {
        result = encapsulate(set, ct, secret, pk, rng, work, work_len);
        wattle_wipe_work(work, sizeof(wattle_xwing_work));
    }
    return conclude(result, secret);
}

int wattle_xwing_encaps(const wattle_xwing_set *set, uint8_t *ct, size_t ct_cap, uint8_t secret[32],
                        const uint8_t *pk, size_t pk_len, const wattle_rng *rng, void *work, size_t work_len)
{
    wattle_buffer buffer = {ct, ct_cap, 0};
    const wattle_sink sink = {wattle_buffer_write, &buffer};
    const wattle_source source = {wattle_ram_read, pk, pk_len};

    if (ct_cap < WATTLE_XWING_CIPHERTEXT_BYTES || work_len < wattle_set_size(set, WATTLE_ENCRYPT_WORK)) {
        return conclude(WATTLE_ERR_SIZE, secret);
    }
    return wattle_xwing_encaps_stream(set, &sink, secret, &source, rng, work, work_len);
}

/* Decapsulation. Each way leaves ss_m in `secret`, ss_x in w->ss_x and pk_x in w->own. */

static int decapsulate_from_seed(wattle_xwing_work *w, uint8_t *secret, const uint8_t *ct,
                                 const uint8_t *seed)
{
    const wattle_source peer = {wattle_ram_read, ct, WATTLE_XWING_CIPHERTEXT_BYTES};

    split_seed(w, seed);
    WATTLE_TRY(end_exchange(w, exchange(w, &wattle_xwing, &peer, NULL), WATTLE_ERR_DECRYPT));
    WATTLE_TRY(generate_mlkem_pair(w, (uint8_t *)w + WATTLE_XWING_KEYGEN_WORK));
    return wattle_mlkem_decaps(&wattle_mlkem768, secret, ct, XWING_CT_M_BYTES, (uint8_t *)&w->rest,
                               XWING_SK_M_BYTES, (uint8_t *)w + EXPANDED_WORK, WATTLE_MLKEM768_DECAPS_WORK);
}

static int decapsulate_prepared(const wattle_xwing_set *set, wattle_xwing_work *w, uint8_t *secret,
                                const uint8_t *ct, const uint8_t *sk)
{
    const wattle_source key = {wattle_ram_read, sk, WATTLE_XWING_PREPARED_PRIVATE_KEY_BYTES};
    const uint8_t *sk_x = sk + XWING_PREPARED_SK_X_AT;
    wattle_x25519 *ladder = &w->rest.curve.ladder;

    WATTLE_TRY(wattle_prepared_check_header(&key, key.len, XWING_ID));
    memcpy(&ladder->x1, ct + XWING_CT_M_BYTES, WATTLE_X25519_BYTES);
    WATTLE_TRY(wattle_x25519_ladder(ladder, sk_x, NULL));
    w->ss_x = ladder->x2;
    WATTLE_TRY(end_exchange(w, WATTLE_OK, WATTLE_ERR_DECRYPT));
    memcpy(&w->own, sk_x + WATTLE_X25519_BYTES, WATTLE_X25519_BYTES);
    return wattle_mlkem_decaps(wattle_rom_word(const wattle_mlkem_set *, &set->mlkem), secret, ct,
                               XWING_CT_M_BYTES, sk + XWING_PREPARED_M_AT,
                               WATTLE_MLKEM768_PREPARED_PRIVATE_KEY_BYTES, (uint8_t *)w + KEPT_WORK,
                               WATTLE_MLKEM768_PREPARED_DECAPS_WORK);
}

int wattle_xwing_decaps(const wattle_xwing_set *set, uint8_t secret[32], const uint8_t *ct, size_t ct_len,
                        const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    const size_t need = wattle_set_size(set, WATTLE_DECRYPT_WORK);
    int result = wattle_check_work(need, work, work_len);
    wattle_xwing_work *w = work;

    if (result != WATTLE_OK) {
        return conclude(result, secret);
    }
    if (ct_len != WATTLE_XWING_CIPHERTEXT_BYTES || sk_len != wattle_set_size(set, WATTLE_PRIVATE_KEY_BYTES)) {
        return conclude(WATTLE_ERR_SIZE, secret);
    }
    result = wattle_xwing_is_prepared(set) ? decapsulate_prepared(set, w, secret, ct, sk)
                                           : decapsulate_from_seed(w, secret, ct, sk);
    if (result == WATTLE_OK) {
        combine(w, secret, ct + XWING_CT_M_BYTES, w->own.bytes);
    }
    wattle_wipe_work(work, need);
    return conclude(result, secret);
}
