/* The device's store: an identity, then a ring of records of which the newest holds the next seed.
 * docs/reference/first-link.md has the format, and the reason that no power cut can repeat a session. */
#ifndef WATTLE_STORE_H
#define WATTLE_STORE_H

#include "../core/crc32.h"
#include "../sym/drbg.h"
#include "frame.h"

#define STORE_CHECK_BYTES 4

typedef struct WATTLE_MAY_ALIAS {
    uint8_t magic;
    uint8_t version;
    uint8_t records;
    uint8_t id[LINK_ID_BYTES];
    uint8_t psk[WATTLE_LINK_PSK_BYTES];
    uint8_t check[STORE_CHECK_BYTES];
} wattle_store_header;

typedef struct WATTLE_MAY_ALIAS {
    uint8_t session[3];
    uint8_t seed[WATTLE_LINK_SEED_BYTES];
    uint8_t check[STORE_CHECK_BYTES];
} wattle_store_record;

/* Room for wattle_store_advance, whose caller wipes it. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_store_header header;
    wattle_store_record record;
    wattle_store_record seen;
    wattle_drbg drbg;
    uint8_t drawn[2 * WATTLE_LINK_SEED_BYTES];
} wattle_store_scratch;

/* Read and check the header, which the caller wipes. Returns WATTLE_OK or WATTLE_ERR_STORE. */
WATTLE_MUST_CHECK int wattle_store_open(const wattle_store *store, wattle_store_header *header);

/* Use up a session number for good, and only then set the link's id and coins.
 * Returns WATTLE_OK, WATTLE_ERR_STORE, WATTLE_ERR_LIMIT or WATTLE_ERR_RNG. */
WATTLE_MUST_CHECK int wattle_store_advance(wattle_link *link, wattle_store_scratch *scratch);

#endif
