/* Coefficients modulo 3, bit-sliced. All may be secret. */
#ifndef WATTLE_SNTRUP_TRITS_H
#define WATTLE_SNTRUP_TRITS_H

#include "../core/compiler.h"

/* A word of coefficients modulo 3, one to a bit. */
#if WATTLE_8_BIT
typedef uint8_t sntrup_bits;
#elif WATTLE_LITTLE_RAM
typedef uint32_t sntrup_bits;
#else
typedef uint64_t sntrup_bits;
#endif

typedef struct WATTLE_MAY_ALIAS {
    sntrup_bits nonzero, negative;
} sntrup_trits;

#define SNTRUP_BITS (8 * (unsigned)sizeof(sntrup_bits))

/* Boothby and Bradshaw's six operations. */
WATTLE_INLINE sntrup_trits sntrup_add(sntrup_trits a, sntrup_trits b)
{
    sntrup_bits u = a.nonzero ^ b.negative, v = a.negative ^ b.nonzero;

    return (sntrup_trits){(u ^ a.negative) | (v ^ b.negative), u & v};
}

/* The word that starts `bits` into `low` and goes on in `high`. 0 < bits < SNTRUP_BITS. */
WATTLE_INLINE sntrup_trits sntrup_straddle(sntrup_trits low, sntrup_trits high, unsigned bits)
{
    return (sntrup_trits){(sntrup_bits)(low.nonzero >> bits | high.nonzero << (SNTRUP_BITS - bits)),
                          (sntrup_bits)(low.negative >> bits | high.negative << (SNTRUP_BITS - bits))};
}

#endif
