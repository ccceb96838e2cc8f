/* Comes before every file of mlkem.c's proof, and puts a model in the place of a product with an entry. */
#include "wattle/mlkem/mlkem_vector.h"

void entry_model(wattle_mlkem_product *product, const uint8_t *entry, const uint8_t *stream, size_t len,
                 uint16_t limit);
#define wattle_mlkem_multiply_entry entry_model
