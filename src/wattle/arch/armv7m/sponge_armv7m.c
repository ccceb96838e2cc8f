/* The sponge of sym/keccak.h. It converts only the bytes that enter or leave, and never the whole state. */
#include "keccak_armv7m.h"

#if WATTLE_ARMV7M && !WATTLE_SMALL

enum { LANE_BYTES = 8 };

/* How many whole lanes of `len` bytes begin at `used`, in this block. */
WATTLE_INLINE size_t whole_lanes(const wattle_keccak *sponge, size_t len)
{
    const size_t room = (size_t)(sponge->rate - sponge->used);

    return sponge->used % LANE_BYTES != 0 ? 0 : (len < room ? len : room) / LANE_BYTES;
}

WATTLE_INLINE void turn_if_full(wattle_keccak *sponge)
{
    if (sponge->used == sponge->rate) {
        sponge->used = 0;
        wattle_keccak_rounds(&sponge->state);
    }
}

void wattle_keccak_absorb(wattle_keccak *sponge, const uint8_t *in, size_t len)
{
    for (size_t piece; len != 0; in += piece, len -= piece) {
        const size_t lanes = whole_lanes(sponge, len);

        if (lanes != 0) {
            piece = LANE_BYTES * lanes;
            wattle_keccak_add_lanes(&sponge->state, sponge->used / LANE_BYTES, in, lanes);
        } else {
            piece = 1;
            wattle_keccak_add_byte(&sponge->state, sponge->used, *in);
        }
        sponge->used = (uint8_t)(sponge->used + piece);
        turn_if_full(sponge);
    }
}

void wattle_keccak_absorb_written(wattle_keccak *sponge, uint8_t len)
{
    sponge->used = len;
    wattle_keccak_convert_lanes(&sponge->state, (len + LANE_BYTES - 1u) / LANE_BYTES);
}

void wattle_keccak_finish(wattle_keccak *sponge, uint8_t suffix)
{
    wattle_keccak_add_byte(&sponge->state, sponge->used, suffix);
    sponge->used = sponge->rate;
    wattle_keccak_add_byte(&sponge->state, sponge->rate - 1u, 0x80);
}

void wattle_keccak_squeeze(wattle_keccak *sponge, uint8_t *out, size_t len)
{
    for (size_t piece; len != 0; out += piece, len -= piece) {
        turn_if_full(sponge);
        const size_t lanes = whole_lanes(sponge, len);

        if (lanes != 0) {
            piece = LANE_BYTES * lanes;
            wattle_keccak_read_lanes(&sponge->state, sponge->used / LANE_BYTES, out, lanes);
        } else {
            piece = 1;
            *out = wattle_keccak_read_byte(&sponge->state, sponge->used);
        }
        sponge->used = (uint8_t)(sponge->used + piece);
    }
}

const uint8_t *wattle_keccak_squeeze_last(wattle_keccak *sponge, uint8_t len)
{
    wattle_keccak_rounds(&sponge->state);
    wattle_keccak_read_lanes(&sponge->state, 0, sponge->state.bytes, len / LANE_BYTES);
    return sponge->state.bytes;
}

#endif
