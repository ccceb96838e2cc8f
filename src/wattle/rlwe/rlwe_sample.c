#include "rlwe_sample.h"

#include "../core/bytes.h"
#include "../core/ct.h"
#include "../core/rom.h"
#include "rlwe_chunk.h"

#define BLOCK_BYTES WATTLE_CHACHA20_BLOCK_BYTES
#define BLOCK_WORDS (BLOCK_BYTES / 4)

void wattle_rlwe_coins_start(wattle_rlwe_coins *coins, uint8_t purpose)
{
    memset(&coins->cipher, 0, sizeof coins->cipher);
    coins->cipher.key = coins->seed;
    coins->cipher.nonce[0] = purpose;
    coins->left = 0;
}

/* `left` stands in for coins->left, so that a loop can keep it in a register. */
WATTLE_INLINE uint8_t next_byte(wattle_rlwe_coins *coins, uint8_t *left)
{
    if (*left == 0) {
        wattle_chacha20_block(&coins->cipher, &coins->block);
        *left = BLOCK_BYTES;
    }
    return coins->block.bytes[(uint8_t)(BLOCK_BYTES - (*left)--)];
}

/* floor(q u / 2^48), by long multiplication: each block supplies one 16-bit digit of all 32 numbers u. */
void wattle_rlwe_uniform_by_scaling(wattle_i16 *out, wattle_rlwe_coins *coins, uint16_t q)
{
    memset(out, 0, RLWE_CHUNK * sizeof *out);
    for (uint8_t digit = 0; digit < 3; digit++) {
        const uint8_t *in = coins->block.bytes;
        wattle_chacha20_block(&coins->cipher, &coins->block);
        for (wattle_i16 *carry = out; carry != out + RLWE_CHUNK; carry++, in += 2) {
            uint16_t draw = (uint16_t)(in[0] | (unsigned)in[1] << 8);
            *carry = (int16_t)(((uint32_t)draw * q + (uint16_t)*carry) >> 16);
        }
    }
}

void wattle_rlwe_uniform_by_rejection(wattle_i16 *out, wattle_rlwe_coins *coins, uint16_t q)
{
    const wattle_i16 *end = out + RLWE_CHUNK;
    uint8_t left = coins->left;
    uint16_t limit = q; /* the last multiple of q below 2^16 */

    while (limit <= UINT16_MAX - q) {
        limit += q;
    }
    while (out != end) {
        uint16_t draw = next_byte(coins, &left);
        draw |= (uint16_t)((unsigned)next_byte(coins, &left) << 8);
        if (draw < limit) {
            *out++ = (int16_t)(draw - (limit & wattle_ct_sign_mask(draw)));
        }
    }
    coins->left = left;
}

#if !WATTLE_AVR
WATTLE_INLINE int16_t with_sign_of(uint32_t word, uint16_t magnitude)
{
    uint16_t negative = wattle_ct_sign_mask((uint16_t)(word >> 16));
    return (int16_t)((magnitude ^ negative) - negative);
}

#if WATTLE_SECRET_INDEXING
/* `at`, or `step` entries further if the value reaches the last of those. */
WATTLE_INLINE const uint32_t *narrow(const uint32_t *at, uint32_t value, unsigned step)
{
    uint16_t reached = wattle_ct_sign_mask((uint16_t)((at[step - 1] + ~value) >> 16));
    return (const uint32_t *)(const void *)((const uint8_t *)at + (reached & step * sizeof *at));
}

/* A binary search, in a copy of the table: flash may have a cache. */
void wattle_rlwe_cdt_search(wattle_i16 *out, const wattle_chacha20_buffer *block, const uint32_t *cdt)
{
    uint32_t table[RLWE_CDT_ENTRIES];

    wattle_rom_copy(table, cdt, sizeof table);
    for (unsigned i = 0; i < BLOCK_WORDS; i++) {
        uint32_t word = wattle_load32_le(block->bytes + 4 * i), value = word & 0x7fffffff;
        const uint32_t *at = narrow(table, value, 16);
        at = narrow(at, value, 8);
        at = narrow(at, value, 4);
        at = narrow(at, value, 2);
        at = narrow(at, value, 1);
        out[i] = with_sign_of(word, (uint16_t)(at - table));
    }
}
#else
/* Every word meets every entry, in an order that compilers vectorise. */
void wattle_rlwe_cdt_search(wattle_i16 *out, const wattle_chacha20_buffer *block, const uint32_t *cdt)
{
    uint32_t words[BLOCK_WORDS], magnitudes[BLOCK_WORDS] = {0};

    for (unsigned i = 0; i < BLOCK_WORDS; i++) {
        words[i] = wattle_load32_le(block->bytes + 4 * i);
    }
    for (unsigned entry = 0; entry < RLWE_CDT_ENTRIES; entry++) {
        for (unsigned i = 0; i < BLOCK_WORDS; i++) {
            magnitudes[i] += (cdt[entry] - 1 - (words[i] & 0x7fffffff)) >> 31;
        }
    }
    for (unsigned i = 0; i < BLOCK_WORDS; i++) {
        out[i] = with_sign_of(words[i], (uint16_t)magnitudes[i]);
    }
    wattle_wipe(words, sizeof words);
    wattle_wipe(magnitudes, sizeof magnitudes);
}
#endif
#endif

void wattle_rlwe_noise_by_cdt(wattle_i16 *out, wattle_rlwe_coins *coins, const void *table)
{
    for (const wattle_i16 *end = out + RLWE_SAMPLES; out != end; out += BLOCK_WORDS) {
        wattle_chacha20_block(&coins->cipher, &coins->block);
        wattle_rlwe_cdt_search(out, &coins->block, table);
    }
}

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

/* The one walk in forty that outlasts the first table. The probabilities add up to exactly 1, so it ends by
 * the last column, and its distance stays below the number of rows. */
static WATTLE_NOINLINE uint8_t finish_walk(wattle_rlwe_coins *coins, const wattle_rlwe_walk *walk,
                                           uint8_t state)
{
    uint8_t bits = next_byte(coins, &coins->left);

    state = wattle_rom_u8(&walk->second[state ^ RLWE_WALK_GOES_ON][bits % sizeof walk->second[0]]);
    for (uint8_t column = 0; state & RLWE_WALK_GOES_ON; column++) {
        bits = column % 8 == 0 ? next_byte(coins, &coins->left) : bits >> 1;
        state = scan_column(walk->columns[column], (uint8_t)(2 * state + (bits & 1)));
    }
    return state;
}

void wattle_rlwe_noise_by_knuth_yao(wattle_i16 *out, wattle_rlwe_coins *coins, const void *table)
{
    const wattle_rlwe_walk *walk = table;
    uint8_t left = coins->left;

    for (uint8_t group = RLWE_SAMPLES / 8; group > 0; group--) {
        uint8_t signs = next_byte(coins, &left);
        for (uint8_t i = 8; i > 0; i--, signs >>= 1) {
            uint8_t bits = next_byte(coins, &left);
            uint8_t magnitude = wattle_rom_u8(&walk->first[bits]);
            if (magnitude & RLWE_WALK_GOES_ON) {
                coins->left = left;
                magnitude = finish_walk(coins, walk, magnitude);
                left = coins->left;
            }
            *out++ = (int16_t)(signs & 1 ? -magnitude : magnitude);
        }
    }
    coins->left = left;
}
