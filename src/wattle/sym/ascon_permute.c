/* Ascon's permutation in portable C. */
#include "ascon.h"

#if WATTLE_NEEDS_TWIN(wattle_ascon_permute)

#include "../core/bytes.h"

/* The linear layer of one word. */
WATTLE_INLINE uint64_t diffuse(uint64_t x, unsigned first, unsigned second)
{
    return x ^ (x >> first | x << (64 - first)) ^ (x >> second | x << (64 - second));
}

void WATTLE_TWIN(wattle_ascon_permute)(wattle_ascon_state *state, uint8_t rounds)
{
    uint64_t x[5];

    for (size_t i = 0; i < 5; i++) {
        x[i] = wattle_load64_le(state->bytes + 8 * i);
    }
    /* The constants fall by 15 a round, to 0x4b. */
    for (; rounds != 0; rounds--) {
        uint64_t a = x[0] ^ x[4], b = x[1], c = x[2] ^ x[1] ^ (uint8_t)(0x3c + 15 * rounds), d = x[3],
                 e = x[4] ^ x[3];
        uint64_t chi_a = a ^ (~b & c), chi_b = b ^ (~c & d), chi_c = c ^ (~d & e), chi_d = d ^ (~e & a),
                 chi_e = e ^ (~a & b);

        x[0] = diffuse(chi_a ^ chi_e, 19, 28);
        x[1] = diffuse(chi_b ^ chi_a, 61, 39);
        x[2] = diffuse(~chi_c, 1, 6);
        x[3] = diffuse(chi_d ^ chi_c, 10, 17);
        x[4] = diffuse(chi_e, 7, 41);
    }
    for (size_t i = 0; i < 5; i++) {
        wattle_store64_le(state->bytes + 8 * i, x[i]);
    }
    wattle_wipe(x, sizeof x);
}

#endif
