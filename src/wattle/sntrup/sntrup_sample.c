/* Random small and short polynomials. */
#include "../core/bytes.h"
#include "sntrup_ring.h"

/* Drawn between two heartbeats: with its next key, 24 blocks of the library's generator. That generator's
 * output depends on the sizes asked for, so every call on every target asks for the same ones. */
#define DRAW_PIECE 1504

/* Fill the scratch memory with p words. */
static int draw_words(const sntrup_call *call, const wattle_rng *rng)
{
    uint8_t *out = call->scratch;
    size_t left = 4 * (size_t)call->set.p;

    while (left != 0) {
        const size_t piece = left < DRAW_PIECE ? left : DRAW_PIECE;

        WATTLE_TRY(wattle_sntrup_heartbeat(call));
        WATTLE_TRY(wattle_draw(rng, out, piece));
        out += piece, left -= piece;
    }
    return WATTLE_OK;
}

int wattle_sntrup_sample_small(const sntrup_call *call, uint8_t *small, const wattle_rng *rng)
{
    const uint8_t *words = call->scratch;
    wattle_u16 *digits = call->scratch;

    WATTLE_TRY(draw_words(call, rng));
    for (uint16_t i = 0; i < call->set.p; i++) {
        /* The digit is floor(3x), for the fraction x in a word's low 30 bits. */
        uint32_t fraction = wattle_load32_le(words + 4 * i) & 0x3fffffff;
        uint32_t twice = 2 * fraction;
        WATTLE_OPAQUE(twice); /* no call to a multiplication routine */
        digits[i] = (uint8_t)((twice + fraction) >> 24) >> 6;
    }
    wattle_sntrup_small_pack(small, digits, call->set.p);
    return WATTLE_OK;
}

int wattle_sntrup_sample_short(const sntrup_call *call, uint8_t *small, const wattle_rng *rng)
{
    WATTLE_TRY(draw_words(call, rng));
    return wattle_sntrup_shuffle(call, small);
}
