/* ML-KEM's polynomials: 256 signed coefficients modulo q = 3329, lazily reduced, or *encoded* as 12-bit
 * fields in 384 bytes. Byte strings may have any alignment; polynomials are aligned to 4 bytes off AVR.
 * Everything is secret unless it says otherwise.
 */
#ifndef WATTLE_MLKEM_POLY_H
#define WATTLE_MLKEM_POLY_H

#include "../core/compiler.h"

#define MLKEM_N             256
#define MLKEM_Q             3329
#define MLKEM_ENCODED_BYTES 384

/* As a limit on 12-bit fields, this accepts them all. */
#define MLKEM_ANY_FIELD 4096

/* The two 12-bit fields of three bytes. */
WATTLE_INLINE uint16_t wattle_mlkem_first_field(const uint8_t *triple)
{
    return (uint16_t)(triple[0] | (triple[1] & 15u) << 8);
}

WATTLE_INLINE uint16_t wattle_mlkem_second_field(const uint8_t *triple)
{
    return (uint16_t)(triple[1] >> 4 | (unsigned)triple[2] << 4);
}

/* A sum of products in the NTT domain. mlkem_offsets.h has its layout for the kernels. */
typedef struct WATTLE_MAY_ALIAS {
    uint16_t count;   /* coefficients of the streamed factor so far; the product is done at MLKEM_N */
    uint16_t pending; /* the last of them, while count is odd */
    wattle_i16 sum[MLKEM_N];
} wattle_mlkem_product;

/* Add a b / 2^16 to the sum, taking a from a stream as it arrives, so that no matrix entry is ever stored.
 *
 * stream  Public: `len` bytes, a multiple of 3 up to 600. The next coefficients of a are its 12-bit fields
 *         below `limit`, which is MLKEM_Q for SampleNTT or MLKEM_ANY_FIELD for ByteDecode.
 * b       Encoded, from pair count / 2 on, as far as the stream reaches. Its fields need not be reduced.
 *
 * Needs count < MLKEM_N. A whole product moves a coefficient of the sum by less than 2^12. */
void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream, size_t len,
                           uint16_t limit);

/* The same for ByteDecode alone. The count is a multiple of 8, and `len` a positive one of 12. */
#if WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_encoded)
#define wattle_mlkem_multiply_encoded(product, b, a, len)                                                    \
    wattle_mlkem_multiply(product, b, a, len, MLKEM_ANY_FIELD)
#else
void wattle_mlkem_multiply_encoded(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *a,
                                   size_t len);
#endif

/* A back end may also take a's coefficients as they are, for `len` bytes of b.   In: |a[i]| < 5q, which its
 * transform must keep to. */
#if !WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_poly)
void wattle_mlkem_multiply_poly(wattle_mlkem_product *product, const uint8_t *b, const wattle_i16 *a,
                                size_t len);
#endif

/* And it may set the sum to a whole inner product over 2^16, of k = 2, 3 or 4 encoded polynomials each. The
 * last of b lies apart.   Out: |sum[i]| < 2^13. */
#if !WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_vectors)
void wattle_mlkem_multiply_vectors(wattle_mlkem_product *product, const uint8_t *a, const uint8_t *b,
                                   const uint8_t *last_b, size_t k);
#endif

/* SamplePolyCBD from 64 eta bytes, which are aligned like `a` and may lie at its start.
 * Out: |a[i]| <= eta. */
void wattle_mlkem_noise2(wattle_i16 a[MLKEM_N], const uint8_t bytes[128]);
void wattle_mlkem_noise3(wattle_i16 a[MLKEM_N], const uint8_t bytes[192]);

/* A noise polynomial as *nibbles*: each coefficient plus the bias, two to a byte, the low one first. */
#define MLKEM_NIBBLES_BYTES 128
#define MLKEM_NIBBLE_BIAS   3
#define MLKEM_PART_N        32

/* The 32 coefficients of its transform from 32 `index` on, left encoded in the first 48 bytes of `part`.
 * In: a public index < 8. Only the small build has this. */
void wattle_mlkem_transform_part(wattle_i16 part[MLKEM_PART_N], const uint8_t nibbles[MLKEM_NIBBLES_BYTES],
                                 uint8_t index);

/* Reduce fully, and ByteEncode 256 coefficients at 12 bits. `out` may lie at the start of `a`.   In: any
 * a[i]. */
void wattle_mlkem_encode(uint8_t *out, const wattle_i16 *a);

/* Compress and ByteEncode into 32 `bits` bytes, which may lie at the start of `a`.
 * In: any a[i]; bits is 1, 4, 5, 10 or 11. */
void wattle_mlkem_compress(uint8_t *out, const wattle_i16 a[MLKEM_N], uint8_t bits);

/* ByteDecode and Decompress. `in` may lie at the end of `a`.
 * In: bits is 4, 5, 10 or 11.   Out: 0 <= a[i] < q. */
void wattle_mlkem_decompress(wattle_i16 a[MLKEM_N], const uint8_t *in, uint8_t bits);

/* a += 2^16 b, which cancels a product's factor.   In: any b[i]. It moves a[i] by at most 5q/4. */
void wattle_mlkem_add_scaled(wattle_i16 a[MLKEM_N], const wattle_i16 b[MLKEM_N]);

/* Without reduction: a += SamplePolyCBD for eta = 2, from bytes that are aligned like `a`; a += (q + 1)/2 for
 * each set bit of the message; a -= b. */
void wattle_mlkem_add_noise(wattle_i16 a[MLKEM_N], const uint8_t bytes[128]);
void wattle_mlkem_add_message(wattle_i16 a[MLKEM_N], const uint8_t message[32]);
void wattle_mlkem_subtract(wattle_i16 a[MLKEM_N], const wattle_i16 b[MLKEM_N]);

/* Whether every 12-bit field is below q.   In: `len` public bytes, a positive multiple of 24. */
int wattle_mlkem_is_reduced(const uint8_t *fields, size_t len);

#endif
