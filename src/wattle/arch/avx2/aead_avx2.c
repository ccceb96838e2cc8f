/* ChaCha20-Poly1305 in one pass. The cipher keeps the vector units busy and leaves the integer multiplier
 * idle, so Poly1305 runs there, between the rounds, at almost no cost. */
#include "chacha20_avx2.h"

#if WATTLE_AVX2
#include "../../core/bytes.h"
#include "../../core/ct.h"

/* Poly1305 in limbs of 64 bits. Clamping makes r1 a multiple of 4, so r1 2^128 is congruent to 5 r1 / 4. */
typedef struct {
    uint64_t h0, h1, h2; /* h2 <= 4 */
    uint64_t r0, r1, r1_folded;
} limbs;

/* One block, as the twin's `absorb` does it. Compilers double the length of these chains of carries. */
WATTLE_TARGET_AVX2 WATTLE_INLINE void absorb(limbs *n, const uint8_t **block)
{
    uint64_t carry, middle, top, low, high;

    __asm__ volatile("addq %[m0], %[h0]\n\t"
                     "adcq %[m1], %[h1]\n\t"
                     "adcq $1, %[h2]\n\t"
                     "movq %[h0], %%rdx\n\t"
                     "mulxq %[r0], %[h0], %[carry]\n\t"
                     "mulxq %[r1], %[middle], %[top]\n\t"
                     "movq %[h1], %%rdx\n\t"
                     "mulxq %[folded], %[low], %[high]\n\t"
                     "addq %[low], %[h0]\n\t"
                     "adcq %[high], %[carry]\n\t" /* carry:h0 = h0 r0 + h1 folded */
                     "mulxq %[r0], %[h1], %[high]\n\t"
                     "addq %[middle], %[h1]\n\t"
                     "adcq %[high], %[top]\n\t" /* top:h1 = h0 r1 + h1 r0 */
                     "movq %[h2], %[low]\n\t"
                     "imulq %[folded], %[low]\n\t"
                     "imulq %[r0], %[h2]\n\t"
                     "addq %[low], %[carry]\n\t" /* below 2.25 * 2^60 + 7.5 * 2^60 */
                     "addq %[carry], %[h1]\n\t"
                     "adcq %[top], %[h2]\n\t"
                     "movq %[h2], %[low]\n\t"
                     "shrq $2, %[low]\n\t"
                     "andq $3, %[h2]\n\t"
                     "leaq (%[low],%[low],4), %[low]\n\t" /* 2^130 is congruent to 5 */
                     "addq %[low], %[h0]\n\t"
                     "adcq $0, %[h1]\n\t"
                     "adcq $0, %[h2]"
                     : [h0] "+&r"(n->h0), [h1] "+&r"(n->h1), [h2] "+&r"(n->h2), [carry] "=&r"(carry),
                       [middle] "=&r"(middle), [top] "=&r"(top), [low] "=&r"(low), [high] "=&r"(high)
                     : [m0] "m"(*(const uint8_t(*)[8]) * block), [m1] "m"(*(const uint8_t(*)[8])(*block + 8)),
                       [r0] "m"(n->r0), [r1] "m"(n->r1), [folded] "m"(n->r1_folded)
                     : "rdx", "cc");
    *block += WATTLE_POLY1305_BLOCK_BYTES;
}

/* out = in ^ key stream, in whole batches. Each absorbs its 32 blocks of `hashed` before it writes. */
WATTLE_TARGET_AVX2 static WATTLE_NOINLINE void xor_and_absorb(wattle_chacha20 *cipher, wattle_poly1305 *mac,
                                                              uint8_t *out, const uint8_t *in,
                                                              const uint8_t *hashed, size_t len)
{
    const uint64_t r1 = wattle_load64_le(mac->n.r + 8);
    limbs n = {wattle_load64_le(mac->n.h),
               wattle_load64_le(mac->n.h + 8),
               mac->n.h[16],
               wattle_load64_le(mac->n.r),
               r1,
               r1 + (r1 >> 2)};
    __m256i input[16], x[16];

    spread_input(input, cipher);
    cipher->counter += (uint32_t)(len / WATTLE_CHACHA20_BLOCK_BYTES);
    for (; len != 0; len -= BATCH_BYTES, out += BATCH_BYTES, in += BATCH_BYTES) {
        absorb(&n, &hashed);
        start_batch(x, input);
        for (unsigned round = 0; round < 20; round += 2) {
            half_round(x, 0, 0);
            absorb(&n, &hashed);
            half_round(x, 0, 2);
            absorb(&n, &hashed);
            half_round(x, 1, 0);
            absorb(&n, &hashed);
            half_round(x, 1, 2);
        }
        absorb(&n, &hashed);
        finish_batch(x, input, out, in);
    }
    wattle_store64_le(mac->n.h, n.h0);
    wattle_store64_le(mac->n.h + 8, n.h1);
    mac->n.h[16] = (uint8_t)n.h2;
}

typedef struct {
    wattle_chacha20 cipher;
    wattle_chacha20_buffer stream;
    wattle_poly1305 mac;
} aead_state;

static void absorb_padded(aead_state *state, const uint8_t *data, size_t len)
{
    size_t rest = len % WATTLE_POLY1305_BLOCK_BYTES;

    if (len != rest) {
        wattle_poly1305_blocks(&state->mac, data, len / WATTLE_POLY1305_BLOCK_BYTES);
    }
    if (rest != 0) {
        uint8_t block[WATTLE_POLY1305_BLOCK_BYTES] = {0};

        memcpy(block, data + (len - rest), rest);
        wattle_poly1305_blocks(&state->mac, block, 1);
    }
}

static void start(aead_state *state, const uint8_t *aad, size_t aad_len, const uint8_t *key,
                  const uint8_t *nonce)
{
    state->cipher = (wattle_chacha20){.key = key};
    memcpy(state->cipher.nonce, nonce, WATTLE_AEAD_NONCE_BYTES);
    wattle_chacha20_block(&state->cipher, &state->stream);
    memcpy(&state->mac, state->stream.bytes, sizeof state->mac.n.r + sizeof state->mac.n.s);
    wattle_poly1305_start(&state->mac);
    absorb_padded(state, aad, aad_len);
}

/* Absorb the rest of the ciphertext and the lengths. Returns the tag, which lies in the state. */
static const uint8_t *finish(aead_state *state, const uint8_t *rest, size_t rest_len, size_t len,
                             size_t aad_len)
{
    const uint64_t lengths[2] = {aad_len, len};

    absorb_padded(state, rest, rest_len);
    absorb_padded(state, (const uint8_t *)lengths, sizeof lengths);
    wattle_poly1305_finish(&state->mac);
    return state->mac.n.s;
}

/* Poly1305 follows one batch behind the cipher. */
void wattle_aead_seal_avx2(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad, size_t aad_len,
                           const uint8_t *key, const uint8_t *nonce)
{
    size_t whole = len - len % BATCH_BYTES, hashed = whole - BATCH_BYTES;
    aead_state state;

    start(&state, aad, aad_len, key, nonce);
    wattle_chacha20_xor_avx2(&state.cipher, ct, msg, BATCH_BYTES);
    xor_and_absorb(&state.cipher, &state.mac, ct + BATCH_BYTES, msg + BATCH_BYTES, ct, hashed);
    wattle_chacha20_xor(&state.cipher, &state.stream, ct + whole, msg + whole, len - whole);
    memcpy(ct + len, finish(&state, ct + hashed, len - hashed, len, aad_len), WATTLE_AEAD_TAG_BYTES);
    wattle_wipe_work(&state, sizeof state);
}

int wattle_aead_open_or_wipe_avx2(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad,
                                  size_t aad_len, const uint8_t *key, const uint8_t *nonce)
{
    size_t whole = len - len % BATCH_BYTES;
    aead_state state;
    uint8_t forged;

    start(&state, aad, aad_len, key, nonce);
    xor_and_absorb(&state.cipher, &state.mac, msg, ct, ct, whole);
    forged = wattle_ct_differ(finish(&state, ct + whole, len - whole, len, aad_len), ct + len,
                              WATTLE_AEAD_TAG_BYTES);
    WATTLE_DECLASSIFY(&forged, sizeof forged); /* it is the call's result */
    if (forged) {
        wattle_wipe(msg, whole);
    } else {
        wattle_chacha20_xor(&state.cipher, &state.stream, msg + whole, ct + whole, len - whole);
    }
    wattle_wipe_work(&state, sizeof state);
    return forged ? WATTLE_ERR_DECRYPT : WATTLE_OK;
}
#endif
