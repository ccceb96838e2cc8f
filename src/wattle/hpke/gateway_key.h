/* Public header. */
/* What firmware knows of its gateway. */
#ifndef WATTLE_GATEWAY_KEY_H
#define WATTLE_GATEWAY_KEY_H

#include "hpke.h"

/* The gateway's suite and public key, as `wattle header` writes them. They must stay exactly the same until
 * the next wattle_link_init: a session's coins with a second key could reveal its secret. */
typedef struct {
    const wattle_hpke_sender_kem *kem;
    const wattle_hpke_kdf *kdf;
    wattle_source public_key;
} wattle_link_gateway;

#endif
