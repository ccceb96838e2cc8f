/* The product with an entry of the secret vector, for the calls that mlkem.c allows. */
#include "wattle/mlkem/mlkem_vector.c"
#include "world.h"

static uint16_t multiply(uint16_t count, size_t len, uint16_t limit)
{
    wattle_mlkem_product *product = buffer(sizeof *product);

    product->count = count;
    wattle_mlkem_multiply_entry(product, buffer(MLKEM_ENTRY_BYTES), buffer(len), len, limit);
    return product->count;
}

int main(void)
{
    within(multiply(0, MLKEM_PIECE_BYTES, MLKEM_ANY_FIELD), MLKEM_N / 2, MLKEM_N / 2);
    within(multiply(MLKEM_N / 2, MLKEM_PIECE_BYTES, MLKEM_ANY_FIELD), MLKEM_N, MLKEM_N);
#if !WATTLE_SMALL
    within(multiply(0, MLKEM_ENCODED_BYTES, MLKEM_ANY_FIELD), MLKEM_N, MLKEM_N);
#endif
    within(multiply((uint16_t)any(0, MLKEM_N - 1), WATTLE_SHAKE128_RATE, MLKEM_Q), 0, MLKEM_N);
}
