#include "siphash.h"

#include "../core/bytes.h"
#include "word.h"

#if WATTLE_NEEDS_TWIN(wattle_siphash)
WATTLE_INLINE uint64_t rotl64(uint64_t x, unsigned n)
{
    return x << n | x >> (64 - n);
}

/* The first len <= 8 bytes, little-endian. */
static uint64_t load_word(const uint8_t *in, size_t len)
{
    uint64_t word = 0;

    while (len != 0) {
        word = word << 8 | in[--len];
    }
    return word;
}

static void absorb(uint64_t v[4], uint64_t word, unsigned rounds)
{
    v[3] ^= word;
    for (; rounds != 0; rounds--) {
        v[0] = wattle_add64(v[0], v[1]), v[1] = rotl64(v[1], 13) ^ v[0], v[0] = rotl64(v[0], 32);
        v[2] = wattle_add64(v[2], v[3]), v[3] = rotl64(v[3], 16) ^ v[2];
        v[0] = wattle_add64(v[0], v[3]), v[3] = rotl64(v[3], 21) ^ v[0];
        v[2] = wattle_add64(v[2], v[1]), v[1] = rotl64(v[1], 17) ^ v[2], v[2] = rotl64(v[2], 32);
    }
    v[0] ^= word;
}

void WATTLE_TWIN(wattle_siphash)(uint8_t out[WATTLE_SIPHASH_BYTES], const uint8_t *data, size_t len,
                                 const uint8_t key[WATTLE_SIPHASH_KEY_BYTES])
{
    uint64_t v[4], length = (uint64_t)len << 56;

    /* "somepseudorandomlygeneratedbytes" */
    v[2] = load_word(key, 8), v[3] = load_word(key + 8, 8);
    v[0] = v[2] ^ 0x736f6d6570736575, v[1] = v[3] ^ 0x646f72616e646f6d;
    v[2] ^= 0x6c7967656e657261, v[3] ^= 0x7465646279746573;
    for (; len >= 8; len -= 8, data += 8) {
        absorb(v, load_word(data, 8), 2);
    }
    absorb(v, load_word(data, len) | length, 2);
    v[2] ^= 0xff;
    absorb(v, 0, 4);
    wattle_store64_le(out, v[0] ^ v[1] ^ v[2] ^ v[3]);
    wattle_wipe(v, sizeof v);
}
#endif
