#include "store.h"

#include <string.h>

#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/spills.h"

#define STORE_MAGIC   0x57
#define STORE_WORN    0xa8 /* in place of the magic, with every bit changed */
#define STORE_VERSION 1
#define MIN_RECORDS   2
#define MAX_RECORDS   255
#define ERASED        0xff

#define HEADER_BYTES sizeof(wattle_store_header)
#define RECORD_BYTES sizeof(wattle_store_record)

WATTLE_STATIC_ASSERT(layout_has_no_padding, WATTLE_STORE_BYTES(2) == HEADER_BYTES + 2 * RECORD_BYTES);

/* Whether two byte strings are equal, which is released: it says whether the medium is sound. */
static int same(const void *a, const void *b, size_t len)
{
    uint8_t differ = wattle_ct_differ(a, b, len);

    WATTLE_DECLASSIFY(&differ, sizeof differ);
    return differ == 0;
}

static int check_holds(const uint8_t check[STORE_CHECK_BYTES], uint32_t crc)
{
    uint8_t expected[STORE_CHECK_BYTES];

    wattle_store32_be(expected, crc);
    int holds = same(check, expected, sizeof expected);
    wattle_wipe(expected, sizeof expected);
    return holds;
}

static uint32_t header_crc(const wattle_store_header *header)
{
    return wattle_crc32(0, header, HEADER_BYTES - STORE_CHECK_BYTES);
}

/* It carries on from the header's, so that a record of an earlier identity is never valid. */
static uint32_t record_crc(const wattle_store_header *header, const wattle_store_record *record)
{
    return wattle_crc32(wattle_load32_be(header->check), record, RECORD_BYTES - STORE_CHECK_BYTES);
}

static size_t record_offset(uint8_t place)
{
    return HEADER_BYTES + place * RECORD_BYTES;
}

static int load(const wattle_store *store, void *out, size_t offset, size_t len)
{
    return store->read != NULL && store->read(store->ctx, out, offset, len) == 0 ? WATTLE_OK
                                                                                 : WATTLE_ERR_STORE;
}

/* Write, and read back into `seen`. A medium that twice claims success and does not keep the bytes is worn
 * out. Its header is then spoilt, so that no later call or boot writes again, and wattle_store_id says so. */
static int save(const wattle_store *store, const void *data, size_t offset, size_t len, void *seen)
{
    const uint8_t worn = STORE_WORN;

    for (uint8_t tries = 0; tries < 2; tries++) {
        if (store->write == NULL || store->write(store->ctx, data, offset, len) != 0) {
            return WATTLE_ERR_STORE;
        }
        WATTLE_TRY(load(store, seen, offset, len));
        if (same(data, seen, len)) {
            return WATTLE_OK;
        }
    }
    (void)store->write(store->ctx, &worn, offsetof(wattle_store_header, magic), sizeof worn);
    return WATTLE_ERR_STORE;
}

int wattle_store_open(const wattle_store *store, wattle_store_header *header)
{
    if (store->len < WATTLE_STORE_BYTES(MIN_RECORDS)) {
        return WATTLE_ERR_STORE;
    }
    WATTLE_TRY(load(store, header, 0, HEADER_BYTES));
    if (header->magic != STORE_MAGIC || header->version != STORE_VERSION || header->records < MIN_RECORDS ||
        store->len < record_offset(header->records) || (header->id[0] | header->id[1] | header->id[2]) == 0 ||
        !check_holds(header->check, header_crc(header))) {
        return WATTLE_ERR_STORE;
    }
    return WATTLE_OK;
}

/* Session numbers stay in their three bytes, since 32-bit arithmetic is bulky on AVR. An erased record's is
 * never used. */
static uint8_t is_erased(const uint8_t session[3])
{
    return (session[0] & session[1] & session[2]) == ERASED;
}

/* Copy the valid record with the highest session to scratch->record. Returns its place, or an error. */
static int find_newest(const wattle_store *store, wattle_store_scratch *scratch)
{
    wattle_store_record *seen = &scratch->seen;
    int newest = WATTLE_ERR_STORE;

    //@ dynamic_split newest < 0;
    for (uint8_t place = 0; place < scratch->header.records; place++) {
        WATTLE_TRY(load(store, seen, record_offset(place), RECORD_BYTES));
        if (!is_erased(seen->session) && check_holds(seen->check, record_crc(&scratch->header, seen)) &&
            (newest < 0 || memcmp(seen->session, scratch->record.session, sizeof seen->session) > 0)) {
            scratch->record = *seen;
            newest = place;
        }
    }
    return newest;
}

/* Erase all records but the one at `place`, even those that a power cut has left invalid, since they may hold
 * part of an old seed. `erased` is room for one. */
static int erase_others(const wattle_store *store, wattle_store_scratch *scratch, uint8_t place, void *erased)
{
    memset(erased, ERASED, RECORD_BYTES);
    for (uint8_t other = 0; other < scratch->header.records; other++) {
        if (other != place) {
            WATTLE_TRY(load(store, &scratch->seen, record_offset(other), RECORD_BYTES));
            if (!same(erased, &scratch->seen, RECORD_BYTES)) {
                WATTLE_TRY(save(store, erased, record_offset(other), RECORD_BYTES, &scratch->seen));
            }
        }
    }
    return WATTLE_OK;
}

/* Give scratch->record its check and write it at `place`. Then erase all others. */
static int commit(const wattle_store *store, wattle_store_scratch *scratch, uint8_t place)
{
    wattle_store_record *record = &scratch->record;

    wattle_store32_be(record->check, record_crc(&scratch->header, record));
    WATTLE_TRY(save(store, record, record_offset(place), RECORD_BYTES, &scratch->seen));
    return erase_others(store, scratch, place, record);
}

/* Fill scratch->drawn with the next seed and the coins. */
static int ratchet(wattle_store_scratch *scratch, const wattle_rng *entropy)
{
    uint8_t *mixed = scratch->drawn;

    memset(mixed, 0, WATTLE_LINK_SEED_BYTES);
    if (entropy->fill != NULL) {
        WATTLE_TRY(wattle_draw(entropy, mixed, WATTLE_LINK_SEED_BYTES));
    }
    for (uint8_t i = 0; i < WATTLE_LINK_SEED_BYTES; i++) {
        mixed[i] ^= scratch->record.seed[i];
    }
    wattle_drbg_init(&scratch->drbg, mixed);
    wattle_drbg_fill(&scratch->drbg, scratch->drawn, sizeof scratch->drawn);
    return WATTLE_OK;
}

int wattle_store_advance(wattle_link *link, wattle_store_scratch *scratch)
{
    const wattle_store *store = &link->config->store;

    WATTLE_TRY(wattle_store_open(store, &scratch->header));
    int newest = find_newest(store, scratch);
    if (newest < 0) {
        return newest;
    }
    uint8_t *session = link->address + LINK_ID_BYTES, *stored = scratch->record.session;
    if (++stored[2] == 0 && ++stored[1] == 0) {
        stored[0]++;
    }
    if (is_erased(stored)) {
        return WATTLE_ERR_LIMIT;
    }
    /* A record that cannot be erased would stop the session. Find it before wearing out the others. */
    WATTLE_TRY(erase_others(store, scratch, (uint8_t)newest, scratch->drawn));
    WATTLE_TRY(ratchet(scratch, &link->config->entropy));
    memcpy(session, stored, sizeof scratch->record.session);
    memcpy(scratch->record.seed, scratch->drawn, WATTLE_LINK_SEED_BYTES);
    WATTLE_TRY(commit(store, scratch, newest + 1 < scratch->header.records ? (uint8_t)(newest + 1) : 0));

    memcpy(link->address, scratch->header.id, LINK_ID_BYTES);
    memcpy(link->coins, scratch->drawn + WATTLE_LINK_SEED_BYTES, sizeof link->coins);
    return WATTLE_OK;
}

/* WATTLE_OK if the store could hold an identity, and every byte is 0x00 or 0xff. */
static int check_blank(const wattle_store *store)
{
    uint8_t written = store->len < WATTLE_STORE_BYTES(MIN_RECORDS);

    for (size_t offset = 0; offset < store->len; offset++) {
        uint8_t byte;

        WATTLE_TRY(load(store, &byte, offset, 1));
        written |= (uint8_t)(byte + 1) & 0xfe;
    }
    written = wattle_ct_nonzero8(written);
    WATTLE_DECLASSIFY(&written, sizeof written); /* it is the result */
    return written ? WATTLE_ERR_STORE : WATTLE_OK;
}

/* The header goes last, so that a store with a valid one always has a record. */
WATTLE_OWN_FRAME static int write_identity(const wattle_store *store, wattle_store_scratch *scratch,
                                           uint32_t id, const uint8_t *psk, const uint8_t *seed)
{
    wattle_store_header *header = &scratch->header;

    header->magic = STORE_MAGIC;
    header->version = STORE_VERSION;
    header->records = MIN_RECORDS;
    while (header->records < MAX_RECORDS && record_offset(header->records + 1) <= store->len) {
        header->records++;
    }
    wattle_store24_be(header->id, id);
    memcpy(header->psk, psk, sizeof header->psk);
    wattle_store32_be(header->check, header_crc(header));
    wattle_store24_be(scratch->record.session, 0);
    memcpy(scratch->record.seed, seed, sizeof scratch->record.seed);

    WATTLE_TRY(commit(store, scratch, 0));
    return save(store, header, 0, HEADER_BYTES, scratch->drawn);
}

/* This and the next are not inlined, or with LTO a program's main() would keep their scratch for ever. */
WATTLE_NOINLINE int wattle_store_id(const wattle_store *store, uint32_t *id)
{
    wattle_store_scratch scratch;
    int result = wattle_store_open(store, &scratch.header);

    *id = 0;
    if (result != WATTLE_OK) {
        result = check_blank(store);
    } else if (find_newest(store, &scratch) < 0) {
        result = WATTLE_ERR_STORE;
    } else {
        *id = wattle_load24_be(scratch.header.id);
    }
    wattle_wipe_work(&scratch, sizeof scratch);
    return result;
}

WATTLE_NOINLINE int wattle_store_provision(const wattle_store *store, uint32_t id,
                                           const uint8_t psk[WATTLE_LINK_PSK_BYTES],
                                           const uint8_t seed[WATTLE_LINK_SEED_BYTES])
{
    wattle_store_scratch scratch;

    if (id == 0 || id >= LINK_COUNTER_LIMIT || store->len < WATTLE_STORE_BYTES(MIN_RECORDS)) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(check_blank(store));
    int result = write_identity(store, &scratch, id, psk, seed);
    wattle_wipe_work(&scratch, sizeof scratch);
    return result;
}
