/* Prepared keys. Within the frame of core/prepared.h:
 *
 *     public key    h, as p little-endian words from 0 to q - 1; the plain public key's digest
 *     private key   the same; f and 1/g, as in the plain key; rho's digest
 */
#ifndef WATTLE_SNTRUP_PREPARED_H
#define WATTLE_SNTRUP_PREPARED_H

#include "../core/prepared.h"
#include "sntrup_call.h"

WATTLE_INLINE size_t sntrup_prepared_digest_at(const wattle_sntrup_set *set)
{
    return WATTLE_PREPARED_HEADER_BYTES + 2 * (size_t)set->p;
}

WATTLE_INLINE size_t sntrup_prepared_f_at(const wattle_sntrup_set *set)
{
    return sntrup_prepared_digest_at(set) + SNTRUP_DIGEST_BYTES;
}

/* A prepared set's open_key, for a public or a private key. */
int wattle_sntrup_open_prepared(const sntrup_call *call, const wattle_source *key);

/* Read `count` coefficients of h, from number `first`. Those of a damaged key may be out of range, which
 * spoils the product and nothing else. Returns WATTLE_OK or WATTLE_ERR_IO. */
int wattle_sntrup_read_coefficients(const wattle_source *key, wattle_u16 *out, uint16_t first,
                                    uint16_t count);

#endif
