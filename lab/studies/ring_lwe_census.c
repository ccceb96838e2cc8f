/* How far from reduced SAMS2 leaves every product. It runs on the host. */
#include <stdint.h>

/* The quotient by shifts and additions. The first is the paper's. It gives none for 12289: ours is
 * z / 2^14 times 4/3 = (1 + 1/4)(1 + 1/16)(1 + 1/256)..., less one because that is z / 12288. */
static int32_t estimate(int32_t z, int32_t q)
{
    int32_t t = z >> 13;

    if (q == 7681) {
        return t + (z >> 17) + (z >> 21);
    }
    t += t >> 2;
    t += t >> 4;
    t += t >> 8;
    return (t >> 1) - 1;
}

int study_remainder(int a, int w, int q)
{
    return a * w - estimate(a * w, q) * q;
}

/* counts[k] = the products of an a below `bound` and a w below q that need k subtractions. Returns how many
 * remainders do not fit 16 unsigned bits. */
int study_census(uint32_t counts[9], int bound, int q)
{
    static uint32_t seen[1 << 16];
    int misfits = 0;

    for (int a = 0; a < bound; a++) {
        for (int w = 0; w < q; w++) {
            int remainder = study_remainder(a, w, q);
            misfits += remainder != (uint16_t)remainder;
            seen[(uint16_t)remainder]++;
        }
    }
    for (int remainder = 0; remainder < 1 << 16; remainder++) {
        counts[remainder / q] += seen[remainder];
        seen[remainder] = 0;
    }
    return misfits;
}
