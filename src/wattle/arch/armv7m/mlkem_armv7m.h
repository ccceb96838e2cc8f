/* The assembly under ML-KEM on a Cortex-M with the DSP instructions. */
#ifndef WATTLE_MLKEM_ARMV7M_H
#define WATTLE_MLKEM_ARMV7M_H

#include "../../mlkem/mlkem_poly.h"
#include "keccak_armv7m.h"

/* The products take coefficients in eights. */
#define MLKEM_GROUP 8

/* The 12-bit fields of a block of SHAKE128. */
#define MLKEM_BLOCK_FIELDS (WATTLE_SHAKE128_RATE / 3 * 2)

/* Make `state` SHAKE's, ready for its first permutation. The input is the seed and the low bytes of `tail`,
 * whose next byte is SHAKE's suffix. `rate` is that of SHAKE128 or SHAKE256. */
void wattle_mlkem_start_shake(wattle_keccak_state *state, const uint8_t seed[32], uint32_t tail, size_t rate);

/* wattle_mlkem_noise2 and wattle_mlkem_add_noise, of a state's first 128 bytes. The state may begin 384 bytes
 * into `a`, as a workspace's does. */
void wattle_mlkem_read_noise(wattle_i16 a[MLKEM_N], const wattle_keccak_state *state);
void wattle_mlkem_add_read_noise(wattle_i16 a[MLKEM_N], const wattle_keccak_state *state);

/* Store those fields of a sponge's block that are below q, and return how many. It may stop at any point
 * after `enough` of them. The state is public. */
size_t wattle_mlkem_sample_block(int16_t *out, const wattle_keccak_state *state, size_t enough);

#endif
