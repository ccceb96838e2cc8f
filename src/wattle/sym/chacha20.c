#include "chacha20.h"

#include <string.h>

#include "../core/bytes.h"
#include "sym_offsets.h"
#include "word.h"

#if !WATTLE_NEEDS_TWIN(wattle_chacha20_block)
WATTLE_STATIC_ASSERT(cipher_is_laid_out_for_assembly,
                     offsetof(wattle_chacha20, key) == CHACHA20_AT_KEY &&
                         offsetof(wattle_chacha20, counter) == CHACHA20_AT_COUNTER &&
                         offsetof(wattle_chacha20, nonce) == CHACHA20_AT_NONCE);
#endif

#if WATTLE_NEEDS_TWIN(wattle_chacha20_block)
WATTLE_INLINE void quarter_round(uint32_t *x, unsigned a, unsigned b, unsigned c, unsigned d)
{
    x[a] += x[b], x[d] = wattle_rotl32(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = wattle_rotl32(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = wattle_rotl32(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = wattle_rotl32(x[b] ^ x[c], 7);
}

/* x += the cipher's input. */
static void add_input(uint32_t *x, const wattle_chacha20 *cipher)
{
    x[0] += 0x61707865, x[1] += 0x3320646e, x[2] += 0x79622d32, x[3] += 0x6b206574; /* "expand 32-byte k" */
    for (size_t i = 0; i < 8; i++) {
        x[4 + i] += wattle_load32_le(cipher->key + 4 * i);
    }
    x[12] += cipher->counter;
    for (size_t i = 0; i < 3; i++) {
        x[13 + i] += wattle_load32_le(cipher->nonce + 4 * i);
    }
}

void WATTLE_TWIN(wattle_chacha20_block)(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
{
    uint32_t *x = out->words;

    memset(out, 0, sizeof *out);
    add_input(x, cipher);
    for (unsigned round = 0; round < 20; round += 2) {
        WATTLE_UNROLL(4)
        for (unsigned i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        }
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    add_input(x, cipher);
    for (size_t i = 0; i < 16; i++) {
        wattle_store32_le(out->bytes + 4 * i, x[i]);
    }
    cipher->counter++;
}
#endif

WATTLE_INLINE void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t len)
{
#if SIZE_MAX > UINT32_MAX || WATTLE_UNALIGNED_WORDS
    for (size_t x, y; len >= sizeof x; len -= sizeof x, out += sizeof x, a += sizeof x, b += sizeof x) {
        memcpy(&x, a, sizeof x);
        memcpy(&y, b, sizeof x);
        x ^= y;
        memcpy(out, &x, sizeof x);
    }
#endif
    while (len-- != 0) {
        out[len] = a[len] ^ b[len];
    }
}

#if WATTLE_NEEDS_TWIN(wattle_chacha20_xor)
void WATTLE_TWIN(wattle_chacha20_xor)(wattle_chacha20 *cipher, wattle_chacha20_buffer *scratch, uint8_t *out,
                                      const uint8_t *in, size_t len)
{
#if WATTLE_SMALL
    for (uint8_t at = 0; len != 0; len--, at = (at + 1) % sizeof *scratch) {
        if (at == 0) {
            wattle_chacha20_block(cipher, scratch);
        }
        *out++ = scratch->bytes[at] ^ (in != NULL ? *in++ : 0);
    }
#else
    while (len != 0) {
        uint8_t take = len < sizeof *scratch ? (uint8_t)len : sizeof *scratch;

        if (in != NULL) {
            wattle_chacha20_block(cipher, scratch);
            xor_bytes(out, in, scratch->bytes, take);
            in += take;
        } else if (take == sizeof *scratch && wattle_word_aligned(out)) {
            wattle_chacha20_block(cipher, (wattle_chacha20_buffer *)(void *)out);
        } else {
            wattle_chacha20_block(cipher, scratch);
            memcpy(out, scratch->bytes, take);
        }
        out += take;
        len -= take;
    }
#endif
}
#endif
