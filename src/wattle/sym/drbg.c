#include "drbg.h"

#include <string.h>

#include "../core/spills.h"
#include "chacha20.h"

void wattle_drbg_init(wattle_drbg *drbg, const uint8_t seed[WATTLE_DRBG_SEED_BYTES])
{
    memcpy(drbg->key, seed, sizeof drbg->key);
}

int wattle_drbg_fill(void *drbg, uint8_t *out, size_t len)
{
    enum { SPARE = WATTLE_CHACHA20_BLOCK_BYTES - WATTLE_CHACHA20_KEY_BYTES };
    uint8_t *key = ((wattle_drbg *)drbg)->key;
    wattle_chacha20 cipher;
    wattle_chacha20_buffer block;

#if SIZE_MAX > UINT32_MAX
    if (len > WATTLE_CHACHA20_MAX_BYTES) {
        return WATTLE_ERR_SIZE;
    }
#endif
    /* The first block comes last, since it replaces the key. */
    wattle_wipe(&cipher, sizeof cipher);
    cipher.key = key;
    if (len > SPARE) {
        cipher.counter = 1;
        wattle_chacha20_xor(&cipher, &block, out + SPARE, NULL, len - SPARE);
        cipher.counter = 0;
        len = SPARE;
    }
    wattle_chacha20_block(&cipher, &block);
    memcpy(key, block.bytes, WATTLE_CHACHA20_KEY_BYTES);
    if (len != 0) {
        memcpy(out, block.bytes + WATTLE_CHACHA20_KEY_BYTES, len);
    }
    wattle_wipe(&block, sizeof block);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    return WATTLE_OK;
}
