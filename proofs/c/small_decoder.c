/* sntrup's decoder of small polynomials, apart from decoders.c because its loop need not be unrolled. */
#include "wattle/sntrup/sntrup_codec.h"
#include "world.h"

int main(void)
{
    static const uint16_t degrees[] = {653, 761, 857, 953, 1013, 1277};

    for (size_t i = 0; i < sizeof degrees / sizeof *degrees; i++) {
        const uint16_t p = degrees[i];

        wattle_sntrup_small_unpack(buffer(p * sizeof(wattle_u16)), buffer(WATTLE_SNTRUP_SMALL_(p)), p);
    }
}
