#include "prepared.h"

#include "bytes.h"
#include "callback.h"
#include "crc32.h"
#include "ct.h"
#include "spills.h"

#define MAGIC 'P'

void wattle_prepared_frame(uint8_t *key, size_t len, uint16_t id)
{
    len -= WATTLE_PREPARED_CHECKSUM_BYTES;
    key[0] = MAGIC;
    key[1] = WATTLE_PREPARED_VERSION;
    key[2] = (uint8_t)id;
    key[3] = (uint8_t)(id >> 8);
    wattle_store32_le(key + len, wattle_crc32(0, key, len));
}

int wattle_prepared_check_header(const wattle_source *key, size_t len, uint16_t id)
{
    uint8_t header[WATTLE_PREPARED_HEADER_BYTES];

    WATTLE_TRY(wattle_check_length(key, len));
    WATTLE_TRY(wattle_read(key, header, 0, sizeof header));
    if (header[0] != MAGIC || header[1] != WATTLE_PREPARED_VERSION || header[2] != (uint8_t)id ||
        header[3] != id >> 8) {
        return WATTLE_ERR_KEY;
    }
    return WATTLE_OK;
}

int wattle_prepared_check(const wattle_source *key, size_t len, uint16_t id)
{
    uint8_t piece[32];
    uint32_t crc = 0;
    int result = wattle_prepared_check_header(key, len, id);

    for (size_t at = 0; at < len && result == WATTLE_OK; at += sizeof piece) {
        size_t take = len - at < sizeof piece ? len - at : sizeof piece;

        result = wattle_read(key, piece, at, take);
        crc = result == WATTLE_OK ? wattle_crc32(crc, piece, take) : 0;
    }
    wattle_wipe_work(piece, sizeof piece);
    WATTLE_DECLASSIFY(&crc, sizeof crc); /* a constant, unless the key is damaged */
    return result == WATTLE_OK && crc != WATTLE_CRC32_RESIDUE ? WATTLE_ERR_KEY : result;
}
