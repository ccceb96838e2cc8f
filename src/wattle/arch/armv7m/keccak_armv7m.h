/* The assembly under an ARMv7-M sponge, whose state stays in the form of keccak_armv7m.inc. A blank state is
 * all zero in that form too. Bytes may have any alignment, and `count` is at least 1. */
#ifndef WATTLE_KECCAK_ARMV7M_H
#define WATTLE_KECCAK_ARMV7M_H

#include "../../sym/keccak.h"

/* Keccak-f[1600]. */
void wattle_keccak_rounds(wattle_keccak_state *state);

/* XOR 8 `count` bytes into the lanes from `first` on, or copy them out. `out` may be those very lanes. */
void wattle_keccak_add_lanes(wattle_keccak_state *state, size_t first, const uint8_t *in, size_t count);
void wattle_keccak_read_lanes(const wattle_keccak_state *state, size_t first, uint8_t *out, size_t count);

/* The same for one byte, numbered as in the standard. */
void wattle_keccak_add_byte(wattle_keccak_state *state, size_t at, uint8_t byte);
uint8_t wattle_keccak_read_byte(const wattle_keccak_state *state, size_t at);

/* Bring the first `count` lanes from the standard's order into this form. */
void wattle_keccak_convert_lanes(wattle_keccak_state *state, size_t count);

#endif
