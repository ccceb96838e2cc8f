#include "mlkem_prepared.h"

#include "mlkem_hash.h"
#include "mlkem_pke.h"

void wattle_mlkem_read_digest(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus)
{
    (void)check_modulus; /* preparing has checked that */
    if (w->status == WATTLE_OK) {
        w->status = (int8_t)wattle_prepared_check_header(w->key, w->key->len, wattle_mlkem_prepared_id(w));
    }
    wattle_mlkem_read_seed(w, digest, MLKEM_PREPARED_DIGEST_AT);
}

void wattle_mlkem_multiply_by_prepared(wattle_mlkem_work *w, const uint8_t *entry, uint8_t i, uint8_t j)
{
    const uint8_t place = (uint8_t)(i * w->shape.k + j);

    wattle_mlkem_multiply_by_encoded(w, entry, MLKEM_PREPARED_ROWS_AT + (size_t)place * MLKEM_ENCODED_BYTES);
}

/* out = SampleNTT(rho, first, second), encoded. */
static void expand_entry(wattle_mlkem_work *w, uint8_t *out, uint8_t first, uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_start_xof(w, first, second);
    uint8_t triple[3];

    for (unsigned count = 0; count < MLKEM_N;) {
        wattle_keccak_squeeze(sponge, triple, sizeof triple);
        uint16_t field = wattle_mlkem_first_field(triple);
        for (uint8_t half = 0; half < 2; half++, field = wattle_mlkem_second_field(triple)) {
            if (field < MLKEM_Q && count < MLKEM_N) {
                w->product.sum[count++] = (int16_t)field;
            }
        }
    }
    wattle_mlkem_encode(out, w->product.sum);
}

/* Write H(ek), which is in w->seed, and the rows of the plain key `ek`. Returns where they end. */
static uint8_t *write_public_part(wattle_mlkem_work *w, uint8_t *out, const uint8_t *ek)
{
    memcpy(out + MLKEM_PREPARED_DIGEST_AT, w->seed, MLKEM_SEED_BYTES);
    out += MLKEM_PREPARED_ROWS_AT;
    for (uint8_t i = 0; i < w->shape.k; i++) {
        for (uint8_t j = 0; j < w->shape.k; j++, out += MLKEM_ENCODED_BYTES) {
            expand_entry(w, out, i, j);
        }
    }
    memcpy(out, ek, wattle_mlkem_vector_bytes(w));
    return out + wattle_mlkem_vector_bytes(w);
}

/* Open the workspace to prepare a key of the kind `what`, from `plain`. */
static int open_for(const wattle_mlkem_set *set, wattle_size what, size_t out_cap, const wattle_source *plain,
                    void *work, size_t work_len)
{
    wattle_mlkem_work *w = work;

    WATTLE_TRY(wattle_mlkem_open(set, WATTLE_KEYGEN_WORK, work, work_len));
    const size_t pk_len = wattle_mlkem_vector_bytes(w) + MLKEM_SEED_BYTES;
    const size_t plain_len = what == WATTLE_PUBLIC_KEY_BYTES ? pk_len : 2 * pk_len + MLKEM_SEED_BYTES;

    w->key = plain;
    if (wattle_mlkem_prepared_id(w) == 0) {
        w->status = WATTLE_ERR_KEY;
    } else if (plain->len != plain_len || out_cap < wattle_mlkem_set_size(set, what)) {
        w->status = WATTLE_ERR_SIZE;
    }
    return w->status == WATTLE_OK ? WATTLE_OK : wattle_mlkem_close(w);
}

int wattle_mlkem_prepare_public_key(const wattle_mlkem_set *set, uint8_t *out, size_t out_cap,
                                    const uint8_t *pk, size_t pk_len, void *work, size_t work_len)
{
    const wattle_source plain = {wattle_ram_read, pk, pk_len};
    wattle_mlkem_work *w = work;

    WATTLE_TRY(open_for(set, WATTLE_PUBLIC_KEY_BYTES, out_cap, &plain, work, work_len));
    wattle_mlkem_hash_key(w, w->seed, 1);
    if (w->status == WATTLE_OK) {
        (void)write_public_part(w, out, pk);
        wattle_prepared_frame(out, wattle_mlkem_set_size(set, WATTLE_PUBLIC_KEY_BYTES),
                              wattle_mlkem_prepared_id(w));
    }
    return wattle_mlkem_close(w);
}

int wattle_mlkem_prepare_private_key(const wattle_mlkem_set *set, uint8_t *out, size_t out_cap,
                                     const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    const wattle_source plain = {wattle_ram_read, sk, sk_len};
    wattle_mlkem_work *w = work;

    WATTLE_TRY(open_for(set, WATTLE_PRIVATE_KEY_BYTES, out_cap, &plain, work, work_len));
    const size_t s_len = wattle_mlkem_vector_bytes(w);
    const uint8_t *z = sk + sk_len - MLKEM_SEED_BYTES;

    w->key_at = s_len;
    wattle_mlkem_hash_key(w, w->seed, 0);
    if (memcmp(w->seed, z - MLKEM_SEED_BYTES, MLKEM_SEED_BYTES) != 0) {
        w->status = WATTLE_ERR_KEY;
    } else {
        uint8_t *secret_part = write_public_part(w, out, sk + s_len);

        memcpy(secret_part, sk, s_len);
        memcpy(secret_part + s_len, z, MLKEM_SEED_BYTES);
        wattle_prepared_frame(out, wattle_mlkem_set_size(set, WATTLE_PRIVATE_KEY_BYTES),
                              wattle_mlkem_prepared_id(w));
    }
    return wattle_mlkem_close(w);
}

static int check(const wattle_mlkem_set *set, wattle_size what, const wattle_source *key)
{
    if (!wattle_rom_in_reach()) {
        return WATTLE_ERR_FLASH;
    }
    const uint16_t id = wattle_rom_u16(&set->prepared_id);
    return id == 0 ? WATTLE_ERR_KEY : wattle_prepared_check(key, wattle_mlkem_set_size(set, what), id);
}

int wattle_mlkem_check_prepared_public_key(const wattle_mlkem_set *set, const wattle_source *pk)
{
    return check(set, WATTLE_PUBLIC_KEY_BYTES, pk);
}

int wattle_mlkem_check_prepared_private_key(const wattle_mlkem_set *set, const wattle_source *sk)
{
    return check(set, WATTLE_PRIVATE_KEY_BYTES, sk);
}
