/* Keccak-f[1600] in portable C. Lane (x, y) is number x + 5y. */
#include "keccak.h"

#include "../core/bytes.h"
#include "../core/rom.h"

#define ROUNDS 24

static const uint64_t round_constants[ROUNDS] WATTLE_FLASH(round_constants) = {
0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a, 0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* 0 <= count < 64. */
WATTLE_INLINE uint64_t rotate(uint64_t lane, unsigned count)
{
    return lane << count | lane >> (-count & 63);
}

WATTLE_INLINE uint64_t column_parity(const uint64_t *a, unsigned x)
{
    return a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
}

WATTLE_INLINE void chi(uint64_t *row, uint64_t b0, uint64_t b1, uint64_t b2, uint64_t b3, uint64_t b4)
{
    row[0] = b0 ^ (~b1 & b2);
    row[1] = b1 ^ (~b2 & b3);
    row[2] = b2 ^ (~b3 & b4);
    row[3] = b3 ^ (~b4 & b0);
    row[4] = b4 ^ (~b0 & b1);
}

static void keccak_round(uint64_t *restrict out, const uint64_t *restrict a, unsigned round)
{
    const uint64_t c[5] = {column_parity(a, 0), column_parity(a, 1), column_parity(a, 2), column_parity(a, 3),
                           column_parity(a, 4)};
    const uint64_t d[5] = {c[4] ^ rotate(c[1], 1), c[0] ^ rotate(c[2], 1), c[1] ^ rotate(c[3], 1),
                           c[2] ^ rotate(c[4], 1), c[3] ^ rotate(c[0], 1)};
    uint64_t constant;

/* Theta and rho of one lane. Pi is the order in which the lanes are named. */
#define LANE(number, rho) rotate(a[number] ^ d[(number) % 5], rho)
    chi(out + 0, LANE(0, 0), LANE(6, 44), LANE(12, 43), LANE(18, 21), LANE(24, 14));
    chi(out + 5, LANE(3, 28), LANE(9, 20), LANE(10, 3), LANE(16, 45), LANE(22, 61));
    chi(out + 10, LANE(1, 1), LANE(7, 6), LANE(13, 25), LANE(19, 8), LANE(20, 18));
    chi(out + 15, LANE(4, 27), LANE(5, 36), LANE(11, 10), LANE(17, 15), LANE(23, 56));
    chi(out + 20, LANE(2, 62), LANE(8, 55), LANE(14, 39), LANE(15, 41), LANE(21, 2));
#undef LANE
    wattle_rom_copy(&constant, &round_constants[round], sizeof constant);
    out[0] ^= constant;
}

/* Between the standard's byte order and the machine's, either way. */
static void swap_if_big_endian(wattle_keccak_state *state)
{
#if !defined(__BYTE_ORDER__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    for (unsigned i = 0; i < WATTLE_KECCAK_LANES; i++) {
        const uint8_t *lane = state->bytes + 8 * i;
        state->lanes[i] = wattle_load32_le(lane) | (uint64_t)wattle_load32_le(lane + 4) << 32;
    }
#else
    (void)state;
#endif
}

void wattle_keccak_permute(wattle_keccak_state *state)
{
    uint64_t other[WATTLE_KECCAK_LANES];

    swap_if_big_endian(state);
    for (unsigned round = 0; round < ROUNDS; round += 2) {
        keccak_round(other, state->lanes, round);
        keccak_round(state->lanes, other, round + 1);
    }
    swap_if_big_endian(state);
    wattle_wipe(other, sizeof other);
}
