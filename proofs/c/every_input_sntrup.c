/* The same as every_input.c for what sntrup's products and its inverse have of their own. A build has Toom's
 * product or the comb. */
#include "every_input.h"

#ifdef COMB /* as on an AVR, where its sums have 16 bits */
#define WATTLE_SECRET_INDEXING 1
#define INT_BITS               16
#else
#undef __SIZEOF_POINTER__
#define __SIZEOF_POINTER__ 4
#endif
#include "traits.h"

#include "wattle/sntrup/sntrup_comb.c"
#include "wattle/sntrup/sntrup_invert.c"
#include "wattle/sntrup/sntrup_kronecker.c"
#include "wattle/sntrup/sntrup_toom.c"
#include "wattle/sntrup/sntrup_toom_tables.c"

#ifdef COMB
CHECK void comb(uint16_t q)
{
    const sntrup_modulus m = {q, (1 << 28) / q, 65536 % q};

    FOR_ALL(sum, 0, UINT16_MAX, (shrink(sum, m) % q == sum % q) & (8 * shrink(sum, m) < 9 * q))
    for (int32_t x = 0; x <= 8 * q; x++) {
        FOR_ALL(sum, 0, UINT16_MAX, (sum + x - accumulate(sum, x, m.wrap)) % q == 0)
    }
}

CHECK void inverse(uint16_t q)
{
    const wattle_sntrup_set set = {.q = q, .minus_q_inverse = (uint16_t)(0 - SNTRUP_INVERSE(q))};

    FOR_ALL(x, 0, 3 * q - 1, canonical(x, q) == x % q)
    for (int32_t b = 0; b < q; b++) {
        FOR_ALL(a, 0, 3 * q - 1,
                stands_for(product(&set, a, b) - q / 2, 65536, a * b - q / 2 * 65536, q, q / 2))
    }
}

#define SET(p, q) comb(q), inverse(q)
#else
/* x c, centred, for the constant c that `fraction` stands for, and a sum x of up to three coefficients. */
CHECK void scaling(uint32_t fraction, uint16_t q)
{
    const int32_t c = ((uint64_t)fraction * q + (1u << 31)) >> 32;

    FOR_ALL(x, -3 * 32768, 3 * 32768, stands_for(nearest(x * fraction, q), 1, x * c, q, q / 2))
}

CHECK void toom(const sntrup_toom *set, uint16_t q)
{
    const int32_t dot = 8 * (q / 2) * 2 * q, block = 84 * (q / 2) * (q / 2);

    FOR_ALL(x, -dot, dot, stands_for(montgomery(x, set), 65536, x, q, (abs(x) + 32768 * q) / 65536))
    FOR_ALL(x, -block, block, stands_for(nearest(x * set->q_inverse, q), -(INT64_C(1) << 32), x, q, q / 2))
    scaling(set->reciprocal, q);
    for (int i = 0; i < 2 * SNTRUP_POINTS; i++) {
        scaling(set->fractions[i], q);
        scaling(0 - set->fractions[i], q);
    }
}

CHECK int32_t byte(uint32_t word, int i)
{
    return word >> 8 * i & 255;
}

/* Each word holds four coefficients modulo 3. */
static void kronecker(void)
{
    for (int i = 0; i < 4; i++) {
        for (uint32_t top = 0; top < 256; top++) {
            FOR_ALL(rest, 0, 0xffffff,
                    stands_for(byte(shrink(top << 24 | rest), i), 1, byte(top << 24 | rest, i), 3, 30))
        }
        for (int32_t x = 0; x < 81; x++) {
#define WORD(n) ((n) % 3 | (n) / 3 % 3 << 8 | (n) / 9 % 3 << 16 | (n) / 27 << 24)
            FOR_ALL(y, 0, 80,
                    byte(subtract(WORD(x), WORD(y)), i) == (3 + byte(WORD(x), i) - byte(WORD(y), i)) % 3)
        }
    }
}

#define SET(p, q) toom(&wattle_sntrup##p##_toom, q)
#endif

int main(void)
{
    SET(653, 4621);
    SET(761, 4591);
    SET(857, 5167);
    SET(953, 6343);
    SET(1013, 7177);
    SET(1277, 7879);
#ifndef COMB
    kronecker();
#endif
    puts("every input passes");
}
