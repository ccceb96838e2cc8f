/* The entries of the secret vector, in the form that this build holds them.
 *
 * The ordinary build holds an entry's transform, encoded. The small one holds the entry itself, four bits to
 * a coefficient, and transforms an eighth of it at a time as a product needs it.
 */
#ifndef WATTLE_MLKEM_VECTOR_H
#define WATTLE_MLKEM_VECTOR_H

#include "mlkem_hash.h"

/* A set's `sample`. They leave a polynomial, or in the small build nibbles. */
void wattle_mlkem_sample_eta2(wattle_mlkem_work *w, uint8_t nonce);
void wattle_mlkem_sample_eta3(wattle_mlkem_work *w, uint8_t nonce);

/* product.sum += SamplePolyCBD(PRF(w->seed, nonce)), for eta2. */
#if WATTLE_NEEDS_TWIN(wattle_mlkem_add_error)
WATTLE_INLINE void wattle_mlkem_add_error(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_mlkem_add_noise(w->product.sum, wattle_mlkem_prf_block(w, nonce));
}
#else
void wattle_mlkem_add_error(wattle_mlkem_work *w, uint8_t nonce);
#endif

/* scratch.poly = NTT(SamplePolyCBD(PRF(w->seed, nonce))), for eta1. It stays within 8q. */
void wattle_mlkem_sample_transformed(wattle_mlkem_work *w, uint8_t nonce);

/* Entry j of the vector. `entry` may be the scratch's own. */
void wattle_mlkem_sample_entry(wattle_mlkem_work *w, uint8_t *entry, uint8_t j);

/* wattle_mlkem_multiply, with the whole of such an entry for b. */
#if WATTLE_SMALL
void wattle_mlkem_multiply_entry(wattle_mlkem_product *product, const uint8_t *entry, const uint8_t *stream,
                                 size_t len, uint16_t limit);
#else
WATTLE_INLINE void wattle_mlkem_multiply_entry(wattle_mlkem_product *product, const uint8_t *entry,
                                               const uint8_t *stream, size_t len, uint16_t limit)
{
    const uint8_t *b;

    //@ split product->count;
    b = entry + product->count / 2 * 3;
    if (limit == MLKEM_ANY_FIELD) {
        wattle_mlkem_multiply_encoded(product, b, stream, len);
    } else {
        wattle_mlkem_multiply(product, b, stream, len, limit);
    }
}
#endif

#endif
