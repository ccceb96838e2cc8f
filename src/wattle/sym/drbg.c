#include "drbg.h"

#include <string.h>

#include "chacha20.h"

void wattle_drbg_init(wattle_drbg *drbg, const uint8_t seed[WATTLE_DRBG_SEED_BYTES])
{
    memcpy(drbg->key, seed, sizeof drbg->key);
}

int wattle_drbg_fill(void *drbg, uint8_t *out, size_t len)
{
    enum { SPARE = WATTLE_CHACHA20_BLOCK_BYTES - WATTLE_CHACHA20_KEY_BYTES };
    uint8_t *key = ((wattle_drbg *)drbg)->key;
    size_t head = len < SPARE ? len : SPARE;
    struct {
        wattle_chacha20 cipher;
        wattle_chacha20_buffer block;
    } secret;

#if SIZE_MAX > UINT32_MAX
    if (len > WATTLE_CHACHA20_MAX_BYTES) {
        return WATTLE_ERR_SIZE;
    }
#endif
    memcpy(secret.cipher.key, key, WATTLE_CHACHA20_KEY_BYTES);
    secret.cipher.counter = 0;
    wattle_wipe(secret.cipher.nonce, WATTLE_CHACHA20_NONCE_BYTES);
    wattle_chacha20_block(&secret.cipher, &secret.block);
    memcpy(key, secret.block.bytes, WATTLE_CHACHA20_KEY_BYTES);
    if (len != 0) {
        memcpy(out, secret.block.bytes + WATTLE_CHACHA20_KEY_BYTES, head);
        wattle_chacha20_xor(&secret.cipher, &secret.block, out + head, NULL, len - head);
    }
    wattle_wipe(&secret, sizeof secret);
    return WATTLE_OK;
}
