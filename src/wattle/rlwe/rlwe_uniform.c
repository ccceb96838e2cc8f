/* The uniform polynomial of a public key. */
#include <string.h>

#include "../core/ct.h"
#include "rlwe_chunk.h"
#include "rlwe_sample.h"

WATTLE_INLINE uint16_t next_pair(wattle_rlwe_coins *coins, uint8_t *left)
{
    uint8_t low = wattle_rlwe_next_byte(coins, left);
    return (uint16_t)(low | (unsigned)wattle_rlwe_next_byte(coins, left) << 8);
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
