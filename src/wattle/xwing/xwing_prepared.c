/* The prepared set, and making its keys. xwing_work.h has their layout. */
#include "../core/spills.h"
#include "xwing_work.h"

#define PK_BYTES WATTLE_XWING_PREPARED_PUBLIC_KEY_BYTES
#define SK_BYTES WATTLE_XWING_PREPARED_PRIVATE_KEY_BYTES
#define WORK     WATTLE_XWING_PREPARED_KEYGEN_WORK

WATTLE_STATIC_ASSERT(keys_are_laid_out,
                     XWING_PREPARED_TABLE_AT + X25519_TABLE_BYTES + WATTLE_PREPARED_CHECKSUM_BYTES ==
                             PK_BYTES &&
                         XWING_PREPARED_SK_X_AT + 2 * WATTLE_X25519_BYTES + WATTLE_PREPARED_CHECKSUM_BYTES ==
                             SK_BYTES);
WATTLE_STATIC_ASSERT(table_work_fits, sizeof(wattle_x25519_table_work) <= WATTLE_XWING_EXPANDED_WORK_);

static int read_within_frame(const void *key, uint8_t *out, size_t offset, size_t len)
{
    return wattle_read(key, out, XWING_PREPARED_M_AT + offset, len);
}

static int open_prepared(wattle_source *pk_m, const wattle_source *pk)
{
    WATTLE_TRY(wattle_prepared_check_header(pk, PK_BYTES, XWING_ID));
    const uint8_t *memory = wattle_in_memory(pk);

    *pk_m = (wattle_source){read_within_frame, pk, WATTLE_MLKEM768_PREPARED_PUBLIC_KEY_BYTES};
    if (memory != NULL) {
        pk_m->read = wattle_ram_read;
        pk_m->ctx = memory + XWING_PREPARED_M_AT;
    }
    return WATTLE_OK;
}

static int multiply_prepared(wattle_xwing_work *w, const wattle_source *pk, const wattle_sink *heartbeat)
{
    return wattle_x25519_comb(&w->rest.curve, w->scalar, pk, XWING_PREPARED_TABLE_AT, heartbeat);
}

const wattle_xwing_set wattle_xwing_prepared WATTLE_FLASH(wattle_xwing_prepared) = {
    WATTLE_KEM_SIZES(WATTLE_XWING_PREPARED), &wattle_mlkem768_prepared, XWING_PREPARED_PK_X_AT, open_prepared,
    multiply_prepared};

static int check_call(const wattle_xwing_set *set, int sizes_fit, const void *work, size_t work_len)
{
    WATTLE_TRY(wattle_check_work(WORK, work, work_len));
    if (!wattle_xwing_is_prepared(set)) {
        return WATTLE_ERR_KEY;
    }
    return sizes_fit ? WATTLE_OK : WATTLE_ERR_SIZE;
}

static int prepare_public(uint8_t *out, const uint8_t *pk, void *work)
{
    const uint8_t *pk_x = pk + XWING_PK_M_BYTES;

    if (!wattle_x25519_begin_table(work, pk_x)) {
        return WATTLE_ERR_KEY;
    }
    WATTLE_TRY(wattle_mlkem_prepare_public_key(
        &wattle_mlkem768_prepared, out + XWING_PREPARED_M_AT, WATTLE_MLKEM768_PREPARED_PUBLIC_KEY_BYTES, pk,
        XWING_PK_M_BYTES, (uint8_t *)work + WATTLE_XWING_EXPANDED_WORK_, WATTLE_MLKEM768_KEYGEN_WORK));
    memcpy(out + XWING_PREPARED_PK_X_AT, pk_x, WATTLE_X25519_BYTES);
    wattle_x25519_write_table(work, out + XWING_PREPARED_TABLE_AT);
    wattle_prepared_frame(out, PK_BYTES, XWING_ID);
    return WATTLE_OK;
}

int wattle_xwing_prepare_public_key(const wattle_xwing_set *set, uint8_t *out, size_t out_cap,
                                    const uint8_t *pk, size_t pk_len, void *work, size_t work_len)
{
    WATTLE_TRY(
        check_call(set, out_cap >= PK_BYTES && pk_len == WATTLE_XWING_PUBLIC_KEY_BYTES, work, work_len));
    const int result = prepare_public(out, pk, work);

    wattle_wipe(work, WATTLE_XWING_EXPANDED_WORK_);
    return result;
}

static int prepare_private(uint8_t *out, const uint8_t *seed, wattle_xwing_work *w)
{
    WATTLE_TRY(wattle_xwing_expand(w, out, seed)); /* `out` lends room for pk_m, which sk_m holds too */
    WATTLE_TRY(wattle_mlkem_prepare_private_key(
        &wattle_mlkem768_prepared, out + XWING_PREPARED_M_AT, WATTLE_MLKEM768_PREPARED_PRIVATE_KEY_BYTES,
        (uint8_t *)&w->rest, XWING_SK_M_BYTES, (uint8_t *)w + WATTLE_XWING_EXPANDED_WORK_,
        WATTLE_MLKEM768_KEYGEN_WORK));
    memcpy(out + XWING_PREPARED_SK_X_AT, w->scalar, WATTLE_X25519_BYTES);
    memcpy(out + XWING_PREPARED_SK_X_AT + WATTLE_X25519_BYTES, &w->own, WATTLE_X25519_BYTES);
    wattle_prepared_frame(out, SK_BYTES, XWING_ID);
    return WATTLE_OK;
}

int wattle_xwing_prepare_private_key(const wattle_xwing_set *set, uint8_t *out, size_t out_cap,
                                     const uint8_t *sk, size_t sk_len, void *work, size_t work_len)
{
    WATTLE_TRY(check_call(set, out_cap >= SK_BYTES && sk_len == WATTLE_XWING_SEED_BYTES, work, work_len));
    const int result = prepare_private(out, sk, work);

    wattle_wipe_work(work, WATTLE_XWING_EXPANDED_WORK_);
    return result;
}

static int check_key(const wattle_xwing_set *set, const wattle_source *key, size_t len)
{
    if (!wattle_rom_in_reach()) {
        return WATTLE_ERR_FLASH;
    }
    return wattle_xwing_is_prepared(set) ? wattle_prepared_check(key, len, XWING_ID) : WATTLE_ERR_KEY;
}

int wattle_xwing_check_prepared_public_key(const wattle_xwing_set *set, const wattle_source *pk)
{
    return check_key(set, pk, PK_BYTES);
}

int wattle_xwing_check_prepared_private_key(const wattle_xwing_set *set, const wattle_source *sk)
{
    return check_key(set, sk, SK_BYTES);
}
