/* Keccak-f[1600] in portable C. */
#include "keccak_round.h"

#if WATTLE_NEEDS_TWIN(wattle_keccak_permute)

#include "../core/bytes.h"
#include "../core/rom.h"

const uint64_t wattle_keccak_round_constants[] WATTLE_FLASH(wattle_keccak_round_constants) = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* Between the standard's byte order and the machine's, either way. */
static void swap_if_big_endian(wattle_keccak_state *state)
{
#if !defined(__BYTE_ORDER__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    for (unsigned i = 0; i < WATTLE_KECCAK_LANES; i++) {
        state->lanes[i] = wattle_load64_le(state->bytes + 8 * i);
    }
#else
    (void)state;
#endif
}

static void one_round(uint64_t *restrict out, const uint64_t *restrict in, uint64_t *restrict parities,
                      unsigned round)
{
    uint64_t constant;

    wattle_rom_copy(&constant, &wattle_keccak_round_constants[round], sizeof constant);
    WATTLE_KECCAK_ROUND(uint64_t, WATTLE_KECCAK_ROTATE, out, in, parities, constant);
}

void WATTLE_TWIN(wattle_keccak_permute)(wattle_keccak_state *state)
{
    uint64_t other[WATTLE_KECCAK_LANES], parities[5];

    swap_if_big_endian(state);
    WATTLE_KECCAK_PARITIES(parities, state->lanes)
    for (unsigned round = 0; round < WATTLE_KECCAK_ROUNDS; round += 2) {
        one_round(other, state->lanes, parities, round);
        one_round(state->lanes, other, parities, round + 1);
    }
    swap_if_big_endian(state);
    wattle_wipe(other, sizeof other);
    wattle_wipe(parities, sizeof parities);
}

#endif
