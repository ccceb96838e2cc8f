/* Bytes, trits and coefficients. */
#include "ntru_avx2.h"

#if WATTLE_AVX2

#include "../../core/bytes.h"
#include "lanes16.h"

#define ONE_THIRD 21846 /* ceil(2^16 / 3) */

/* floor(x / 3) in each lane, for x below 2^15. */
WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i third(__m256i x)
{
    return _mm256_mulhi_epu16(x, splat(ONE_THIRD));
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i triple(__m256i x)
{
    return _mm256_add_epi16(x, _mm256_add_epi16(x, x));
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i mod3(__m256i x)
{
    return _mm256_sub_epi16(x, triple(third(x)));
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m256i lift(__m256i trits)
{
    return _mm256_sub_epi16(trits, triple(_mm256_srli_epi16(trits, 1)));
}

WATTLE_INLINE WATTLE_TARGET_AVX2 __m128i narrow(__m256i x)
{
    return _mm_packus_epi16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
}

WATTLE_TARGET_AVX2 size_t wattle_ntru_unpack_avx2(wattle_u16 *poly, const uint8_t *bytes, size_t groups)
{
    /* Coefficient i is cut from the four bytes at floor(11i / 8), read big-endian. */
    const __m256i order = _mm256_setr_epi8(3, 2, 1, 0, 4, 3, 2, 1, 5, 4, 3, 2, 7, 6, 5, 4, 8, 7, 6, 5, 9, 8,
                                           7, 6, 11, 10, 9, 8, 12, 11, 10, 9);
    const __m256i up = _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5);
    size_t done = 0;

    for (; done + 1 < groups; done++) { /* a load takes five bytes of the next group */
        __m256i x = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(bytes + 11 * done)));

        x = _mm256_srli_epi32(_mm256_sllv_epi32(_mm256_shuffle_epi8(x, order), up), 21);
        _mm_storeu_si128((void *)(poly + 8 * done),
                         _mm_packus_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
    }
    return done;
}

WATTLE_TARGET_AVX2 size_t wattle_ntru_digits_avx2(uint8_t *trits, const uint8_t *bytes, size_t count)
{
    /* Byte x times ceil(2^16 / 3^(k + 1)), modulo 2^16, has digit k as its fraction, in thirds. */
    const __m256i spread = _mm256_setr_epi8(0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1,
                                            -1, 2, -1, 2, -1, 2, -1, 2, -1, 2, -1, 3, -1);
    const __m256i scale = _mm256_setr_epi16(21846, 7282, 2428, 810, 270, 21846, 7282, 2428, 810, 270, 21846,
                                            7282, 2428, 810, 270, 0);
    size_t done = 0;

    for (; done + 3 < count; done += 3) {
        __m256i x = _mm256_shuffle_epi8(_mm256_set1_epi32((int)wattle_load32_le(bytes + done)), spread);

        _mm_storeu_si128((void *)(trits + 5 * done),
                         narrow(_mm256_mulhi_epu16(_mm256_mullo_epi16(x, scale), splat(3))));
    }
    return done;
}

/* How many of 16 trits have this bit set. */
WATTLE_INLINE WATTLE_TARGET_AVX2 uint32_t count_bit(__m128i trits, int bit)
{
    return (uint32_t)_mm_popcnt_u32((unsigned)_mm_movemask_epi8(_mm_slli_epi16(trits, 7 - bit)));
}

WATTLE_TARGET_AVX2 uint16_t wattle_ntru_add_message_avx2(wattle_u16 *poly, const uint8_t *mask,
                                                         const uint8_t *message, size_t groups)
{
    /* Each number v is moved to the top of a lane that holds its bytes, big-endian. */
    const __m128i order = _mm_setr_epi8(1, 0, 1, 0, 1, 0, 2, 1, 2, 1, 2, 1, 3, 2, 3, 2);
    const __m128i up = _mm_setr_epi16(1, 8, 64, 2, 16, 128, 4, 32);
    uint32_t counts = 0;

    for (size_t done = 0; done < groups; done++, message += 3, mask += LANES, poly += LANES) {
        __m128i v = _mm_cvtsi32_si128(message[0] | message[1] << 8 | message[2] << 16);

        v = _mm_srli_epi16(_mm_mullo_epi16(_mm_shuffle_epi8(v, order), up), 13);
        __m128i high = _mm_mulhi_epu16(v, _mm_set1_epi16(ONE_THIRD));
        /* 256 (v - 3 high) + high: v / 3 in the low byte, and v mod 3 in the high one. */
        __m128i pairs =
            _mm_sub_epi16(_mm_slli_epi16(v, 8), _mm_mullo_epi16(high, _mm_set1_epi16(3 * 256 - 1)));
        __m128i sum = _mm_add_epi8(pairs, _mm_loadu_si128((const void *)mask));
        __m128i trits = _mm_min_epu8(sum, _mm_sub_epi8(sum, _mm_set1_epi8(3)));

        store(poly, _mm256_add_epi16(load(poly), lift(_mm256_cvtepu8_epi16(trits))));
        counts += count_bit(trits, 0) + (count_bit(trits, 1) << 8);
    }
    return (uint16_t)counts;
}

WATTLE_TARGET_AVX2 uint32_t wattle_ntru_take_trits_avx2(wattle_u16 *product, const wattle_u16 *e,
                                                        uint8_t *blind_mod4, size_t groups)
{
    const __m128i places = _mm_set1_epi32(64 | 16 << 8 | 4 << 16 | 1 << 24),
                  low_bytes = _mm_set1_epi32(0x0c080400);
    uint32_t counts = 0;

    for (size_t at = 0; at < LANES * groups; at += LANES) {
        __m256i old = load(e + at), sum = _mm256_add_epi16(old, triple(load(product + at)));
        __m256i centred = _mm256_srai_epi16(_mm256_slli_epi16(sum, 5), 5);
        __m256i trits = mod3(_mm256_add_epi16(centred, splat(1026))); /* the least multiple of 3 over 1024 */
        __m128i blind = narrow(_mm256_and_si256(_mm256_sub_epi16(old, lift(trits)), splat(3)));
        __m128i fours = _mm_madd_epi16(_mm_maddubs_epi16(blind, places), _mm_set1_epi16(1));
        __m128i bytes = narrow(trits);

        wattle_store32_le(blind_mod4 + at / 4,
                          (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi8(fours, low_bytes)));
        _mm_storeu_si128((void *)((uint8_t *)product + at), bytes);
        counts += count_bit(bytes, 0) + (count_bit(bytes, 1) << 16);
    }
    return counts;
}

#endif
