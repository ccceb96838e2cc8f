/* Ascon-AEAD128 (NIST SP 800-232), in steps, so that firmware links only those that it takes:
 *
 *     put 16 bytes at wattle_ascon_nonce(&a)
 *     wattle_ascon_start(&a, key);
 *     wattle_ascon_absorb(&a, aad, aad_len);     at most once
 *     wattle_ascon_encrypt(&a, ct, msg, len);    once, or wattle_ascon_decrypt
 *     wattle_ascon_tag(&a)                       a shorter tag is its first bytes; use at least 8
 *
 * A key must never meet the same nonce twice. Everything but lengths and addresses may be secret. The caller
 * owns the context, and wipes it.
 */
#ifndef WATTLE_ASCON_H
#define WATTLE_ASCON_H

#include "../core/compiler.h"

#define WATTLE_ASCON_KEY_BYTES   16
#define WATTLE_ASCON_NONCE_BYTES 16
#define WATTLE_ASCON_TAG_BYTES   16
#define WATTLE_ASCON_RATE        16
#define WATTLE_ASCON_STATE_BYTES 40

/* Five little-endian words of 64 bits on every target; `align` is there for alignment. */
typedef union WATTLE_MAY_ALIAS {
    uint8_t bytes[WATTLE_ASCON_STATE_BYTES];
    uint32_t align;
} wattle_ascon_state;

/* 56 bytes. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_ascon_state state;
    uint8_t key[WATTLE_ASCON_KEY_BYTES];
} wattle_ascon;

/* Kernel: the permutation's last `rounds` rounds, from 1 to 12. */
/*@ requires \valid(state) && 1 <= rounds <= 12;
    assigns state->bytes[0 .. WATTLE_ASCON_STATE_BYTES - 1] \from *state, rounds; */
void wattle_ascon_permute(wattle_ascon_state *state, uint8_t rounds);

/* Where the caller puts the nonce. The same 16 bytes end as the tag. */
WATTLE_INLINE uint8_t *wattle_ascon_nonce(wattle_ascon *ascon)
{
    return ascon->state.bytes + WATTLE_ASCON_STATE_BYTES - WATTLE_ASCON_NONCE_BYTES;
}

WATTLE_INLINE const uint8_t *wattle_ascon_tag(wattle_ascon *ascon)
{
    return wattle_ascon_nonce(ascon);
}

void wattle_ascon_start(wattle_ascon *ascon, const uint8_t key[WATTLE_ASCON_KEY_BYTES]);

void wattle_ascon_absorb(wattle_ascon *ascon, const uint8_t *aad, size_t len);

/* `ct` may be `msg`. */
void wattle_ascon_encrypt(wattle_ascon *ascon, uint8_t *ct, const uint8_t *msg, size_t len);

/* `msg` may be `ct`, or NULL to learn the tag alone. It is written whatever the tag: compare that with
 * wattle_ct_differ before anything else sees the message. */
void wattle_ascon_decrypt(wattle_ascon *ascon, uint8_t *msg, const uint8_t *ct, size_t len);

/* In place of all the steps: a new key, which is the ciphertext of 16 zero bytes, without its tag. It uses
 * the nonce up, and costs one permutation. `out` may be `key`. */
void wattle_ascon_derive(wattle_ascon *ascon, uint8_t out[WATTLE_ASCON_KEY_BYTES],
                         const uint8_t key[WATTLE_ASCON_KEY_BYTES]);

#endif
