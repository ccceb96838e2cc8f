/* SipHash-2-4 (Aumasson and Bernstein, "SipHash: a fast short-input PRF"). Timing depends on `len` only. */
#ifndef WATTLE_SIPHASH_H
#define WATTLE_SIPHASH_H

#include "../core/base.h"

#define WATTLE_SIPHASH_KEY_BYTES 16
#define WATTLE_SIPHASH_BYTES     8

/* Kernel: out = the 64-bit result, little-endian. */
void wattle_siphash(uint8_t out[WATTLE_SIPHASH_BYTES], const uint8_t *data, size_t len,
                    const uint8_t key[WATTLE_SIPHASH_KEY_BYTES]);

#endif
