/* Gaussian noise in constant time, by inversion of the cumulative distribution. */
#include "../core/bytes.h"
#include "../core/ct.h"
#include "../core/rom.h"
#include "rlwe_chunk.h"
#include "rlwe_sample.h"

#if WATTLE_NEEDS_TWIN(wattle_rlwe_cdt_search)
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
void WATTLE_TWIN(wattle_rlwe_cdt_search)(wattle_i16 *chunk, const uint8_t *low_halves,
                                         const wattle_rlwe_cdt *cdt)
{
    uint32_t padded[RLWE_CDT_ENTRIES + 2], *table = padded + 1;
    unsigned tie_count = 0;

    wattle_rom_copy(table, cdt->entries, sizeof cdt->entries);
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
#elif WATTLE_LITTLE_RAM
/* Every sample meets every entry. A microcontroller has no vectors, so one sample goes at a time. */
void WATTLE_TWIN(wattle_rlwe_cdt_search)(wattle_i16 *chunk, const uint8_t *low_halves,
                                         const wattle_rlwe_cdt *cdt)
{
    uint32_t lows = wattle_load32_le(low_halves), later_lows = wattle_load32_le(low_halves + 4);

    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        const uint16_t high = load_half(chunk, i);
        const uint32_t value = (uint32_t)(high & 0x7fff) << 16 | (uint16_t)lows;
        uint32_t beyond = 0, tied = 0;

        RLWE_UNROLLED
        for (unsigned at = 0; at < RLWE_CDT_ENTRIES; at++) {
            const uint32_t entry = wattle_rom_u32(&cdt->entries[at]);

            beyond += (value - entry) >> 31;
            tied |= ties(value, entry);
        }
        chunk[i] = with_sign_of(high, (uint16_t)(RLWE_CDT_ENTRIES - beyond));

        const uint32_t mask = (uint32_t)(int16_t)wattle_ct_sign_mask((uint16_t)(tied >> 16));
        const uint32_t next = lows >> 16 | later_lows << 16;
        later_lows ^= mask & (later_lows ^ (later_lows >> 16 | lows << 16));
        lows ^= mask & (lows ^ next);
    }
}
#else
/* Every sample meets every entry, in an order that compilers vectorise. */
void WATTLE_TWIN(wattle_rlwe_cdt_search)(wattle_i16 *chunk, const uint8_t *low_halves,
                                         const wattle_rlwe_cdt *cdt)
{
    uint32_t values[RLWE_CHUNK], counts[RLWE_CHUNK] = {0};
    uint64_t lows = wattle_load64_le(low_halves);

    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        values[i] = (uint32_t)(load_half(chunk, i) & 0x7fff) << 16;
    }
    for (unsigned entry = 0; entry < RLWE_CDT_ENTRIES; entry++) {
        for (unsigned i = 0; i < RLWE_CHUNK; i++) {
            counts[i] |= ties(values[i], cdt->entries[entry]);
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
            counts[i] += (cdt->entries[entry] - 1 - values[i]) >> 31;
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
        wattle_rlwe_refill_if_empty(coins, &coins->left);
        wattle_chacha20_block(&coins->cipher, (void *)out);
        wattle_rlwe_cdt_search(out, coins->block.bytes + WATTLE_CHACHA20_BLOCK_BYTES - coins->left, table);
        coins->left -= 2 * RLWE_CDT_LOW_HALVES;
    }
}
