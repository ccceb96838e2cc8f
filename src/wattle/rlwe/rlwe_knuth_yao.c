/* Gaussian noise by Knuth and Yao's random walk. Not constant time. */
#include "../core/rom.h"
#include "rlwe_sample.h"

static uint8_t count_ones(uint8_t x)
{
    x = (uint8_t)((x & 0x55) + (x >> 1 & 0x55));
    x = (uint8_t)((x & 0x33) + (x >> 2 & 0x33));
    return (uint8_t)((x & 0x0f) + (x >> 4));
}

/* Take one from the distance for each bit of the column that is set, from the top. Returns the row at which
 * it runs out, or what remains of it with RLWE_WALK_GOES_ON. Only the byte that ends the walk is read by bit.
 */
static uint8_t scan_column(const uint8_t column[8], uint8_t distance)
{
    for (uint8_t byte = 8; byte-- > 0;) {
        uint8_t rows = wattle_rom_u8(&column[byte]);
        if (rows == 0) {
            continue;
        }
        uint8_t ones = count_ones(rows);
        if (distance >= ones) {
            distance -= ones;
            continue;
        }
        for (uint8_t row = (uint8_t)(8 * byte + 7);; row--, rows = (uint8_t)(rows << 1)) {
            if ((rows & 0x80) && distance-- == 0) {
                return row;
            }
        }
    }
    return distance | RLWE_WALK_GOES_ON;
}

/* For the one walk in thirty that outlasts the first table. The probabilities add up to exactly 1, so it ends
 * by the last column, and its distance stays below the number of rows. */
static WATTLE_NOINLINE uint8_t finish_walk(wattle_rlwe_coins *coins, const wattle_rlwe_walk *walk,
                                           uint8_t state)
{
    uint8_t bits = wattle_rlwe_next_byte(coins, &coins->left);

    state = wattle_rom_u8(&walk->second[state ^ RLWE_WALK_GOES_ON][bits % sizeof walk->second[0]]);
    for (uint8_t column = 0; state & RLWE_WALK_GOES_ON; column++) {
        bits = column % 8 == 0 ? wattle_rlwe_next_byte(coins, &coins->left) : bits >> 1;
        state = scan_column(walk->columns[column], (uint8_t)(2 * state + (bits & 1)));
    }
    return state;
}

#if WATTLE_NEEDS_TWIN(wattle_rlwe_start_walks)
void WATTLE_TWIN(wattle_rlwe_start_walks)(wattle_i16 *out, wattle_rlwe_coins *coins,
                                          const wattle_rlwe_walk *walk, wattle_rlwe_walk_finisher *finish)
{
    uint8_t left = coins->left;

    for (uint8_t group = RLWE_SAMPLES / 8; group > 0; group--) {
        uint8_t signs = wattle_rlwe_next_byte(coins, &left);
        for (uint8_t i = 8; i > 0; i--, signs >>= 1) {
            uint8_t bits = wattle_rlwe_next_byte(coins, &left);
            uint8_t magnitude = wattle_rom_u8(&walk->first[bits]);
            if (magnitude & RLWE_WALK_GOES_ON) {
                coins->left = left;
                magnitude = finish(coins, walk, magnitude);
                left = coins->left;
            }
            *out++ = (int16_t)(signs & 1 ? -magnitude : magnitude);
        }
    }
    coins->left = left;
}
#endif

void wattle_rlwe_noise_by_knuth_yao(wattle_i16 *out, wattle_rlwe_coins *coins, const void *table)
{
    wattle_rlwe_start_walks(out, coins, table, finish_walk);
}
