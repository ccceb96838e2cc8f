#include "mlkem_pke.h"

#include <string.h>

#include "../core/callback.h"
#include "../core/ntt.h"
#include "mlkem_batch.h"

int wattle_mlkem_heartbeat(const wattle_mlkem_work *w)
{
    return w->ct == NULL ? WATTLE_OK : wattle_heartbeat(w->ct);
}

/* Finish a sponge whose input, a seed and `tail_len` more bytes, was written into its blank state. */
static void finish_seeded(wattle_keccak *sponge, uint8_t tail_len)
{
    sponge->used = (uint8_t)(MLKEM_SEED_BYTES + tail_len);
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
}

/* Make the sponge PRF(seed, nonce). */
static wattle_keccak *start_prf(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    memcpy(sponge->state.bytes, w->seed, MLKEM_SEED_BYTES);
    sponge->state.bytes[MLKEM_SEED_BYTES] = nonce;
    finish_seeded(sponge, 1);
    return sponge;
}

/* scratch.poly = NTT(SamplePolyCBD(PRF(seed, nonce))), for eta1. It stays within 8q. */
static void sample_transformed(wattle_mlkem_work *w, uint8_t nonce)
{
    uint8_t *bytes = w->scratch.bytes;

    if (MLKEM_BATCHED(w)) {
        bytes = wattle_mlkem_batch_noise(w, nonce);
    } else {
        wattle_keccak_squeeze(start_prf(w, nonce), bytes, 64u * w->shape.eta1);
    }
    if (w->shape.eta1 == 2) {
        wattle_mlkem_noise2(w->scratch.poly, bytes);
    } else {
        wattle_mlkem_noise3(w->scratch.poly, bytes);
    }
    wattle_ntt3329_forward(w->scratch.poly);
}

/* product.sum += SamplePolyCBD(PRF(seed, nonce)), for eta2. It leaves the scratch's visitor in place. */
WATTLE_INLINE void add_error(wattle_mlkem_work *w, uint8_t nonce)
{
    if (MLKEM_BATCHED(w)) {
        wattle_mlkem_add_noise(w->product.sum, wattle_mlkem_batch_noise(w, nonce));
    } else {
        wattle_mlkem_add_noise(w->product.sum, wattle_keccak_squeeze_block(start_prf(w, nonce)));
    }
}

static int sample_kept_entries(wattle_mlkem_work *w)
{
    for (uint8_t j = 0; j < w->kept; j++) {
        WATTLE_TRY(wattle_mlkem_heartbeat(w));
        sample_transformed(w, j);
        wattle_mlkem_encode(w->vector + j * MLKEM_ENCODED_BYTES, w->scratch.poly);
    }
    w->visitor = w->shape.k;
    return WATTLE_OK;
}

/* Entry j of the secret vector, encoded. */
static const uint8_t *vector_entry(wattle_mlkem_work *w, uint8_t j)
{
    if (j < w->kept) {
        return w->vector + j * MLKEM_ENCODED_BYTES;
    }
    if (j != w->visitor) {
        w->visitor = j;
        sample_transformed(w, j);
        wattle_mlkem_encode(w->scratch.bytes, w->scratch.poly);
    }
    return w->scratch.bytes;
}

/* Add SampleNTT(rho, first, second) times b to the product. */
WATTLE_INLINE int multiply_by_matrix(wattle_mlkem_work *w, const uint8_t *b, uint8_t first, uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);
    uint8_t blocks_done = 0;

    if (MLKEM_BATCHED(w)) {
        wattle_mlkem_multiply(&w->product, b, wattle_mlkem_batch_entry(w, first, second),
                              MLKEM_BATCH_ENTRY_BYTES, MLKEM_Q);
        if (w->product.count == MLKEM_N) {
            return WATTLE_OK;
        }
        blocks_done = MLKEM_BATCH_BLOCKS;
    }

    /* There is no room for a copy of rho. */
    wattle_keccak_init(sponge, WATTLE_SHAKE128_RATE);
    WATTLE_TRY(wattle_read(w->pk, sponge->state.bytes, wattle_mlkem_vector_bytes(w), MLKEM_SEED_BYTES));
    sponge->state.bytes[MLKEM_SEED_BYTES] = first;
    sponge->state.bytes[MLKEM_SEED_BYTES + 1] = second;
    finish_seeded(sponge, 2);

    for (; blocks_done > 0; blocks_done--) {
        (void)wattle_keccak_squeeze_block(sponge);
    }
    while (w->product.count < MLKEM_N) {
        WATTLE_TRY(wattle_mlkem_heartbeat(w));
        wattle_mlkem_multiply(&w->product, b, wattle_keccak_squeeze_block(sponge), WATTLE_SHAKE128_RATE,
                              MLKEM_Q);
    }
    return WATTLE_OK;
}

/* Add entry j of t times b to the product. */
WATTLE_INLINE int multiply_by_key(wattle_mlkem_work *w, const uint8_t *b, uint8_t j)
{
    uint8_t *piece = wattle_mlkem_sponge(w)->state.bytes;
    size_t at = (size_t)j * MLKEM_ENCODED_BYTES;

    if (MLKEM_BATCHED(w)) {
        wattle_mlkem_multiply(&w->product, b, wattle_mlkem_batch_key(w) + at, MLKEM_ENCODED_BYTES,
                              MLKEM_ANY_FIELD);
    }
    for (; w->product.count < MLKEM_N; at += MLKEM_PIECE_BYTES) {
        WATTLE_TRY(wattle_read(w->pk, piece, at, MLKEM_PIECE_BYTES));
        wattle_mlkem_multiply(&w->product, b, piece, MLKEM_PIECE_BYTES, MLKEM_ANY_FIELD);
    }
    return WATTLE_OK;
}

/* product.sum = row i times the secret vector, over 2^16. Row k, below the transposed matrix, is t. Odd rows
 * run backwards, so that each starts with the visitor that the last one ended on. */
WATTLE_INLINE int multiply_row(wattle_mlkem_work *w, uint8_t i, int transposed)
{
    wattle_wipe(w->product.sum, sizeof w->product.sum);
    for (uint8_t step = 0; step < w->shape.k; step++) {
        uint8_t j = i % 2 ? (uint8_t)(w->shape.k - 1 - step) : step;

        WATTLE_TRY(wattle_mlkem_heartbeat(w));
        const uint8_t *b = vector_entry(w, j);
        w->product.count = 0;
        if (transposed && i == w->shape.k) {
            WATTLE_TRY(multiply_by_key(w, b, j));
        } else {
            WATTLE_TRY(multiply_by_matrix(w, b, transposed ? i : j, transposed ? j : i));
        }
    }
    return wattle_mlkem_heartbeat(w);
}

void wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t)
{
    /* With no sink and the key in RAM, nothing can fail. */
    (void)sample_kept_entries(w);
    for (uint8_t i = 0; i < w->shape.k; i++, t += MLKEM_ENCODED_BYTES) {
        (void)multiply_row(w, i, 0);
        sample_transformed(w, (uint8_t)(w->shape.k + i));
        wattle_mlkem_add_scaled(w->scratch.poly, w->product.sum);
        wattle_mlkem_encode(t, w->scratch.poly);
    }
}

/* The k entries of u and then v are rows of one product, and differ only in the message and their width. */
int wattle_mlkem_pke_encrypt(wattle_mlkem_work *w)
{
    WATTLE_TRY(sample_kept_entries(w));
    for (uint8_t i = 0; i <= w->shape.k; i++) {
        WATTLE_TRY(multiply_row(w, i, 1));
        wattle_ntt3329_inverse(w->product.sum);
        add_error(w, (uint8_t)(w->shape.k + i));

        uint8_t bits = w->shape.du, *packed = (uint8_t *)w->product.sum;
        if (i == w->shape.k) {
            wattle_mlkem_add_message(w->product.sum, w->message);
            bits = w->shape.dv;
        }
        wattle_mlkem_compress(packed, w->product.sum, bits);
        WATTLE_TRY(wattle_write(w->ct, packed, 32u * bits));
    }
    return WATTLE_OK;
}

void wattle_mlkem_pke_decrypt(wattle_mlkem_work *w, const uint8_t *ct, const uint8_t *s)
{
    uint8_t *u = w->scratch.bytes;

    wattle_wipe(w->product.sum, sizeof w->product.sum);
    for (uint8_t j = 0; j < w->shape.k; j++, ct += 32u * w->shape.du, s += MLKEM_ENCODED_BYTES) {
        wattle_mlkem_decompress(w->scratch.poly, ct, w->shape.du);
        wattle_ntt3329_forward(w->scratch.poly);
        wattle_mlkem_encode(u, w->scratch.poly);
        w->product.count = 0;
        wattle_mlkem_multiply(&w->product, s, u, MLKEM_ENCODED_BYTES, MLKEM_ANY_FIELD);
    }
    wattle_ntt3329_inverse(w->product.sum);
    wattle_mlkem_decompress(w->scratch.poly, ct, w->shape.dv);
    wattle_mlkem_subtract(w->scratch.poly, w->product.sum);
    wattle_mlkem_compress(w->message, w->scratch.poly, 1);
}
