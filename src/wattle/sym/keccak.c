/* The sponge around Keccak-f[1600]. */
#include "keccak.h"

#include <string.h>

#include "sym_offsets.h"

WATTLE_STATIC_ASSERT(sponge_is_laid_out_for_assembly, offsetof(wattle_keccak, state) == 0 &&
                                                          offsetof(wattle_keccak, rate) == KECCAK_AT_RATE &&
                                                          offsetof(wattle_keccak, used) == KECCAK_AT_USED);

void wattle_keccak_init(wattle_keccak *sponge, uint8_t rate)
{
    sponge->rate = rate;
    sponge->used = 0;
    wattle_wipe(&sponge->state, sizeof sponge->state);
}

#if WATTLE_NEEDS_TWIN(wattle_keccak_finish)
void WATTLE_TWIN(wattle_keccak_finish)(wattle_keccak *sponge, uint8_t suffix)
{
    sponge->state.bytes[sponge->used] ^= suffix;
    sponge->state.bytes[(uint8_t)(sponge->rate - 1)] ^= 0x80;
    sponge->used = sponge->rate;
}
#endif

/* A back end has both of absorb and squeeze, or neither. */
#if WATTLE_NEEDS_TWIN(wattle_keccak_absorb) && WATTLE_NEEDS_TWIN(wattle_keccak_squeeze)
/* Start another block if this one is used up. */
WATTLE_INLINE void turn_if_full(wattle_keccak *sponge)
{
    if (sponge->used == sponge->rate) {
        sponge->used = 0;
        wattle_keccak_permute(&sponge->state);
    }
}

/* How many of `len` bytes fit in the rest of the current block. */
static uint8_t piece_length(const wattle_keccak *sponge, size_t len)
{
    uint8_t room = (uint8_t)(sponge->rate - sponge->used);
    return len < room ? (uint8_t)len : room;
}

/* len >= 1. */
static void xor_into(uint8_t *to, const uint8_t *from, uint8_t len)
{
    const uint8_t *end = from + len;

#if !WATTLE_8_BIT
    typedef size_t WATTLE_MAY_ALIAS word;
    if (((uintptr_t)to | (uintptr_t)from | len) % sizeof(word) == 0) {
        size_t at = len;
        do {
            at -= sizeof(word);
            *(word *)(void *)(to + at) ^= *(const word *)(const void *)(from + at);
        } while (at != 0);
        return;
    }
#endif
    do {
        *to++ ^= *from++;
    } while (from != end);
}

void WATTLE_TWIN(wattle_keccak_absorb)(wattle_keccak *sponge, const uint8_t *in, size_t len)
{
    while (len > 0) {
        uint8_t piece = piece_length(sponge, len);
        xor_into(sponge->state.bytes + sponge->used, in, piece);
        in += piece;
        len -= piece;
        sponge->used += piece;
        turn_if_full(sponge);
    }
}

void WATTLE_TWIN(wattle_keccak_squeeze)(wattle_keccak *sponge, uint8_t *out, size_t len)
{
    while (len > 0) {
        turn_if_full(sponge);
        uint8_t piece = piece_length(sponge, len);
        memcpy(out, sponge->state.bytes + sponge->used, piece);
        out += piece;
        len -= piece;
        sponge->used += piece;
    }
}
#endif
