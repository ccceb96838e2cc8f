/* Prepared keys. Within the frame of core/prepared.h,
 *
 *     a public key is     H(ek), then k + 1 rows of k encoded polynomials: the transposed matrix, and t
 *     a private key is    the same, then s and z
 */
#ifndef WATTLE_MLKEM_PREPARED_H
#define WATTLE_MLKEM_PREPARED_H

#include "../core/prepared.h"
#include "mlkem_work.h"

#define MLKEM_PREPARED_DIGEST_AT WATTLE_PREPARED_HEADER_BYTES
#define MLKEM_PREPARED_ROWS_AT   (MLKEM_PREPARED_DIGEST_AT + MLKEM_SEED_BYTES)

/* A prepared set's digest_key and multiply_by_key. */
void wattle_mlkem_read_digest(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus);
void wattle_mlkem_multiply_by_prepared(wattle_mlkem_work *w, const uint8_t *entry, uint8_t i, uint8_t j);

#endif
