/* X-Wing's sets, the layout of its keys, and the workspace that one call runs in. The names are the draft's:
 * _m is ML-KEM's half and _x is X25519's.
 *
 *     a public key is              pk_m, pk_x
 *     a ciphertext is              ct_m, ct_x
 *     a prepared public key is     the prepared pk_m, pk_x, the comb's table for pk_x
 *     a prepared private key is    the prepared sk_m, sk_x, pk_x
 *
 * The last two lie within the frame of core/prepared.h, and their ML-KEM keys keep their own.
 */
#ifndef WATTLE_XWING_WORK_H
#define WATTLE_XWING_WORK_H

#include "../core/callback.h"
#include "../core/prepared.h"
#include "../core/set.h"
#include "../sym/keccak.h"
#include "x25519_comb.h"
#include "xwing.h"

#define XWING_ID         0x647a /* in HPKE */
#define XWING_PK_M_BYTES WATTLE_MLKEM768_PUBLIC_KEY_BYTES
#define XWING_SK_M_BYTES WATTLE_MLKEM768_PRIVATE_KEY_BYTES
#define XWING_CT_M_BYTES WATTLE_MLKEM768_CIPHERTEXT_BYTES

#define XWING_PREPARED_M_AT     WATTLE_PREPARED_HEADER_BYTES
#define XWING_PREPARED_PK_X_AT  (XWING_PREPARED_M_AT + WATTLE_MLKEM768_PREPARED_PUBLIC_KEY_BYTES)
#define XWING_PREPARED_TABLE_AT (XWING_PREPARED_PK_X_AT + WATTLE_X25519_BYTES)
#define XWING_PREPARED_SK_X_AT  (XWING_PREPARED_M_AT + WATTLE_MLKEM768_PREPARED_PRIVATE_KEY_BYTES)

/* X25519 runs first. ML-KEM then takes the workspace from `seed_m` on, or from `rest` on if it needs that
 * seed. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_fe own; /* the scalar's public key: ct_x or pk_x */
    wattle_fe ss_x;
    uint8_t seed_m[WATTLE_MLKEM_SEED_BYTES];
    uint8_t scalar[WATTLE_X25519_BYTES];
    union {
        wattle_x25519_work curve;
        wattle_keccak sponge;
    } rest;
} wattle_xwing_work;

/* Check a public key's length and any header, and make `pk_m` a source of its ML-KEM key. */
typedef int wattle_xwing_open_key(wattle_source *pk_m, const wattle_source *pk);

/* As wattle_x25519_climb, with w->scalar and a public key's point. */
typedef int wattle_xwing_multiply(wattle_xwing_work *w, const wattle_source *pk,
                                  const wattle_sink *heartbeat);

/* The steps that differ between sets are pointers, so that firmware links only those of the set it names. */
struct wattle_xwing_set {
    wattle_sizes sizes;
    const wattle_mlkem_set *mlkem;
    uint16_t pk_x_at; /* in a public key */
    wattle_xwing_open_key *open_key;
    wattle_xwing_multiply *multiply;
};

WATTLE_INLINE int wattle_xwing_is_prepared(const wattle_xwing_set *set)
{
    return wattle_rom_u16(&set->pk_x_at) != XWING_PK_M_BYTES;
}

/* Expand a seed: pk_m to `pk_m`, pk_x to w->own, sk_x to w->scalar, and sk_m to w->rest. The workspace has
 * WATTLE_XWING_KEYGEN_WORK bytes. */
int wattle_xwing_expand(wattle_xwing_work *w, uint8_t *pk_m, const uint8_t seed[WATTLE_XWING_SEED_BYTES]);

#endif
