/* All of ML-KEM above its kernels, for the set SET, on any keys, ciphertexts and callbacks. */
#include "wattle/mlkem/mlkem_vector.h"
#include "world.h"

/* mlkem_xor.c proves this. */
/*@ requires 1 <= len <= WATTLE_SHAKE128_RATE;
    requires \valid(to + (0 .. len - 1)) && \valid_read(from + (0 .. len - 1));
    assigns to[0 .. len - 1] \from to[0 .. len - 1], from[0 .. len - 1]; */
static void xor_into(uint8_t *to, const uint8_t *from, uint8_t len);
#include "wattle/sym/keccak.c"

#undef wattle_mlkem_multiply_entry /* the small build defines it here */
#include "wattle/mlkem/mlkem_vector.c"

/* mlkem_entry.c proves the real one for these calls. */
void entry_model(wattle_mlkem_product *product, const uint8_t *entry, const uint8_t *stream, size_t len,
                 uint16_t limit)
{
    const uint16_t count = product->count;

    //@ assert count < MLKEM_N && (limit == MLKEM_Q || limit == MLKEM_ANY_FIELD);
    reads(entry, MLKEM_ENTRY_BYTES);
    reads(stream, len);
    scrambles(product, sizeof *product);
    if (limit == MLKEM_Q) {
        //@ assert len == WATTLE_SHAKE128_RATE;
        product->count = (uint16_t)any(0, MLKEM_N);
    } else {
        //@ assert len == MLKEM_PIECE_BYTES || (len == MLKEM_ENCODED_BYTES && !WATTLE_SMALL);
        //@ assert count % (len / 3 * 2) == 0;
        product->count = (uint16_t)(count + len / 3 * 2);
    }
}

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

/* SET may be prepared, and then PLAIN is the set whose keys it prepares. Otherwise they are the same. */
static void preparing(void)
{
    const size_t plain_pk = PLAIN.sizes.of[WATTLE_PUBLIC_KEY_BYTES], len = SIZE(KEYGEN_WORK);
    const size_t plain_sk = PLAIN.sizes.of[WATTLE_PRIVATE_KEY_BYTES];
    const wattle_source pk = {any_read, SIZED(PK)}, sk = {any_read, SIZED(SK)};
    uint8_t *work = buffer(len);

    (void)wattle_mlkem_prepare_public_key(&SET, NULL, any(0, PK - 1), NULL, any(0, SIZE_MAX), work, len);
    (void)wattle_mlkem_prepare_public_key(&SET, NULL, PK, NULL, any(0, plain_pk - 1), work, len);
    (void)wattle_mlkem_prepare_public_key(&SET, NULL, PK, NULL, any(plain_pk + 1, SIZE_MAX), work, len);
    (void)wattle_mlkem_prepare_public_key(&SET, NULL, PK, NULL, plain_pk, NULL, any(0, len - 1));
    (void)wattle_mlkem_prepare_public_key(&SET, SIZED(PK), SIZED(plain_pk), work, len);
    (void)wattle_mlkem_prepare_private_key(&SET, NULL, any(0, SK - 1), NULL, any(0, SIZE_MAX), work, len);
    (void)wattle_mlkem_prepare_private_key(&SET, NULL, SK, NULL, any(0, plain_sk - 1), work, len);
    (void)wattle_mlkem_prepare_private_key(&SET, NULL, SK, NULL, any(plain_sk + 1, SIZE_MAX), work, len);
    (void)wattle_mlkem_prepare_private_key(&SET, SIZED(SK), SIZED(plain_sk), work, len);
    (void)wattle_mlkem_check_prepared_public_key(&SET, &pk);
    (void)wattle_mlkem_check_prepared_private_key(&SET, &sk);
}

int main(void)
{
    preparing();
    wrong_sizes();
    streamed();
    in_memory();
}
