/* The transform modulo 3329 on x86-64. Call it only if wattle_cpu_has(WATTLE_CPU_AVX2). */
#ifndef WATTLE_NTT_AVX2_H
#define WATTLE_NTT_AVX2_H

#include "cpu.h"

#if WATTLE_AVX2

/* The contracts, and the order of the coefficients, are those of core/ntt.h. */
void wattle_ntt3329_forward_avx2(wattle_i16 a[256]);
void wattle_ntt3329_inverse_avx2(wattle_i16 a[256]);

/* The tables of core/ntt.h in Montgomery form, a word for each pair of coefficients. Row 0 has 2^16 w mod q,
 * and row 1 that over q modulo 2^16. A twiddle fills both halves of its word; a modulus is the high half,
 * and 1 the low. */
extern const uint32_t wattle_ntt3329_twiddles_avx2[2][128 + 1];
extern const uint32_t wattle_ntt3329_moduli_avx2[2][128];

#endif
#endif
