#include "file_chunks.h"

#include <string.h>

#include "../core/bytes.h"
#include "../sym/aead.h"

#if SIZE_MAX > UINT16_MAX
#define SEALED_BYTES (WATTLE_FILE_CHUNK_BYTES + WATTLE_AEAD_TAG_BYTES)

void wattle_file_key_from_hpke(wattle_file_key *key, const wattle_hpke *ctx)
{
    memcpy(key->key, ctx->key, sizeof key->key);
    memcpy(key->nonce, ctx->nonce, sizeof key->nonce);
    key->is_age = 0;
}

void wattle_file_key_for_age(wattle_file_key *key, const uint8_t payload_key[32])
{
    memcpy(key->key, payload_key, sizeof key->key);
    memset(key->nonce, 0, sizeof key->nonce);
    key->is_age = 1;
}

/* age's nonce ends in the number and then the mark. HPKE's ends in the number, and the mark is the associated
 * data. Returns the length of that. */
static size_t place(uint8_t nonce[WATTLE_AEAD_NONCE_BYTES], const wattle_file_key *key, uint64_t number,
                    uint8_t is_last)
{
    memset(nonce, 0, WATTLE_AEAD_NONCE_BYTES);
    nonce[11] = is_last;
    wattle_store64_be(nonce + (key->is_age ? 3 : 4), number);
    for (size_t i = 0; i < WATTLE_AEAD_NONCE_BYTES; i++) {
        nonce[i] ^= key->nonce[i];
    }
    return key->is_age ? 0 : 1;
}

void wattle_file_seal(const wattle_file_key *key, uint64_t first, int ends, uint8_t *out, const uint8_t *in,
                      size_t len)
{
    uint8_t nonce[WATTLE_AEAD_NONCE_BYTES];

    do {
        size_t take = len < WATTLE_FILE_CHUNK_BYTES ? len : WATTLE_FILE_CHUNK_BYTES;
        uint8_t is_last = ends && take == len;
        size_t aad_len = place(nonce, key, first++, is_last);

        wattle_aead_seal(out, in, take, &is_last, aad_len, key->key, nonce);
        out += take + WATTLE_AEAD_TAG_BYTES, in += take, len -= take;
    } while (len != 0);
    wattle_wipe(nonce, sizeof nonce);
}

size_t wattle_file_open(const wattle_file_key *key, uint64_t first, int ends, uint8_t *out, const uint8_t *in,
                        size_t len)
{
    uint8_t nonce[WATTLE_AEAD_NONCE_BYTES];
    size_t opened = 0;

    for (; len >= WATTLE_AEAD_TAG_BYTES; opened++) {
        size_t take = len < SEALED_BYTES ? len : SEALED_BYTES, text_len = take - WATTLE_AEAD_TAG_BYTES;
        uint8_t is_last = ends && take == len;
        size_t aad_len = place(nonce, key, first + opened, is_last);

        if ((text_len == 0 && first + opened != 0) || /* only an empty file has an empty chunk */
            wattle_aead_open_or_wipe(out, in, text_len, &is_last, aad_len, key->key, nonce) != WATTLE_OK) {
            break;
        }
        out += text_len, in += take, len -= take;
    }
    wattle_wipe(nonce, sizeof nonce);
    return opened;
}
#endif
