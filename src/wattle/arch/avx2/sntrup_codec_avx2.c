/* The codes, and the steps that treat each coefficient alone. */
#include <string.h>

#include "sntrup_avx2.h"

#if WATTLE_AVX2
#include "lanes16.h"

WATTLE_TARGET_AVX2 uint16_t wattle_sntrup_join_avx2(wattle_u16 *entries, uint8_t *out, uint16_t pairs,
                                                    uint8_t bytes, uint16_t bound)
{
    /* Each half gathers its four entries in its low eight bytes, and what it emits in the high eight. */
    static const uint8_t gather[3][16] = {{0, 1, 4, 5, 8, 9, 12, 13},
                                          {1, 2, 5, 6, 9, 10, 13, 14, 0, 4, 8, 12},
                                          {2, 3, 6, 7, 10, 11, 14, 15, 0, 1, 4, 5, 8, 9, 12, 13}};
    const __m256i order = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)gather[bytes]));
    const __m256i weights = _mm256_set1_epi32(1 | bound << 16);
    const __m256i halves =
        bytes == 2 ? _mm256_setr_epi32(0, 1, 4, 5, 2, 3, 6, 7) : _mm256_setr_epi32(0, 1, 4, 5, 2, 6, 3, 7);

    pairs -= pairs % 8;
    for (size_t i = 0; i < pairs; i += 8) {
        __m256i joined = _mm256_madd_epi16(load(entries + 2 * i), weights);

        joined = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(joined, order), halves);
        _mm_storeu_si128((void *)(entries + i), _mm256_castsi256_si128(joined));
        if (bytes == 2) {
            _mm_storeu_si128((void *)(out + 2 * i), _mm256_extracti128_si256(joined, 1));
        } else if (bytes == 1) {
            _mm_storel_epi64((void *)(out + i), _mm256_extracti128_si256(joined, 1));
        }
    }
    return pairs;
}

WATTLE_TARGET_AVX2 void wattle_sntrup_split_avx2(wattle_u16 *entries, const uint8_t *in, uint16_t pairs,
                                                 const sntrup_level *level)
{
    const __m256i reciprocal = _mm256_set1_epi32((int)level->reciprocal),
                  bound = _mm256_set1_epi32(level->bound);
    const __m256i most = _mm256_set1_epi32(level->bound - 1),
                  carry = _mm256_set1_epi32(0x10000 - level->bound);
    const __m256i odd_bound = _mm256_set1_epi32(level->last_bound << 16);
    const uint8_t bytes = level->bytes;

    for (size_t i = pairs; i != 0;) {
        i -= 8;
        __m256i joined = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(entries + i)));
        if (bytes == 2) {
            joined = _mm256_slli_epi32(joined, 16) |
                     _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(in + 2 * i)));
        } else if (bytes == 1) {
            joined =
                _mm256_slli_epi32(joined, 8) | _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(in + i)));
        }
        /* The quotient is right or one short. It goes in the high half of a lane, above its remainder. */
        __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(joined, reciprocal), 32);
        __m256i quotient =
            _mm256_blend_epi32(even, _mm256_mul_epu32(_mm256_srli_epi64(joined, 32), reciprocal), 0xaa);
        __m256i remainder = _mm256_sub_epi32(joined, _mm256_madd_epi16(quotient, bound));
        __m256i pair = _mm256_add_epi32(_mm256_slli_epi32(quotient, 16) | remainder,
                                        _mm256_cmpgt_epi32(remainder, most) & carry);

        store(entries + 2 * i, _mm256_min_epu16(pair, _mm256_sub_epi16(pair, odd_bound)));
    }
}

/* 32 digits as 8 bytes. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void pack32(uint8_t *small, const wattle_u16 *digits)
{
    __m256i bytes = _mm256_packus_epi16(load(digits), load(digits + 16));
    __m256i lanes = _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, _mm256_set1_epi32(0x40100401)), splat(1));
    __m256i halves = _mm256_shuffle_epi8(lanes, _mm256_set1_epi32(0x0c080400));

    _mm_storel_epi64((void *)small,
                     _mm_unpacklo_epi16(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

/* The last group overlaps the one before it, so as to stay within the small polynomial. */
WATTLE_TARGET_AVX2 void wattle_sntrup_small_pack_avx2(uint8_t *small, const wattle_u16 *digits, uint16_t p)
{
    const size_t last = p / 4;

    for (size_t i = 0; i + 8 < last; i += 8) {
        pack32(small + i, digits + 4 * i);
    }
    pack32(small + last - 8, digits + 4 * (last - 8));
    small[last] = (uint8_t)digits[p - 1];
}

/* 4 bytes as 16 digits. */
WATTLE_INLINE WATTLE_TARGET_AVX2 void unpack16(wattle_u16 *digits, const uint8_t *small)
{
    const __m256i own_byte =
        _mm256_setr_epi64x(0x0080008000800080, 0x0180018001800180, 0x0280028002800280, 0x0380038003800380);
    const __m256i to_the_top = _mm256_set1_epi64x(0x0001000400100040);
    int32_t four;

    memcpy(&four, small, sizeof four);
    __m256i high_bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(four), own_byte);
    store(digits, _mm256_srli_epi16(_mm256_mullo_epi16(high_bytes, to_the_top), 14));
}

WATTLE_TARGET_AVX2 void wattle_sntrup_small_unpack_avx2(wattle_u16 *digits, const uint8_t *small, uint16_t p)
{
    const size_t last = p / 4;

    for (size_t i = 0; i + 4 < last; i += 4) {
        unpack16(digits + 4 * i, small + i);
    }
    unpack16(digits + 4 * (last - 4), small + last - 4);
    digits[p - 1] = small[last] & 3;
}

WATTLE_TARGET_AVX2 void wattle_sntrup_round_values_avx2(wattle_u16 *values, uint16_t p)
{
    for (size_t i = 0; i < p; i += 16) {
        __m256i above = _mm256_add_epi16(load(values + i), splat(1));
        store(values + i, _mm256_mulhi_epu16(above, splat(SNTRUP_ONE_THIRD)));
    }
}

WATTLE_TARGET_AVX2 void wattle_sntrup_triple_modulo_3_avx2(wattle_u16 *values, uint16_t p, uint16_t q)
{
    const __m256i low = splat(sntrup_third(q)), high = splat(2u * sntrup_third(q) + 1);

    for (size_t i = 0; i < p; i += 16) {
        __m256i value = load(values + i);
        store(values + i, _mm256_abs_epi16(_mm256_add_epi16(_mm256_cmpgt_epi16(low, value),
                                                            _mm256_cmpgt_epi16(high, value))));
    }
}

#endif
