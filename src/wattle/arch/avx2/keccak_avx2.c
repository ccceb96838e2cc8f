#include "keccak_avx2.h"

#if WATTLE_AVX2

#include <immintrin.h>
#include <string.h>

#include "../../sym/keccak_round.h"

WATTLE_TARGET_AVX2 void wattle_keccak_permute_avx2(wattle_keccak_state *state)
{
    const uint64_t *constants = wattle_keccak_round_constants;
    uint64_t *lanes = state->lanes, other[WATTLE_KECCAK_LANES], parities[5];

    WATTLE_KECCAK_PARITIES(parities, lanes)
    for (unsigned round = 0; round < WATTLE_KECCAK_ROUNDS; round += 2) {
        WATTLE_KECCAK_ROUND(uint64_t, WATTLE_KECCAK_ROTATE, other, lanes, parities, constants[round]);
        WATTLE_KECCAK_ROUND(uint64_t, WATTLE_KECCAK_ROTATE, lanes, other, parities, constants[round + 1]);
    }
    wattle_wipe(other, sizeof other);
}

/* One lane of each way. */
typedef uint64_t lane4 __attribute__((vector_size(32), aligned(8), may_alias));

WATTLE_TARGET_AVX2 WATTLE_INLINE lane4 rotate4(lane4 lane, unsigned count)
{
    const lane4 in_place = {0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x0706050403020100, 0x0f0e0d0c0b0a0908};

    if (count == 0) {
        return lane;
    }
    if (count % 8 == 0) {
        return (lane4)_mm256_shuffle_epi8((__m256i)lane, (__m256i)WATTLE_KECCAK_ROTATE(in_place, count));
    }
    if (count == 1) {
        return (lane + lane) | lane >> 63;
    }
    return WATTLE_KECCAK_ROTATE(lane, count);
}

WATTLE_TARGET_AVX2 void wattle_keccak4_permute(wattle_keccak4 *states)
{
    lane4 other[WATTLE_KECCAK_LANES] __attribute__((aligned(32))), parities[5];
    lane4 *in = (lane4 *)states->lanes, *out = other;

    WATTLE_KECCAK_PARITIES(parities, in)
    for (unsigned round = 0; round < WATTLE_KECCAK_ROUNDS; round++) {
        lane4 *written = out;
        WATTLE_KECCAK_ROUND(lane4, rotate4, out, in, parities, wattle_keccak_round_constants[round]);
        out = in;
        in = written;
    }
    wattle_wipe(other, sizeof other);
}

void wattle_keccak4_clear(wattle_keccak4 *states, unsigned way)
{
    for (unsigned i = 0; i < WATTLE_KECCAK_LANES; i++) {
        states->lanes[i][way] = 0;
    }
}

void wattle_keccak4_absorb(wattle_keccak4 *states, unsigned way, uint8_t rate, const uint8_t *in, size_t len,
                           uint8_t suffix)
{
    size_t whole = len / 8;
    uint64_t lane;

    for (size_t i = 0; i < whole; i++) {
        memcpy(&lane, in + 8 * i, 8);
        states->lanes[i][way] ^= lane;
    }
    if (len < rate) {
        lane = suffix;
        for (size_t i = len; i > 8 * whole; i--) {
            lane = lane << 8 | in[i - 1];
        }
        states->lanes[whole][way] ^= lane;
        states->lanes[rate / 8 - 1][way] ^= (uint64_t)0x80 << 56;
    }
}

#endif
