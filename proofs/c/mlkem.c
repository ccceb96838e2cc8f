/* All of ML-KEM above its kernels, for the set SET, on any keys, ciphertexts and callbacks. The kernels are
 * models here: each touches the bytes that mlkem_kernels.c gives the real one. */
#include "wattle/core/ntt.h"
#include "wattle/mlkem/mlkem_work.h"
#include "world.h"

/* This contract is assumed: Eva knows no addresses, and so cannot follow the function's test of alignment. */
/*@ requires len >= 1 && \valid(to + (0 .. len - 1)) && \valid_read(from + (0 .. len - 1));
    assigns to[0 .. len - 1] \from to[0 .. len - 1], from[0 .. len - 1]; */
static void xor_into(uint8_t *to, const uint8_t *from, uint8_t len);
#include "wattle/sym/keccak.c"

#define POLY_BYTES (MLKEM_N * sizeof(int16_t))

static void turns(const void *in, size_t in_len, void *out, size_t out_len)
{
    reads(in, in_len);
    scrambles(out, out_len);
}

/* clang-format off */
void wattle_keccak_permute(wattle_keccak_state *state)         { scrambles(state, sizeof *state); }
void wattle_ntt3329_forward(wattle_i16 *a)                     { scrambles(a, POLY_BYTES); }
void wattle_ntt3329_inverse(wattle_i16 *a)                     { scrambles(a, POLY_BYTES); }
void wattle_mlkem_noise2(wattle_i16 *a, const uint8_t *in)      { turns(in, 128, a, POLY_BYTES); }
void wattle_mlkem_noise3(wattle_i16 *a, const uint8_t *in)      { turns(in, 192, a, POLY_BYTES); }
void wattle_mlkem_add_noise(wattle_i16 *a, const uint8_t *in)   { turns(in, 128, a, POLY_BYTES); }
void wattle_mlkem_add_message(wattle_i16 *a, const uint8_t *in) { turns(in, 32, a, POLY_BYTES); }
void wattle_mlkem_add_scaled(wattle_i16 *a, const wattle_i16 *b) { turns(b, POLY_BYTES, a, POLY_BYTES); }
void wattle_mlkem_subtract(wattle_i16 *a, const wattle_i16 *b)  { turns(b, POLY_BYTES, a, POLY_BYTES); }
void wattle_mlkem_encode(uint8_t *out, const wattle_i16 *a)     { turns(a, POLY_BYTES, out, MLKEM_ENCODED_BYTES); }
/* clang-format on */

void wattle_mlkem_compress(uint8_t *out, const wattle_i16 *a, uint8_t bits)
{
    //@ assert bits \in {1, 4, 5, 10, 11};
    turns(a, POLY_BYTES, out, 32u * bits);
}

void wattle_mlkem_decompress(wattle_i16 *a, const uint8_t *in, uint8_t bits)
{
    //@ assert bits \in {4, 5, 10, 11};
    turns(in, 32u * bits, a, POLY_BYTES);
}

int wattle_mlkem_is_reduced(const uint8_t *fields, size_t len)
{
    //@ assert len == 192;
    reads(fields, len);
    return any_int();
}

static void accumulate(wattle_mlkem_product *product, const uint8_t *stream, size_t len)
{
    turns(stream, len, product, sizeof *product);
    product->count = (uint16_t)any(0, MLKEM_N);
}

void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream, size_t len,
                           uint16_t limit)
{
    const size_t count = product->count, rest = MLKEM_ENCODED_BYTES - count / 2 * 3;

    //@ assert count < MLKEM_N && len > 0 && len % 3 == 0 && limit <= MLKEM_ANY_FIELD;
    reads(b, len < rest ? len : rest);
    product->count = 0; /* so that Eva follows the next call once, and not for each count */
    accumulate(product, stream, len);
    if (limit == MLKEM_ANY_FIELD) {
        //@ assert len \in {96, 192, 384} && count % (len / 3 * 2) == 0;
        product->count = (uint16_t)(count + len / 3 * 2);
    }
}

/* The calls. */

#define SIZE(what) SET.sizes.of[WATTLE_##what]
#define PK         SIZE(PUBLIC_KEY_BYTES)
#define SK         SIZE(PRIVATE_KEY_BYTES)
#define CT         SIZE(CIPHERTEXT_BYTES)
#define SIZED(len) buffer(len), (len)
#define SECRET     buffer(WATTLE_MLKEM_SECRET_BYTES)

static const wattle_rng rng = {any_fill, NULL};
static const wattle_sink sink = {any_write, NULL};

static void in_memory(void)
{
    (void)wattle_mlkem_keygen(&SET, SIZED(PK), SIZED(SK), &rng, SIZED(SIZE(KEYGEN_WORK)));
    (void)wattle_mlkem_keygen_from_seed(&SET, SIZED(PK), SIZED(SK), buffer(WATTLE_MLKEM_SEED_BYTES),
                                        SIZED(SIZE(KEYGEN_WORK)));
    (void)wattle_mlkem_encaps(&SET, SIZED(CT), SECRET, SIZED(PK), &rng, SIZED(SIZE(ENCRYPT_WORK)));
    (void)wattle_mlkem_decaps(&SET, SECRET, SIZED(CT), SIZED(SK), SIZED(SIZE(DECRYPT_WORK)));
}

static void streamed(void)
{
    const wattle_source pk = {any_read, SIZED(PK)}, sk = {any_read, SIZED(SK)}, ct = {any_read, SIZED(CT)};
    const wattle_sink heartbeat = {any_int() ? any_write : NULL, NULL};

    (void)wattle_mlkem_encaps_stream(&SET, &sink, SECRET, &pk, &rng, SIZED(SIZE(STREAM_WORK)));
    (void)wattle_mlkem_decaps_stream(&SET, SECRET, &ct, &sk, &heartbeat, SIZED(WATTLE_MLKEM_WHOLE_WORK_));
}

/* Sizes that are too small come without their buffers. Keys and ciphertexts may also be too long. */
static void wrong_sizes(void)
{
    const size_t len = SIZE(DECRYPT_WORK) + SIZE(KEYGEN_WORK);
    uint8_t *work = buffer(len);

    (void)wattle_mlkem_keygen(&SET, NULL, any(0, PK - 1), NULL, any(0, SIZE_MAX), &rng, work, len);
    (void)wattle_mlkem_keygen(&SET, NULL, PK, NULL, any(0, SK - 1), &rng, work, len);
    (void)wattle_mlkem_encaps(&SET, NULL, any(0, CT - 1), SECRET, NULL, PK, &rng, work, len);
    (void)wattle_mlkem_encaps(&SET, NULL, CT, SECRET, NULL, PK, &rng, NULL, any(0, SIZE(ENCRYPT_WORK) - 1));
    (void)wattle_mlkem_encaps(&SET, NULL, CT, SECRET, NULL, any(0, PK - 1), &rng, work, len);
    (void)wattle_mlkem_encaps(&SET, NULL, CT, SECRET, NULL, any(PK + 1, SIZE_MAX), &rng, work, len);
    (void)wattle_mlkem_decaps(&SET, SECRET, NULL, CT, NULL, SK, NULL, any(0, SIZE(DECRYPT_WORK) - 1));
    (void)wattle_mlkem_decaps(&SET, SECRET, NULL, any(0, CT - 1), NULL, SK, work, len);
    (void)wattle_mlkem_decaps(&SET, SECRET, NULL, any(CT + 1, SIZE_MAX), NULL, SK, work, len);
    (void)wattle_mlkem_decaps(&SET, SECRET, NULL, CT, NULL, any(0, SK - 1), work, len);
    (void)wattle_mlkem_decaps(&SET, SECRET, NULL, CT, NULL, any(SK + 1, SIZE_MAX), work, len);
}

int main(void)
{
    wrong_sizes();
    streamed();
    in_memory();
}
