#include "rlwe_sample.h"

#include "../core/bytes.h"
#include "../core/ct.h"
#include "../core/rom.h"
#include "rlwe_chunk.h"

#define BLOCK_BYTES WATTLE_CHACHA20_BLOCK_BYTES

void wattle_rlwe_coins_start(wattle_rlwe_coins *coins, uint8_t purpose)
{
    memset(&coins->cipher, 0, sizeof coins->cipher);
    coins->cipher.key = coins->seed;
    coins->cipher.nonce[0] = purpose;
    coins->left = 0;
}

/* In these, `left` stands in for coins->left, so that a loop can keep it in a register. */
WATTLE_INLINE void refill_if_empty(wattle_rlwe_coins *coins, uint8_t *left)
{
    if (*left == 0) {
        wattle_chacha20_block(&coins->cipher, &coins->block);
        *left = BLOCK_BYTES;
    }
}

WATTLE_INLINE uint8_t next_byte(wattle_rlwe_coins *coins, uint8_t *left)
{
    refill_if_empty(coins, left);
    return coins->block.bytes[(uint8_t)(BLOCK_BYTES - (*left)--)];
}

WATTLE_INLINE uint16_t next_pair(wattle_rlwe_coins *coins, uint8_t *left)
{
    uint8_t low = next_byte(coins, left);
    return (uint16_t)(low | (unsigned)next_byte(coins, left) << 8);
}

/* The last multiple of q below 2^16. */
static uint16_t rejection_limit(uint16_t q)
{
    uint16_t limit = q;

    while (limit <= UINT16_MAX - q) {
        limit += q;
    }
    return limit;
}

/* The same residue, within 2^15 of zero. */
WATTLE_INLINE int16_t centre(uint16_t draw, uint16_t limit)
{
    return (int16_t)(draw - (limit & wattle_ct_sign_mask(draw)));
}

void wattle_rlwe_uniform_by_rejection(wattle_i16 *out, wattle_rlwe_coins *coins, uint16_t q)
{
    const uint16_t limit = rejection_limit(q);
    uint8_t left = coins->left;

    for (const wattle_i16 *end = out + RLWE_CHUNK; out != end;) {
        uint16_t draw = next_pair(coins, &left);
        if (draw < limit) {
            *out++ = centre(draw, limit);
        }
    }
    coins->left = left;
}

void wattle_rlwe_uniform_by_quota(wattle_i16 *out, wattle_rlwe_coins *coins, uint16_t q)
{
    const uint16_t limit = rejection_limit(q);
    uint8_t left = coins->left, count = 0;

    memset(out, 0, RLWE_CHUNK * sizeof *out);
    for (uint8_t quota = 48; quota > 0; quota--) {
        uint16_t draw = next_pair(coins, &left);
        /* It goes into the public key or is dropped, and says nothing about the rest of the stream. */
        WATTLE_DECLASSIFY(&draw, sizeof draw);
        /* The limit is above 2^15, so a draw reaches it just if both of these have their top bit set. */
        uint16_t refused = (uint16_t)(draw & (limit - 1 - draw));
        uint16_t take = (uint16_t)(~wattle_ct_sign_mask(refused) & wattle_ct_less(count, RLWE_CHUNK));
        out[count % RLWE_CHUNK] |= (int16_t)(take & (uint16_t)centre(draw, limit));
        count = (uint8_t)(count - take);
    }
    coins->left = left;
}

#if !WATTLE_AVR && !WATTLE_ARMV6M
WATTLE_INLINE uint16_t load_half(const void *halves, unsigned index)
{
    const uint8_t *half = (const uint8_t *)halves + 2 * index;
    return (uint16_t)(half[0] | (unsigned)half[1] << 8);
}

WATTLE_INLINE int16_t with_sign_of(uint16_t high, uint16_t magnitude)
{
    uint16_t negative = wattle_ct_sign_mask(high);
    return (int16_t)((magnitude ^ negative) - negative);
}

/* The top bit says that the two have the same high half.   In: value < 2^31. */
WATTLE_INLINE uint32_t ties(uint32_t value, uint32_t entry)
{
    return ((value ^ entry) >> 16) - 1;
}

#if WATTLE_SECRET_INDEXING
/* `at`, or `step` entries further if the value reaches the last of those. */
WATTLE_INLINE const uint32_t *narrow(const uint32_t *at, uint32_t value, unsigned step)
{
    uint16_t reached = wattle_ct_sign_mask((uint16_t)((at[step - 1] + ~value) >> 16));
    return (const uint32_t *)(const void *)((const uint8_t *)at + (reached & step * sizeof *at));
}

/* A binary search, in a copy of the table: flash may have a cache. */
void wattle_rlwe_cdt_search(wattle_i16 *chunk, const uint8_t *low_halves, const uint32_t *cdt)
{
    uint32_t padded[RLWE_CDT_ENTRIES + 2], *table = padded + 1;
    unsigned tie_count = 0;

    wattle_rom_copy(table, cdt, RLWE_CDT_ENTRIES * sizeof *cdt);
    table[-1] = table[RLWE_CDT_ENTRIES] = UINT32_MAX; /* ties with nothing */
    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        uint16_t high = load_half(chunk, i);
        uint32_t value =
            (uint32_t)(high & 0x7fff) << 16 | load_half(low_halves, tie_count % RLWE_CDT_LOW_HALVES);
        const uint32_t *at = narrow(table, value, 16);
        at = narrow(at, value, 8);
        at = narrow(at, value, 4);
        at = narrow(at, value, 2);
        at = narrow(at, value, 1);
        tie_count -= wattle_ct_sign_mask((uint16_t)((ties(value, at[-1]) | ties(value, at[0])) >> 16));
        chunk[i] = with_sign_of(high, (uint16_t)(at - table));
    }
}
#else
/* Every sample meets every entry, in an order that compilers vectorise. */
void wattle_rlwe_cdt_search(wattle_i16 *chunk, const uint8_t *low_halves, const uint32_t *cdt)
{
    uint32_t values[RLWE_CHUNK], counts[RLWE_CHUNK] = {0};
    uint64_t lows = wattle_load32_le(low_halves) | (uint64_t)wattle_load32_le(low_halves + 4) << 32;

    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        values[i] = (uint32_t)(load_half(chunk, i) & 0x7fff) << 16;
    }
    for (unsigned entry = 0; entry < RLWE_CDT_ENTRIES; entry++) {
        for (unsigned i = 0; i < RLWE_CHUNK; i++) {
            counts[i] |= ties(values[i], cdt[entry]);
        }
    }
    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        uint64_t tied = (uint64_t)(int16_t)wattle_ct_sign_mask((uint16_t)(counts[i] >> 16));
        values[i] |= (uint16_t)lows;
        lows ^= tied & (lows ^ (lows >> 16 | lows << 48));
        counts[i] = 0;
    }
    for (unsigned entry = 0; entry < RLWE_CDT_ENTRIES; entry++) {
        for (unsigned i = 0; i < RLWE_CHUNK; i++) {
            counts[i] += (cdt[entry] - 1 - values[i]) >> 31;
        }
    }
    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        chunk[i] = with_sign_of(load_half(chunk, i), (uint16_t)counts[i]);
    }
    wattle_wipe(values, sizeof values);
    wattle_wipe(counts, sizeof counts);
}
#endif
#endif

void wattle_rlwe_noise_by_cdt(wattle_i16 *out, wattle_rlwe_coins *coins, const void *table)
{
    for (const wattle_i16 *end = out + RLWE_SAMPLES; out != end; out += RLWE_CHUNK) {
        refill_if_empty(coins, &coins->left);
        wattle_chacha20_block(&coins->cipher, (void *)out);
        wattle_rlwe_cdt_search(out, coins->block.bytes + BLOCK_BYTES - coins->left, table);
        coins->left -= 2 * RLWE_CDT_LOW_HALVES;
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

/* For the one walk in thirty that outlasts the first table. The probabilities add up to exactly 1, so it ends
 * by the last column, and its distance stays below the number of rows. */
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
