#ifndef SUITE_H
#define SUITE_H

#include "wattle/hpke/gateway_key.h"
#include "wattle/hpke/suite.h"

/* Each harness says what stays true of its sink while the KEM runs: it checks that, and then forgets all
 * else. Eva would not guess the bounds. */
void keep_invariant(void *sink_context);

extern const wattle_link_gateway any_gateway, gateway_without_kem, gateway_without_kdf;

#endif
