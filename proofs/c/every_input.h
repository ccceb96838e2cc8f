/* Trying every input. This comes first, so that the library is seen without GNU extensions, as Frama-C sees
 * it. Then nothing keeps gcc from running a loop in vectors. */
#ifndef EVERY_INPUT_H
#define EVERY_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef __GNUC__

/* Each modulus gets a copy, in which `%` is a product. */
#define CHECK static inline __attribute__((always_inline))

#define FOR_ALL(x, least, most, claim)                                                                       \
    {                                                                                                        \
        int32_t failures = 0;                                                                                \
        for (int32_t x = (least), end = (most) + 1; x < end; x++) {                                          \
            failures += !(claim);                                                                            \
        }                                                                                                    \
        for (int32_t x = (least); failures != 0; x++) {                                                      \
            if (!(claim)) {                                                                                  \
                printf("%s fails for " #x " = %ld\n", #claim, (long)x);                                      \
                exit(1);                                                                                     \
            }                                                                                                \
        }                                                                                                    \
    }

/* Whether `result` is within `bound` of zero, and differs from `value` / `scale` by a multiple of q.
 * Nothing overflows while q < 2^14 and |value| <= 3 * 2^29. */
CHECK int stands_for(int16_t result, int64_t scale, int32_t value, int32_t q, int32_t bound)
{
    return ((result * (int32_t)(scale % q) - value) % q == 0) & (abs(result) <= bound);
}

#endif
