/* NTRUEncrypt's kernels for AVX2. Each has the contract of its namesake in ntru/. */
#ifndef WATTLE_NTRU_AVX2_H
#define WATTLE_NTRU_AVX2_H

#include "cpu.h"

#if WATTLE_AVX2

void wattle_ntru_hankel_avx2(wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights,
                             size_t size);
void wattle_ntru_sum_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_difference_avx2(wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count);
void wattle_ntru_add_at_avx2(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count,
                             uint16_t value);
uint16_t wattle_ntru_mark_avx2(wattle_u16 *bitmap, size_t words, uint16_t key, uint16_t wanted);
void wattle_ntru_close_up_avx2(wattle_u32 *items, size_t count, unsigned bit);
uint16_t wattle_ntru_add_message_avx2(wattle_u16 *poly, const uint8_t *mask, const uint8_t *message,
                                      size_t groups);
uint32_t wattle_ntru_take_trits_avx2(wattle_u16 *product, const wattle_u16 *e, uint8_t *blind_mod4,
                                     size_t groups);

/* These take whole vectors only. They return how much they did, and leave the rest to the twin. */
size_t wattle_ntru_unpack_avx2(wattle_u16 *poly, const uint8_t *bytes, size_t groups);
size_t wattle_ntru_digits_avx2(uint8_t *trits, const uint8_t *bytes, size_t count);

/* On limbs of 64 bits. */
void wattle_ntru_slice_avx2(void *out, const wattle_u16 *poly, uint16_t n, uint16_t bit);
void wattle_ntru_spread_avx2(wattle_u16 *poly, const void *bits, uint16_t n, uint16_t value);
uint16_t wattle_ntru_divsteps_avx2(void *f, void *g, void *v, void *r, uint16_t n);
void wattle_ntru_carryless_avx2(void *product, const void *a, const void *b, size_t limbs);

#endif

#endif
