/* Poly1305 in four lanes, each of which takes every fourth block and steps by r^4. */
#include "sym_avx2.h"

#if WATTLE_AVX2
#include <immintrin.h>
#include <string.h>

#include "../../sym/word.h"

#define LIMB_MASK ((1 << 26) - 1)

/* Four numbers, in limbs of 26 bits that have 64 to grow in. */
typedef struct {
    __m256i limb[5];
} numbers;

/* From words 0 and 1 of each number, and its bits from 128 up. */
WATTLE_TARGET_AVX2 WATTLE_INLINE numbers split(__m256i low, __m256i high, __m256i top)
{
    const __m256i mask = _mm256_set1_epi64x(LIMB_MASK);

    return (numbers){{low & mask, _mm256_srli_epi64(low, 26) & mask,
                      (_mm256_srli_epi64(low, 52) | _mm256_slli_epi64(high, 12)) & mask,
                      _mm256_srli_epi64(high, 14) & mask,
                      _mm256_srli_epi64(high, 40) | _mm256_slli_epi64(top, 24)}};
}

/* x plus blocks 0, 2, 1 and 3, in that order of lanes. */
WATTLE_TARGET_AVX2 WATTLE_INLINE numbers add_blocks(numbers x, const uint8_t *data)
{
    __m256i first = _mm256_loadu_si256((const __m256i *)data),
            second = _mm256_loadu_si256((const __m256i *)data + 1);
    numbers blocks = split(_mm256_unpacklo_epi64(first, second), _mm256_unpackhi_epi64(first, second),
                           _mm256_set1_epi64x(1));

    WATTLE_UNROLL(5)
    for (size_t i = 0; i < 5; i++) {
        x.limb[i] += blocks.limb[i];
    }
    return x;
}

WATTLE_TARGET_AVX2 WATTLE_INLINE __m256i times_5(__m256i x)
{
    return x + _mm256_slli_epi64(x, 2);
}

WATTLE_TARGET_AVX2 WATTLE_INLINE void carry_from(numbers *x, size_t i)
{
    __m256i carry = _mm256_srli_epi64(x->limb[i], 26);

    x->limb[i] &= _mm256_set1_epi64x(LIMB_MASK);
    x->limb[(i + 1) % 5] += i == 4 ? times_5(carry) : carry;
}

/* In: limbs below 2^28 and 2^27, so columns are below 21 * 2^55.   Out: limbs below 2^26 + 2^11. */
WATTLE_TARGET_AVX2 WATTLE_INLINE numbers multiply(numbers a, numbers b)
{
    numbers product = {0};

    WATTLE_UNROLL(5)
    for (size_t i = 0; i < 5; i++) {
        WATTLE_UNROLL(5)
        for (size_t j = 0; j < 5; j++) {
            product.limb[(i + j) % 5] +=
                _mm256_mul_epu32(a.limb[i], i + j < 5 ? b.limb[j] : times_5(b.limb[j]));
        }
    }
    carry_from(&product, 0), carry_from(&product, 3); /* two chains, for half the latency */
    carry_from(&product, 1), carry_from(&product, 4);
    carry_from(&product, 2), carry_from(&product, 0);
    carry_from(&product, 3);
    return product;
}

/* h = the sum of the lanes, with limbs 0 to 3 below 2^26 and limb 4 below 2^26 + 2. */
WATTLE_TARGET_AVX2 WATTLE_INLINE void store_sum(uint8_t *h, numbers x)
{
    uint64_t limb[5], words[2];

    for (size_t i = 0; i < 5; i++) {
        x.limb[i] += _mm256_permute4x64_epi64(x.limb[i], 0x4e);
        x.limb[i] += _mm256_shuffle_epi32(x.limb[i], 0x4e);
    }
    for (size_t i = 4; i < 9; i++) {
        carry_from(&x, i % 5);
    }
    for (size_t i = 0; i < 5; i++) {
        limb[i] = (uint64_t)x.limb[i][0];
    }
    words[0] = limb[0] | limb[1] << 26 | limb[2] << 52;
    words[1] = limb[2] >> 12 | limb[3] << 14 | limb[4] << 40;
    memcpy(h, words, sizeof words);
    h[16] = (uint8_t)(limb[4] >> 24);
}

WATTLE_TARGET_AVX2 static WATTLE_NOINLINE void absorb(wattle_poly1305 *mac, const uint8_t *data, size_t quads)
{
    const __m256i zero = _mm256_setzero_si256();
    long long key[2], sum[2];
    numbers r, r2, r4, h, left, right;

    memcpy(key, mac->n.r, sizeof key);
    memcpy(sum, mac->n.h, sizeof sum);
    r = split(_mm256_set1_epi64x(key[0]), _mm256_set1_epi64x(key[1]), zero);
    h = split((__m256i){sum[0]}, (__m256i){sum[1]}, (__m256i){mac->n.h[16]});
    r2 = multiply(r, r);
    r4 = multiply(r2, r2);
    /* At the end the lanes need r^4, r^2, r^3, r = (r^2, r^2, r^2, r) (r^2, 1, r, 1). */
    WATTLE_UNROLL(5)
    for (size_t i = 0; i < 5; i++) {
        left.limb[i] = _mm256_blend_epi32(r2.limb[i], r.limb[i], 0xc0);
        right.limb[i] = _mm256_blend_epi32(_mm256_blend_epi32(r2.limb[i], r.limb[i], 0x30),
                                           _mm256_set1_epi64x(i == 0), 0xcc);
    }
    left = multiply(left, right);

    for (h = add_blocks(h, data); quads > 1; quads--) {
        data += (size_t)4 * WATTLE_POLY1305_BLOCK_BYTES;
        h = add_blocks(multiply(h, r4), data);
    }
    store_sum(mac->n.h, multiply(h, left));
}

void wattle_poly1305_blocks_avx2(wattle_poly1305 *mac, const uint8_t *data, size_t quads)
{
    absorb(mac, data, quads);
    wattle_wipe_spills(2048);
}
#endif
