/* The portable twins of ML-KEM's kernels. No secret meets a division, a comparison or a table. */
#include "mlkem_poly.h"

#include "../core/ntt.h"
#include "../core/rom.h"
#include "mlkem_offsets.h"

WATTLE_STATIC_ASSERT(product_is_laid_out_for_assembly,
                     offsetof(wattle_mlkem_product, count) == MLKEM_AT_COUNT &&
                         offsetof(wattle_mlkem_product, pending) == MLKEM_AT_PENDING &&
                         offsetof(wattle_mlkem_product, sum) == MLKEM_AT_SUM);

/* t / 2^16 mod q.   In: |t| < 2^25.   Out: |result| < q/2 + 2^9. */
WATTLE_INLINE int16_t montgomery(int32_t t)
{
    /* q (2 - q) = 1 - (q - 1)^2 = 1 modulo 2^16, because 256 divides q - 1. */
    int16_t m = (int16_t)wattle_ntt_times(t, (uint16_t)(2 - MLKEM_Q));
    return wattle_ntt_high(t - wattle_ntt_times(m, MLKEM_Q));
}

/* x times a 12-bit field. In decryption that comes from the ciphertext, so it may not steer time either. */
/*@ requires -MLKEM_ANY_FIELD < x < MLKEM_ANY_FIELD;
    assigns \result \from x, field;
    ensures \result == x * field; */
WATTLE_INLINE int32_t times_field(int32_t x, uint16_t field)
{
#if WATTLE_NO_MULTIPLIER
    uint32_t product = 0;

    for (uint8_t bit = 0; bit < 12; bit++, field <<= 1) {
        uint16_t mask = wattle_ct_sign_mask((uint16_t)(field << 4));
        product = (product << 1) + ((uint32_t)x & ((uint32_t)mask << 16 | mask));
    }
    return (int32_t)product;
#else
    return wattle_ntt_times(x, field);
#endif
}

/* Add (a0 + a1 x) times the pair at b to pair `i` of the sum, modulo x^2 - zeta. */
/*@ requires i < MLKEM_N / 2 && a1 < MLKEM_ANY_FIELD;
    requires \valid(sum + (0 .. MLKEM_N - 1)) && \valid_read(b + (0 .. 2));
    assigns sum[2 * i .. 2 * i + 1] \from sum[2 * i .. 2 * i + 1], b[0 .. 2], a0, a1; */
WATTLE_INLINE void multiply_pair(wattle_i16 *sum, const uint8_t *b, unsigned i, uint16_t a0, uint16_t a1)
{
    uint32_t zeta = wattle_rom_u32(&wattle_ntt3329_moduli[i]);
    int32_t b0 = wattle_mlkem_first_field(b), b1 = wattle_mlkem_second_field(b);
    int32_t b1_zeta = wattle_ntt_multiply(b1, zeta, MLKEM_Q);

    sum[2 * i] = (int16_t)(sum[2 * i] + montgomery(times_field(b0, a0) + times_field(b1_zeta, a1)));
    sum[2 * i + 1] = (int16_t)(sum[2 * i + 1] + montgomery(times_field(b1, a0) + times_field(b0, a1)));
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_multiply)
/*@ requires \valid(product) && product->count < MLKEM_N && limit <= MLKEM_ANY_FIELD;
    requires len > 0 && len % 3 == 0 && \valid_read(stream + (0 .. len - 1));
    requires \valid_read(b + (0 .. \min(len, MLKEM_ENCODED_BYTES - product->count / 2 * 3) - 1));
    assigns product->count, product->pending, product->sum[0 .. MLKEM_N - 1] \from *product;
    ensures \old(product->count) <= product->count <= MLKEM_N; */
void WATTLE_TWIN(wattle_mlkem_multiply)(wattle_mlkem_product *product, const uint8_t *b,
                                        const uint8_t *stream, size_t len, uint16_t limit)
{
    unsigned count = product->count;
    uint16_t pending = product->pending;

    /*@ loop invariant \let used = stream - \at(stream, Pre); stream == \at(stream, Pre) + used &&
            0 <= used <= len && used % 3 == 0 && count <= product->count + used / 3 * 2;
        loop invariant product->count <= count <= MLKEM_N;
        loop invariant b == \at(b, Pre) + 3 * (count / 2 - product->count / 2);
        loop assigns stream, b, count, pending, product->sum[0 .. MLKEM_N - 1]; */
    for (const uint8_t *end = stream + len; stream < end && count < MLKEM_N; stream += 3) {
        uint16_t field = wattle_mlkem_first_field(stream);
        /*@ loop invariant 0 <= half <= 2 && count <= MLKEM_N && 0 <= count - \at(count, LoopEntry) <= half;
            loop invariant b == \at(b, Pre) + 3 * (count / 2 - product->count / 2);
            loop assigns half, field, b, count, pending, product->sum[0 .. MLKEM_N - 1]; */
        for (int half = 0; half < 2 && count < MLKEM_N; half++, field = wattle_mlkem_second_field(stream)) {
            if (field >= limit) {
                continue;
            }
            if (count % 2) {
                multiply_pair(product->sum, b, count / 2, pending, field);
                b += 3;
            }
            pending = field;
            count++;
        }
    }
    product->count = (uint16_t)count;
    product->pending = pending;
}
#endif

/* The coefficient of the nibble that starts at bit `shift`. */
WATTLE_INLINE int16_t noise2_of(uint8_t byte, unsigned shift)
{
    uint8_t sums = (uint8_t)((byte & 0x55) + (byte >> 1 & 0x55));
    return (int16_t)((sums >> shift & 3) - (sums >> (shift + 2) & 3));
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_noise2)
/* Both samplers run backwards, so that they overwrite only bytes that they have read. */
void WATTLE_TWIN(wattle_mlkem_noise2)(wattle_i16 a[MLKEM_N], const uint8_t bytes[128])
{
    a += MLKEM_N;
    for (const uint8_t *in = bytes + 128; in != bytes;) {
        uint8_t byte = *--in;
        *--a = noise2_of(byte, 4);
        *--a = noise2_of(byte, 0);
    }
}
#endif

/* Two coefficients from four groups of three bits. */
WATTLE_INLINE void noise3_pair(wattle_i16 *a, uint16_t field)
{
    int sums = (field & 01111) + (field >> 1 & 01111) + (field >> 2 & 01111);

    a[0] = (int16_t)((sums & 7) - (sums >> 3 & 7));
    a[1] = (int16_t)((sums >> 6 & 7) - (sums >> 9));
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_noise3)
void WATTLE_TWIN(wattle_mlkem_noise3)(wattle_i16 a[MLKEM_N], const uint8_t bytes[192])
{
    a += MLKEM_N;
    for (const uint8_t *in = bytes + 192; in != bytes;) {
        in -= 3;
        a -= 4;
        uint16_t first = wattle_mlkem_first_field(in), second = wattle_mlkem_second_field(in);
        noise3_pair(a, first);
        noise3_pair(a + 2, second);
    }
}
#endif

/* The fractional part of x/q in units of 2^-32, within 8 of them: 2^32/q = 1290167 + 13/32 + 0.00018. */
WATTLE_INLINE uint32_t fraction(int16_t x)
{
    return (uint32_t)wattle_ntt_times(x, 1290167) + (uint32_t)(wattle_ntt_times(x, 13) >> 5);
}

/* x mod q, from 0 to q - 1. Adding 2^17 lifts the fraction over its error and what the shift drops. */
WATTLE_INLINE uint16_t canonical(int16_t x)
{
    uint32_t part = (fraction(x) + ((uint32_t)1 << 17)) >> 16;
    return (uint16_t)wattle_ntt_high(wattle_ntt_times((int32_t)part, MLKEM_Q));
}

WATTLE_INLINE void encode(uint8_t *out, const wattle_i16 *a, unsigned count)
{
    for (unsigned i = 0; i < count; i += 2, out += 3) {
        uint16_t first = canonical(a[i]), second = canonical(a[i + 1]);
        out[0] = (uint8_t)first;
        out[1] = (uint8_t)(first >> 8 | second << 4);
        out[2] = (uint8_t)(second >> 4);
    }
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_encode)
void WATTLE_TWIN(wattle_mlkem_encode)(uint8_t *out, const wattle_i16 *a)
{
    encode(out, a, MLKEM_N);
}
#endif

#if WATTLE_SMALL && WATTLE_NEEDS_TWIN(wattle_mlkem_transform_part)
/* The transform's first three layers reduce modulo x^32 - w, where w is twiddle 4 + index / 2 or, for an odd
 * index, its negative. Horner's rule does that for one w alone. Values stay within 5q. */
void WATTLE_TWIN(wattle_mlkem_transform_part)(wattle_i16 part[MLKEM_PART_N],
                                              const uint8_t nibbles[MLKEM_NIBBLES_BYTES], uint8_t index)
{
    const uint32_t twiddle = wattle_rom_u32(&wattle_ntt3329_twiddles[4 + index / 2]);
    const uint32_t w = index % 2 ? 0 - twiddle : twiddle;

    for (wattle_i16 *pair = part; pair != part + MLKEM_PART_N; pair += 2, nibbles++) {
        int16_t even = 0, odd = 0;

        for (unsigned at = MLKEM_NIBBLES_BYTES; at != 0;) {
            at -= MLKEM_PART_N / 2;
            even = (int16_t)(wattle_ntt_multiply(even, w, MLKEM_Q) + (nibbles[at] & 15) - MLKEM_NIBBLE_BIAS);
            odd = (int16_t)(wattle_ntt_multiply(odd, w, MLKEM_Q) + (nibbles[at] >> 4) - MLKEM_NIBBLE_BIAS);
        }
        pair[0] = even;
        pair[1] = odd;
    }
    for (unsigned half = MLKEM_PART_N / 2, node = 8u + index; half >= 2; half /= 2, node *= 2) {
        const uint32_t *twiddles = &wattle_ntt3329_twiddles[node];

        for (wattle_i16 *a = part; a != part + MLKEM_PART_N; a += half, twiddles++) {
            const uint32_t zeta = wattle_rom_u32(twiddles);

            for (const wattle_i16 *end = a + half; a != end; a++) {
                const int16_t product = wattle_ntt_multiply(a[half], zeta, MLKEM_Q);

                a[half] = (int16_t)(*a - product);
                *a = (int16_t)(*a + product);
            }
        }
    }
    encode((uint8_t *)part, part, MLKEM_PART_N);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_compress)
/* Compress rounds the fractional part of x/q to `bits` bits. No x lies within 2^(31 - bits) / q > 300 units
 * of a tie, so the fraction's error never shows. */
void WATTLE_TWIN(wattle_mlkem_compress)(uint8_t *out, const wattle_i16 a[MLKEM_N], uint8_t bits)
{
    uint32_t half = (uint32_t)1 << (31 - bits), buffer = 0;
    unsigned filled = 0;

    for (unsigned i = 0; i < MLKEM_N; i++) {
        buffer |= (fraction(a[i]) + half) >> (32 - bits) << filled;
        for (filled += bits; filled >= 8; filled -= 8, buffer >>= 8) {
            *out++ = (uint8_t)buffer;
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_decompress)
void WATTLE_TWIN(wattle_mlkem_decompress)(wattle_i16 a[MLKEM_N], const uint8_t *in, uint8_t bits)
{
    uint32_t mask = (1u << bits) - 1, half = 1u << (bits - 1), buffer = 0;
    unsigned filled = 0;

    for (unsigned i = 0; i < MLKEM_N; i++, filled -= bits, buffer >>= bits) {
        for (; filled < bits; filled += 8) {
            buffer |= (uint32_t)*in++ << filled;
        }
        a[i] = (int16_t)(((uint32_t)wattle_ntt_times((int32_t)(buffer & mask), MLKEM_Q) + half) >> bits);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_add_scaled)
void WATTLE_TWIN(wattle_mlkem_add_scaled)(wattle_i16 a[MLKEM_N], const wattle_i16 b[MLKEM_N])
{
    const uint32_t scale = WATTLE_NTT_FRACTION(65536 % MLKEM_Q, MLKEM_Q);

    for (unsigned i = 0; i < MLKEM_N; i++) {
        a[i] = (int16_t)(a[i] + wattle_ntt_multiply(b[i], scale, MLKEM_Q));
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_add_noise)
void WATTLE_TWIN(wattle_mlkem_add_noise)(wattle_i16 a[MLKEM_N], const uint8_t bytes[128])
{
    for (const uint8_t *end = bytes + 128; bytes != end; bytes++, a += 2) {
        a[0] = (int16_t)(a[0] + noise2_of(*bytes, 0));
        a[1] = (int16_t)(a[1] + noise2_of(*bytes, 4));
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_add_message)
void WATTLE_TWIN(wattle_mlkem_add_message)(wattle_i16 a[MLKEM_N], const uint8_t message[32])
{
    for (const uint8_t *end = message + 32; message != end; message++) {
        uint16_t bits = (uint16_t)((unsigned)*message << 8);
        for (wattle_i16 *at = a + 8; at != a; bits = (uint16_t)(bits << 1)) {
            at--;
            *at = (int16_t)(*at + (int16_t)(wattle_ct_sign_mask(bits) & (MLKEM_Q + 1) / 2));
        }
        a += 8;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_subtract)
void WATTLE_TWIN(wattle_mlkem_subtract)(wattle_i16 a[MLKEM_N], const wattle_i16 b[MLKEM_N])
{
    for (const wattle_i16 *end = b + MLKEM_N; b != end; a++, b++) {
        *a = (int16_t)(*a - *b);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_is_reduced)
int WATTLE_TWIN(wattle_mlkem_is_reduced)(const uint8_t *fields, size_t len)
{
    for (const uint8_t *end = fields + len; fields < end; fields += 3) {
        if (wattle_mlkem_first_field(fields) >= MLKEM_Q || wattle_mlkem_second_field(fields) >= MLKEM_Q) {
            return 0;
        }
    }
    return 1;
}
#endif
