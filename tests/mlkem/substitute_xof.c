/* With --wrap=wattle_mlkem_multiply, this thins SHAKE128's stream on its way to the sampler: a triple whose
 * first byte is odd becomes two fields that are refused. */
#include "wattle/mlkem/mlkem_poly.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void __real_wattle_mlkem_multiply(wattle_mlkem_product *, const uint8_t *, const uint8_t *, size_t, uint16_t);
void __wrap_wattle_mlkem_multiply(wattle_mlkem_product *, const uint8_t *, const uint8_t *, size_t, uint16_t);

void __wrap_wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream,
                                  size_t len, uint16_t limit)
{
    uint8_t thinned[600];

    for (size_t i = 0; i < len; i++) {
        thinned[i] = limit == MLKEM_Q && stream[i - i % 3] % 2 ? 0xff : stream[i];
    }
    __real_wattle_mlkem_multiply(product, b, thinned, len, limit);
}
/* NOLINTEND(bugprone-reserved-identifier) */
