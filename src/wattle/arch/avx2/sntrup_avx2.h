/* Streamlined NTRU Prime's kernels for AVX2. Each has the contract of its namesake in sntrup/, but may run
 * on into the padding of a polynomial in the scratch memory, which is aligned to 64 bytes. */
#ifndef WATTLE_SNTRUP_AVX2_H
#define WATTLE_SNTRUP_AVX2_H

#include "../../sntrup/sntrup_kernels.h"
#include "cpu.h"

#if WATTLE_AVX2

/* These two work on eight pairs at a time. The first returns how many it took; the second is given that. */
uint16_t wattle_sntrup_join_avx2(wattle_u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes,
                                 uint16_t bound);
void wattle_sntrup_split_avx2(wattle_u16 *entries, const uint8_t *in, uint16_t pairs,
                              const sntrup_level *level);

void wattle_sntrup_small_pack_avx2(uint8_t *small, const wattle_u16 *digits, uint16_t p);
void wattle_sntrup_small_unpack_avx2(wattle_u16 *digits, const uint8_t *small, uint16_t p);
void wattle_sntrup_round_values_avx2(wattle_u16 *values, uint16_t p);
void wattle_sntrup_triple_modulo_3_avx2(wattle_u16 *values, uint16_t p, uint16_t q);

int wattle_sntrup_shuffle_avx2(const sntrup_call *call, uint8_t *small);

void wattle_sntrup_make_vector_avx2(const sntrup_call *call, uint8_t scale, uint16_t modulus);
void wattle_sntrup_multiply_vector_avx2(const sntrup_call *call, const uint8_t *small, uint16_t modulus);

void wattle_sntrup_eliminate_avx2(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x,
                                  const wattle_u16 *y, uint16_t count, const sntrup_divstep *step);
uint8_t wattle_sntrup_invert3_avx2(const sntrup_call *call, uint8_t *inverse, const uint8_t *a);

#endif
#endif
