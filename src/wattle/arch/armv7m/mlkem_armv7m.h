/* The assembly under ML-KEM on a Cortex-M with the DSP instructions. */
#ifndef WATTLE_MLKEM_ARMV7M_H
#define WATTLE_MLKEM_ARMV7M_H

#include "../../mlkem/mlkem_poly.h"
#include "keccak_armv7m.h"

/* The products take coefficients in eights. */
#define MLKEM_GROUP 8

/* The 12-bit fields of a block of SHAKE128. */
#define MLKEM_BLOCK_FIELDS (WATTLE_SHAKE128_RATE / 3 * 2)

/* Append to `out` those fields of a sponge's block that are below q, and return the new end. It may stop at
 * any point after reaching `enough`. The state is public. */
int16_t *wattle_mlkem_sample_block(int16_t *out, const wattle_keccak_state *state, const int16_t *enough);

#endif
