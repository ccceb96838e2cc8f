/* ML-KEM's kernels on x86-64. Call them only if wattle_cpu_has(WATTLE_CPU_AVX2). mlkem/mlkem_poly.h has the
 * contracts of their twins.
 */
#ifndef WATTLE_MLKEM_AVX2_H
#define WATTLE_MLKEM_AVX2_H

#include "cpu.h"

#if WATTLE_AVX2

/* A whole product at once: returns 1 if the stream's whole groups of 24 bytes hold all 256 coefficients, or
 * else 0, having added nothing. */
int wattle_mlkem_multiply_avx2(wattle_i16 sum[256], const uint8_t b[384], const uint8_t *stream, size_t len,
                               uint16_t limit);

/* Entry m lists the 16-bit lanes that the bits of m choose, as the offsets of their first bytes. */
extern const uint64_t wattle_mlkem_chosen_lanes_avx2[256];

void wattle_mlkem_noise2_avx2(wattle_i16 a[256], const uint8_t bytes[128]);
void wattle_mlkem_noise3_avx2(wattle_i16 a[256], const uint8_t bytes[192]);
void wattle_mlkem_encode_avx2(uint8_t out[384], const wattle_i16 a[256]);
void wattle_mlkem_compress_avx2(uint8_t *out, const wattle_i16 a[256], uint8_t bits);
void wattle_mlkem_decompress_avx2(wattle_i16 a[256], const uint8_t *in, uint8_t bits);
void wattle_mlkem_add_scaled_avx2(wattle_i16 a[256], const wattle_i16 b[256]);
void wattle_mlkem_add_noise_avx2(wattle_i16 a[256], const uint8_t bytes[128]);
void wattle_mlkem_add_message_avx2(wattle_i16 a[256], const uint8_t message[32]);
void wattle_mlkem_subtract_avx2(wattle_i16 a[256], const wattle_i16 b[256]);
int wattle_mlkem_is_reduced_avx2(const uint8_t *fields, size_t len);

#endif
#endif
