/* A Ring-LWE set, and the layouts of its workspaces. */
#ifndef WATTLE_RLWE_SET_H
#define WATTLE_RLWE_SET_H

#include "../core/set.h"
#include "rlwe.h"
#include "rlwe_chunk.h"
#include "rlwe_sample.h"

struct wattle_rlwe_set {
    wattle_sizes sizes;
    uint16_t n, q;
    uint8_t chunk_bytes; /* when packed */
    void (*forward)(wattle_i16 *a);
    void (*inverse)(wattle_i16 *a);
    uint8_t (*unpack)(wattle_i16 *out, const uint8_t *in);
    void (*pack)(uint8_t *out, const wattle_i16 *a);
    void (*multiply_add)(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b);
    void (*transform_noise)(wattle_i16 *noise, const uint8_t *msg);
    uint8_t (*encrypt_chunk)(uint8_t *out, const uint8_t *key, const wattle_i16 *e1, wattle_i16 *addend);
    uint16_t (*decrypt_chunk)(wattle_i16 *out, const uint8_t *c1, const uint8_t *c2, const uint8_t *r2);
    wattle_rlwe_uniform_sampler *uniform;
    wattle_rlwe_noise_sampler *noise;
    const void *noise_table;
};

/* For key generation and both forms of encryption. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_rlwe_coins coins;
    wattle_i16 chunk[RLWE_CHUNK];
    wattle_i16 noise[]; /* two polynomials */
} wattle_rlwe_work;

/* Decryption holds one polynomial, and after it the scratch of decrypt_chunk. */
#define RLWE_DECRYPT_WORK(n) (((n) + 2 * RLWE_CHUNK) * sizeof(wattle_i16))

#endif
