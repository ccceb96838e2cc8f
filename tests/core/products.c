/* How many b from first to last give a wrong or too large b w mod q. */
#include "wattle/core/ntt.h"

unsigned wrong_products(unsigned q, unsigned w, int first, int last);

unsigned wrong_products(unsigned q, unsigned w, int first, int last)
{
    uint32_t fraction = WATTLE_NTT_FRACTION(w, q);
    int wrong = 0, modulus = (int)q, expected = (int)((long long)first * w % modulus + modulus) % modulus;
    for (int b = first; b <= last; b++) {
        int r = wattle_ntt_multiply(b, fraction, (uint16_t)q);
        wrong += (r != expected && r != expected - modulus) || r > modulus / 2 + 1 || r < -modulus / 2 - 1;
        expected += (int)w;
        expected -= expected >= modulus ? modulus : 0;
    }
    return (unsigned)wrong;
}
