/* Keccak on x86-64. Call these only if wattle_cpu_has(WATTLE_CPU_AVX2). */
#ifndef WATTLE_KECCAK_AVX2_H
#define WATTLE_KECCAK_AVX2_H

#include "../../sym/keccak.h"
#include "cpu.h"

#if WATTLE_AVX2

/* One permutation, with ANDN and RORX. */
void wattle_keccak_permute_avx2(wattle_keccak_state *state);

/* Four independent states, or ways. They cost about as much as one and a half single ones, and need not keep
 * step: one may absorb a long input while the others squeeze. The owner wipes it. */
typedef struct WATTLE_MAY_ALIAS {
    uint64_t lanes[WATTLE_KECCAK_LANES][4]; /* fastest at a multiple of 32 bytes */
} wattle_keccak4;

void wattle_keccak4_permute(wattle_keccak4 *states);

/* Empty one way. */
void wattle_keccak4_clear(wattle_keccak4 *states, unsigned way);

/* Add one block of input to a way, to be permuted next. A block with len < rate is the last, and is padded
 * after `suffix`. */
void wattle_keccak4_absorb(wattle_keccak4 *states, unsigned way, uint8_t rate, const uint8_t *in, size_t len,
                           uint8_t suffix);

#endif
#endif
