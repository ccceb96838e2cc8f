/* Public header. */
/* What firmware knows of its gateway. */
#ifndef WATTLE_GATEWAY_KEY_H
#define WATTLE_GATEWAY_KEY_H

#include "hpke.h"

/* The gateway's KEM, KDF and public key, as `wattle header` writes them. On the first link they must stay
 * exactly the same until the next wattle_link_init: using a session's random bytes with a second key could
 * reveal its secret. */
typedef struct {
    const wattle_hpke_sender_kem *kem;
    const wattle_hpke_kdf *kdf;
    wattle_source public_key;
} wattle_link_gateway;

#endif
