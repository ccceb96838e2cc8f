/* The x86-64 kernels of SHA-1, SHA-2, ChaCha20 and Poly1305. Their twins in sym/ state the contracts. */
#ifndef WATTLE_SYM_AVX2_H
#define WATTLE_SYM_AVX2_H

#include "../../core/spills.h"
#include "../../sym/aead.h"
#include "../../sym/chacha20.h"
#include "../../sym/poly1305.h"
#include "../../sym/sha512.h"
#include "cpu.h"

#if WATTLE_AVX2

/* These need WATTLE_CPU_SHA. */
void wattle_sha1_compress_avx2(wattle_u32 *state, const uint8_t *block);
void wattle_sha1_expand_avx2(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);
void wattle_sha256_compress_avx2(wattle_u32 *state, const uint8_t *block);
void wattle_sha256_expand_avx2(uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count);

/* These need WATTLE_CPU_AVX2. */
void wattle_sha512_compress_avx2(wattle_sha512_ctx *ctx);

/* So do these, which beat scalar code from the given sizes on. */
#define WATTLE_CHACHA20_AVX2_MIN_BYTES  193
#define WATTLE_POLY1305_AVX2_MIN_BLOCKS 40
void wattle_chacha20_xor_avx2(wattle_chacha20 *cipher, uint8_t *out, const uint8_t *in, size_t len);
/* Absorbs 4 quads blocks; quads >= 1. */
void wattle_poly1305_blocks_avx2(wattle_poly1305 *mac, const uint8_t *data, size_t quads);

/* From this size on, one pass beats two. */
#define WATTLE_AEAD_AVX2_MIN_BYTES 1024
__typeof__(wattle_aead_seal) wattle_aead_seal_avx2;
__typeof__(wattle_aead_open_or_wipe) wattle_aead_open_or_wipe_avx2;

#endif
#endif
