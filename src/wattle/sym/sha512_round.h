/* SHA-512's rounds, which the portable C and the x86-64 kernel share. */
#ifndef WATTLE_SHA512_ROUND_H
#define WATTLE_SHA512_ROUND_H

#include "word.h"

/* In flash. */
extern const uint64_t wattle_sha512_constants[80];

WATTLE_INLINE uint64_t wattle_sha512_rotate(uint64_t x, unsigned bits)
{
    return x >> bits | x << (64 - bits);
}

/* Round i of eight. The variables a, ..., h stay where they are in v, and their names move. */
WATTLE_INLINE void wattle_sha512_round(wattle_u64 *v, unsigned i, uint64_t word_plus_constant)
{
    uint64_t a = v[(0 - i) % 8], b = v[(1 - i) % 8], c = v[(2 - i) % 8];
    uint64_t e = v[(4 - i) % 8], f = v[(5 - i) % 8], g = v[(6 - i) % 8];
    uint64_t t = wattle_add64(wattle_add64(v[(7 - i) % 8], word_plus_constant), g ^ (e & (f ^ g)));

    t = wattle_add64(t,
                     wattle_sha512_rotate(e, 14) ^ wattle_sha512_rotate(e, 18) ^ wattle_sha512_rotate(e, 41));
    v[(3 - i) % 8] = wattle_add64(v[(3 - i) % 8], t);
    t = wattle_add64(t, b ^ ((a ^ b) & (b ^ c)));
    v[(7 - i) % 8] = wattle_add64(t, wattle_sha512_rotate(a, 28) ^ wattle_sha512_rotate(a, 34) ^
                                         wattle_sha512_rotate(a, 39));
}

WATTLE_INLINE void wattle_sha512_eight_rounds(wattle_u64 *v, const wattle_u64 *words_plus_constants)
{
    wattle_sha512_round(v, 0, words_plus_constants[0]);
    wattle_sha512_round(v, 1, words_plus_constants[1]);
    wattle_sha512_round(v, 2, words_plus_constants[2]);
    wattle_sha512_round(v, 3, words_plus_constants[3]);
    wattle_sha512_round(v, 4, words_plus_constants[4]);
    wattle_sha512_round(v, 5, words_plus_constants[5]);
    wattle_sha512_round(v, 6, words_plus_constants[6]);
    wattle_sha512_round(v, 7, words_plus_constants[7]);
}

#endif
