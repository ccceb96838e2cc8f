/* ChaCha20 on eight blocks at once. */
#include "chacha20_avx2.h"

#if WATTLE_AVX2
WATTLE_TARGET_AVX2 static WATTLE_NOINLINE void xor_batches(const wattle_chacha20 *cipher, uint8_t *out,
                                                           const uint8_t *in, size_t batches)
{
    __m256i input[16], x[16];

    spread_input(input, cipher);
    for (; batches != 0; batches--, out += BATCH_BYTES, in += BATCH_BYTES) {
        start_batch(x, input);
        for (unsigned round = 0; round < 20; round += 2) {
            half_round(x, 0, 0);
            half_round(x, 0, 2);
            half_round(x, 1, 0);
            half_round(x, 1, 2);
        }
        finish_batch(x, input, out, in);
    }
}

void wattle_chacha20_xor_avx2(wattle_chacha20 *cipher, uint8_t *out, const uint8_t *in, size_t len)
{
    size_t rest = len % BATCH_BYTES, whole = len - rest;

    if (in == NULL) {
        in = memset(out, 0, len);
    }
    xor_batches(cipher, out, in, whole / BATCH_BYTES);
    cipher->counter += (uint32_t)(whole / WATTLE_CHACHA20_BLOCK_BYTES);
    if (rest != 0) {
        uint8_t last[BATCH_BYTES] = {0};

        memcpy(last, in + whole, rest);
        xor_batches(cipher, last, last, 1);
        cipher->counter += (uint32_t)((rest - 1) / WATTLE_CHACHA20_BLOCK_BYTES + 1);
        memcpy(out + whole, last, rest);
        wattle_wipe(last, sizeof last);
    }
    wattle_wipe_spills(2048);
}
#endif
