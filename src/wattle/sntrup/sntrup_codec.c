#include "sntrup_codec.h"

#include "../core/rom.h"
#include "sntrup_offsets.h"

WATTLE_STATIC_ASSERT(level_is_laid_out_for_assembly,
                     offsetof(sntrup_level, reciprocal) == SNTRUP_AT_LEVEL_RECIPROCAL &&
                         offsetof(sntrup_level, bound) == SNTRUP_AT_LEVEL_BOUND &&
                         offsetof(sntrup_level, last_bound) == SNTRUP_AT_LEVEL_LAST_BOUND &&
                         offsetof(sntrup_level, bytes) == SNTRUP_AT_LEVEL_BYTES);

WATTLE_INLINE void load_level(sntrup_level *level, const sntrup_code *code, uint8_t height)
{
#if WATTLE_SEPARATE_FLASH
    wattle_rom_copy(level, &code->levels[height], sizeof *level);
#else
    *level = code->levels[height]; /* by words, where a small memcpy goes by bytes */
#endif
}

/* The pairs of a level, or of its tail, that do not hold the last entry. */
static uint16_t regular_pairs(uint16_t count)
{
    return (uint16_t)(count - 1) / 2;
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_join)
void WATTLE_TWIN(wattle_sntrup_join)(wattle_u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes,
                                     uint16_t bound)
{
    for (const wattle_u16 *pair = entries; pairs != 0; pairs--, pair += 2) {
        uint32_t joined = pair[0] + wattle_ct_widen(pair[1], bound);
        if (bytes == 2) {
            *out++ = (uint8_t)joined;
            *out++ = (uint8_t)(joined >> 8);
            joined >>= 16;
        } else if (bytes == 1) {
            *out++ = (uint8_t)joined;
            joined >>= 8;
        }
        *entries++ = (uint16_t)joined;
    }
}
#endif

void wattle_sntrup_encode(const sntrup_code *code, uint8_t *out, wattle_u16 *entries)
{
    for (uint8_t height = 0; height < code->depth; height++) {
        sntrup_level level;
        load_level(&level, code, height);
        uint16_t pairs = regular_pairs(level.count);

        wattle_sntrup_join(entries, out, pairs, level.bytes, level.bound);
        out += pairs * level.bytes;
        if (level.count % 2 == 0) {
            wattle_sntrup_join(entries + 2 * pairs, out, 1, level.last_bytes, level.bound);
            out += level.last_bytes;
        }
        entries[pairs] = entries[2 * pairs];
        entries[pairs + 1] = 0; /* the root's partner, once this is the last level but one */
    }
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_split)
void WATTLE_TWIN(wattle_sntrup_split)(wattle_u16 *entries, const uint8_t *in, uint16_t pairs,
                                      const sntrup_level *level)
{
    const uint16_t reciprocal_high = (uint16_t)(level->reciprocal >> 16);
    const uint16_t reciprocal_low = (uint16_t)level->reciprocal;
    const uint16_t bound = level->bound, odd_bound = level->last_bound;
    const uint8_t bytes = level->bytes;
    wattle_u16 *out = entries + 2 * pairs;

    in += pairs * bytes;
    for (const wattle_u16 *from = entries + pairs; from != entries;) {
        uint32_t joined = *--from;
        if (bytes == 2) {
            joined = joined << 8 | *--in;
        }
        if (bytes != 0) {
            joined = joined << 8 | *--in;
        }
        /* joined < 2^30, so the reciprocal loses less than 1/4: the quotient is right or one over. */
        uint16_t high = (uint16_t)(joined >> 16), low = (uint16_t)joined;
        uint32_t middle = wattle_ct_widen(high, reciprocal_low) + wattle_ct_widen(low, reciprocal_high) +
                          (wattle_ct_widen(low, reciprocal_low) >> 16);
        uint16_t quotient = (uint16_t)(wattle_ct_scale(high, reciprocal_high) + (middle >> 16) + 1);
        uint16_t remainder = (uint16_t)(low - wattle_ct_scale(quotient, bound));
        uint16_t over = wattle_ct_sign_mask(remainder);

        out -= 2;
        WATTLE_OPAQUE(out); /* else GCC 12 for Thumb rebases the stores on NULL, and drops the call */
        out[0] = (uint16_t)(remainder + (bound & over));
        out[1] = sntrup_reduce_once((uint16_t)(quotient + over), odd_bound);
    }
}
#endif

int wattle_sntrup_decode(const sntrup_code *code, const wattle_source *in, wattle_u16 *entries, uint8_t top,
                         uint8_t bottom, uint16_t index, uint8_t *buffer)
{
    /* The combs' pieces are too short to gain from reading in place. */
    const uint8_t *memory = SNTRUP_USES_TOOM ? wattle_in_memory(in) : NULL;

    for (uint16_t span = 2; top-- > bottom; span *= 2, index *= 2) {
        sntrup_level level;
        load_level(&level, code, top);
        uint16_t left = (uint16_t)(level.count - 2 * index);
        uint16_t pairs = left > span ? span / 2 : regular_pairs(left);
        uint8_t has_last_pair = left <= span && left % 2 == 0;
        size_t len = (size_t)pairs * level.bytes;
        size_t all = len + (has_last_pair ? level.last_bytes : 0);
        const uint8_t *low_bytes = buffer;

        if (memory != NULL) {
            low_bytes = memory + level.offset + (size_t)index * level.bytes;
        } else if (all != 0) {
            WATTLE_TRY(wattle_read(in, buffer, level.offset + (size_t)index * level.bytes, all));
        }
        if (left <= span) {
            entries[2 * pairs] = entries[pairs];
        }
        if (has_last_pair) {
            uint8_t bytes = level.bytes;
            level.bytes = level.last_bytes;
            wattle_sntrup_split(entries + 2 * pairs, low_bytes + len, 1, &level);
            level.bytes = bytes;
        }
        level.last_bound = level.bound;
        wattle_sntrup_split(entries, low_bytes, pairs, &level);
    }
    return WATTLE_OK;
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_small_pack)
void WATTLE_TWIN(wattle_sntrup_small_pack)(uint8_t *small, const wattle_u16 *digits, uint16_t p)
{
    for (p /= 4; p != 0; p--, digits += 4) {
        uint8_t low = (uint8_t)(digits[0] + 4 * digits[1]), high = (uint8_t)(digits[2] + 4 * digits[3]);
        *small++ = (uint8_t)(low | high << 4);
    }
    *small = (uint8_t)digits[0]; /* p is 1 modulo 4 */
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_small_unpack)
void WATTLE_TWIN(wattle_sntrup_small_unpack)(wattle_u16 *digits, const uint8_t *small, uint16_t p)
{
    for (uint16_t i = 0; i < p; i++) {
        digits[i] = small[i / 4] >> (i % 4 * 2) & 3;
    }
}
#endif

WATTLE_STATIC_ASSERT(assembly_knows_the_error, SNTRUP_ERR_KEY == WATTLE_ERR_KEY);

#if WATTLE_NEEDS_TWIN(wattle_sntrup_check_smalls)
int WATTLE_TWIN(wattle_sntrup_check_smalls)(const uint8_t *smalls, size_t len)
{
    uint8_t threes = 0;

    for (uint8_t left = 2; left != 0; left--, smalls++) {
        for (const uint8_t *last = smalls + len - 1; smalls != last; smalls++) {
            threes |= *smalls & *smalls >> 1;
        }
        threes |= *smalls & *smalls >> 1 & 1;
    }
    threes = wattle_ct_nonzero8(threes & 0x55);
    WATTLE_DECLASSIFY(&threes, 1); /* no valid key has one */
    return threes ? WATTLE_ERR_KEY : WATTLE_OK;
}
#endif
