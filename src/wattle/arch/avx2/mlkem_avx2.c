#include "mlkem_avx2.h"

#if WATTLE_AVX2

#include <string.h>

#include "mod3329_avx2.h"
#include "ntt_avx2.h"

#define N 256

/* The sixteen 12-bit fields of 24 bytes. */
VECTOR_INLINE __m256i load_fields(const uint8_t *in)
{
    const __m256i spread = _mm256_setr_epi8(0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11, /* from in */
                                            4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14, 15);
    __m256i x = _mm256_shuffle_epi8(_mm256_loadu2_m128i((const void *)(in + 8), (const void *)in), spread);

    return _mm256_blend_epi16(_mm256_and_si256(x, all(0xfff)), _mm256_srli_epi16(x, 4), 0xaa);
}

/* Append the lanes of x that the eight bits of `mask` choose, and return their number. Writes eight. */
VECTOR_INLINE unsigned append(int16_t *out, __m128i x, unsigned mask)
{
    __m128i bytes = _mm_loadl_epi64((const void *)&wattle_mlkem_chosen_lanes_avx2[mask]);

    bytes = _mm_unpacklo_epi8(bytes, _mm_add_epi8(bytes, _mm_set1_epi8(1)));
    _mm_storeu_si128((void *)out, _mm_shuffle_epi8(x, bytes));
    return (unsigned)__builtin_popcount(mask);
}

/* Gather the public stream's fields below `limit`; returns whether there were N. */
VECTOR_INLINE int sample(int16_t a[N + 16], const uint8_t *stream, size_t len, uint16_t limit)
{
    size_t count = 0;

    for (; len >= 24 && count < N; stream += 24, len -= 24) {
        __m256i fields = load_fields(stream), accepted = _mm256_cmpgt_epi16(all(limit), fields);
        unsigned mask = (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(accepted, accepted));

        count += append(a + count, _mm256_castsi256_si128(fields), mask & 0xff);
        count += append(a + count, _mm256_extracti128_si256(fields, 1), mask >> 24);
    }
    return count >= N;
}

/* Add eight pairs of a b / 2^16, from coefficient i on. MADD sums the two products of each coefficient. */
VECTOR_INLINE void multiply_pairs(wattle_i16 *sum, __m256i a, const uint8_t *b_bytes, unsigned i)
{
    const __m256i swap =
        _mm256_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13, /* each pair */
                         2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    factor one_and_zeta = {load(&wattle_ntt3329_moduli_avx2[0][i / 2]),
                           load(&wattle_ntt3329_moduli_avx2[1][i / 2])};
    __m256i b = load_fields(b_bytes + i / 2 * 3);
    __m256i even = _mm256_madd_epi16(a, multiply(b, one_and_zeta));
    __m256i odd = _mm256_madd_epi16(a, _mm256_shuffle_epi8(b, swap));
    __m256i low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
    __m256i high = _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xaa);

    store(sum + i,
          _mm256_add_epi16(load(sum + i), montgomery(high, _mm256_mullo_epi16(low, all(Q_INVERSE)))));
}

WATTLE_TARGET_AVX2 int wattle_mlkem_multiply_avx2(wattle_i16 sum[N], const uint8_t b[384],
                                                  const uint8_t *stream, size_t len, uint16_t limit)
{
    int16_t a[N + 16];

    if (limit > 0xfff && len >= 384) {
        for (unsigned i = 0; i < N; i += 16, stream += 24) {
            multiply_pairs(sum, load_fields(stream), b, i);
        }
        return 1;
    }
    if (!sample(a, stream, len, limit)) {
        return 0;
    }
    for (unsigned i = 0; i < N; i += 16) {
        multiply_pairs(sum, load(a + i), b, i);
    }
    return 1;
}

/* Sixteen coefficients from eight bytes. Each nibble goes to the high byte of a lane, and picks its value
 * from a register. */
VECTOR_INLINE __m256i noise2(const uint8_t *bytes)
{
    const __m256i values =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0));
    __m256i x = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)bytes));

    x = _mm256_and_si256(_mm256_or_si256(_mm256_slli_epi32(x, 8), _mm256_slli_epi32(x, 20)), all(0xf00));
    return _mm256_srai_epi16(_mm256_shuffle_epi8(values, x), 8);
}

WATTLE_TARGET_AVX2 void wattle_mlkem_noise2_avx2(wattle_i16 a[N], const uint8_t bytes[128])
{
    for (int i = N - 16; i >= 0; i -= 16) {
        store(a + i, noise2(bytes + i / 2));
    }
}

/* The bits of x that `mask` has after a shift. */
VECTOR_INLINE __m256i bits_at(__m256i x, int shift, int mask)
{
    return _mm256_and_si256(_mm256_srli_epi16(x, shift), all(mask));
}

WATTLE_TARGET_AVX2 void wattle_mlkem_noise3_avx2(wattle_i16 a[N], const uint8_t bytes[192])
{
    for (int i = N - 32; i >= 0; i -= 32) {
        __m256i x = load_fields(bytes + i / 4 * 3);
        __m256i sums = _mm256_add_epi16(_mm256_add_epi16(bits_at(x, 0, 01111), bits_at(x, 1, 01111)),
                                        bits_at(x, 2, 01111));
        __m256i even = _mm256_sub_epi16(bits_at(sums, 0, 7), bits_at(sums, 3, 7));
        __m256i odd = _mm256_sub_epi16(bits_at(sums, 6, 7), bits_at(sums, 9, 7));

        _mm256_storeu2_m128i((void *)(a + i + 16), (void *)(a + i), _mm256_unpacklo_epi16(even, odd));
        _mm256_storeu2_m128i((void *)(a + i + 24), (void *)(a + i + 8), _mm256_unpackhi_epi16(even, odd));
    }
}

/* x mod q, from 0 to q - 1. As unsigned, a negative remainder is larger than itself plus q. */
VECTOR_INLINE __m256i canonical(__m256i x)
{
    x = reduce(x);
    return _mm256_min_epu16(x, _mm256_add_epi16(x, all(Q)));
}

/* Store the first `len` bytes of x, and no more. `len` is a constant below 16. */
VECTOR_INLINE void store_bytes(uint8_t *out, __m128i x, int len)
{
    uint64_t rest = (uint64_t)(len & 8 ? _mm_extract_epi64(x, 1) : _mm_cvtsi128_si64(x));

    if (len & 8) {
        _mm_storel_epi64((void *)out, x);
    }
    if (len & 4) {
        uint32_t word = (uint32_t)rest;
        memcpy(out + (len & 8), &word, 4);
    }
    if (len & 2) {
        uint16_t half = (uint16_t)(rest >> 8 * (len & 4));
        memcpy(out + (len & 12), &half, 2);
    }
    if (len & 1) {
        out[len - 1] = (uint8_t)(rest >> 8 * (len & 6));
    }
}

/* Pack sixteen fields into 2 `bits` bytes, joining neighbours three times. `bits` is a constant. */
VECTOR_INLINE void store_fields(uint8_t *out, __m256i x, int bits)
{
    x = _mm256_madd_epi16(x, _mm256_set1_epi32(1 | 1 << (16 + bits)));
    x = _mm256_srli_epi64(_mm256_sllv_epi32(x, _mm256_set1_epi64x(32 - 2 * bits)), 32 - 2 * bits);
    __m256i rest = _mm256_srlv_epi64(x, _mm256_setr_epi64x(0, 64 - 4 * bits, 0, 64 - 4 * bits));
    x = _mm256_or_si256(rest, _mm256_slli_epi64(_mm256_bsrli_epi128(x, 8), 4 * bits));
    store_bytes(out, _mm256_castsi256_si128(x), bits);
    store_bytes(out + bits, _mm256_extracti128_si256(x, 1), bits);
}

WATTLE_TARGET_AVX2 void wattle_mlkem_encode_avx2(uint8_t out[384], const wattle_i16 a[N])
{
    for (unsigned i = 0; i < N; i += 16, out += 24) {
        store_fields(out, canonical(load(a + i)), 12);
    }
}

/* The estimate of x 2^bits / q is low by less than 0.82 before it is rounded, so it is the right result or
 * one less. The remainder tells which. */
VECTOR_INLINE void compress(uint8_t *out, const wattle_i16 *a, int bits)
{
    for (unsigned i = 0; i < N; i += 16, out += 2 * bits) {
        __m256i x = canonical(load(a + i));
        __m256i y = _mm256_mulhrs_epi16(_mm256_slli_epi16(x, 3), all((1 << (12 + bits)) / Q));
        __m256i remainder = _mm256_sub_epi16(_mm256_slli_epi16(x, bits), _mm256_mullo_epi16(y, all(Q)));

        y = _mm256_sub_epi16(y, _mm256_cmpgt_epi16(remainder, all(Q / 2)));
        store_fields(out, _mm256_and_si256(y, all((1 << bits) - 1)), bits);
    }
}

WATTLE_TARGET_AVX2 void wattle_mlkem_compress_avx2(uint8_t *out, const wattle_i16 a[N], uint8_t bits)
{
    if (bits == 10) {
        compress(out, a, 10);
    } else if (bits == 4) {
        compress(out, a, 4);
    } else if (bits == 1) {
        compress(out, a, 1);
    } else if (bits == 11) {
        compress(out, a, 11);
    } else {
        compress(out, a, 5);
    }
}

/* Each half of a vector takes the bytes of eight fields, and each 64 bits of it those of four; two halvings
 * then leave a field at the top of each lane. */
WATTLE_TARGET_AVX2 void wattle_mlkem_decompress_avx2(wattle_i16 a[N], const uint8_t *in, uint8_t bits)
{
    const __m256i counting = _mm256_set1_epi64x(0x0706050403020100);
    const __m256i shifts = _mm256_setr_epi64x(0, bits % 2 * 4, 0, bits % 2 * 4);
    const __m256i second_four = _mm256_set1_epi8((char)(bits / 2));
    const __m256i fours = _mm256_add_epi8(counting, _mm256_bslli_epi128(second_four, 8));
    const __m256i top_bits = all((0x7fff << (15 - bits)) & 0x7fff);
    const unsigned last = 32u * bits - 16;

    for (unsigned i = 0, at = 0; i < N; i += 16, at += 2u * bits) {
        /* Near the end, load from further back rather than beyond the input. */
        unsigned low = at < last ? at : last, high = at + bits < last ? at + bits : last;
        __m256i x = _mm256_loadu2_m128i((const void *)(in + high), (const void *)(in + low));
        __m256i gather = fours;
        if (at + bits > last) {
            gather = _mm256_add_epi8(fours, _mm256_setr_m128i(_mm_set1_epi8((char)(at - low)),
                                                              _mm_set1_epi8((char)(at + bits - high))));
        }
        x = _mm256_srlv_epi64(_mm256_shuffle_epi8(x, gather), shifts);
        x = _mm256_blend_epi32(x, _mm256_slli_epi64(x, 32 - 2 * bits), 0xaa);
        x = _mm256_blend_epi16(x, _mm256_slli_epi32(x, 16 - bits), 0xaa);
        x = _mm256_and_si256(_mm256_slli_epi16(x, 15 - bits), top_bits);
        store(a + i, _mm256_mulhrs_epi16(x, all(Q)));
    }
}

WATTLE_TARGET_AVX2 void wattle_mlkem_add_scaled_avx2(wattle_i16 a[N], const wattle_i16 b[N])
{
    const int scaled = (int)(((uint64_t)1 << 32) % Q);
    const factor scale = {all(scaled), all(scaled * Q_INVERSE)};

    for (unsigned i = 0; i < N; i += 16) {
        store(a + i, _mm256_add_epi16(load(a + i), multiply(load(b + i), scale)));
    }
}

WATTLE_TARGET_AVX2 void wattle_mlkem_add_noise_avx2(wattle_i16 a[N], const uint8_t bytes[128])
{
    for (unsigned i = 0; i < N; i += 16) {
        store(a + i, _mm256_add_epi16(load(a + i), noise2(bytes + i / 2)));
    }
}

WATTLE_TARGET_AVX2 void wattle_mlkem_add_message_avx2(wattle_i16 a[N], const uint8_t message[32])
{
    for (unsigned i = 0; i < N; i += 16, message += 2) {
        __m256i bits = lanes_of_bits((uint16_t)(message[0] | message[1] << 8));
        __m256i lifts = _mm256_and_si256(bits, all((Q + 1) / 2));
        store(a + i, _mm256_add_epi16(load(a + i), lifts));
    }
}

WATTLE_TARGET_AVX2 void wattle_mlkem_subtract_avx2(wattle_i16 a[N], const wattle_i16 b[N])
{
    for (unsigned i = 0; i < N; i += 16) {
        store(a + i, _mm256_sub_epi16(load(a + i), load(b + i)));
    }
}

WATTLE_TARGET_AVX2 int wattle_mlkem_is_reduced_avx2(const uint8_t *fields, size_t len)
{
    __m256i greatest = _mm256_setzero_si256();

    for (size_t at = 0; at < len; at += 24) {
        greatest = _mm256_max_epi16(greatest, load_fields(fields + at));
    }
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(all(Q), greatest)) == -1;
}

#endif
